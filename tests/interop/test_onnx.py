import json
from pathlib import Path

import numpy as np
import pytest
from support import DATA, example, random_game

import sparring
from sparring.catalog.adopted import adopted_path
from sparring.catalog.games import in_full
from sparring.evaluation.neural import evaluate, new_activations
from sparring.formats import agent_file
from sparring.formats.header import Header
from sparring.interop.rl.stepper import Stepper
from sparring.learn.neural import q_network, zero
from sparring.learn.neural.storage import stored_net
from sparring.learn.settings import as_dict
from sparring.learn.sizing import feature_caps
from sparring.search.mcts.neural import read_shares

pytest.importorskip("onnx")
onnxruntime = pytest.importorskip("onnxruntime")

SAMPLES = DATA / "format-1"


def untrained(game, learner, **settings):
    """A file with random weights and biases, so that every input and layer counts."""
    options = (zero if learner == "zero" else q_network).Settings(width=8, **settings)
    caps, rng = feature_caps(game), np.random.default_rng(1)
    plan = options.plan(game.rules, caps, game.seats if learner == "zero" else 1)
    arrays = {"caps": caps, "unit": np.array([0.5])}
    for index in range(1 if options.shared else game.seats):
        arrays[f"weights.{index}"] = plan.initial_weights(rng) + rng.normal(0, 0.1, plan.size).astype(np.float32)
    agent_file.save(path := Path("net.safetensors"), Header(in_full(game), learner, as_dict(options), 1), arrays)
    return path


def answers(game, path="net.onnx"):
    """Each position of some random games, with the model's outputs for what an environment shows of it."""
    positions = [one for seed in range(3) for one in random_game(game, seed) if one.turn >= 0][::-2]
    stepper, session, seen = Stepper(game), onnxruntime.InferenceSession(path), []
    for position in positions:
        stepper.load({0: position})
        seen.append(stepper.observations[0])
    given = {"observation": np.array(seen), "seat": np.array([one.turn for one in positions], np.int64)}
    return zip(positions, *session.run(None, {one.name: given[one.name] for one in session.get_inputs()}), strict=True)


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("connect-four", {"tactics": True, "ownership": 1.0}),
        ("four-in-a-row", {"tactics": True, "shared": False}),
        ("go:size=5", {"tactics": True}),
        ("tic-tac-toe", {"network": "conv"}),
        ("sticks", {}),
    ],
)
def test_zero_gives_the_compiled_networks_policy_and_values(name, settings, ask):
    game = sparring.game(name)
    file = agent_file.load(untrained(game, "zero", **settings))
    ask("convert", file.path, "net.onnx")
    net = stored_net(file, game, zero.Settings(width=8, **settings), game.seats)
    activations, shares = new_activations(net), np.zeros(game.seats)
    for position, logits, values in answers(game):
        evaluate(game.rules, net, activations, position._state, position.turn)
        read_shares(game.rules, activations.outputs, position.turn, shares)
        assert logits == pytest.approx(activations.outputs[: -game.seats], abs=1e-4)
        assert np.roll(values, position.turn) == pytest.approx(shares, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "source"), [("tic-tac-toe", "mlp"), ("tic-tac-toe", "dqn"), ("2048:rows=2,cols=3", None)]
)
def test_a_q_network_gives_the_agents_values(name, source, ask):
    game = sparring.game(name)
    path = SAMPLES / f"{source}.safetensors" if source else untrained(game, "dqn")
    ask("convert", path, "net.onnx")
    agent = sparring.agent(path, game)
    for position, values in answers(game):
        scores = np.clip(position.scores[position.turn] + values, *game.rules.score_range)
        for move, value in agent.analyse(position):
            assert scores[game.rules.action(position._state, move._code)] == pytest.approx(value, abs=1e-4)


def test_the_model_describes_itself(ask):
    told = ask("convert", SAMPLES / "zero.safetensors", "net.onnx")
    size = Stepper(sparring.game("tic-tac-toe")).size
    assert (told["inputs"], told["outputs"]) == ({"observation": [size]}, {"logits": [9], "values": [2]})
    about = onnxruntime.InferenceSession("net.onnx").get_modelmeta().custom_metadata_map
    settings = ask("info", SAMPLES / "zero.safetensors")["settings"]
    assert (about["game"], about["learner"], json.loads(about["settings"])) == ("tic-tac-toe", "zero", settings)


def test_best_is_exported_where_it_is_a_network(ask):
    game = sparring.game("connect-four")
    adopted_path(game).parent.mkdir(parents=True)
    untrained(game, "zero").rename(adopted_path(game))
    assert ask("convert", "best", "net.onnx", "--game", game)["outputs"]["logits"] == [7]


def test_a_users_game_runs_only_when_it_is_named(cli):
    path = untrained(sparring.game(example("pig")), "mlp")
    assert "add --game" in cli("convert", path, "net.onnx")[2]
    assert cli("convert", path, "net.onnx", "--game", example("pig"))[0] == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([SAMPLES / "ntuple.safetensors"], "trained by ntuple"),
        (["othello"], "trained by patterns"),
        (["mcts:sims=5"], "mcts is built in"),
        (["best"], "Say which with --game"),
        (["best", "--game", "sticks"], "best is a search"),
        ([SAMPLES / "zero.safetensors", "--game", "sticks"], "was trained for tic-tac-toe"),
        (["nothing.safetensors"], "nothing.safetensors"),
    ],
)
def test_what_is_no_network_is_refused(words, cause, cli):
    status, _, error = cli("convert", words[0], "net.onnx", *words[1:])
    assert (status, cause in error, Path("net.onnx").exists()) == (2, True, False), error


def test_a_model_that_fails_the_check_is_not_kept(cli, monkeypatch):
    monkeypatch.setattr("sparring.games.lines.LinesProfile.tactics_in_onnx", lambda _, graph, cells: cells)
    status, _, error = cli("convert", untrained(sparring.game("connect-four"), "zero", tactics=True), "net.onnx")
    assert (status, "answers differ" in error, Path("net.onnx").exists()) == (2, True, False)


def test_only_an_earlier_export_is_replaced(cli):
    source = SAMPLES / "mlp.safetensors"
    assert [cli("convert", source, "net.onnx", *force)[0] for force in ([], [], ["--force"])] == [0, 2, 0]
    theirs = Path("net.onnx").read_bytes().replace(b"sparring", b"somebody", 1)
    Path("net.onnx").write_bytes(theirs)
    assert (cli("convert", source, "net.onnx", "--force")[0], Path("net.onnx").read_bytes()) == (2, theirs)
