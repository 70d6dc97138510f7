"""Counts a position of Go as people do: by area, once the dead stones are taken off."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import stream
from sparring.games.board import EMPTY
from sparring.games.counting import Count, Tally
from sparring.games.go.groups import Board, Grid, colours_reached
from sparring.games.go.playouts import play_out

_PLAYOUTS = 600
# A chain is dead if its colour keeps its cells in less than so much of an even share of the playouts. On an open board
# every chain is in doubt. On a settled one, a chain in doubt is one that its owner has given up by passing.
_DEAD_IF_OPEN, _DEAD_IF_SETTLED = 0.7, 1.08
_SETTLED = 0.78  # How often, on average, a cell then goes to its likeliest owner.


class GoCounter:
    """`komi` goes by seat."""

    def __init__(self, grid: Grid, board: Board, komi: tuple[float, ...]) -> None:
        self._grid, self._komi = grid, komi
        self._board = Board(*(part.copy() for part in board))

    def dead(self) -> frozenset[int]:
        stones = self._board.stones[: self._grid.area]
        kept = (self._owners == 1 << stones).mean(axis=0)
        chains = {self.chain(cell) for cell in np.flatnonzero(stones).tolist()}
        sure = np.max([(self._owners == 2 << seat).mean(axis=0) for seat in range(len(self._komi))], axis=0).mean()
        least = (_DEAD_IF_SETTLED if sure > _SETTLED else _DEAD_IF_OPEN) / len(self._komi)
        return frozenset().union(*(one for one in chains if kept[list(one)].mean() < least))

    def expected_scores(self) -> tuple[float, ...]:
        areas = [(self._owners == 2 << seat).sum(axis=1) + komi for seat, komi in enumerate(self._komi)]
        return tuple(_shares(np.array(areas)).mean(axis=1).tolist())

    def chain(self, cell: int) -> frozenset[int]:
        stones, groups = self._board[:2]
        held = 0 <= cell < self._grid.area and stones[cell]
        return frozenset(np.flatnonzero(groups == groups[cell]).tolist() if held else ())

    def count(self, dead: frozenset[int]) -> Count:
        stones = self._board.stones.copy()
        stones[list(dead)] = EMPTY
        reached, seats = colours_reached(self._grid, self._board._replace(stones=stones)), range(len(self._komi))
        territory = [np.flatnonzero((reached == 2 << seat) & (stones == EMPTY)).tolist() for seat in seats]
        tallies = tuple(
            Tally(int((stones == 1 + seat).sum()), len(territory[seat]), self._komi[seat]) for seat in seats
        )
        scores = _shares(np.array([tally.total for tally in tallies]))
        return Count(dead, tuple(map(frozenset, territory)), tallies, tuple(scores.tolist()))

    @cached_property
    def _owners(self) -> NDArray[np.int64]:
        """The seed is fixed, so a position always gets the same proposal."""
        owners = np.zeros((_PLAYOUTS, self._grid.area), np.int64)
        play_out(self._grid, self._board, len(self._komi), stream(0), owners)
        return owners


def _shares(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The one point, shared among those with the most. The first axis goes by seat."""
    most = points == points.max(axis=0)
    return np.asarray(most / most.sum(axis=0))
