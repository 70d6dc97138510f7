"""The squares of a board in a picture: which are played on, what they are called, and the ways that it can lie."""

import functools
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

EMPTY, LIGHT, DARK = range(3)
Edge = Literal["bottom", "left", "top", "right"]
EDGES: tuple[Edge, ...] = get_args(Edge)  # Each quarter turn to the left brings the next to the bottom.


class Layout(NamedTuple):
    """`squares` has the picture's square for a8, b8 ... h1. If it is `mirrored`, a1 is on White's right."""

    squares: NDArray[Any]
    white: Edge
    mirrored: bool


@functools.cache
def played_on(side: int) -> NDArray[Any]:
    """For each square, by rows from the far left as White sees them."""
    return np.asarray(np.indices((side, side)).sum(axis=0).ravel() % 2 == 1)


@functools.cache
def layouts(side: int) -> list[Layout]:
    cells = np.arange(side * side).reshape(side, side)
    turned = [(np.rot90(cells, turn), edge) for turn, edge in enumerate(EDGES)]
    return [Layout(one[:, ::way].ravel(), edge, way < 0) for way in (1, -1) for one, edge in turned]


def most_pieces(side: int) -> int:
    """Of one side."""
    return side * (side - 2) // 4


def cell_name(cell: int, side: int) -> str:
    """As a position writes it: by file and rank, or by its number if it is a dark square of the large board."""
    if side > 8 and played_on(side)[cell]:
        return str(cell // 2 + 1)
    return f"{'abcdefghij'[cell % side]}{side - cell // side}"


def in_order(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: (len(name), name))
