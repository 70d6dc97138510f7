"""Finds the points where four squares meet, much as the ChESS detector does.

On a small ring about such a point, opposite pixels are alike, and those a quarter turn apart differ.
"""

from __future__ import division

import math
from collections import namedtuple
from itertools import izip

from .algebra import dot, nearest

_MOST = 200
_FAINTEST = 8 * 8  # Eight grey levels, in a plane's sums of eight pixels.
_APART, _PURE = 3, 0.55
_COSINES, _SINES = [[wave(math.pi * at / 4) for at in range(16)] for wave in (math.cos, math.sin)]

# `phase` is a unit vector at twice the angle of the lighter diagonal. Neighbours on a board have opposite phases.
Corner = namedtuple("Corner", "pixel phase")


def find_corners(plane, radius):
    """The plainest first."""
    values, width, wide = plane.values, plane.width, radius + 2
    margin = (wide + 1) * (width + 1)
    responses = _responses(values, _ring(radius, 8, width), margin)
    near = [dy * width + dx for dy in range(-_APART, _APART + 1) for dx in range(-_APART, _APART + 1)]
    strong = sorted(((response, at) for at, response in enumerate(responses) if response > _FAINTEST), reverse=True)
    found, taken, rings = [], set(), [_ring(size, len(_COSINES), width) for size in (radius, wide)]
    for _, at in strong:
        if at in taken:
            continue
        taken.update([at + shift for shift in near])
        y, x = divmod(at + margin, width)
        if not (wide < x < width - wide - 1 and width < at < len(responses) - width - 1):
            continue
        (inner, _), (phase, purity) = [_second_harmonic([values[at + margin + to] for to in ring]) for ring in rings]
        if purity > _PURE and dot(inner, phase) > 0.8:
            x, y = x + _peak(responses, at, 1), y + _peak(responses, at, width)
            found.append(Corner((plane.origin + plane.step * x, plane.origin + plane.step * y), phase))
            if len(found) == _MOST:
                break
    return found


def _ring(radius, samples, width):
    angles = [2 * math.pi * at / samples for at in range(samples)]
    return [nearest(radius * math.sin(angle)) * width + nearest(radius * math.cos(angle)) for angle in angles]


def _responses(values, ring, margin):
    return [
        abs(a + e - c - g) + abs(b + f - d - h) - abs(a - e) - abs(b - f) - abs(c - g) - abs(d - h)
        for a, b, c, d, e, f, g, h in izip(*[values[margin + to : len(values) - margin + to] for to in ring])
    ]


def _second_harmonic(samples):
    """Its phase, and its share of the samples' variance. That is small for a thin line, or for an ornament."""
    cosine, sine = dot(samples, _COSINES), dot(samples, _SINES)
    size, spread = math.hypot(cosine, sine) or 1, dot(samples, samples) - sum(samples) ** 2 / len(samples)
    return (cosine / size, sine / size), 2 * size**2 / len(samples) / (spread or 1)


def _peak(responses, at, step):
    """How far the top of a parabola through three responses is from the middle one."""
    before, here, after = responses[at - step], responses[at], responses[at + step]
    bend = 2 * here - before - after
    return max(-0.5, min(0.5, (after - before) / (2 * bend))) if bend > 0 else 0.0
