"""Plays a tile game to its end in compiled code, move for move as the plain rules and agents would."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import Stream, below, signed
from sparring.games.tiles.layout import CHOICE, RANK_STEP
from sparring.games.tiles.rules import Tiles
from sparring.games.tiles.search.batch import ILLEGAL, best_slide
from sparring.games.tiles.search.lookahead import Search, look_ahead, restart
from sparring.games.tiles.search.network import Network, Weights
from sparring.games.tiles.search.placers import (
    draw_drop,
    draw_tile,
    evils_cell,
    expected_placer,
    list_drops,
    nth_cell,
    put_tile,
    streak_after,
)
from sparring.games.tiles.slides import Boards, copy_board, empty_cells
from sparring.jit.intrinsics import bit_count, lowest_bit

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
    rng: Stream
    chooser: int
    placer_rng: Stream  # A `random` placer's own numbers.
    usual: int  # The placer that the slider expects,
    watching: bool  # unless it is watching for a streak of first cells.
    streak: NDArray[np.int64]
    turns: NDArray[np.uint8]  # Those of the last call, as `Turns` has them.


@dataclass(frozen=True, slots=True)
class Turns:
    """The numbers of the moves that were made. A byte holds a slide's direction, and then its drop's tile and cell."""

    rules: Tiles
    packed: bytes

    def __len__(self) -> int:
        return len(self.packed) * (1 + self.rules.seats)

    def __sizeof__(self) -> int:
        return self.packed.__sizeof__()

    def __iter__(self) -> Iterator[int]:
        rules = self.rules
        for turn in self.packed:
            (direction, tile), cell = divmod(turn // RANK_STEP, 2), turn % RANK_STEP
            yield direction
            if rules.seats > 1:
                yield CHOICE + (1 + cell if rules.blind else rules.drops[tile])
            yield rules.drops[tile] * RANK_STEP + cell


def play_on(rules: Tiles, ours: Network, theirs: Network, slider: Side, evil: Side, duel: Duel, slides: int) -> int:
    """Make up to `slides` slides, each with its drop. Returns how many were made; fewer means the game is over."""
    board, batch = duel.board, slider.search.batch
    for made in range(slides):
        copy_board(board, batch.boards[0])
        slider.search.task[0]["placer"] = expected_placer(duel.usual, duel.streak[0])
        restart(slider.search, 1)
        look_ahead(rules, ours, slider.weights, slider.search, _TO_THE_END)
        best = best_slide(batch, 0)
        if not batch.q[best] > ILLEGAL:
            return made
        copy_board(batch.after[best], board)
        duel.points[0] += np.int64(batch.rewards[best])

        if duel.chooser == BY_CHANCE:
            cell, tile = draw_drop(rules, board, duel.rng)
        else:
            cells, tile = empty_cells(rules, board), draw_tile(rules, duel.rng)
            if duel.chooser == BY_FIRST:
                cell = lowest_bit(cells)
            elif duel.chooser == BY_RANDOM:
                cell = nth_cell(cells, below(duel.placer_rng, bit_count(cells)))
            else:
                placer = evil.search.task[0]["placer"]
                listed = list_drops(rules, placer, board, evil.search.batch, 0)
                restart(evil.search, listed)
                look_ahead(rules, theirs, evil.weights, evil.search, _TO_THE_END)
                cell = evils_cell(rules, placer, tile, board, evil.search.batch, 0, listed)
            if duel.watching:
                duel.streak[0] = streak_after(duel.streak[0], cells, cell)
        put_tile(rules, board, cell, tile)
        duel.turns[made] = (2 * signed(best) + signed(tile)) * RANK_STEP + signed(cell)
    return slides
