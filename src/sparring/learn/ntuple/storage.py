"""A board game's n-tuple network as the arrays of an agent file."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Game
from sparring.evaluation.ntuple import UNUSED, Network, link
from sparring.formats.agent_file import AgentFile, damaged
from sparring.jit.simd import Floats
from sparring.learn.ntuple.settings import Settings
from sparring.learn.ntuple.tuples import Layout
from sparring.learn.quantisation import weight_arrays, weight_types
from sparring.learn.settings import stored_settings
from sparring.search.mcts.ntuple import NTuplePuct
from sparring.search.mcts.puct import PuctSettings
from sparring.util.language import tr
from sparring.util.settings import build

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
    return {**layout._asdict(), "output": network.output} | weight_arrays(network.weights, errors, settings.compact)


def stored_layout(file: AgentFile, game: Game) -> Layout:
    """The file's tuples, once it is certain that no index can fall outside its arrays."""
    found = [file.arrays.get(name, np.zeros(0)) for name in Layout._fields]
    if [array.ndim for array in found] != [2, 1, 1] or any(one.dtype != np.int32 or not one.size for one in found):
        raise damaged(file.path, tr("its tuples are missing"))
    tuples, caps, rows = map(np.array, found)
    if caps.size - len(game.rules.feature_ranges) not in (0, len(game.rules._derived_ranges)):
        raise damaged(
            file.path, tr("its network does not fit the features of {game}, which may have changed", game=game)
        )
    if not (UNUSED <= tuples.min() <= tuples.max() < caps.size and caps.min() >= 0 and rows.min() >= 0):
        raise damaged(file.path, tr("its tuples are impossible"))
    repeats = any(len(set(row) - {UNUSED}) < len(row) - row.count(UNUSED) for row in tuples.tolist())
    if repeats or np.where(tuples == UNUSED, 1.0, caps[tuples] + 1.0).prod(axis=1).sum() != rows.size:
        raise damaged(file.path, tr("its tuples do not fit its rows"))
    return Layout(tuples, caps, rows)


def stored_weights(file: AgentFile, game: Game, layout: Layout) -> tuple[Floats, Floats]:
    options = stored_settings(Settings, file)
    sets, rows, width = shape = shape_of(game, options, layout)
    expected = weight_types(shape, (sets, rows, 2, width) if options.rule == "tc" else None, options.compact)
    found = {name: (array.dtype, array.shape) for name, array in file.arrays.items() if name not in Layout._fields}
    if found != expected | {"output": (np.float32, (sets, game.seats, width))}:
        raise damaged(file.path, tr("its arrays do not fit its network"))
    with np.errstate(all="ignore"):
        weights = file.arrays["weights"] * file.arrays.get("scale", np.float32(1))
    output = np.array(file.arrays["output"])
    if not np.abs(weights).max() + np.abs(output).max() < _LARGEST_WEIGHT:
        raise damaged(file.path, tr("some weights are not numbers"))
    return weights, output


def compacted(file: AgentFile) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """With quantised weights, and without the sums of temporal coherence."""
    arrays = {name: array for name, array in file.arrays.items() if name != "errors"}
    if not stored_settings(Settings, file).compact:
        weights = arrays.get("weights", np.zeros(0))
        if weights.dtype != np.float32 or not weights.size or not np.abs(weights).max() < _LARGEST_WEIGHT:
            raise damaged(file.path, tr("some weights are missing, or are not numbers"))
        arrays |= weight_arrays(weights, weights[:0], compact=True)
    return file.header.settings | {"compact": True}, arrays


def agent_from(file: AgentFile, game: Game, given: Mapping[str, object]) -> NTuplePuct:
    layout = stored_layout(file, game)
    network = network_of(stored_settings(Settings, file), layout, *stored_weights(file, game, layout))
    return NTuplePuct(game, network, build(PuctSettings, "agent", given))
