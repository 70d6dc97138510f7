"""The classes of 3x3 patterns: those that a symmetry turns into one another share their weights."""

import functools

import numpy as np
from numpy.typing import NDArray

from sparring.games.go.groups import SIDES, STEPS
from sparring.games.go.search.board import IN_ATARI, MINE, OFF_BOARD, PATTERNS, PLACES, THEIRS

BARRED = 0  # The class of a suicide, of filling one's own eye, and of numbers that are no pattern.


def turned(step: tuple[int, int], symmetry: int) -> tuple[int, int]:
    """A step under one of the board's eight symmetries."""
    down, right = step[::-1] if symmetry & 4 else step
    return -down if symmetry & 1 else down, -right if symmetry & 2 else right


def _digits() -> NDArray[np.int64]:
    """(PATTERNS, 8): the sides, then the corners."""
    return np.asarray(np.arange(PATTERNS)[:, None] // PLACES % np.repeat([6, 3], SIDES))


def _cut_off(off: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which corners are off the board, by the sides that are."""
    return np.stack(
        [off[:, STEPS.index((down, 0))] | off[:, STEPS.index((0, right))] for down, right in STEPS[SIDES:]], 1
    )


@functools.cache
def eyelike() -> NDArray[np.uint8]:
    """Whether a cell with each pattern may be part of another's small eye."""
    sides, corners = np.hsplit(_digits(), 2)
    walls = (sides > 0).sum(axis=1) + ((corners == THEIRS) | _cut_off(sides == OFF_BOARD)).sum(axis=1)
    apart = ~np.isin(sides, (MINE, MINE + IN_ATARI)).any(axis=1)
    return np.asarray(apart & (sides == 0).any(axis=1) & (walls > SIDES), np.uint8)


@functools.cache
def classes() -> NDArray[np.uint16]:
    """Each pattern's class. They are numbered in the order of their least patterns, as agent files have them."""
    digits = _digits()
    sides, corners, off = digits[:, :SIDES], digits[:, SIDES:], digits[:, :SIDES] == OFF_BOARD
    possible = ~(off & off[:, ::-1]).any(axis=1) & ~(_cut_off(off) & (corners > 0)).any(axis=1)
    breathes = np.isin(sides, (0, MINE, THEIRS + IN_ATARI)).any(axis=1)
    eye = ((sides == MINE) | off).all(axis=1) & ((corners == THEIRS).sum(axis=1) + off.any(axis=1) < 2)
    images = [digits @ PLACES[[STEPS.index(turned(step, symmetry)) for step in STEPS]] for symmetry in range(8)]
    least = np.where(possible & breathes & ~eye, np.min(images, axis=0), -1)
    return np.unique(least, return_inverse=True)[1].astype(np.uint16)


def class_count() -> int:
    return int(classes().max()) + 1
