"""The compiled network beside PyTorch's, and the replay."""

import numpy as np
import pytest
from support import RACE, random_game

import sparring
from sparring.evaluation import neural
from sparring.jit.kernels import compiled
from sparring.learn.neural.cache import cached_forward, new_cache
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


def test_a_window_draws_only_the_newest_rows():
    replay, rng = (
        Replay({"features": Column(np.int16, 1, "other")}, 50, RACE.rules.symmetries),
        np.random.default_rng(1),
    )
    for start, oldest in (0, 24), (40, 48), (80, 72), (120, 110):
        replay.add({"features": np.arange(start, start + 40)[:, None]})
        drawn = np.concatenate([replay.draw(4, rng, 0.4)["features"] for _ in range(200)])
        assert (drawn.min(), drawn.max()) == (oldest, start + 39)


@pytest.mark.parametrize(
    ("game", "text", "expected"),
    [
        ("go:size=3", "bw./bb./w..:b", "210 220 100"),
        ("connect-four", "1 7 2 7 3 7", "0000000 0000000 0000002 0000000 0000000 0001000"),
        ("four-in-a-row:rows=3,cols=3,k=3", "xx./oo./yy.", "001 002 004"),
    ],
)
def test_the_tactics_are_liberties_and_winning_cells(game, text, expected):
    position = sparring.game(game).parse(text)
    found = np.full(position.game.rules.area, 9)
    position.game.rules._tactics(position._state, position.turn, found)
    assert "".join(map(str, found)) == expected.replace(" ", "")


@pytest.mark.parametrize("game", ["connect-four", "go:size=4,players=3"])
def test_a_symmetry_turns_the_tactics_with_the_board(game):
    game = sparring.game(game)
    rules, plan = game.rules, Plan(game.rules, feature_caps(game), game.seats, ("residual", 1, 8), tactics=True)
    net, (one, other) = Packing(plan, 1).net, np.zeros((2, plan.caps.size + plan.area), np.int64)
    position, symmetry = random_game(game, 1)[-5], rules.symmetries[-1]
    neural.read_features(rules, net, position._state, position.turn, one)
    neural.read_features(rules, net, rules._image(position._state, symmetry), position.turn, other)
    turned = one[list(plan.extended(symmetry).features)]
    assert turned[-plan.area :].tolist() == other[-plan.area :].tolist() != one[-plan.area :].tolist()


def test_in_go_a_final_cell_is_its_owners():
    position, found = sparring.game("go:size=4").parse(".bw./.bw./.b.w/.b.w:b"), np.zeros(19, np.int64)
    position.game.rules._final_features(position._state, 1, found)
    assert "".join(map(str, found[:16])) == "2211221122012201"


def test_the_cache_answers_as_the_network_does_and_forgets_old_weights():
    game = sparring.game("tic-tac-toe")
    plan = Plan(game.rules, feature_caps(game), 2, ("dense", 1, 8))
    packing, rng = Packing(plan, 1), np.random.default_rng(1)
    cache, activations = new_cache(packing.net), neural.new_activations(packing.net)
    ask = compiled(cached_forward, purpose="the test")

    def both(position):
        activations.features[:] = features_of(position)
        ask(packing.net, cache, activations, 0)
        cached = activations.outputs.tolist()
        neural.forward(packing.net, activations, 0)
        return cached == activations.outputs.tolist()

    packing.fill(0, plan.initial_weights(rng))
    assert all(map(both, 2 * random_game(game, 1)))
    packing.fill(0, plan.initial_weights(rng))
    assert not both(game.start())
    cache.lookups[0] += cache.keys.size
    assert both(game.start())
