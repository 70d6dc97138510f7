"""The commands, through nxt-python and a brick on a pty."""

import io
import struct
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import pytest
from served import eventually

pytest.importorskip("nxt")
pytest.importorskip("tty")

import soundfile
from rigs.brick import PtyBrick

from sparring.devices.nxt import clips
from sparring.devices.nxt.brick import SCREEN
from sparring.devices.nxt.link import RealBrick
from sparring.devices.nxt.simulator import SimulatedBrick
from sparring.devices.nxt.transport import SerialTransport, UsbTransport
from sparring.devices.robot import LinkLost


@pytest.fixture
def rig(keep, tmp_path):
    return keep(PtyBrick(tmp_path / "brick"))


def test_a_game_goes_on_through_pieces_a_stall_and_a_dropped_link(rig, table):
    rig.pieces, arm = True, rig.brick.arm
    game = table("sticks:pile=4", "human", "first", "--robot", rig.address)
    game.says("Your turn")
    rig.brick.tap("sensor-2")
    rig.brick.tap("sensor-2")
    eventually(lambda: arm.angle > 30)
    rig.stall(3)
    game.says("does not answer")
    game.says("back")
    eventually(lambda: arm.angle > 400)
    rig.close()
    game.says("link to the brick is lost")
    rig.plug()
    game.says("Your turn")
    rig.cut = True
    game.says("reply broke off")
    rig.brick.tap("sensor-2")
    rig.cut = False
    result = game.result()
    assert (result["moves"], result["said"][-1], arm.cubes) == (["2", "1", "1"], "You win.", [1, 1, -1, 1])
    assert (abs(arm.angle - 720) <= 5, rig.brick.played[-1]) == (True, "sp8_win_you.rso")


def test_ctrl_c_stops_the_motor_and_clears_the_screen(rig, table):
    game = table("sticks", "first", "first", "--robot", rig.address)
    eventually(lambda: any(rig.brick.peek(SCREEN, 800)) and rig.brick.arm.power)
    assert game.interrupt()["status"] == 130
    assert eventually(lambda: not (rig.brick.arm.power or rig.brick.arm.braked))
    assert not any(rig.brick.peek(SCREEN, 800))


def test_the_brake_is_not_regulated(rig, keep):
    (brick := keep(RealBrick(str(rig.path)))).connect()
    brick.brake()
    brick.motor()
    assert (rig.brick.arm.braked, rig.brick.output.regulated) == (True, False)


@pytest.mark.parametrize("replies", [0, 1, 3])
@pytest.mark.parametrize("fault", [KeyboardInterrupt, OSError])
def test_an_upload_that_is_broken_off_can_be_made_again(rig, keep, monkeypatch, fault, replies):
    rig.delay, receive, answered = 0, SerialTransport.recv, []

    def failing(wire):
        answered.append(wire)
        if len(answered) <= replies or (fault is KeyboardInterrupt and len(answered) > replies + 1):
            return receive(wire)
        wire.close() if fault is OSError else None
        raise fault

    (brick := keep(RealBrick(str(rig.path)))).connect()
    with monkeypatch.context() as patched:
        patched.setattr(SerialTransport, "recv", failing)
        with pytest.raises(LinkLost if fault is OSError else fault):
            brick.upload("mine.rso", bytes(500))
    brick.connect()
    assert ("mine.rso" in brick.files(), bool(rig.firmware.writing)) == (False, fault is OSError)
    brick.upload("mine.rso", bytes(500))
    assert (rig.brick.flash["mine.rso"], rig.firmware.writing) == (bytes(500), {})


@pytest.mark.parametrize(("system", "first"), [("posix", ["reset"]), ("nt", [])])
def test_usb_is_reset_except_on_windows(monkeypatch, system, first):
    device = MagicMock()
    device.get_active_configuration.return_value = {(0, 0): ("out", "in")}
    monkeypatch.setattr("usb.core.find", lambda **_: device)
    monkeypatch.setattr("sparring.devices.nxt.transport.os", SimpleNamespace(name=system))
    UsbTransport()
    assert [call[0] for call in device.method_calls] == [*first, "set_configuration", "get_active_configuration"]


def test_the_simulated_tower_takes_typed_buttons_and_moves(ask, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("1\nleft\n3\nundo\n2\n"))
    result = ask("table", "sticks:pile=2", "--robot", "NXT:Simulated", "--port", 0, "--no-browser")
    assert (result["moves"], result["games"], "Player two wins." in result["said"]) == (["2"], 1, True)


