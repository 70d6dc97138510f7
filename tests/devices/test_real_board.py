import contextlib
import http.server
import io
import json
import os
import shutil
import subprocess
import sys
import threading
import time
import wave
from pathlib import Path

import cv2
import numpy as np
import pytest
from filming import album, cells, footage, positions, write_video
from support import COMMAND, outside, random_game

import sparring
from sparring.devices.vision.studio.film import Film

OPENING = ["c3-d4", "f6-e5", "d4:f6", "g7:e5"]
TWO = "human", "human", "--voice", "off"


@pytest.fixture(autouse=True)
def typing(monkeypatch):
    def type_in(text):
        monkeypatch.setattr("sys.stdin", io.StringIO(text))

    type_in("")
    return type_in


@pytest.mark.parametrize("variant", ["russian", "english", "poddavki"])
def test_a_referee_writes_a_whole_game_as_pdn(ask, variant):
    shown = min((random_game(f"draughts:variant={variant}", seed) for seed in range(5)), key=len)
    result = ask("table", f"draughts:variant={variant}", *TWO, "--camera", album("game", shown))
    (game,) = sparring.read_pdn(result["record"])
    assert (game.final, result["over"], result["questions"]) == (shown[-1], True, 0)
    assert result["said"][-1].startswith("Game over")


def test_a_folder_is_read_in_a_persons_order_past_what_is_no_picture(ask):
    album(
        "game",
        positions("draughts", *OPENING),
        ["Move 1.JPG", "move 2.png", "move 9.webp", "move 10.jpg", "Move 100.jpg"],
    )
    for name in ("Thumbs.db", "._move 3.jpg", "move 4.jpg"):
        Path("game", name).write_text("junk")
    result = ask("table", "draughts", *TWO, "--camera", "game")
    assert result["moves"] == OPENING
    assert sum("is not a JPEG" in line for line in result["said"]) == 1


def test_a_video_against_an_agent_is_resumed_into_one_record(ask, cli):
    shown = positions("draughts", "c3-d4")
    for _ in range(4):
        shown.append(shown[-1].play(shown[-1].moves()[0]))
    words = "table", "draughts", "--voice", "off", "--record", "game.pdn", "--camera"
    first = ask(*words, write_video("one.avi", footage(shown[:2], 8)), "human", "first")
    assert (first["plies"], first["said"][-1]) == (2, f"My move is {first['moves'][1]}.")
    second = ask(*words, write_video("two.avi", footage(shown[1:], 8)), "--resume")
    (game,) = sparring.read_pdn("game.pdn")
    assert (second["plies"], game.steps()[-1][0], game.tags["Black"]) == (6, shown[-1], "first")
    assert "no unfinished game" in cli("table", "draughts:variant=pool", "--resume", "--voice", "off")[2]


def test_moves_can_be_typed_taken_back_and_resigned(ask, typing):
    typing("\ufeffcd4\r\nc9-c0\nundo\nе3-f4\nresign\n")
    result = ask("table", "draughts", *TWO)
    assert (result["moves"], result["scores"]) == (["e3-f4"], [1, 0])
    assert any("Cannot play c9-c0" in line for line in result["said"])


def test_look_now_stands_in_for_watching(ask, typing):
    typing("\n\n\n")
    result = ask("table", "draughts", *TWO, "--manual", "--camera", album("game", positions("draughts", *OPENING)))
    assert result["moves"] == OPENING[:2]


def test_agents_alone_play_to_the_end(ask):
    assert ask("table", "sticks", "random", "first", "--voice", "off")["over"]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("99", "no camera 99" if sys.platform == "linux" else "Camera 99 gives no picture"),
        ("nothing", "There is no nothing"),
        ("notes.txt", "not a video"),
        (".", "has no JPEG"),
    ],
)
def test_a_bad_source_is_refused(cli, source, cause):
    Path("notes.txt").write_text("Some words.\n" * 999)
    status, _, error = cli("table", "draughts", *TWO, "--camera", source)
    assert (status, cause in error) == (2, True), error


@contextlib.contextmanager
def streaming(scene):
    """Serves `scene["image"]` as a camera does, and hangs up while there is none."""

    class Stream(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            with contextlib.suppress(OSError):
                self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=next\r\n\r\n")
                while (image := scene["image"]) is not None:
                    data = cv2.imencode(".jpg", image)[1].tobytes()
                    self.wfile.write(
                        b"--next\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n" % (len(data), data)
                    )
                    time.sleep(0.04)

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Stream) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/video.mjpg"
        finally:
            scene["image"] = None
            server.shutdown()


def test_a_lost_stream_is_named_and_the_game_goes_on():
    film = Film(1, calm=True)
    first, second = (film.still(cells(position)) for position in positions("draughts", "c3-d4"))
    scene, pipe = {"image": first}, subprocess.PIPE
    with streaming(scene) as address:
        command = [*COMMAND, "table", "draughts", *TWO, "--camera", address]
        with subprocess.Popen(
            command, stdin=pipe, stdout=pipe, text=True, env=os.environ | {"no_proxy": "127.0.0.1"}
        ) as process:
            (watchdog := threading.Timer(120, process.kill)).start()
            for words, then in [("I can see", None), ("The picture is lost", second), ("White played c3-d4", second)]:
                assert any(words in line for line in process.stdout), words
                scene["image"] = then
            process.communicate("quit\n")
            watchdog.cancel()
    assert process.returncode == 0


@pytest.mark.skipif(os.name == "nt" or not shutil.which("espeak-ng"), reason="needs espeak-ng and a shell")
@pytest.mark.parametrize(
    ("language", "shown", "sounds"), [("en", "White played c3-d4.", "si:Tri:"), ("ru", "Белые: c3-d4.", "tsEtR;i")]
)
def test_espeak_really_speaks_the_moves(cli, typing, monkeypatch, tmp_path, language, shown, sounds):
    """There may be no sound card, so the real program is told to write its sound and phonemes to files."""
    wrapper = tmp_path / "espeak-ng"
    wrapper.write_text(f'#!/bin/sh\nexec {shutil.which("espeak-ng")} -w last.wav -x "$@" > last.txt\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    typing("c3-d4\n")
    assert shown in cli("table", "draughts", "human", "human", "--voice", language)[1]
    with wave.open("last.wav") as sound:
        samples = np.frombuffer(sound.readframes(sound.getnframes()), np.int16)
        assert (1 < len(samples) / sound.getframerate() < 6, samples.std() > 500) == (True, True)
    assert sounds in Path("last.txt").read_text().translate(dict.fromkeys(map(ord, " ',_")))


def test_without_a_speech_engine_it_goes_on_in_text(cli, monkeypatch):
    monkeypatch.setenv("PATH", "")
    status, out, error = cli("table", "sticks", "first", "first", "--voice", "en")
    assert (status, "Game over" in out, "install espeak-ng" in error) == (0, True, True)


def test_a_real_game_from_start_to_end(ask):
    folder = outside("photos")
    result = ask("table", "draughts:variant=english", *TWO, "--camera", folder / "seq-draughts-game-analysis")
    last = [label for label in json.loads((folder / "labels.json").read_text()) if "game-analysis/68" in label["file"]]
    assert (result["plies"], result["questions"]) == (68, 0)
    assert result["final"].count("K") == sum(map(str.isupper, "".join(last[0]["rows"])))
