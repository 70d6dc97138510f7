"""Values every slide of many boards at once, which is where learning and search spend their time.

The weights are far larger than the cache. Prefetching a whole batch's weights before adding any of them up lets
their trips to memory overlap.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.games.tiles.layout import SLIDES
from sparring.games.tiles.rules import Tiles
from sparring.games.tiles.search.indexing import locate
from sparring.games.tiles.search.network import Indices, Network, Weights, prefetch_weights, total
from sparring.games.tiles.slides import BOARD, Boards, slide_every_way
from sparring.util.memory import aligned

ILLEGAL = np.float32(-np.inf)


class Batch(NamedTuple):
    """Boards with the slider to move. Slide `d` of board `b` is item `b * SLIDES + d` of the other arrays."""

    boards: Boards  # (boards, BOARD)
    after: Boards  # (items, BOARD): the afterstates.
    rewards: NDArray[np.float32]
    q: NDArray[np.float32]  # The reward plus the afterstate's value, or ILLEGAL.
    indices: Indices  # (items, weights read): into the network's weights.
    legal: NDArray[np.uint32]  # The items that are legal slides.


def new_batch(network: Network, boards: int) -> Batch:
    items = boards * SLIDES
    return Batch(
        boards=aligned((boards, BOARD), np.uint8),
        after=aligned((items, BOARD), np.uint8),
        rewards=aligned((items,), np.float32),
        q=aligned((items,), np.float32),
        indices=aligned((items, network.count), np.uint32),
        legal=aligned((items + 1,), np.uint32),
    )


def expand(rules: Tiles, batch: Batch, first: int, count: int) -> int:
    """Slide `count` boards from `first` on. Lists the legal slides from `legal[first * SLIDES]`; returns the end."""
    end = np.uint64(first * SLIDES)
    for board in range(np.uint64(first), np.uint64(first + count)):
        item = board * np.uint64(SLIDES)
        legal = slide_every_way(rules, batch.boards[board], batch.after[item], batch.rewards[item:])
        for direction in range(SLIDES):
            batch.q[item + np.uint64(direction)] = ILLEGAL
            batch.legal[end] = item + np.uint64(direction)
            end += np.uint64(legal >> direction & 1)
    return int(np.int64(end))


def evaluate(network: Network, weights: Weights, batch: Batch, start: int, end: int) -> None:
    """Fill in the action values of the slides `legal[start:end]`."""
    for index in range(start, end + 1):
        if index < end:
            item = batch.legal[np.uint64(index)]
            locate(network, batch.after[item], weights.size, batch.indices[item])
        if index > start:  # One behind, as indices that were only just written are slow to read.
            prefetch_weights(network, weights, batch.indices[batch.legal[np.uint64(index - 1)]])
    for index in range(start, end):
        item = batch.legal[np.uint64(index)]
        batch.q[item] = batch.rewards[item] + total(network, weights, batch.indices[item])


def best_slide(batch: Batch, board: int) -> int:
    """The item of the board's best slide, the first of equals. Its value is ILLEGAL if the game is over."""
    best = first = np.uint64(board * SLIDES)
    most = batch.q[first]
    for direction in range(1, SLIDES):
        item = first + np.uint64(direction)
        q = batch.q[item]
        best = item if q > most else best
        most = q if q > most else most
    return int(best)
