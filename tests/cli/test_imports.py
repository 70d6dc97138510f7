"""A command imports only what it needs."""

import re
import subprocess
import sys

import pytest
import typer

from sparring.cli import parsing
from sparring.cli.main import app

PROGRAM = "import sys; from sparring.cli.main import run; print('STATUS', run(sys.argv[1:]), *sys.modules)"
NEVER = (
    r"pydantic|fastapi|starlette|uvicorn|matplotlib|cv2|torch|chardet|sparring\.(web|devices|interop)"
    r"|sparring\.learn\.(?!registry$|learner$)\w+"
    r"|sparring\.games\.\w+\.(engine|search|training|tablebase|hub)"
)
OTHER_GAMES = r"sparring\.games\.(draughts|tiles|go|othello|connect_four)"


@pytest.mark.parametrize(
    ("command", "unneeded"),
    [
        ("--help", "numpy|numba|rich"),
        ("games", "rich"),
        ("perft sticks 2", rf"{OTHER_GAMES}|rich|sqlite3|sparring\.catalog\.agents"),
        ("solve sticks", f"{OTHER_GAMES}|sqlite3"),
        ("play sticks random first", OTHER_GAMES),
        ("match sticks random first --games 2", f"{OTHER_GAMES}|sqlite3"),
    ],
)
def test_a_command_imports_only_what_it_needs(command, unneeded):
    done = subprocess.run([sys.executable, "-c", PROGRAM, *command.split()], capture_output=True, text=True, check=True)
    said, _, last = done.stdout.rpartition("STATUS ")
    status, *modules = last.split()
    assert (status, "sparring.cli.main" in modules) == ("0", True), done.stderr
    assert [name for name in modules if re.fullmatch(rf"({NEVER}|{unneeded})(\..*)?", name)] == []
    if command == "--help":
        assert {"games", "train", "info", "match", "analyse", "solve", "play"} <= set(said.split())


@pytest.mark.parametrize(
    "words",
    [
        ["perft", "go:size=5", "007", "--position", " a1 "],
        ["play", "sticks"],
        ["play", "sticks", "human", "", "--pace", "2", "--seed", "-3"],
        ["train", "2048", "--set", "a=1", "--set", "b=2", "--out", "~/ход.safetensors", "--games", "1_000"],
        ["match", "sticks", "random", "first\t", "--record", ""],
        ["clips", "--wav", "one.wav"],
        ["replay", "~/games.pdn"],
        ["serve"],
    ],
)
def test_plain_arguments_are_read_as_typer_reads_them(words, monkeypatch):
    def read():
        return typer.main.get_command(app).commands[words[0]].make_context(words[0], words[1:]).params

    ours = read()
    monkeypatch.delattr(parsing._PlainFirst, "parse_args")
    assert ours == read()
