"""Picks out of a picture's corners those that lie on one lattice."""

from __future__ import division

import itertools
import math

from .algebra import distance, dot
from .grid import Grid

_SEEDS, _NEIGHBOURS = 30, 4
_SMALLEST_PITCH, _TOLERANCE = 10, 0.2  # In pixels, and in squares.
_FAR = 7
_PLENTY = 30


def largest_lattice(corners, size):
    """The pixels of its corners, by their places. The origin is any one of them."""
    best, used = {}, set()
    for seed in corners[:_SEEDS]:
        for one, other in [] if seed in used else _bases(seed, corners):
            grown = _grow({(0, 0): seed, (1, 0): one, (0, 1): other}, corners, size)
            best = max(best, grown, key=len)
            if len(grown) > _PLENTY // 2:
                used.update(grown.values())
                break
        if len(best) >= _PLENTY:
            break
    return {place: corner.pixel for place, corner in best.items()}


def _bases(seed, corners):
    """The pairs of corners that may be the seed's neighbours along the two axes."""
    opposite = [(distance(seed.pixel, one.pixel), one) for one in corners if dot(seed.phase, one.phase) < -0.6]
    nearest = sorted(entry for entry in opposite if entry[0] > _SMALLEST_PITCH)[:_NEIGHBOURS]
    for (short, one), (long, other) in itertools.combinations(nearest, 2):
        steps = [[to - at for at, to in zip(seed.pixel, corner.pixel)] for corner in (one, other)]
        if long < 2.2 * short and abs(dot(*steps)) < 0.65 * short * long:
            yield one, other


def _grow(lattice, corners, size):
    """Ring by ring, since each new corner makes the guesses at the next ones better."""
    phase, free = lattice[0, 0].phase, set(corners) - set(lattice.values())
    by_parity = [[one for one in free if sign * dot(phase, one.phase) > 0.3] for sign in (1, -1)]
    while True:
        grid, before = Grid([(place, corner.pixel) for place, corner in lattice.items()], size), len(lattice)
        ring = {(u + du, v + dv) for u, v in lattice for du in (-1, 0, 1) for dv in (-1, 0, 1)}
        for u, v in ring.difference(lattice):
            (x, y), reach = grid.at(u, v), _TOLERANCE * grid.pitch(u, v)
            near = [one for one in by_parity[(u + v) % 2] if math.hypot(one.pixel[0] - x, one.pixel[1] - y) < reach]
            if near and max(abs(u), abs(v)) <= _FAR:
                lattice[u, v] = near[0] if len(near) == 1 else min(near, key=lambda one: distance(one.pixel, (x, y)))
                by_parity[(u + v) % 2].remove(lattice[u, v])
        if len(lattice) == before:
            return lattice
