"""Where the board is in a picture: a homography, and the bulge of the lens."""

from __future__ import division

import math

from .algebra import distance, least_squares

INNER = [(u, v) for v in range(1, 8) for u in range(1, 8)]  # Where four squares meet.
OUTER = (0, 0), (8, 0), (8, 8), (0, 8)
_BULGES = 0.0, 0.08, 0.16, 0.24, 0.32
_AGAINST_PERSPECTIVE = 0.01  # So that three points are enough for a first guess.


class Grid(object):
    """It maps a place on the board, in squares, to a pixel. `pairs` are (place, pixel), to which it is fitted."""

    def __init__(self, pairs, size, bulge=0.0):
        self.size, self.bulge = size, bulge
        self._centre, self._unit = (size[0] / 2, size[1] / 2), math.hypot(*size) / 2
        rows = [[_AGAINST_PERSPECTIVE * (column == at) for column in range(8)] for at in (6, 7)]
        targets = [0.0, 0.0]
        for (u, v), pixel in pairs:
            x, y = self._straightened(pixel)
            rows += [(u, v, 1, 0, 0, 0, -u * x, -v * x), (0, 0, 0, u, v, 1, -u * y, -v * y)]
            targets += [x, y]
        self._terms = least_squares(rows, targets)

    def _straightened(self, pixel):
        x, y = (pixel[0] - self._centre[0]) / self._unit, (pixel[1] - self._centre[1]) / self._unit
        stretch = 2 / (1 + math.sqrt(max(1 - 4 * self.bulge * (x * x + y * y), 0)))
        return x * stretch, y * stretch

    def at(self, u, v):
        a, b, c, d, e, f, g, h = self._terms
        depth = max(g * u + h * v + 1, 1e-3)
        x, y = (a * u + b * v + c) / depth, (d * u + e * v + f) / depth
        scale = self._unit / (1 + self.bulge * (x * x + y * y))
        return self._centre[0] + x * scale, self._centre[1] + y * scale

    def around(self, u, v):
        """A place's pixel, and the steps in pixels of one square along each axis there."""
        (x, y), along, across = self.at(u, v), self.at(u + 0.01, v), self.at(u, v + 0.01)
        return (x, y), (100 * (along[0] - x), 100 * (along[1] - y)), (100 * (across[0] - x), 100 * (across[1] - y))

    def pitch(self, u, v):
        """A square's shorter side there, in pixels."""
        return min(math.hypot(*step) for step in self.around(u, v)[1:])

    def is_clockwise(self):
        """Whether the second axis is a clockwise turn from the first, as the picture's own is."""
        _, along, across = self.around(4, 4)
        return along[0] * across[1] > along[1] * across[0]

    def renamed(self, old_place):
        """The same board, where each place is the one that had the name `old_place(u, v)`."""
        return Grid([(place, self.at(*old_place(*place))) for place in INNER[::2]], self.size, self.bulge)

    def turned(self):
        return self.renamed(lambda u, v: (8 - v, u))

    def error(self, pairs):
        return sum(distance(self.at(*place), pixel) ** 2 for place, pixel in pairs)


def with_lens(pairs, size):
    """The grid that fits best, of those with any bulge. A bulge must earn its place."""
    grids = [Grid(pairs, size, bulge) for bulge in _BULGES]
    return min(grids, key=lambda grid: grid.error(pairs) * (1 + grid.bulge))
