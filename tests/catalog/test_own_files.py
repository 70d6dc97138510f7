"""Games and agents that users write."""

import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from support import COMMAND, EXAMPLES, Race, example

import sparring
from sparring import Game

KALAH = example("kalah", ":pits=3,seeds=2")


def test_a_game_file_works_wherever_a_name_does(ask):
    game = sparring.game(KALAH)
    assert (game.name, game.settings, sparring.game(str(game))) == ("kalah", {"pits": 3, "seeds": 2}, game)
    assert game.parse("b1").turn == 0  # The last seed fell in the store.
    value = ask("solve", KALAH)["value"]
    result = ask("match", KALAH, "mcts:time=1h", "perfect", "--games", 2, "--record", "kalah.jsonl")
    assert result["seats"][0]["score"] == value
    assert [game["error"] for game in ask("replay", "kalah.jsonl")["games"]] == [None, None]


def test_its_positions_unpickle_in_another_process():
    Path("position").write_bytes(pickle.dumps(sparring.game(KALAH).parse("b1")))
    program = "import pickle; print(pickle.load(open('position', 'rb')).play('a1'))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "start b1 a1"


def test_search_plays_pig_and_the_solver_does_not_guess_at_it():
    game = sparring.game(example("pig", ":goal=30"))
    assert sparring.match(game, ["mcts:sims=300", "random"], games=60, seed=1).agents[0].interval[0] > 0.5
    with pytest.raises(sparring.UnsolvedError, match="circles"):
        sparring.agent("perfect", game).choose(game.start())


def test_in_hexcrown_a_seat_without_a_king_drops_out():
    game = sparring.game(example("hexcrown"))
    result = sparring.match(game, ["mcts:sims=200", "random", "random"], games=6, seed=1, record="games.jsonl")
    assert result.agents[0].wins >= 5
    sparring.match(game, ["random"] * 3, games=6, seed=1, record="games.jsonl")
    skipped = 0
    for line in Path("games.jsonl").read_text().splitlines():
        position = game.start()
        for move in json.loads(line)["moves"]:
            seat, position = position.turn, position.play(move)
            if position.turn == (seat + 2) % 3:
                skipped += 1
                assert game.rules.pieces(position._state, (seat + 1) % 3) == 0
    assert skipped


def test_a_games_own_refusal_of_its_settings_is_passed_on():
    with pytest.raises(sparring.SettingError, match="Give 2 to 4 players"):
        sparring.game(example("pig", ":players=9"))


def test_moves_may_be_written_with_spaces():
    class Spaced(Race):
        def write_move(self, state, move):
            return {1: "1 11", 7000: "11 1"}.get(move, str(move))

    game = Game(Spaced())
    position = game.start().play("1 11").play("11 1")
    assert game.parse(str(position)) == game.parse("1 11, 11 1") == game.parse("1 11").play("11_1") == position


def test_an_agent_that_uses_the_random_module_repeats_with_the_seed():
    Path("lucky.py").write_text("import random\ndef choose(position):\n    return random.choice(position.moves())")
    one, other = (sparring.match("sticks", ["lucky.py", "first"], games=200, seed=1) for _ in range(2))
    assert (one.agents, one.plies) == (other.agents, other.plies)


def test_a_class_or_an_instance_is_a_game_too():
    assert sparring.game(Race) == sparring.game(Race(goal=5))


def test_an_installed_package_adds_a_game(tmp_path):
    info = tmp_path / "club-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: club\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[sparring.games]\ndice = pig:Pig\nlost = nowhere:Game\n")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path), str(EXAMPLES / "games")])}

    def run(*words):
        done = subprocess.run([*COMMAND, *words, "--json"], env=environment, capture_output=True, text=True)
        return json.loads(done.stdout)

    assert run("games")["games"][-1]["name"] == "dice"
    assert run("play", "dice:goal=30", "random", "random")["over"]
    assert "does not load" in run("solve", "lost")["error"]


def test_an_agent_file_takes_settings_and_threads(ask):
    careful = EXAMPLES / "agents" / "careful.py"
    agents = ask("match", "tic-tac-toe", careful, f"{careful}:slips=1", "--threads", 2, "--seed", 1)["agents"]
    assert agents[0]["interval"][0] > 0.7


CHATTY = "# \u0445\u043e\u0434\r\ndef choose(position):\r\n\tprint('hm')\r\n\treturn position.moves()[-1]\r\n"


@pytest.mark.parametrize(
    ("first", "encoding"),
    [("", "utf-8-sig"), ("#!/usr/bin/env python\n# coding: utf-8\n", "utf-8-sig"), ("# coding: cp1251\n", "cp1251")],
)
def test_a_function_is_enough_in_any_file_that_python_reads_whatever_it_prints(first, encoding, ask):
    Path("My Agent.py").write_bytes((first + CHATTY).encode(encoding))
    assert ask("play", "sticks", "My Agent.py", "My Agent.py")["plies"] == 6


@pytest.mark.parametrize("encoding", ["utf-16", "cp1251"])
def test_a_file_that_python_cannot_read_is_to_be_saved_again(encoding, cli):
    Path("mine.py").write_bytes(CHATTY.encode(encoding))
    status, _, error = cli("play", "sticks", "mine.py", "first")
    assert (status, "Save it as UTF-8" in error) == (2, True)


TIRING = """\
class Tiring:
    def __init__(self, game, games=3):
        self.left, self.take = games + 2, game.settings["take"]

    def reset(self, seed):
        self.left -= 1

    def choose(self, position):
        return "1" if self.left else {}
"""


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero (tiring.py, line 9)"),
        ("'7'", "Cannot play 7"),
        ("position.play('9')", "Cannot play 9"),
        ("__import__('sys').exit()", "SystemExit"),
    ],
)
def test_a_failing_agent_is_named_and_the_games_so_far_are_kept(answer, cause, cli):
    Path("tiring.py").write_text(TIRING.format(answer))
    status, out, _ = cli(
        "match", "sticks", "random", "tiring.py", "--record", "kept.jsonl", "--csv", "kept.csv", "--json"
    )
    result = json.loads(out)
    assert (status, result["games"], result["error"].startswith("tiring.py "), cause in result["error"]) == (
        2,
        3,
        True,
        True,
    )
    assert [len(Path(name).read_text().splitlines()) for name in ("kept.jsonl", "kept.csv")] == [3, 3]
    with pytest.raises(sparring.AgentError) as caught:
        sparring.tournament("sticks", ["first", "random", "tiring.py:games=0"])
    assert [agent.games for agent in caught.value.result.agents] == [1, 1, 0]


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ("x = 1", "mine.py", "defines no agent"),
        ("def choose(:", "mine.py", "line 1: SyntaxError"),
        (TIRING.format(0), "mine.py:game_s=1", "Did you mean games"),
        (TIRING.format(0), "mine.py:games=many", "not a value"),
        ("", "other.py", "does not exist"),
    ],
)
def test_an_agent_file_that_cannot_be_used_is_explained(text, name, cause, cli):
    Path("mine.py").write_text(text)
    status, _, error = cli("match", "sticks", name, "random")
    assert (status, cause in error) == (2, True)