def test_clips_fit_the_flash_and_spare_other_files(rig, ask, cli):
    rig.delay, flash = 0, rig.brick.flash
    flash["mine.rso"] = bytes(70_000)
    seconds = np.arange(44_100) / 44_100
    Path("мои").mkdir()
    soundfile.write("мои/Win Me.WAV", np.outer(np.sin(2 * np.pi * 440 * seconds), [0.1, 0.2]), 44_100, "FLOAT")
    files = ask("clips", rig.address, "--voice", "ru", "--wav", "мои", "--out", "copy")["files"]
    assert (flash.keys() - files.keys(), len(files), sum(map(len, flash.values())) <= 122_000) == (
        {"mine.rso", "sp_own_win_me.rso"},
        11,
        True,
    )
    name = next(name for name in files if "win_me" in name)
    kind, length, rate, _ = struct.unpack(">4H", flash[name][:8])
    assert (kind, length, flash[name]) == (0x0100, len(flash[name]) - 8, Path("copy", name).read_bytes())
    tones = abs(np.fft.rfft(np.frombuffer(flash[name][8:], np.uint8) - 128.0))
    assert (rate < 8000, abs(tones.argmax() * rate / length - 440) < 2) == (True, True)
    flash.clear()
    flash |= {"mine.rso": bytes(110_000), "sp8_win_me.rso": bytes(100)}
    before = dict(flash)
    status, _, error = cli("clips", rig.address)
    assert (status, "has room for" in error, flash) == (2, True, before)


def test_own_recordings_stay_until_they_are_replaced_or_reset(rig, ask, monkeypatch):
    def wav(file, samples):
        soundfile.write(file, np.cos(np.arange(samples)), 8000, format="WAV")
        return file

    def lengths(*words):
        kept = ask("clips", rig.address, *words)["kept"]
        return kept, [len(rig.brick.flash[f"sp8_{name}.rso"]) - 8 for name in ("win_me", "win_you", "take_1")]

    rig.delay, voices = 0, {"en": 100, "ru": 110}
    monkeypatch.setattr(
        "sparring.devices.voice.recording", lambda _, voice: wav(io.BytesIO(), voices[voice]).getvalue()
    )
    assert lengths("--wav", wav("win_me.wav", 200)) == ([], [200, 100, 100])
    assert lengths("--voice", "ru") == (["win_me"], [200, 110, 110])
    assert lengths("--wav", wav("win_you.wav", 300)) == (["win_me"], [200, 300, 100])
    assert lengths("--wav", wav("win_me.wav", 400)) == (["win_you"], [400, 300, 100])
    assert lengths("--reset", "--wav", "win_me.wav") == ([], [400, 100, 100])
    assert (lengths("--reset"), len(rig.brick.flash)) == (([], [100, 100, 100]), 11)


def test_a_whole_set_of_own_recordings_stays_and_a_mark_without_a_clip_does_not():
    brick, sounds = SimulatedBrick(), dict.fromkeys(clips.PHRASES, clips.Sound(np.cos(np.arange(100)), 8000))
    clips.upload(brick, sounds, print, own=sounds)
    assert (clips.upload(brick, sounds, print), len(clips.clips_on(brick))) == (({}, sorted(sounds)), 11)
    brick.delete("sp8_take_1.rso")
    for _ in range(2):
        assert list(clips.upload(brick, sounds, print).files) == ["sp8_take_1.rso"]


def test_the_doctor_names_each_fault(rig, cli):
    rig.brick.arm.jammed = True
    status, out, _ = cli("doctor", "--robot", rig.address)
    failed = [line.split(":")[0][7:] for line in out.splitlines() if line.startswith("FAILED")]
    assert (status, failed, "cable in port A" in out) == (1, ["motor A", "touch sensor 1", "touch sensor 2"], True)


def test_the_doctor_passes_the_simulated_tower(ask):
    checks = {one["name"]: one["ok"] for one in ask("doctor", "--robot", "nxt:simulated")["checks"]}
    assert [checks[name] for name in ("connection", "motor A", "touch sensor 2", "camera")] == [True, True, True, None]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["table", "sticks", "--robot", "ev3:usb"], "no robot's address"),
        (["table", "sticks", "--robot", "nxt:missing-port"], "Cannot open the serial port missing-port"),
        (["table", "othello", "--robot", "nxt:simulated"], "plays sticks"),
        (["table", "sticks", "--robot", "nao:simulated"], "only draughts"),
        (["table", "sticks", "--robot", "nxt:simulated", "--pace", "nan"], "--pace"),
        (["clips"], "need a place"),
        (["clips", "--out", "x", "--wav", __file__], "not a sound"),
    ],
)
def test_mistakes_are_named(cli, words, cause):
    status, _, error = cli(*words)
    assert (status, cause in error) == (2, True), error


def test_a_missing_extra_gives_its_command(cli, monkeypatch):
    monkeypatch.setattr("sparring.util.extras.installed", lambda _: False)
    assert 'pip install "sparring[lego]"' in cli("table", "sticks", "--robot", "nxt:COM5")[2]
    assert "FAILED extra lego" in cli("doctor", "--robot", "nxt:COM5")[1]
