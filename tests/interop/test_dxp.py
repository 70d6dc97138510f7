"""DXP both ways, against partners that are written here from the protocol's description."""

import contextlib
import itertools
import json
import re
import socket
import subprocess
import threading
import time
from pathlib import Path

import pytest
from support import COMMAND

import sparring
from sparring.games.draughts.dxp.client import time_control
from sparring.games.draughts.dxp.link import read_address

NAME = "draughts:variant=international"
GAME = sparring.game(NAME)
WELCOME = f"A{'Mock':32}0"


def messages(connection):
    held = b""
    with contextlib.suppress(ConnectionError):
        while data := connection.recv(200):
            *whole, held = (held + data).split(b"\0")
            yield from map(bytes.decode, whole)


def board(mover, **pieces):
    marks = {square: mark for mark, squares in pieces.items() for square in squares}
    return mover + "".join(marks.get(square, "e") for square in range(1, 51))


@contextlib.contextmanager
def follower(reply):
    """It accepts each game, and gives `reply` for its every move, or hangs up if that is None."""
    heard, listener = [], socket.create_server(("127.0.0.1", 0))

    def answer(connection):
        for message in messages(connection):
            heard.append(message)
            answers = {"R": [WELCOME, "CGood luck"], "M": [], "E": ["E00"]}.get(message[0], [])
            if message[0] == "M" or (message[0] == "R" and message[35] == message[43:44]):
                answers.append(reply)
            for text in answers:
                if text is None:
                    return
                connection.sendall(f"{text}\0".encode() if text else b"")

    def serve():
        with contextlib.suppress(OSError):
            while True:
                with listener.accept()[0] as connection, contextlib.suppress(ConnectionError):
                    answer(connection)

    threading.Thread(target=serve, daemon=True).start()
    with listener:
        yield listener.getsockname()[1], heard


@pytest.fixture(scope="module")
def engine():
    command = [*COMMAND, "--language", "en", "engine", NAME, "rules", "--dxp", "0", "--name", "Club"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield int(re.search(r"127\.0\.0\.1:(\d+)", process.stdout.readline())[1]), process.stdout
        process.terminate()


@contextlib.contextmanager
def initiator(port):
    with socket.create_connection(("127.0.0.1", port), 60) as connection:
        heard = messages(connection)

        def say(text, answers):
            connection.sendall(f"{text}\0".encode())
            return [next(heard) for _ in range(answers)]

        yield say


def test_a_program_is_given_the_position_and_its_clock_and_is_understood():
    with follower("M0001041503371320") as (port, heard):
        agent = sparring.agent(f"dxp:time=2s,127.0.0.1:{port}", GAME)
        assert agent.choose(GAME.parse("W:WK4:B13,20,32,37")) == "4x31x42x15"
        agent.close()
    assert heard == [f"R01{'Sparring':32}W003090B{board('W', W=[4], z=[13, 20, 32, 37])}", "E00"]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (None, "dropped the link"),
        ("", "stalled"),
        ("M0000015000", "illegal move: 1-50"),
        ("Me2e4", "illegal move: 'Me2e4'"),
    ],
)
def test_a_program_that_breaks_down_loses_and_the_match_goes_on(ask, reply, reason):
    Path("openings.txt").write_text("32-28")
    with follower(reply) as (port, _):
        words = f"dxp:patience=1s,127.0.0.1:{port}", "random", "--openings", "openings.txt", "--record", "games.jsonl"
        result = ask("match", NAME, *words, "--games", 2)
    assert [reason in result["forfeits"][game] for game in "12"] == [True, True], result["forfeits"]
    assert result["agents"][0]["losses"] == 2
    assert reason in json.loads(Path("games.jsonl").read_text().splitlines()[0])["forfeit"]


def test_a_program_that_gives_up_loses_without_a_forfeit(ask):
    Path("openings.txt").write_text("32-28")
    with follower("E10") as (port, _):
        words = f"dxp:127.0.0.1:{port}", "random", "--openings", "openings.txt", "--record", "games.jsonl"
        result = ask("match", NAME, *words, "--games", 2)
    assert (result["agents"][0]["losses"], result["forfeits"]) == (2, {})
    assert Path("games.jsonl").read_text().count("resigned") == 2


def test_the_engine_answers_a_set_up_and_ends_the_game_that_it_has_lost(engine):
    port, said = engine
    with initiator(port) as say:
        start = board("Z", w=[23, 32, 37], z=[19])
        assert say(f"R01{'Ann':32}Z001050B{start}", 2) == [f"A{'Club':32}0", "M000019280123"]
        assert say("M000032230128", 1) == ["E10"]
        assert said.readline() == "Game 1 against Ann: lost.\n"


def test_the_engine_takes_moves_back_and_refuses_what_is_wrong(engine):
    port, said = engine
    with initiator(port) as say:
        assert say(f"R02{'Ann':32}Z001050A", 1)[0].endswith("1")
        say(f"R01{'Ann':32}Z001050A", 1)
        say("M0000322800", 1)
        assert say("B005W", 1) + say("B001W", 1) == ["K2", "K0"]
        assert say("M0000322800", 1)[0].startswith("M")
        chat, end = say("M0000500100", 2)
    assert ("illegal move" in chat, end) == (True, "E30")
    assert any("won, since the other side" in said.readline() for _ in range(2))


def test_a_first_move_does_not_arrive_together_with_the_acceptance(engine):
    with socket.create_connection(("127.0.0.1", engine[0]), 60) as connection:
        began = time.monotonic()
        connection.sendall(f"R01{'Ann':32}W001050A\0".encode())
        assert [message[0] for message in itertools.islice(messages(connection), 2)] == ["A", "M"]
        assert time.monotonic() - began >= 0.1


def test_sparring_can_seat_itself(engine):
    result = sparring.match(GAME, [f"dxp:127.0.0.1:{engine[0]}", "random"], games=4, seed=1, random_moves=1)
    assert (result.forfeits, result.agents[0].score > 0.7) == ({}, True)


def test_a_port_alone_is_on_loopback():
    assert list(map(read_address, ["27531", "club:80", "[::1]:5"])) == [("127.0.0.1", 27531), ("club", 80), ("::1", 5)]


@pytest.mark.parametrize(("seconds", "control"), [(0.01, (1, 999)), (0.2, (1, 300)), (1, (2, 120)), (4, (5, 75))])
def test_a_time_for_a_move_becomes_whole_minutes(seconds, control):
    assert time_control(seconds) == control


def test_a_mistake_is_refused_with_its_remedy(cli):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        port = unused.getsockname()[1]
        for words, remedy in (
            (["match", NAME, f"dxp:127.0.0.1:{port}", "random"], "Start the program there"),
            (["match", NAME, "dxp:127.0.0.1:many", "random"], "is not an address"),
            (["match", "draughts", f"dxp:127.0.0.1:{port}", "random"], "variant=international"),
            (["engine", NAME, "rules", "--dxp", port], "Give a free port"),
        ):
            status, _, error = cli(*words)
            assert (status != 0, remedy in error) == (True, True), error
