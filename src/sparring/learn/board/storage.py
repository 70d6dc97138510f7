"""A board game's n-tuple network as the arrays of an agent file."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.lanes import Floats
from sparring.core.position import Game
from sparring.core.settings import build
from sparring.formats.agent_file import AgentFile, damaged
from sparring.learn import settling
from sparring.learn.board.settings import Settings
from sparring.learn.board.tuples import Layout
from sparring.search.valued.network import UNUSED, Network, link
from sparring.search.valued.puct import Puct, PuctSettings

_LEAK = 0.1  # Without one, about half the hidden units die.
_LARGEST_WEIGHT = 1e12


def shape_of(game: Game, settings: Settings, layout: Layout) -> tuple[int, int, int]:
    sets = (1 if settings.shared else game.seats) * (game.seats if settings.careless else 1)
    return sets, int(layout.rows.max()) + 1, max(settings.width, game.seats)


def network_of(settings: Settings, layout: Layout, weights: Floats, output: Floats) -> Network:
    (starts, *links), (_, seats, width) = link(layout.tuples, layout.caps), output.shape
    leaks, worlds = np.where(np.arange(width) < seats, 1, _LEAK).astype(np.float32), seats if settings.careless else 1
    return Network(weights, output, leaks, worlds, layout.rows, starts[:-1], layout.caps, *links)


def to_arrays(settings: Settings, layout: Layout, network: Network, errors: Floats) -> dict[str, NDArray[Any]]:
    arrays, weights = {**layout._asdict(), "output": network.output}, network.weights
    if settings.compact:
        scale = max(float(np.abs(weights).max()), 1e-6) / np.iinfo(np.int16).max
        return arrays | {"weights": np.rint(weights / scale).astype(np.int16), "scale": np.array([scale], np.float32)}
    return arrays | {"weights": weights} | ({"errors": errors} if errors.size else {})


def stored_layout(file: AgentFile, game: Game) -> Layout:
    """The file's tuples, once it is certain that no index can fall outside its arrays."""
    found = [file.arrays.get(name, np.zeros(0)) for name in Layout._fields]
    if [(array.dtype, array.ndim, array.size > 0) for array in found] != [
        (np.dtype(np.int32), ndim, True) for ndim in (2, 1, 1)
    ]:
        raise damaged(file.path, "its tuples are missing")
    tuples, caps, rows = map(np.array, found)
    if caps.size != len(game._rules.feature_ranges):
        raise damaged(file.path, f"its network does not fit the features of {game}, which may have changed")
    if not (UNUSED <= tuples.min() <= tuples.max() < caps.size and caps.min() >= 0 and rows.min() >= 0):
        raise damaged(file.path, "its tuples are impossible")
    repeats = any(
        len(set(cells)) < len(cells) for cells in ([one for one in row if one != UNUSED] for row in tuples.tolist())
    )
    if repeats or np.where(tuples == UNUSED, 1.0, caps[tuples] + 1.0).prod(axis=1).sum() != rows.size:
        raise damaged(file.path, "its tuples do not fit its rows")
    return Layout(tuples, caps, rows)


def stored_weights(file: AgentFile, game: Game, layout: Layout) -> tuple[Floats, Floats]:
    own = settling.stored(Settings, file)
    sets, rows, width = shape = shape_of(game, own, layout)
    expected: dict[str, tuple[object, ...]] = {"output": (np.float32, (sets, game.seats, width))}
    expected["weights"] = np.int16 if own.compact else np.float32, shape
    if own.compact:
        expected["scale"] = np.float32, (1,)
    elif own.rule == "tc":
        expected["errors"] = np.float32, (sets, rows, 2, width)
    if {
        name: (array.dtype, array.shape) for name, array in file.arrays.items() if name not in Layout._fields
    } != expected:
        raise damaged(file.path, "its arrays do not fit its network")
    with np.errstate(all="ignore"):
        weights, output = (
            file.arrays["weights"] * file.arrays.get("scale", np.float32(1)),
            np.array(file.arrays["output"]),
        )
    if not np.abs(weights).max() + np.abs(output).max() < _LARGEST_WEIGHT:
        raise damaged(file.path, "some weights are not numbers")
    return weights, output


def agent_from(file: AgentFile, game: Game, given: Mapping[str, object]) -> Puct:
    layout = stored_layout(file, game)
    network = network_of(settling.stored(Settings, file), layout, *stored_weights(file, game, layout))
    return Puct(game, network, build(PuctSettings, "agent", given))
