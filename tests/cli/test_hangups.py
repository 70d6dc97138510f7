"""Commands write their files although the terminal is closed, or nobody reads their output."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from served import eventually
from support import COMMAND

from sparring.formats import agent_file

if sys.platform == "win32":
    pytest.skip("needs Unix terminals and signals", allow_module_level=True)

TRAIN = "train tic-tac-toe --out agent --csv out.csv --plot out.svg"
PATIENCE = 240


class Terminal:
    """A command on a pty. If that is its `controlling` terminal, closing it sends SIGHUP as well as failing writes."""

    def __init__(self, command, *, controlling=True, errors_to=None, ignoring=()):
        import fcntl
        import pty
        import termios

        def attach():
            if controlling:
                fcntl.ioctl(0, termios.TIOCSCTTY, 0)
            for number in (signal.SIGHUP, signal.SIGTERM):
                signal.signal(number, signal.SIG_IGN if number in ignoring else signal.SIG_DFL)

        self._master, slave = pty.openpty()
        self.process = subprocess.Popen(
            [*COMMAND, *command.split()],
            stdin=slave,
            stdout=slave,
            stderr=errors_to or slave,
            start_new_session=True,
            preexec_fn=attach,
            env=os.environ | {"TERM": "xterm", "COLUMNS": "200"},
        )
        os.close(slave)

    def close_after(self, text):
        shown = b""
        while text.encode() not in shown:
            shown += os.read(self._master, 4096)
        os.close(self._master)

    def status(self):
        try:
            return self.process.wait(PATIENCE)
        finally:
            self.process.kill()


def rows(name="out.csv"):
    return Path(name).read_text().splitlines()[1:]


def unread(command, stream="stdout"):
    """Run a command whose reader has gone already."""
    reading, writing = os.pipe()
    os.close(reading)
    streams = {"stdout": writing, "stderr": subprocess.PIPE if stream == "stdout" else writing}
    try:
        return subprocess.run([*COMMAND, *command.split()], **streams, text=True, timeout=PATIENCE)
    finally:
        os.close(writing)


@pytest.mark.parametrize("again", [False, True], ids=["one hang-up", "many"])
def test_closing_the_terminal_saves_training(again):
    terminal = Terminal(f"{TRAIN} --time 1h")
    terminal.close_after("moves/s")
    if again:
        eventually(lambda: terminal.process.send_signal(signal.SIGHUP) or Path("out.csv").exists(), PATIENCE, 0.005)
    assert terminal.status() == 130
    header = agent_file.load(Path("agent")).header
    assert int(rows()[-1].split(",")[0]) == header.games > 0
    assert Path("out.svg").read_text().rstrip().endswith("</svg>")


def test_a_second_hang_up_spares_what_is_written_after_training():
    program = """
import signal
from sparring.util import signals
signal.signal(signal.SIGHUP, signal.SIG_DFL)
signals.interrupt_once()
with signals.caught(lambda _: print("stopping")):
    signal.raise_signal(signal.SIGHUP)
signal.raise_signal(signal.SIGHUP)
print("written")
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["stopping", "written"]


@pytest.mark.parametrize("how", [{"controlling": False}, {"ignoring": [signal.SIGHUP]}], ids=["disowned", "nohup"])
def test_a_run_that_is_meant_to_outlive_its_terminal_finishes(how):
    terminal = Terminal(f"{TRAIN} --time 2s", **how)
    terminal.close_after("moves/s")
    assert terminal.status() == 0
    assert agent_file.load(Path("agent")).header.seconds >= 2


@pytest.mark.parametrize("command", ["match", "tournament"])
def test_closing_the_terminal_keeps_the_games_of_a_match(command, ask):
    terminal = Terminal(f"{command} sticks random first --games 100000000 --csv out.csv --record games.jsonl")
    terminal.close_after(" games")
    assert terminal.status() == 130
    assert abs(int(rows()[0].split(",")[2]) - len(ask("replay", "games.jsonl")["games"])) <= 1


def test_closing_the_terminal_keeps_the_finished_seeds_of_a_comparison():
    terminal = Terminal("compare sticks --time 200ms --seeds 900 --exam-games 10 --csv out.csv")
    terminal.close_after("seed 2")
    assert (terminal.status(), rows()[0].startswith("matchbox,random")) == (130, True)


def test_closing_the_terminal_keeps_a_game_in_play_without_a_traceback(ask):
    with Path("errors").open("w") as errors:
        terminal = Terminal("play tic-tac-toe first human --record games.jsonl", errors_to=errors)
    terminal.close_after("O to move")
    assert terminal.status() in (0, 130)
    assert "Traceback" not in Path("errors").read_text()
    assert ask("replay", "games.jsonl")["games"][0]["plies"] == 1


@pytest.mark.parametrize(
    ("command", "files"),
    [
        (f"{TRAIN} --games 200", ["agent", "out.csv", "out.svg"]),
        ("train 2584 --games 50 --block 10 --memory 64M --out agent --json", ["agent"]),
        ("match 2584 random --games 20 --block 1 --csv out.csv --record games.txt", ["out.csv", "games.txt"]),
        ("tournament sticks random first --csv out.csv", ["out.csv"]),
        ("compare sticks --games 50 --seeds 1 --csv out.csv", ["out.csv"]),
        ("boxes sticks --labels labels.html", ["labels.html"]),
        ("play tic-tac-toe random random --record games.jsonl", ["games.jsonl"]),
    ],
)
def test_a_closed_pipe_costs_no_file(command, files):
    done = unread(command)
    assert (done.returncode, "Error" in done.stderr) == (0, False), done.stderr
    assert all(Path(name).stat().st_size for name in files)


def test_errors_may_go_to_the_closed_pipe_too():
    assert (unread("match sticks first first --csv out.csv", "both").returncode, len(rows())) == (0, 2)
    assert unread("match nothing", "both").returncode == 2


def test_a_match_with_no_file_to_write_ends_with_its_reader():
    done = unread("match 2584 random --games 1000000000 --block 1")
    assert (done.returncode, "Error" in done.stderr) == (1, False)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_results_are_saved_before_they_are_printed():
    with open("/dev/full", "w") as full:
        words = ["match", "sticks", "random", "first", "--csv", "out.csv"]
        done = subprocess.run([*COMMAND, *words], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode != 0, "Traceback" in done.stderr, len(rows())) == (True, False, 2)
