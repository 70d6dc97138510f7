import dataclasses
import json
import pickle
from pathlib import Path

import pytest
from support import RACE

import sparring
from sparring.runs import contests
from sparring.util.errors import Resignation

KEYS = "seats", "start", "moves", "scores"


@pytest.mark.parametrize(
    ("game", "agents", "options"),
    [
        ("tic-tac-toe", ["greedy", "random"], {"random_moves": 2, "threads": 2}),
        ("tic-tac-toe", ["mcts:sims=20", "random"], {"openings": ["b2", "a1 b2", "start"]}),
        ("draughts", ["random", "first"], {}),
        (RACE, ["random", "first", "random"], {}),
        ("2048:rows=3,cols=3", ["expectimax:depth=3"], {}),
        ("2584:rows=3,cols=3,evil=blind", ["expectimax:depth=1", "random"], {}),
        ("2584:rows=3,cols=3,evil=sighted", ["expectimax:depth=1", "expectimax:depth=1"], {}),
    ],
)
def test_the_games_are_those_that_a_record_gets_move_by_move(game, agents, options):
    result = sparring.match(game, agents, games=6, seed=1, **options)
    sparring.match(game, agents, games=6, seed=1, record="games.jsonl", **options)
    lines = [json.loads(line) for line in Path("games.jsonl").read_text().splitlines()]
    assert [[getattr(one, key) for key in KEYS] for one in result.records] == [
        [one[key] for key in KEYS] for one in lines
    ]
    assert sum(len(one.moves) for one in result.records) == result.plies
    assert pickle.loads(pickle.dumps(result)).records == result.records


def test_agents_of_one_name_are_told_apart():
    result = sparring.tournament("sticks", ["random"] * 3, games=4, seed=1)
    for index, agent in enumerate(result.agents):
        scores = [one.scores[one.agents.index(index)] for one in result.records if index in one.agents]
        assert (len(scores), sum(scores)) == (agent.games, agent.wins)


def test_a_game_that_is_given_up_has_its_moves_so_far():
    class Quitter:
        def choose(self, position):
            raise Resignation("")

    first, second = sparring.match("sticks", ["first", Quitter()], games=2).records
    assert (first.moves, first.scores, first.forfeit, second.moves) == (["1"], [1, 0], "Quitter resigned.", [])


def test_a_result_is_still_plain_data(ask):
    result = sparring.match("sticks", ["random", "first"], games=4, seed=1)
    assert json.loads(json.dumps(dataclasses.asdict(result.records[0])))["moves"] == result.records[0].moves
    assert json.loads(json.dumps(dataclasses.asdict(result))).keys() == ask("match", "sticks", "random", "first").keys()


def test_a_result_is_read_back_without_a_users_rules():
    result = sparring.match(RACE, ["random"] * 3, games=3, seed=1)
    assert result.records[0].moves
    assert b"support" not in pickle.dumps(result)


def test_moves_take_no_more_than_their_room(monkeypatch):
    monkeypatch.setattr(contests, "_ROOM_FOR_MOVES", 2000)
    records = sparring.match("sticks", ["random", "random"], games=100, seed=1).records
    kept = [one.moves is not None for one in records]
    assert (kept[0], kept[-1], kept == sorted(kept, reverse=True)) == (True, False, True)
    assert [sum(one.scores) for one in records] == [1] * 100
