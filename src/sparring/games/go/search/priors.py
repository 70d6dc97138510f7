"""The priors of the tree: a network with one hidden layer, which looks at a window round each move.

Each cell of the window picks a row by its stone's colour and liberties, as do a few facts about the move. The rows are
summed, and the positive part of the sum is read out as the move's logit.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.geometry import Geometry
from sparring.core.random import signed, unsigned
from sparring.games.board import EMPTY
from sparring.games.go.groups import EDGE, SIDES
from sparring.games.go.search.board import Shape, chain_on, liberties_after, liberties_of, near, size_of, stone_on
from sparring.jit.simd import Floats, Lanes, if_positive, load, total, zeros

_STEPS = [(down, right) for down in range(-3, 4) for right in range(-3, 4) if 0 < down**2 + right**2 <= 10]
_WINDOW, _LOOKS = len(_STEPS), 10  # Empty, off the board, or mine or another's with 1, 2, 3 or more liberties.
_REACH = 4  # Last moves that are further off look alike.
_OFFSETS = (2 * _REACH + 1) ** 2  # The middle one stands for no last move.
# How many rows each fact has: the two last moves, the distances to two edges, the stage, the liberties after the move,
# the stones that it captures, rescues, puts in atari and joins, and for a pass the passes before it.
_FACTS = _OFFSETS, _OFFSETS, 9, 9, 8, 7, 5, 5, 5, 7, 3
_STARTS = _WINDOW * _LOOKS + np.cumsum([0, *_FACTS])
_LAST, _BEFORE_LAST, _ROW, _COLUMN, _STAGE, _LIBERTIES, _CAPTURES, _RESCUES, _ATARIS, _JOINS, _PASS, ROWS = map(
    int, _STARTS
)
MOST_READ = _WINDOW + len(_FACTS)


class Network(NamedTuple):
    rows: Floats  # (ROWS, width)
    output: Floats  # (width,)


class View(NamedTuple):
    """How the network sees boards of one size, and its scratch space."""

    windows: NDArray[np.uint16]  # (area, _WINDOW)
    places: NDArray[np.int64]  # (area, 4): the row and column, and their classes by the distance to the edge.
    looks: NDArray[np.uint8]  # (outside + 1,)
    read: NDArray[np.uint16]  # (area + 1, MOST_READ + 1): the rows that each move reads, after their count.


def new_view(shape: Shape, geometry: Geometry) -> View:
    area, size = geometry.rows * geometry.cols, geometry.rows
    windows = np.array([[geometry.step(cell, *step) for step in _STEPS] for cell in range(area)])
    lines = np.stack(np.divmod(np.arange(area), size), 1)
    to_edge = np.where(2 * lines < size, np.minimum(lines, 4), 8 - np.minimum(size - 1 - lines, 4))
    scratch = np.ones(shape.outside + 1, np.uint8), np.zeros((area + 1, MOST_READ + 1), np.uint16)
    return View(np.where(windows < 0, shape.outside, windows).astype(np.uint16), np.hstack([lines, to_edge]), *scratch)


def look(board: np.void, view: View) -> None:
    """Call it once for a position, before `list_rows`."""
    for cell in range(board["area"]):
        held = 1 + 4 * (stone_on(board, cell) != 1 + board["turn"]) + min(liberties_of(board, chain_on(board, cell)), 4)
        view.looks[cell] = 0 if stone_on(board, cell) == EMPTY else held


def list_rows(shape: Shape, board: np.void, view: View, move: int) -> None:
    read, stage = view.read[unsigned(move)], _STAGE + 8 * signed(board["empties"]) // (signed(board["area"]) + 1)
    if move == board["area"]:
        read[0], read[1], read[2] = 2, stage, _PASS + min(board["passes"], 2)
        return
    for index in range(_WINDOW):
        read[1 + index] = _LOOKS * index + view.looks[view.windows[unsigned(move), index]]
    stone = 1 + signed(board["turn"])
    captures = rescues = ataris = joins = 0
    for side in range(SIDES):
        chain, there = chain_on(board, near(board, move, side)), stone_on(board, near(board, move, side))
        size, liberties = size_of(board, chain) * (EMPTY < there < EDGE), liberties_of(board, chain)
        captures = max(captures, size * ((there != stone) & (liberties == 1)))
        ataris = max(ataris, size * ((there != stone) & (liberties == 2)))
        rescues = max(rescues, size * ((there == stone) & (liberties == 1)))
        joins = max(joins, size * (there == stone))
    facts = (
        _LAST + _offset(shape, view, move, signed(board["recent"][0])),
        _BEFORE_LAST + _offset(shape, view, move, signed(board["recent"][1])),
        _ROW + view.places[unsigned(move), 2],
        _COLUMN + view.places[unsigned(move), 3],
        stage,
        _LIBERTIES + min(liberties_after(shape, board, move, stone), 6),
        _CAPTURES + min(captures, 4),
        _RESCUES + min(rescues, 4),
        _ATARIS + min(ataris, 4),
        _JOINS + min(joins, 6),
    )
    for index in range(len(facts)):
        read[1 + _WINDOW + index] = facts[index]
    read[0] = _WINDOW + len(facts)


def _offset(shape: Shape, view: View, cell: int, other: int) -> int:
    other = cell if other == shape.outside else other
    down = min(max(view.places[unsigned(other), 0] - view.places[unsigned(cell), 0], -_REACH), _REACH)
    right = min(max(view.places[unsigned(other), 1] - view.places[unsigned(cell), 1], -_REACH), _REACH)
    return signed((down + _REACH) * (2 * _REACH + 1) + right + _REACH)


def hidden(lanes: Lanes, network: Network, view: View, move: int) -> Floats:
    """The hidden layer, for a move whose rows are listed."""
    sums, read = zeros(lanes), view.read[unsigned(move)]
    for index in range(1, 1 + signed(read[0])):
        sums += load(lanes, network.rows, read[unsigned(index)])
    return if_positive(sums, sums, 0.0)


def logit(lanes: Lanes, network: Network, view: View, move: int) -> float:
    return total(hidden(lanes, network, view, move) * load(lanes, network.output, 0))
