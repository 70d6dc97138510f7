"""Exports an agent's neural network, once ONNX Runtime has given the same answers by it as the compiled network."""

import json
import random
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from sparring.catalog.games import in_full
from sparring.core.observation import size_of, width_of
from sparring.core.position import Game, Position
from sparring.evaluation.neural import Net, evaluate, new_activations
from sparring.formats import outputs
from sparring.formats.agent_file import AgentFile
from sparring.formats.onnx_graph import Graph
from sparring.interop.onnx import layers
from sparring.learn.neural import q_network, zero
from sparring.learn.neural.plan import Plan
from sparring.learn.neural.storage import stored_net, stored_plan, stored_sets
from sparring.learn.settings import stored_settings
from sparring.util.errors import FileError
from sparring.util.language import tr
from sparring.util.units import write_size

_POSITIONS, _PLIES, _BATCH = 256, 2000, 32  # The positions that are checked are drawn from so many plies.
_TOLERANCE = 1e-3  # As a part of the largest output, or of 1.
_LARGEST_MODEL = 2**31 - (64 << 20)  # Protocol buffers end at 2 GB.


class Exported(NamedTuple):
    """The shapes leave out the batch. `difference` is the largest that the check found."""

    inputs: dict[str, list[int]]
    outputs: dict[str, list[int]]
    positions: int
    difference: float


class _Network(NamedTuple):
    game: Game
    plan: Plan
    net: Net
    weights: list[NDArray[np.float32]]  # One set, or one for each seat.
    unit: float | None  # Of a Q-network's values.

    @property
    def par(self) -> float:
        return 1 / self.game.seats if self.game.rules._shares_point else 0.0


def export(file: AgentFile, game: Game, target: Path) -> Exported:
    """`file` is one of `mlp`, `dqn` or `zero`."""
    network = _network(file, game)
    if (size := sum(one.nbytes for one in network.weights)) > _LARGEST_MODEL:
        raise FileError(
            tr("The network has {size}, and an ONNX file holds 2 GB. Train a smaller one.", size=write_size(size))
        )
    header = file.header
    metadata = {"game": in_full(game), "learner": header.learner, "settings": json.dumps(header.settings)}
    metadata |= {"games": str(header.games), "commands": json.dumps(header.commands), "checksum": file.checksum}
    content = _graph(network).serialised(f"Sparring's {header.learner} network for {game}", metadata)
    session = onnxruntime.InferenceSession(content, providers=["CPUExecutionProvider"])
    positions = _positions(game)
    batches = (positions[first : first + _BATCH] for first in range(0, len(positions), _BATCH))
    difference = float(np.max([_difference(network, session, batch) for batch in batches]))
    if not difference <= _TOLERANCE:
        raise FileError(
            tr(
                "ONNX Runtime's answers differ from the network's by {difference:.2g}, so {target} was not written. "
                "Try a newer onnxruntime.",
                difference=difference,
                target=target,
            )
        )
    outputs.write(target, outputs.Kind.ONNX, content)
    shapes = ({one.name: one.shape[1:] for one in ends} for ends in (session.get_inputs(), session.get_outputs()))
    return Exported(next(shapes), next(shapes), len(positions), difference)


def _network(file: AgentFile, game: Game) -> _Network:
    searches = file.header.learner == zero.ZERO.name
    options = stored_settings(zero.Settings, file) if searches else stored_settings(q_network.Settings, file)
    values, unit = (game.seats, None) if searches else (1, q_network.stored_unit(file))
    plan = stored_plan(file, game, options, values)
    weights = [arrays["weights"] for arrays in stored_sets(file, plan, game.seats, {})]
    return _Network(game, plan, stored_net(file, game, options, values), weights, unit)


def _graph(network: _Network) -> Graph:
    graph, (game, plan, net, weights, unit) = Graph(), network
    width = width_of(game.rules)
    observation = graph.input(
        "observation", np.int8, [size_of(game.rules)], "As the environments give it to the seat to move"
    )
    inputs = layers.encoded(graph, plan, net, layers.features(graph, game, plan, observation))
    raw, *later = (layers.forward(graph, plan, one, inputs) for one in weights)
    if later:
        seat = graph.op("Unsqueeze", graph.input("seat", np.int64, [], "The seat to move"), [1])
        for index, own in enumerate(later, 1):
            raw = graph.op("Where", graph.op("Equal", seat, index), own, raw)
    # A game with one action has a mask of two.
    by_action = graph.op("Gather", raw, np.arange(width) % plan.actions, axis=1)
    values = graph.columns(raw, plan.actions, plan.outputs)
    if unit is None:
        graph.output("logits", by_action, width, "The policy is their softmax over the legal actions")
        shares = graph.op("Softmax", values, axis=1)
        graph.output("values", shares, game.seats, "Each seat's share of the point, counted from the seat to move")
    else:
        scores = graph.op("Add", graph.op("Mul", graph.op("Add", by_action, values), unit), network.par)
        graph.output("action_values", scores, width, "The mover's score still to come after each action")
    return graph


def _positions(game: Game) -> list[Position]:
    """From random games, with a seat to move."""
    rng, position, found = random.Random(0), game.start(), list[Position]()
    for _ in range(_PLIES):
        found += [position] * (position.turn >= 0)
        position = game.start() if position.over else position.play(rng.choice(position.moves()))
    return rng.sample(found, min(len(found), _POSITIONS))


def _difference(network: _Network, session: Any, positions: list[Position]) -> float:
    activations, observations, raw = new_activations(network.net), [], []
    for position in positions:
        observations.append(position.observation())
        evaluate(network.game.rules, network.net, activations, position._state, position.turn)
        raw.append(activations.outputs.astype(np.float64))
    given = {"observation": np.array(observations), "seat": np.array([one.turn for one in positions], np.int64)}
    answers = session.run(None, {one.name: given[one.name] for one in session.get_inputs()})
    by_action, values = np.split(np.array(raw), [network.plan.actions], axis=1)
    if network.unit is None:
        odds = np.exp(values - values.max(axis=1, keepdims=True))
        expected = [by_action, odds / odds.sum(axis=1, keepdims=True)]
    else:
        expected = [network.par + network.unit * (by_action + values)]
    pairs = zip(answers, expected, strict=True)
    return float(np.max([np.abs(theirs - ours).max() / max(np.abs(ours).max(), 1) for theirs, ours in pairs]))
