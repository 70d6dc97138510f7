"""Makes out the starting position: which squares are played on, and where each side is."""

from __future__ import division

from operator import sub

from .algebra import dot, mean, median
from .appearance import Appearance
from .layouts import BLACK, EMPTY, KINDS, SET_UP, WHITE, kind_on
from .patches import Patches
from .squares import PLACES

_HOMES = [[square for square in PLACES if kind_on(SET_UP, square) == kind] for kind in KINDS]
_ALIKE = 0.3  # In the logarithm of brightness.
_SIDES_APART, _PIECES_SHOW = 0.15, 0.06
_MISPLACED, _TOLD_APART = 5.0, 3.0  # In logits.
_MOST_ODD = 5


def oriented(picture, grid):
    """The patches that have the lighter side on ranks 1 to 3. The men may stand on either colour of square."""
    mirrored = grid.renamed(lambda u, v: (8 - u, v))
    choices = [Patches(picture, one) for one in (grid, grid.turned(), mirrored, mirrored.turned())]
    patches = max(choices, key=lambda one: _contrast(one.view(picture)))
    white, black, _ = _centres(patches.view(picture).looks, median)
    return patches if mean(white[:3]) >= mean(black[:3]) else Patches(picture, patches.grid.turned().turned())


def sides_alike(view):
    white, black, _ = _centres(view.looks, median)
    return abs(mean(white[:3]) - mean(black[:3])) < _ALIKE


def layout_in(view):
    """What stands on the board, if most of it is the starting position, and otherwise None."""
    centres = _centres(view.looks, median)
    if _apart(centres[WHITE], centres[BLACK]) < _SIDES_APART:
        return None
    if min(_apart(centres[EMPTY], centres[colour]) for colour in (WHITE, BLACK)) < _PIECES_SHOW:
        return None
    typical = {}
    for centre, squares in zip(centres, _HOMES):
        # The oddest quarter teach nothing, or a missing man would pass for one more way that a man looks.
        ranked = sorted((_apart(view.looks[square], centre), square) for square in squares)
        typical.update((square, view.looks[square]) for _, square in ranked[: len(squares) * 3 // 4])
    appearance = Appearance()
    appearance.learn(typical, SET_UP)
    reading = appearance.read_by_kind(view.looks)
    # Models that were learned from some other position are too broad to rule anything out.
    leads = [[sorted(reading.doubts[square])[1] for square in squares] for squares in _HOMES]
    if min(map(median, leads)) < _TOLD_APART or sum(doubt > 0 for doubt in reading.against(SET_UP)) > _MOST_ODD:
        return None
    return reading.seen(SET_UP, _MISPLACED)


def _centres(features, average):
    return [[average(column) for column in zip(*[features[square] for square in squares])] for squares in _HOMES]


def _apart(one, other):
    steps = map(sub, one, other)
    return dot(steps, steps) ** 0.5


def _contrast(view):
    white, black, empty = _centres(view.colours, mean)
    return _apart(white, black) + _apart(white, empty) + _apart(black, empty)
