"""The compiled network beside PyTorch's, and the replay."""

import numpy as np
import pytest
from support import RACE, random_game

import sparring
from sparring.evaluation import neural
from sparring.learn.neural.packing import Packing
from sparring.learn.neural.plan import Plan
from sparring.learn.neural.replay import Column, Replay
from sparring.learn.sizing import feature_caps

FORMS = [("dense", 2, 50), ("conv", 1, 40), ("residual", 2, 40)]


def features_of(position):
    rules = position.game.rules
    features = np.zeros(len(rules.feature_ranges), np.int64)
    rules.features(position._state, max(position.turn, 0), features)
    return features


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("game", ["connect-four", "go:size=5,players=3", "tic-tac-toe", "2048:rows=2,cols=3", RACE])
def test_the_compiled_network_gives_pytorchs_outputs(game, form):
    torch = pytest.importorskip("torch")
    from sparring.learn.neural.trainer import forward

    game = sparring.game(game)
    plan = Plan(game.rules, feature_caps(game), game.seats, form)
    weights = np.random.default_rng(1).normal(0, 0.1, plan.size).astype(np.float32)
    packing = Packing(plan, 2)
    packing.fill(1, weights)
    features = np.array([features_of(position) for position in random_game(game, 1)[:12]])
    inputs = np.ones((len(features), np.prod(plan.input)), np.float32)
    neural.encode_all(packing.net, features, inputs)
    assert len(np.unique(inputs, axis=0)) == len(np.unique(np.minimum(features, plan.caps), axis=0)) > 2
    activations = neural.new_activations(packing.net)
    for row, expected in zip(features, forward(plan, torch.tensor(weights), torch.tensor(inputs)), strict=True):
        activations.features[:] = row
        neural.forward(packing.net, activations, 1)
        assert activations.outputs == pytest.approx(expected.numpy(), abs=1e-4)


def test_the_originals_convolutions_are_unpadded():
    game = sparring.game("four-in-a-row")
    plan = Plan(game.rules, feature_caps(game), 1, ("conv", 1, 256))
    assert [layer.out for layer in plan.layers] == [(5, 5, 16), (4, 4, 32), (3, 3, 64), (1, 1, 256), (1, 1, 50)]


def test_a_symmetry_turns_the_board_and_the_actions_alike():
    game = sparring.game("four-in-a-row")
    position = game.start().play("b1").play("c5")
    features, cell = features_of(position), position.move("g2")._code
    features[cell] = 9
    columns = {
        "features": Column(np.int16, 50, "features"),
        "action": Column(np.int32, 1, "action"),
        "policy": Column(np.int16, 49, "actions"),
    }
    replay = Replay(columns, 4, game.rules.symmetries)
    replay.add({"features": features[None], "action": np.array([[cell]]), "policy": features[None, :49]})
    drawn = replay.draw(200, np.random.default_rng(1))
    assert len(np.unique(drawn["features"], axis=0)) == 8
    assert (drawn["policy"] == drawn["features"][:, :49]).all()
    assert (drawn["features"].argmax(1) == drawn["action"][:, 0]).all()


def test_a_full_replay_keeps_the_latest_rows_in_order():
    replay = Replay({"features": Column(np.int16, 1, "other")}, 5, RACE.rules.symmetries)
    for start, stop in ((0, 3), (3, 7), (7, 20), (20, 22)):
        replay.add({"features": np.arange(start, stop)[:, None]})
        assert replay.rows()["features"].ravel().tolist() == list(range(stop))[-5:]
