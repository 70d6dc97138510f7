"""Each fault that a game can have is explained at its own line."""

import json
from pathlib import Path

import pytest

import sparring

GAME = """\
import numpy as np
from sparring import OVER, Rules, Symmetry

LINES = [[0, 1], [1, 2], [2, 3]]


class Pairs(Rules):
    max_moves = 4
    max_plies = 4

    def start(self):
        return np.zeros(6, np.int8)

    def winner(self, state):
        for one, other in LINES:
            if state[one] != 0 and state[one] == state[other]:
                return state[one]
        return 0

    def turn(self, state):
        return OVER if self.winner(state) or state[4] == 4 else state[4] % 2

    def moves(self, state, out):
        count = 0
        for cell in range(4):
            if state[cell] == 0:
                out[count] = cell
                count += 1
        return count

    def play(self, state, move):
        state[move] = 1 + state[4] % 2
        state[4] += 1

    def score(self, state, seat):
        if self.winner(state):
            return 1.0 if self.winner(state) == 1 + seat else 0.0
        return 0.5 if state[4] == 4 else 0.0

    @property
    def symmetries(self):
        return [Symmetry.of_cells(cells, 7, 4) for cells in ((0, 1, 2, 3), (3, 2, 1, 0))]
"""
PLAYED = "state[4] += 1"


@pytest.fixture(autouse=True)
def short_checks(monkeypatch):
    monkeypatch.setattr("sparring.cli.check._SECONDS_A_PART", 0.1)


def save(old="", new=""):
    assert old in GAME
    Path("pairs.py").write_text(text := GAME.replace(old, new))
    return text.splitlines()


def test_a_call_that_does_not_return_is_pointed_out(cli, monkeypatch):
    monkeypatch.setattr("sparring.contract.supervision.PATIENCE_SECONDS", 0.05)
    save("        count = 0", "        __import__('time').sleep(1)\n        count = 1 // 0")
    assert "pairs.py, line 24 has run for seconds" in cli("check", "pairs.py")[2]


def test_a_helper_that_replaces_an_optional_method_by_accident_is_pointed_out(cli):
    save("    def winner(", "    def fits(self, state, cell):\n        return True\n\n    def winner(")
    status, _, error = cli("match", "pairs.py", "random", "random")
    assert (status > 0, "line 14" in error, "fits(self, other)" in error) == (True, True, True), error


