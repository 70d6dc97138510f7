"""Games as people first write them compile unchanged, and `check` says all that is wrong or slow in one run."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from support import COMMAND, DATA

from sparring.util.errors import GameError
from sparring.util.user_code import run_file

DRAFTS = DATA / "drafts"
FAULTS = DATA / "faults" / "games"


@pytest.fixture(autouse=True)
def short_checks(monkeypatch):
    monkeypatch.setattr("sparring.cli.check._SECONDS_A_PART", 0.4)


def check(cli, path):
    return json.loads(cli("check", path, "--json")[1])


@pytest.mark.parametrize("path", [*sorted(DRAFTS.glob("*.py")), FAULTS / "dots.py"], ids=lambda path: path.stem)
def test_a_first_draft_compiles_and_plays_as_it_does_plain(path, cli):
    assert check(cli, path)["failures"] == []


def test_an_edit_in_the_games_own_package_is_never_stale():
    shutil.copytree(DRAFTS, "mine", ignore=shutil.ignore_patterns("__pycache__"))
    helpers, counts = Path("mine/boardlib/grid.py"), []
    for edit in ("c in range(SIZE)", "c in range(SIZE) and (r, c) != (2, 0)"):
        helpers.write_text(helpers.read_text().replace("c in range(SIZE)", edit))
        game = Path("mine/pawns.py")
        game.write_text(game.read_text().replace("if state[here] !=", "if here is None or state[here] !="))
        done = subprocess.run([*COMMAND, "perft", game, "1", "--json"], capture_output=True, text=True, check=True)
        counts.append((json.loads(done.stdout)["nodes"], "plain Python" in done.stderr))
    assert counts == [(13, False), (11, False)]


@pytest.mark.parametrize("marker", ["__init__.py", "notes.txt"])
def test_two_programs_keep_their_own_packages_of_one_name(marker):
    package = f"tools_{marker[-2:]}"
    for number in range(2):
        Path(f"{number}/{package}").mkdir(parents=True)
        Path(f"{number}/{package}/{marker}").touch()
        Path(f"{number}/{package}/board.py").write_text(f"SIZE = {number}")
        Path(f"{number}/game.py").write_text(f"import {package}.board\nSIZE = {package}.board.SIZE")
    assert [run_file(Path(f"{number}/game.py"), GameError).SIZE for number in range(2)] == [0, 1]


BAD = """\
import fractions
import statistics

import numpy as np
from sparring import OVER, Rules

MIXED = {0: 1, 1: "two"}


def halved(number):
    return int(fractions.Fraction(number, 2))  # bad


def depth(number):
    return 0 if number < 1 else 1 + depth(number - 1)  # bad


def leaky(state):  # bad
    for number in list(state):
        yield number


class Take(Rules):
    def start(self):
        return np.array([10, 0])

    def turn(self, state):
        middle = statistics.median([1, 2, 3])  # bad
        fine = state[0] + 1
        text = "{}".format(fine)  # bad
        halved(int(middle))
        return state[1] if state[0] > 0 else OVER

    def moves(self, state, out):
        with np.errstate(all="ignore"):  # bad
            out[0] = 1
        return 1 + 0 * depth(state[0])

    def play(self, state, move):
        state[0] -= move
        state[1] = 1 - state[1]
        MIXED[state[1]]  # bad
        next(leaky(state))

    def score(self, state, seat):
        return float(state[0] <= 0 and seat != state[1])

    def action(self, state, move):
        return int(str(move))  # bad
"""


def test_one_check_lists_every_line_that_does_not_compile(cli):
    Path("bad.py").write_text(BAD)
    failures = check(cli, "bad.py")["failures"]
    assert [one["line"] for one in failures] == [at for at, line in enumerate(BAD.splitlines(), 1) if "# bad" in line]
    assert all("cannot compile" in one["message"] for one in failures)


def test_check_names_the_line_whose_allocation_costs_the_time(cli):
    text = (FAULTS / "none_winner.py").read_text()
    Path("lean.py").write_text(text)
    assert check(cli, "lean.py")["notes"] == []
    wasteful = "        state[0] -= np.arange(2000 + move)[move]\n"
    Path("wasteful.py").write_text(text.replace("        state[0] -= move\n", wasteful))
    status, out, _ = cli("check", "wasteful.py")
    assert (status, out.count("allocates"), "wasteful.py, line 18: This line allocates" in out) == (0, 1, True)
