"""Samples the squares of a grid, whose places run from a8's outer corner along the files and down the ranks."""

from __future__ import division

import math
from collections import namedtuple
from operator import itemgetter, sub

from .algebra import mean, median
from .finder import Probe
from .grid import INNER
from .squares import PLACES

CELLS = {square: (file, 7 - rank) for square, (rank, file) in PLACES.items()}
LIGHT_CELLS = [(u, v) for u in range(8) for v in range(8) if (u, v) not in CELLS.values()]
_BESIDE = {
    square: [cell for cell in LIGHT_CELLS if abs(cell[0] - u) + abs(cell[1] - v) == 1]
    for square, (u, v) in CELLS.items()
}
_SIDE, _SPACING = 9, 0.08
_PATCH = [(_SPACING * (du - _SIDE // 2), _SPACING * (dv - _SIDE // 2)) for dv in range(_SIDE) for du in range(_SIDE)]
_MIDDLE = [at for at, step in enumerate(_PATCH) if math.hypot(*step) < 0.2]
_RIM = itemgetter(*[at for at, step in enumerate(_PATCH) if math.hypot(*step) > 0.33])
_LIGHT_PATCH = [(du, dv) for du in (-0.18, 0, 0.18) for dv in (-0.18, 0, 0.18)]
_FLOOR = 16  # Added to a grey level, so that the noise in a dark one does not swell in its logarithm.

# `looks` has each dark square's middle in three colours, its roughness, and its rim, all as logarithms and against the
# light squares beside it. Those are always empty, so they measure the light. `lights` has their colours by cell.
View = namedtuple("View", "looks lights colours")


class Patches(object):
    """It serves every picture of this one's size."""

    def __init__(self, picture, grid):
        self.grid, self.probes = grid, [Probe(picture, grid, u, v) for u, v in INNER]
        self._dark, self._light = {}, {}
        for square, cell in CELLS.items():
            offsets = _offsets(picture, grid, cell, _PATCH)
            self._dark[square] = _channels([offsets[at] for at in _MIDDLE]), _channels(offsets)
        for cell in LIGHT_CELLS:
            self._light[cell] = _channels(_offsets(picture, grid, cell, _LIGHT_PATCH))

    def view(self, picture):
        pixels, looks, colours = picture.pixels, {}, {}
        lights = {cell: [_level(median(get(pixels))) for get in self._light[cell]] for cell in LIGHT_CELLS}
        for square, (middle, whole) in self._dark.items():
            light = [mean(channel) for channel in zip(*[lights[cell] for cell in _BESIDE[square]])]
            colours[square] = colour = [_level(mean(get(pixels))) for get in middle]
            grey = map(sum, zip(*[get(pixels) for get in whole]))
            slopes = map(sub, grey[1:], grey[:-1]) + map(sub, grey[_SIDE:], grey[:-_SIDE])
            del slopes[_SIDE - 1 : len(grey) - 1 : _SIDE]  # From the end of one row to the start of the next.
            roughness = math.log(mean(map(abs, slopes)) / math.exp(mean(light)) + 0.02)
            rim = _level(mean(_RIM(grey)) / 3) - mean(light)
            looks[square] = map(sub, colour, light) + [roughness / 4, rim / 2]
        return View(looks, lights, colours)


def _level(value):
    return math.log(value + _FLOOR)


def _offsets(picture, grid, cell, patch):
    (x, y), along, across = grid.around(cell[0] + 0.5, cell[1] + 0.5)
    return [picture.offset((x + u * along[0] + v * across[0], y + u * along[1] + v * across[1])) for u, v in patch]


def _channels(offsets):
    return [itemgetter(*[at + channel for at in offsets]) for channel in range(3)]