def test_a_sound_game_passes_however_much_it_prints(cli):
    save("return 0.5 if state[4] == 4 else 0.0", "print('here')\n        return float(state[4] == 4) / 2")
    _, out, error = cli("check", "pairs.py", "--json")
    result = json.loads(out)
    assert "here" not in error
    assert (result["ok"], result["failures"], result["parts"][-1]["detail"]) == (True, [], "2 hold")


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("[2, 3]]", "[2, 6]]", "state[one] == state[other]", "out of bounds"),
        ("max_plies = 4", "max_plies = 3", "max_plies", "outran its cap of 3"),
        ("max_moves = 4", "max_moves = 3", "max_moves", "outruns the cap of 3"),
        (PLAYED, f"{PLAYED}\n        state[5] += 100", "+= 100", "Overflow"),
        (PLAYED, f"state[5:] += 100\n        {PLAYED}", "+= 100", "Overflow"),
        ("return 0.5 if", "return 0.4 if", "def score", "add up to 0.8"),
        ("return 1.0 if", "return 2.0 if", "def score", "set score_range"),
        ("(3, 2, 1, 0)", "(1, 0, 2, 3)", "@property", "Symmetry 1 is wrong"),
        ("(3, 2, 1, 0)", "(3, 3, 1, 0)", "@property", "once"),
        (PLAYED, "state[4] += int('{}'.format(1))", "format", "Numba cannot compile"),
        (
            "        count = 0",
            "        count = 0\n        names = bytearray([count])",
            "bytearray",
            "Numba cannot compile",
        ),
        ("else state[4] % 2\n", "else 1 + state[4] % 2\n", "def turn", "turn() returned 2"),
        (" or state[4] == 4 else", " else", "def moves", "no move"),
        ("return count", "return list(out[:count])", "def moves", "return how many"),
        ("        count = 0", "        count = state[5] = 0", "state[5] = 0", "changes the state"),
        (PLAYED, f"{PLAYED}\n        state[5] = np.random.randint(100)", "def play", "CHANCE"),
        ("np.zeros(6, np.int8)", "[0] * 6", "def start", "flat NumPy array"),
        ("np.zeros(6, np.int8)", "np.zeros(6)", "def start", "float64"),
        ("state[move] =", "state[move / 1] =", "move / 1", "Divide with //"),
        (PLAYED, f"{PLAYED}\n        self.last = move", "self.last", "Keep that in the state"),
        (
            "    @property",
            "    def estimate(self, state, seat): return 10 * state[4]\n    @property",
            "estimate",
            "Scale it",
        ),
        ("out[count] = cell", "out[count] = cel", "= cel", "NameError"),
        ("max_plies = 4", "def max_plies(self): return 4", "def max_plies", "@property"),
        (
            "    @property",
            "    def write_move(self, state, move): return 'go'\n    @property",
            "write_move",
            "both written",
        ),
    ],
)
def test_a_fault_is_explained_at_its_line(old, new, line, cause, cli):
    text = save(old, new)
    status, out, _ = cli("check", "pairs.py", "--json")
    failure = json.loads(out)["failures"][0]
    assert (status, Path(failure["file"]).name) == (1, "pairs.py")
    assert cause in failure["message"]
    assert line in text[failure["line"] - 1]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("def turn(self, state):", "def turn(self, state)", "pairs.py, line 20: SyntaxError"),
        ("import numpy as np", "import numpi as np", "pairs.py, line 1: ModuleNotFoundError"),
        ("def score", "def scores", "lacks score()"),
        ("(Rules)", "", "defines no game"),
        ("max_plies = 4", "width: int", "no plain default"),
    ],
)
def test_a_file_that_does_not_load_is_explained(old, new, cause, cli):
    save(old, new)
    status, _, error = cli("check", "pairs.py")
    assert (status, cause in error) == (1, True)


RARE = """\
import numpy as np
from sparring import OVER, Rules


class Coins(Rules):
    max_moves = 2

    def start(self):
        return np.zeros(20, np.int64)

    def turn(self, state):
        return OVER if state[0] == 20 else state[0] % 2

    def moves(self, state, out):
        out[0], out[1] = 0, 1
        return 2

    def play(self, state, move):
        state[0] += 1
        state[1] += move
        state[state[1]] += 0  # Out of bounds after twenty heads, which plain random play never meets.

    def score(self, state, seat):
        return 0.5
"""


def test_compiled_play_finds_a_rare_fault_before_the_game_runs_unchecked():
    Path("coins.py").write_text(RARE)
    with pytest.raises(sparring.GameError, match=r"coins.py, line 21: An index is out of bounds"):
        sparring.game("coins.py")


def test_a_game_is_checked_once_and_again_when_it_changes(cli):
    words = "match", "pairs.py", "random", "first", "--games", 2
    save()
    assert ["Checking" in cli(*words)[2] for _ in range(2)] == [True, False]
    save("[2, 3]]", "[2, 6]]")
    status, _, error = cli(*words)
    assert (status, "pairs.py, line 16: An index is out of bounds" in error) == (1, True)


def test_rules_that_do_not_compile_still_run_everything(cli, ask):
    save(PLAYED, "state[4] += int('{}'.format(1))")
    status, _, note = cli("match", "pairs.py", "greedy", "random", "--games", 2)
    assert (status, "plain Python" in note, "pairs.py, line 33" in note) == (0, True, True)
    assert (ask("solve", "pairs.py")["value"], ask("perft", "pairs.py", 2)["nodes"]) == (1, 12)
    for agent in ("mcts:sims=200", "minimax:depth=3", "minimax:mode=maxn"):
        assert ask("match", "pairs.py", agent, "random", "--games", 6)["agents"][0]["seats"][0]["wins"] == 3
