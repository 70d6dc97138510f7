"""Keeps the board in sight from picture to picture, and reads its squares."""

from __future__ import division

import math
from operator import sub

from .algebra import distance, mean, median
from .appearance import Appearance
from .finder import find_board, follow, polarity
from .grid import INNER, OUTER
from .layouts import SET_UP
from .patches import LIGHT_CELLS, Patches
from .squares import squares_of

_SLID, _MOVED = 0.08, 0.4  # In squares.
_CLEAR, _GONE = 0.4, 0.15  # Shares of a corner's usual sharpness.
_RECOLOURED, _RELIT = 0.15, 0.04  # Changes of the light squares, as logarithms.
_WRONG, _MOST_WRONG = 4.0, 6


class Sight(object):
    """It begins from a picture of the starting position. After each look, `covered` says whether something is over the
    board, and `lost` whether little of the board is where it was.
    """

    def __init__(self, picture, patches):
        self.covered = self.lost = False
        self._begin(picture, patches)

    def _begin(self, picture, patches):
        self._appearance, self._first = Appearance(), (picture, patches.grid)
        self._picture, self._patches, self._view = picture, patches, patches.view(picture)
        self.learn(SET_UP)

    def swap_sides(self):
        """While it has learned only from the starting position."""
        latest, grid, (first, first_grid) = self._picture, self._patches.grid, self._first
        self._begin(first, Patches(first, first_grid.turned().turned()))
        self._patches = Patches(latest, grid.turned().turned())
        self.look(latest)

    def learn(self, layout):
        """The latest picture shows this for certain."""
        self._appearance.learn(self._view.looks, layout)
        self._take_as_clear()

    def _take_as_clear(self):
        self._lights, self._sign = self._view.lights, polarity(self._picture, self._patches.probes)
        sharpness = self._sharpness(self._patches)
        usual = max(median(sharpness.values()), 1)
        self._corners = {place: value for place, value in sharpness.items() if value > _CLEAR * usual}
        self.covered = self.lost = False

    def _sharpness(self, patches):
        return {probe.place: probe.sharpness(self._picture, self._sign) for probe in patches.probes}

    def _gone(self, patches):
        now = self._sharpness(patches)
        return {place for place, then in self._corners.items() if now[place] < _GONE * then}

    def look(self, picture):
        self._picture, patches = picture, self._patches
        if (picture.width, picture.height) != patches.grid.size:
            self.covered = self.lost = True
            return None
        grid = follow(picture, patches.grid, patches.probes, self._sign)
        if grid and mean([distance(grid.at(*at), patches.grid.at(*at)) for at in INNER]) > _SLID * grid.pitch(4, 4):
            moved = Patches(picture, grid)
            self._patches = moved if len(self._gone(moved)) <= len(self._gone(patches)) else patches
        self._view, gone = self._patches.view(picture), self._gone(self._patches)
        self.lost = 2 * len(gone) > len(self._corners)
        changes = {cell: map(sub, self._view.lights[cell], self._lights[cell]) for cell in LIGHT_CELLS}
        self.covered = self.lost or _is_covered(changes, gone)
        relit = median([max(map(math.fabs, change)) for change in changes.values()]) > _RELIT
        return self._appearance.read(self._view.looks, relit)

    def is_strange(self, squares):
        """Whether any of these looks like neither a piece nor an empty square."""
        return any(self._appearance.is_strange(self._view.looks[square]) for square in squares_of(squares))

    def find_again(self, expected):
        """After the board or the head has been moved. Returns whether it shows, with about the expected layout."""
        grid = find_board(self._picture)
        if not (grid and is_whole(self._picture, grid)):
            return False
        if grid.is_clockwise() != self._patches.grid.is_clockwise():
            grid = grid.renamed(lambda u, v: (8 - u, v))
        choices = []
        for _ in range(4):
            grid = grid.turned()
            patches = Patches(self._picture, grid)
            doubts = self._appearance.read_by_kind(patches.view(self._picture).looks).against(expected)
            choices.append((sum(doubts), sum(doubt > _WRONG for doubt in doubts), patches))
        _, wrong, patches = min(choices)
        if wrong > _MOST_WRONG:
            return False
        shift = max(distance(self._patches.grid.at(*at), patches.grid.at(*at)) for at in OUTER)
        if self.lost or shift > _MOVED * grid.pitch(4, 4):
            self._patches, self._view = patches, patches.view(self._picture)
            self._take_as_clear()
        return True


def _is_covered(changes, gone):
    """A hand changes a light square and hides its corners. A shadow only does the one, and a piece the other."""
    usual = [median(channel) for channel in zip(*changes.values())]
    return any(
        max(map(math.fabs, map(sub, change, usual))) > _RECOLOURED
        and gone & {(u, v), (u + 1, v), (u, v + 1), (u + 1, v + 1)}
        for (u, v), change in changes.items()
    )


def is_whole(picture, grid):
    """Whether the middles of the corner squares are well inside the picture."""
    return all(picture.holds(grid.at(u, v)) for u in (0.2, 7.8) for v in (0.2, 7.8))
