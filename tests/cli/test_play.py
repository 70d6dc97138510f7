import contextlib
import io
import os
import select
import subprocess
import sys
import time

import pytest
from support import COMMAND

import sparring
from sparring.cli.terminal import keys

TINY = "2048:rows=2,cols=2"


def test_a_person_can_type_a_game_through_a_pipe(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\ufeffB2\r\n\nb2\nwhat\nhint\n b3 \nb1\n"))
    status, out, _ = cli("play", "tic-tac-toe", "first")
    assert status == 0
    assert all(text in out for text in ("b2 is taken", "'what' is not a move", "Hint: ", "Game over: X wins."))


def test_leaving_says_how_to_go_on(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("b2\n"))
    assert '--position "o../.x./..."' in cli("play", "tic-tac-toe", "human", "first")[1]


def test_undo_goes_back_to_the_persons_last_move_and_the_game_is_recorded(cli, ask, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("undo\nd4\n\u0415 5\nUndo\nc3\n"))
    out = cli("play", "four-in-a-row", "first", "human", "first", "--hint", "first", "--record", "mine.jsonl")[1]
    assert all(text in out for text in ("nothing to undo", "Took back 3 moves"))
    (game,) = ask("replay", "mine.jsonl")["games"]
    assert (game["final"], game["over"]) == ("xyxyx../......./......./...o.../..o..../......./.......", False)


def test_undo_does_not_roll_the_dice_again(ask, monkeypatch):
    finals = []
    for typed in ("left\n", "left\nundo\nright\nundo\nleft\n"):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        finals.append(
            ask("play", "2048", "--position", "0,2,0,0/0,0,0,0/0,0,0,0/0,0,0,0", "--seed", 1, "--hint", "first")
        )
    assert finals[0] == finals[1]


@pytest.mark.parametrize("name", ["sticks:players=4", "hexapawn", "connect-four", "othello:players=3", "go:size=4"])
def test_every_game_is_shown_to_its_end(name, cli):
    status, out, _ = cli("play", name, *["random"] * sparring.game(name).seats)
    assert (status, "Game over: " in out) == (0, True)


def test_agents_play_to_the_end_and_a_seed_repeats(ask):
    first, second = (ask("play", "2584", "greedy", "--seed", 1) for _ in range(2))
    assert first == second
    assert first["over"]
    assert first["scores"][0] > 100


def test_keys_that_arrive_together_are_split():
    assert keys.split("\x1b[A\x1bOD\x1b[1;5Cb2\r\x7f\x1b[15~") == [
        "up",
        "left",
        "right",
        "b",
        "2",
        "enter",
        "backspace",
    ]


@contextlib.contextmanager
def terminal(*words, lines=40):
    """Runs `play` on a pty. Gives a function that types keys and waits for some text."""
    pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")
    ours, theirs = pty.openpty()
    before = termios.tcgetattr(theirs)
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100", "LINES": str(lines)}
    process = subprocess.Popen([*COMMAND, "play", *words], stdin=theirs, stdout=theirs, stderr=theirs, env=environment)

    def press(typed, expected):
        os.write(ours, typed.encode())
        seen, deadline = b"", time.monotonic() + 120
        while expected.encode() not in seen:
            assert time.monotonic() < deadline, seen
            if select.select([ours], [], [], 0.1)[0]:
                seen += os.read(ours, 1 << 16)

    try:
        yield press
        assert process.wait(timeout=60) == 0
        assert termios.tcgetattr(theirs) == before
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")
class TestOnATerminal:
    @pytest.mark.parametrize("lines", [40, 11])
    def test_arrows_slide_and_a_key_gives_a_hint(self, lines):
        with terminal(TINY, "--position", "4,4/0,0", lines=lines) as press:
            press("", "Arrow keys slide")
            press("\x1b[A", "nothing can slide up")
            press("?", "Hint: ")
            press("\x1b[D", "Score 8.")
            press("q", "To go on from here")

    def test_a_person_takes_the_evils_seat_by_cursor_or_by_typing(self):
        with terminal(f"{TINY},evil=blind", "first", "human") as press:
            press("", "Evil to move")
            press("\x1b[C\x1b[B\r", "evil b1")
            press("b1\r", "b1 is taken")
            press("a3\x7f2\r", "@a2")
            press("q", "To go on from here")

    def test_a_pawn_is_picked_up_and_put_down_with_the_cursor(self):
        with terminal("hexapawn", "human", "first") as press:
            press("", "White to move")
            press("\x1b[B\r\x1b[A\r", "White b1-b2")
            press("<", "Took back 2 moves")
            press("q", "To go on from here")

    def test_a_column_called_q_can_be_typed(self):
        with terminal("go:size=19", "human", "human", lines=24) as press:
            press("", "Black to move")
            press("i5\r", "no column i")
            press("q16\r", "Black q16")
            press("quit\r", "To go on from here")

    def test_a_watcher_can_pause_and_hurry(self):
        with terminal("2584", "greedy", "--pace", "1") as press:
            press("", "1.0 moves a second")
            press(" ", "Paused")
            press(" " + "+" * 12, "Game over")
