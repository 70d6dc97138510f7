"""The compiled searches over a user's evaluation."""

import pickle
import random
from pathlib import Path

import numpy as np
import pytest
from support import ROOT

import sparring

TIC_TAC_TOE = sparring.game("tic-tac-toe")


def level(positions):
    return None, np.full((len(positions), positions[0].game.seats), 1 / positions[0].game.seats)


def random_positions(game, count, seed=1):
    rng, position, found = random.Random(seed), game.start(), []
    while len(found) < count:
        if position.turn >= 0:
            found.append(position)
        position = game.start() if position.over else position.play(rng.choice(position.moves()))
    return found


def test_it_finds_the_solvers_moves_with_no_knowledge():
    perfect, positions = sparring.agent("perfect", TIC_TAC_TOE), random_positions(TIC_TAC_TOE, 150)
    found = sparring.search_agent(TIC_TAC_TOE, level, sims=3000, seed=1).search(positions)
    for position, move, policy in zip(positions, found.moves, found.policies, strict=True):
        values = dict(perfect.analyse(position))
        assert values[move] == max(values.values()), position
        assert policy.sum() == pytest.approx(1)
        assert not policy[~position.mask()].any()
        assert policy[move.action] == policy.max()


def test_values_are_by_seat_and_steer_a_short_search():
    perfect = sparring.agent("perfect", TIC_TAC_TOE)

    def oracle(positions):
        values = np.zeros((len(positions), 2))
        for row, position in zip(values, positions, strict=True):
            row[position.turn] = perfect.analyse(position)[0].value
            row[1 - position.turn] = 1 - row[position.turn]
        return None, values

    agent = sparring.search_agent(TIC_TAC_TOE, oracle, sims=60)
    assert sparring.match(TIC_TAC_TOE, [agent, "perfect"], games=20, seed=1).agents[0].losses == 0
    corner = TIC_TAC_TOE.parse("a1")
    assert dict(sparring.search_agent(TIC_TAC_TOE, oracle, sims=1).analyse(corner)) == dict(perfect.analyse(corner))


def test_one_simulation_plays_by_the_priors_and_noise_spreads_them():
    def last_cell(positions):
        return np.tile(np.arange(9) == 8, (len(positions), 1)), level(positions)[1]

    agent, starts = sparring.search_agent(TIC_TAC_TOE, last_cell, sims=1, seed=1), [TIC_TAC_TOE.start()] * 400
    assert {move.action for move in agent.search(starts, temperature=1).moves} == {8}
    drawn = [move.action for move in agent.search(starts, noise=0.45, temperature=1).moves]
    assert drawn.count(8) / 400 == pytest.approx(0.55 + 0.45 / 9, abs=0.08)


@pytest.mark.parametrize("name", ["tic-tac-toe", str(ROOT / "examples/games/pig.py")])
def test_leaves_come_in_batches_and_look_like_any_position(name):
    game, batches = sparring.game(name), []

    def evaluate(positions):
        batches.append(list(positions))
        return level(positions)

    agent = sparring.search_agent(game, evaluate, sims=200, batch=8)
    agent.search(random_positions(game, 1))
    assert max(map(len, batches)) == 8
    assert 100 < sum(map(len, batches)) <= 200
    for leaf in (leaf for batch in batches for leaf in batch):
        plain = pickle.loads(pickle.dumps(leaf))
        assert leaf.turn == plain.turn >= 0
        assert (leaf.observation() == plain.observation()).all()
        assert (leaf.mask() == plain.mask()).all()
    batches.clear()
    agent.search(random_positions(game, 50))
    assert len(batches[0]) == 50


def test_a_game_for_points_is_searched_by_its_points():
    def points(positions):
        return None, [position.scores for position in positions]

    agents = sparring.search_agent("2048", points, sims=40, seed=1), "random"
    ours, theirs = (sparring.match("2048", [agent], games=3, seed=1).agents[0].score for agent in agents)
    assert ours > 2 * theirs


@pytest.mark.parametrize(
    ("answer", "complaint"),
    [
        (lambda n: 1 / 0, "ZeroDivisionError"),
        (lambda n: np.zeros((n, 2)), "Return a pair"),
        (lambda n: (None, np.zeros(n)), r"values of shape \(1,\). Give \(1, 2\)"),
        (lambda n: (np.ones((n, 8)), np.zeros((n, 2))), r"priors of shape \(1, 8\)"),
        (lambda n: (None, np.full((n, 2), np.nan)), "NaN"),
        (lambda n: (np.full((n, 9), np.inf), np.zeros((n, 2))), "infinity"),
        (lambda n: (-np.ones((n, 9)), np.zeros((n, 2))), "softmax"),
        (lambda n: (None, [[1, -1]] * n), "scores run from 0 to 1"),
        (lambda n: (None, None), "Return numbers"),
        (lambda n: (None, [[0.1, -0.1]] * n), "scores run from 0 to 1"),
    ],
)
def test_a_wrong_answer_is_named_with_its_line(answer, complaint):
    answers = [answer]

    def evaluate(positions):
        return answers.pop()(len(positions)) if answers else level(positions)

    agent = sparring.search_agent(TIC_TAC_TOE, evaluate, sims=20)
    with pytest.raises(sparring.AgentError, match=complaint) as raised:
        agent.choose(TIC_TAC_TOE.start())
    assert "test_search_agent.py, line" in str(raised.value)
    assert agent.choose(TIC_TAC_TOE.parse("a1 b1 a2 b2")) == "a3"


def test_a_compiled_evaluation_beats_its_opposite_whatever_its_unit():
    text = (ROOT / "examples/agents/centre.py").read_text()
    Path("centre.py").write_text(text.replace("return lead", "return 5000 + 1000 * lead"))
    Path("edges.py").write_text(text.replace("return lead", "return -lead"))
    result = sparring.match("connect-four", ["centre.py:depth=4", "edges.py:depth=4"], games=60, random_moves=2, seed=1)
    assert result.agents[0].score > 0.75


@pytest.mark.parametrize(
    ("body", "complaint"),
    [
        ("return features[99]", "IndexError.*line 2"),
        ("return [1, 2]", "line 1.*one number"),
        ("return float('nan')", "line 1.*NaN"),
        ("return len(open.__name__ + repr(object()))", "line 2 cannot be compiled"),
        # No random game has so many stones on the top row.
        ("return features[999 * ((features[:7] > 0).sum() > 5)]", "IndexError.*line 2"),
    ],
)
def test_a_faulty_compiled_evaluation_is_named(body, complaint):
    Path("mine.py").write_text(f"def estimate(features):\n    {body}\n")
    game = sparring.game("connect-four")
    with pytest.raises(sparring.AgentError, match=complaint):
        sparring.agent("mine.py:depth=3", game).choose(game.parse("111111222222333333544444455555766666"[:35]))
