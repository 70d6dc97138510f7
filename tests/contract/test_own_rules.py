"""A user's rules never give a wrong answer in silence: not from a stale cache, out of bounds, or for an old agent."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from support import COMMAND, DATA, example

import sparring
from sparring.contract.fingerprint import fingerprint

GAMES = DATA / "faults" / "games"
RARE = (GAMES / "rare_index.py").read_text()
TWOS = " ".join(["2"] * 21)
LOOKUP = "BONUS[state[2]]"


def save(text, *edits, name="mine.py"):
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    Path(name).write_text(text)
    return text


def test_a_data_file_that_a_property_reads_is_never_stale(ask):
    shutil.copytree(GAMES / "data-file", "nim")
    assert ask("solve", "nim/nim.py")["value"] == 0
    Path("nim/most.txt").write_text("4")
    assert ask("solve", "nim/nim.py")["value"] == 1
    assert json.loads(subprocess.check_output([*COMMAND, "solve", "nim/nim.py", "--json"]))["value"] == 1


def test_a_data_file_that_start_reads_is_never_stale(ask):
    opening = "np.array([6, 0, 0] + [0] * int(np.loadtxt('extra.txt')))"
    save(RARE, "np.array([60, 0, 0])", opening, "min(3, state[0])", "min(len(state), state[0])")
    for extra in (0, 1):
        Path("extra.txt").write_text(str(extra))
        assert ask("perft", "mine.py", 1)["nodes"] == 3 + extra


JITTED = """\
import numba
@numba.njit("int64(int64)")
def bonus(run):
    return bonus(run - 100) if run > 100 else BONUS[run]  # here
class Take"""


@pytest.mark.parametrize(
    ("edits", "line", "cause"),
    [
        ((), LOOKUP, "IndexError"),
        (
            (LOOKUP, "bonus(state[2])", "class Take", "def bonus(run):\n    return BONUS[run]\nclass Take"),
            "[run]",
            "Index",
        ),
        ((LOOKUP, "bonus(state[2])", "class Take", JITTED), "# here", "IndexError"),
        ((LOOKUP, "BONUS[state[2:]][0]"), "[0]\n        state[1]", "IndexError"),
        ((LOOKUP, "0 // (22 - state[2])"), "22 - ", "ZeroDivisionError"),
        ((LOOKUP, "BONUS[state[2]:].max()"), ".max()", "refused"),
        (
            (
                LOOKUP,
                "0",
                "        state[1] = 1",
                "        if state[2] > 21: raise ValueError(f'run {state[2]}')\n        state[1] = 1",
            ),
            "raise",
            "run 22",
        ),
    ],
)
def test_a_fault_that_check_missed_is_reported_at_its_line(edits, line, cause, cli):
    text = save(RARE, *edits)
    status, _, error = cli("perft", "mine.py", 4, "--position", TWOS)
    number = text[: text.index(line)].count("\n") + 1
    assert (status, f"mine.py, line {number}: " in error, cause in error) == (1, True, True), error


def test_the_line_is_right_when_cached_code_outlives_a_new_comment(cli):
    save(RARE)
    assert "line 15: IndexError" in cli("perft", "mine.py", 4, "--position", TWOS)[2]
    save(RARE, "    def play(self, state, move):\n", "    def play(self, state, move):\n        # Take them.\n")
    error = cli("perft", "mine.py", 4, "--position", TWOS)[2]
    assert ("line 16: IndexError" in error, "Compiling" in error) == (True, False)


def test_an_author_may_turn_bounds_checks_off(ask):
    beyond = "0 * np.zeros(99, np.int64)[:22][state[2]]"
    save(RARE, "    def start", "    bounds_checks = False\n    def start", LOOKUP, beyond)
    assert ask("perft", "mine.py", 4, "--position", TWOS)["nodes"] == 81


@pytest.mark.parametrize(
    ("name", "depth", "nodes"), [("none_winner", 3, 27), ("breakthrough", 4, 71478), ("bom_shebang", 2, 9)]
)
def test_rules_in_everyday_python_run_compiled(name, depth, nodes, cli):
    status, out, error = cli("perft", GAMES / f"{name}.py", depth, "--json")
    assert (status, json.loads(out)["nodes"], "plain Python" in error) == (0, nodes, False)


def test_none_is_compared_and_negated_as_python_does(cli, monkeypatch):
    monkeypatch.setattr("sparring.cli.check._SECONDS_A_PART", 0.1)
    tests = "(w != seat) + 2 * (w == None) + 4 * (w in (0, 1)) + 8 * (not w) + 16 * (w == w) + 32 * (1 if w else 0)"
    scoring = f"w = self.winner(state)\n        return {tests}\n    score_range = (0, 64)"
    save((GAMES / "none_winner.py").read_text(), "return float(self.winner(state) == seat)", scoring)
    assert json.loads(cli("check", "mine.py", "--json")[1])["failures"] == []


@pytest.mark.parametrize("words", [("analyse", "mine.py", "--agent", "mcts:sims=50"), ("analyse", "mine.py")])
def test_a_fault_in_the_rules_is_not_blamed_on_an_agent(words, cli):
    writing = "    def write_move(self, state, move):\n        return str(move + BONUS[state[2] + 1])\n    def play"
    save(RARE, LOOKUP, "0", "    def play", writing)
    status, _, error = cli(*words, "--position", TWOS[2:])
    assert (status, "mine.py, line 15" in error, "Mend its" in error) == (1, True, False), error


NIM = (GAMES / "none_winner.py").read_text()


@pytest.mark.parametrize(
    ("old", "new", "methods"),
    [("== seat", "!= seat", "score()"), ("min(3,", "min(2,", "moves()"), ("[10, 0]", "[11, 0]", "start()")],
)
def test_an_agent_trained_under_other_rules_is_refused(old, new, methods, cli):
    save(NIM)
    sparring.train("mine.py", games=50, seed=1, exam_games=0).save("nim.safetensors")
    save(NIM, old, new)
    for words in (
        ("match", "mine.py", "nim.safetensors", "first"),
        ("train", "mine.py", "--resume", "--out", "nim.safetensors"),
    ):
        status, _, error = cli(*words, "--games", 2)
        assert (status, "other rules" in error, methods in error) == (2, True, True), error


def test_edits_that_change_no_play_keep_an_agent():
    save(NIM)
    sparring.train("mine.py", games=50, seed=1, exam_games=0).save("nim.safetensors")
    save(
        NIM,
        "    def play",
        "    # Take some.\n    def play",
        "1 - state[1]\n    def score",
        "state[1] ^ 1\n    def score",
    )
    assert sparring.match("mine.py", ["nim.safetensors", "first"], games=2).games == 2


def test_what_agent_files_record_of_the_rules_never_changes():
    assert fingerprint(sparring.game(example("pig", ":goal=30")).rules) == {
        "play": [7240436523674652, 2008439413987710],
        "score": [1822544533341631, 2278396356938932],
        "features": [3190977194891602, 5483839700087405],
        "key": [3086528934699892, 2418132603463431],
    }
