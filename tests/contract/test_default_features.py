"""The default features follow the looks, and agents from when each took 256 values play as they did."""

import json
import shutil

import numpy as np
import pytest
from support import DATA, example

import sparring
from sparring.learn.sizing import feature_caps

FOLDER = DATA / "own-games"
BREAKTHROUGH, SIGNS = DATA / "faults" / "games" / "breakthrough.py", FOLDER / "signs.py"
STORED = json.loads((FOLDER / "expected.json").read_text())
each_agent = pytest.mark.parametrize(("name", "facts"), STORED.items(), ids=STORED)


def observed(game, moves):
    pytest.importorskip("pettingzoo")
    (env := sparring.pettingzoo_env(str(game))).reset(seed=1)
    for move in moves:
        env.step(next(action for action, found in env.unwrapped.action_moves().items() if move in found))
    return env.last()[0]["observation"]


def test_a_cell_has_an_entry_for_each_look():
    observation = observed(BREAKTHROUGH, ["a2-a3"])
    rows = [[2] * 6, [2] * 6, [0] * 6, [1, 0, 0, 0, 0, 0], [0, 1, 1, 1, 1, 1], [1] * 6]
    assert np.array_equal(observation[:108].reshape(6, 6, 3), np.eye(3)[rows])
    assert (observation.size, observation.sum()) == (36 * 3 + 256 + 2 + 256, 38)


def test_a_game_with_cells_of_its_own_keeps_a_byte_for_each_entry():
    assert sparring.game(example("kalah")).rules.feature_ranges == (256,) * 15 + (2,)


@pytest.mark.parametrize(("second", "byte", "cap"), [(-1, 255, 2), (7, 7, 2)])
def test_a_common_value_without_a_look_has_an_entry_of_its_own(second, byte, cap):
    game = f"{SIGNS}:second={second}"
    assert observed(game, "01")[:512].nonzero()[0].tolist() == [1, 256 + byte]
    assert feature_caps(sparring.game(game))[:8].tolist() == [cap] * 8


def test_networks_keep_a_value_without_a_look_apart_from_the_last_look():
    class Fewer(type(sparring.game(SIGNS).rules)):
        geometry = sparring.Geometry(2, 4, (sparring.Look(""), sparring.Look("X")))

    assert feature_caps(sparring.Game(Fewer()))[:8].tolist() == [2] * 8


@pytest.mark.parametrize("rare", [3, -1, 257])
def test_a_rare_value_without_a_look_is_not_observed_as_another(rare):
    assert observed(f"{SIGNS}:rare={rare}", "765").size == 8 * 3 + 256 + 2 + 8
    with pytest.raises(sparring.SparringError, match="has no Look"):
        observed(f"{SIGNS}:rare={rare}", "7654")
    with pytest.raises(sparring.SparringError, match="has no Look"):
        sparring.game(f"{SIGNS}:rare={rare}").parse("7 6 5 4").observation()


def test_training_warns_of_a_rare_value_without_a_look(caplog):
    sparring.train(f"{SIGNS}:rare=5", "q-table", games=2, seed=1, exam_games=0)
    assert "can hold 5, which has no Look" in caplog.text


@each_agent
def test_a_stored_agent_values_the_moves_as_it_did(name, facts):
    game = sparring.game(f"{DATA}/{facts['game']}")
    agent = sparring.agent(f"{FOLDER / name}{facts['search']}", game)
    for text, values in facts["values"].items():
        ranked = agent.analyse(game.parse(text))
        assert {str(move): value for move, value in ranked} == pytest.approx(values, abs=1e-3)


@each_agent
def test_a_stored_agent_goes_on_learning(name, facts, ask):
    before = ask("info", shutil.copy(FOLDER / name, name))
    if before["learner"] in ("mlp", "dqn", "zero"):
        pytest.importorskip("torch")
    sparring.train(f"{DATA}/{facts['game']}", games=2, threads=1, out=name, resume=True, exam_games=0)
    assert ask("info", name)["games"] == before["games"] + 2
