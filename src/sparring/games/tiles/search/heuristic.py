"""A plain evaluation for tile games, stored as a network so that the tuned search can use it."""

import functools
import itertools

import numpy as np

from sparring.games.tiles.layout import MAX_RANK
from sparring.games.tiles.rules import Tiles
from sparring.games.tiles.search.network import Network, Weights
from sparring.util.memory import aligned

# In points, for one row or column.
_ALIVE = 20_000.0  # So that any board is better than a finished game.
_EMPTY = 120.0
_PAIR = 100.0
_DISORDER = 2.0
_CLUTTER = 1.0


@functools.cache
def heuristic(rules: Tiles) -> tuple[Network, Weights]:
    """Rewards empty cells, neighbours that can merge, few large tiles, and lines that only rise or only fall."""
    grid = np.arange(rules.area).reshape(rules.rows, rules.cols)
    lines = tuple(tuple(line.tolist()) for line in (*grid, *grid.T))
    network = Network(lines, (tuple(range(rules.area)),), MAX_RANK + 1)
    weights = aligned((network.offsets[-1],), np.float32)
    luts = {length: _line_values(rules, length) for length in {rules.rows, rules.cols}}
    for lut, line in enumerate(lines):
        network.store_lut(lut, luts[len(line)], weights)
    return network, weights


def _line_values(rules: Tiles, length: int) -> Weights:
    every = range(MAX_RANK + 1)
    merges = np.array([[rules.merges(one, other) for other in every] for one in every])
    size = np.log2(np.maximum(rules.values, 1) * (2 / rules.values[1])) ** 3 * (rules.values > 0)
    ranks = np.indices((len(every),) * length, sparse=True)
    pairs = list(itertools.pairwise(ranks))
    rising = sum(np.maximum(size[after] - size[before], 0) for before, after in pairs)
    falling = sum(np.maximum(size[before] - size[after], 0) for before, after in pairs)
    value = _ALIVE + sum(_EMPTY * (rank == 0) - _CLUTTER * size[rank] for rank in ranks)
    value = value + _PAIR * sum(merges[pair] for pair in pairs) - _DISORDER * np.minimum(rising, falling)
    return np.asarray(value, np.float32)
