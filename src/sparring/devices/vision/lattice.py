"""Finds the regular lattice among scattered points, and gives each of its points whole coordinates."""

from itertools import combinations
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from sparring.devices.vision.grid import Points, project

_MOST_POINTS, _SEEDS, _NEIGHBOURS = 300, 10, 4
_TOLERANCE = 0.25  # Of a square, between a point and its place.
_SHEARS = [
    np.array(shear)
    for shear in ([[1, 0], [0, 1]], [[1, 1], [0, 1]], [[1, -1], [0, 1]], [[1, 0], [1, 1]], [[1, 0], [-1, 1]])
]


class Lattice(NamedTuple):
    places: Points
    pixels: Points

    @property
    def matrix(self) -> NDArray[Any]:
        """From places to pixels. Few points cannot fix a perspective, so they get a plain slant."""
        wide = len(self.places) >= 8 and np.ptp(self.places, axis=0).min() >= 2
        if wide and (found := cv2.findHomography(self.places, self.pixels)[0]) is not None:
            return np.asarray(found)
        rows = np.column_stack([self.places, np.ones(len(self.places))])
        return np.vstack([np.linalg.lstsq(rows, self.pixels)[0].T, (0, 0, 1)])


def largest(points: Points) -> Lattice | None:
    """`points` has the likeliest first."""
    points, best = points[:_MOST_POINTS], None
    for seed in points[:: max(1, len(points) // _SEEDS)]:
        near = points[np.argsort(np.linalg.norm(points - seed, axis=1))[1 : 1 + _NEIGHBOURS]]
        pairs = [pair for pair in combinations(near - seed, 2) if _sine(*pair) > 0.5]
        for one, other in pairs[:2]:
            grown = _grown(
                Lattice(np.array([(0.0, 0), (1, 0), (0, 1)]), seed + np.array([0 * one, one, other])), points
            )
            best = grown if best is None or len(grown.places) > len(best.places) else best
        if best and len(best.places) > 0.85 * len(points):
            break
    return best and _upright(best)


def _sine(one: Points, other: Points) -> float:
    return float(abs(one[0] * other[1] - one[1] * other[0]) / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-9))


def _grown(lattice: Lattice, points: Points) -> Lattice:
    """Take in the points next to those it has, and fit again, until there are no more."""
    for _ in range(16):
        with np.errstate(all="ignore"):
            exact = np.nan_to_num(project(cv2.invert(lattice.matrix)[1], points), nan=1e6)
        places = np.rint(exact)
        errors = np.abs(exact - places).max(axis=1)
        across, down = (abs(places[:, None, axis] - lattice.places[:, axis]) for axis in (0, 1))
        gaps = np.maximum(across, down).min(axis=1)
        fitting = np.flatnonzero((errors < _TOLERANCE) & (gaps <= 1 + (len(lattice.places) > 12)))
        fitting = fitting[np.argsort(errors[fitting])]
        fitting = fitting[np.unique(places[fitting] @ (_MOST_POINTS, 1), return_index=True)[1]]
        if len(fitting) <= len(lattice.places):
            break
        lattice = Lattice(places[fitting], points[fitting])
    return lattice


def _upright(lattice: Lattice) -> Lattice:
    """The first two steps may have been a side and a diagonal. The true sides give the fewest lines of points."""
    for _ in range(2):
        choices = [lattice.places @ shear for shear in _SHEARS]
        fewest = min(choices, key=lambda places: len(set(places[:, 0])) * len(set(places[:, 1])))
        lattice = Lattice(fewest - fewest.min(axis=0) + 1, lattice.pixels)
    slant = np.linalg.lstsq(lattice.places - lattice.places.mean(axis=0), lattice.pixels - lattice.pixels.mean(axis=0))[
        0
    ]
    return Lattice(lattice.places[:, ::-1].copy(), lattice.pixels) if np.linalg.det(slant) < 0 else lattice
