"""Plays a tile game to its end in compiled code, move for move as the plain rules and agents would."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.randomness import Stream, below
from sparring.core.vectors import bit_count, lowest_bit
from sparring.games.tiles.rules import Tiles
from sparring.games.tiles.slides import Boards, copy_board, empty_cells
from sparring.search.tiles.batch import ILLEGAL, best_slide
from sparring.search.tiles.lookahead import Search, look_ahead, restart
from sparring.search.tiles.network import Network, Weights
from sparring.search.tiles.placers import (
    draw_drop,
    draw_tile,
    evils_cell,
    expected_placer,
    habit_after,
    nth_cell,
    offer_drops,
    put_tile,
)

# Who chooses the cell.
BY_CHANCE, BY_FIRST, BY_RANDOM, BY_SEARCH = range(4)
_TO_THE_END = 1 << 62


class Side(NamedTuple):
    """A searching agent, with its depth and placer already set in its task."""

    weights: Weights
    search: Search


class Duel(NamedTuple):
    """A game in progress, with the slider to move."""

    board: Boards
    points: NDArray[np.int64]
    chance: Stream
    chooser: int
    whims: Stream  # A `random` placer's own numbers.
    usual: int  # The placer that the slider expects,
    watching: bool  # unless it is watching for a habit.
    habit: NDArray[np.int64]


def play_on(rules: Tiles, ours: Network, theirs: Network, slider: Side, evil: Side, duel: Duel, slides: int) -> int:
    """Make up to `slides` slides, each with its drop. Returns how many were made; fewer means the game is over."""
    board, batch = duel.board, slider.search.batch
    for made in range(slides):
        copy_board(board, batch.boards[0])
        slider.search.task[0]["placer"] = expected_placer(duel.usual, duel.habit[0])
        restart(slider.search, 1)
        look_ahead(rules, ours, slider.weights, slider.search, _TO_THE_END)
        best = best_slide(batch, 0)
        if not batch.worth[best] > ILLEGAL:
            return made
        copy_board(batch.after[best], board)
        duel.points[0] += np.int64(batch.rewards[best])

        if duel.chooser == BY_CHANCE:
            cell, tile = draw_drop(rules, board, duel.chance)
        else:
            cells, tile = empty_cells(rules, board), draw_tile(rules, duel.chance)
            if duel.chooser == BY_FIRST:
                cell = lowest_bit(cells)
            elif duel.chooser == BY_RANDOM:
                cell = nth_cell(cells, below(duel.whims, bit_count(cells)))
            else:
                placer = evil.search.task[0]["placer"]
                offered = offer_drops(rules, placer, board, evil.search.batch, 0)
                restart(evil.search, offered)
                look_ahead(rules, theirs, evil.weights, evil.search, _TO_THE_END)
                cell = evils_cell(rules, placer, tile, board, evil.search.batch, 0, offered)
            if duel.watching:
                duel.habit[0] = habit_after(duel.habit[0], cells, cell)
        put_tile(rules, board, cell, tile)
    return slides
