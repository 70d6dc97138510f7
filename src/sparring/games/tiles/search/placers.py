"""Where the next tile lands, for each kind of placer."""

import numpy as np

from sparring.core.random import Stream, uniform
from sparring.games.tiles.layout import SLIDES
from sparring.games.tiles.rules import Tiles
from sparring.games.tiles.search.batch import Batch, evaluate, expand
from sparring.games.tiles.search.network import Network, Weights
from sparring.games.tiles.slides import Boards, drop, empty_cells
from sparring.jit.intrinsics import bit_count, lowest_bit

ANYWHERE, FIRST, BLIND, SIGHTED = range(4)
PLACERS = {"chance": ANYWHERE, "first": FIRST, "blind": BLIND, "sighted": SIGHTED}

UNSEARCHED = -1.0
SURE_STREAK = 16
MAX_DROPS = 32  # Two tiles on each of 16 cells.


def placer_of(rules: Tiles) -> int:
    """The placer that the game's settings describe."""
    return PLACERS.get(rules.evil, ANYWHERE)


def streak_after(streak: int, cells: int, cell: int) -> int:
    """How many times running the placer has taken the first empty cell when it had a choice, after this drop."""
    if bit_count(cells) == 1:
        return streak
    return streak + 1 if cell == lowest_bit(cells) else 0


def expected_placer(usual: int, streak: int) -> int:
    """A slider stops fearing the worst cell once the placer has shown that it just takes the first."""
    return FIRST if streak >= SURE_STREAK else usual


def nth_cell(cells: int, index: int) -> int:
    """The place of the set bit that has `index` set bits below it. It does not branch, as `index` is random."""
    place = 0
    for width in (8, 4, 2, 1):
        lower = bit_count(cells >> place & (1 << width) - 1)
        beyond = int(index >= lower)
        index -= lower * beyond
        place += width * beyond
    return place


def draw_tile(rules: Tiles, rng: Stream) -> int:
    """0 for the common tile and 1 for the rare one."""
    return int(uniform(rng) >= rules.common_share)


def draw_drop(rules: Tiles, board: Boards, rng: Stream) -> tuple[int, int]:
    """A cell and a tile, exactly as the plain rules' chance draws them from the same stream."""
    cells = empty_cells(rules, board)
    spot = uniform(rng) * bit_count(cells)
    index = int(spot)
    return nth_cell(cells, index), int(spot - index >= rules.common_share)


def put_tile(rules: Tiles, board: Boards, cell: int, tile: int) -> None:
    """Drop the common tile (0) or the rare one (1), in place."""
    drop(board, board, cell, rules.drops[0] + tile * (rules.drops[1] - rules.drops[0]))


def list_drops(rules: Tiles, placer: int, board: Boards, batch: Batch, first: int) -> int:
    """Write the boards that the placer can make, both tiles for each cell, from `first` on. Returns how many."""
    cells = empty_cells(rules, board)
    if placer == FIRST:
        cells &= -cells
    count = 0
    while cells:
        for rank in rules.drops:
            drop(board, batch.boards[np.uint64(first + count)], lowest_bit(cells), rank)
            count += 1
        cells &= cells - 1
    return count


def board_value(batch: Batch, board: int) -> float:
    """The points still to come with the slider to move, once its slides have their values."""
    most = np.float32(0)  # No estimate is worse than a finished game.
    for direction in range(SLIDES):
        most = max(most, batch.q[np.uint64(board * SLIDES + direction)])
    return np.float64(most)


def worst_cell(batch: Batch, first: int, count: int, common_share: float) -> tuple[int, float]:
    """Which of the listed cells is worst for the slider, and its value. A sighted evil's share is 0 or 1."""
    worst, least = 0, np.inf
    for index in range(count // 2):
        common, rare = board_value(batch, first + 2 * index), board_value(batch, first + 2 * index + 1)
        value = common_share * common + (1 - common_share) * rare
        if value < least:
            worst, least = index, value
    return worst, least


def evils_cell(rules: Tiles, placer: int, tile: int, board: Boards, batch: Batch, first: int, count: int) -> int:
    """The cell that an evil picks, from the values of the listed boards. Only a sighted one looks at `tile`."""
    worst, _ = worst_cell(batch, first, count, 1.0 - tile if placer == SIGHTED else rules.common_share)
    return nth_cell(empty_cells(rules, board), worst)


def afterstate_value(rules: Tiles, placer: int, batch: Batch, first: int, count: int) -> float:
    """The points still to come before a drop, from the values of the boards that `list_drops` wrote."""
    share = rules.common_share
    if placer == BLIND:
        return worst_cell(batch, first, count, share)[1]
    if placer == SIGHTED:
        return share * worst_cell(batch, first, count, 1.0)[1] + (1 - share) * worst_cell(batch, first, count, 0.0)[1]
    value = 0.0
    for board in range(first, first + count, 2):
        value += share * board_value(batch, board) + (1 - share) * board_value(batch, board + 1)
    return value / (count // 2)


def place_tile(
    rules: Tiles, network: Network, weights: Weights, placer: int, batch: Batch, index: int, spare: int, rng: Stream
) -> float:
    """Drop a tile on one board of a batch. An evil searches one slide ahead, in the boards from `spare` on.

    Returns the value that it found for the board before the drop, or UNSEARCHED.
    """
    board, value = batch.boards[index], UNSEARCHED
    if placer == ANYWHERE:
        cell, tile = draw_drop(rules, board, rng)
    elif placer == FIRST:
        cell, tile = lowest_bit(empty_cells(rules, board)), draw_tile(rules, rng)
    else:
        tile, listed = draw_tile(rules, rng), list_drops(rules, placer, board, batch, spare)
        evaluate(network, weights, batch, spare * SLIDES, expand(rules, batch, spare, listed))
        cell = evils_cell(rules, placer, tile, board, batch, spare, listed)
        value = afterstate_value(rules, placer, batch, spare, listed)
    put_tile(rules, board, cell, tile)
    return value
