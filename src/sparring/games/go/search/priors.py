"""The priors of the tree: a network with one hidden layer, which looks at a window round each move.

Each stone in the window picks a row by its colour and liberties, as do a few facts about the move, among them what the
playouts think of it. The rows are summed, and the positive part of the sum is read out as the move's logit.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.geometry import Geometry
from sparring.core.random import signed, unsigned
from sparring.games.board import EMPTY
from sparring.games.go.groups import EDGE, SIDES
from sparring.games.go.search.board import Shape, chain_on, liberties_after, liberties_of, near, size_of, stone_on
from sparring.games.go.search.playouts import Policy, cell_of, weigh
from sparring.games.go.search.tactics import KINDS, is_reckless
from sparring.jit.simd import Floats, Lanes, if_positive, load, total, zeros

_STEPS = [(down, right) for down in range(-3, 4) for right in range(-3, 4) if 0 < down**2 + right**2 <= 10]
_WINDOW, _LOOKS = len(_STEPS), 9  # Off the board, or mine or another's with 1, 2, 3 or more liberties.
_REACH = 4  # Last moves that are further off look alike.
_OFFSETS = (2 * _REACH + 1) ** 2  # The middle one stands for no last move.
_SHUNNED, _BARRED, _RAREST, _ODDS = 0, 1, 2, 16  # The playouts' odds of a move go by powers of two.
# How many rows each fact has: the two last moves, the distances to two edges, the stage, the liberties after the move,
# the stones that it captures, rescues, puts in atari and joins, its odds and kind, and for a pass the earlier passes.
_FACTS = _OFFSETS, _OFFSETS, 9, 9, 8, 7, 5, 5, 5, 7, _ODDS, KINDS + 1, 3
_STARTS = [int(start) for start in _WINDOW * _LOOKS + np.cumsum([0, *_FACTS])]
_LAST, _BEFORE_LAST, _ROW, _COLUMN, _STAGE, _LIBERTIES, _CAPTURES, _RESCUES, _ATARIS, _JOINS = _STARTS[:10]
_LIKELIHOOD, _KIND, _PASS, ROWS = _STARTS[10:]
MOST_READ = _WINDOW + len(_FACTS)


class Network(NamedTuple):
    rows: Floats  # (ROWS, width)
    output: Floats  # (width,)


class View(NamedTuple):
    """How the network sees boards of one size, and its scratch space."""

    windows: NDArray[np.uint16]  # (area, _WINDOW)
    places: NDArray[np.int64]  # (area, 4): the row and column, and their classes by the distance to the edge.
    looks: NDArray[np.uint8]  # (outside + 1,)
    odds: Floats  # (area,): of each move in a playout, or -1 if that shuns it.
    kinds: NDArray[np.uint8]  # (area,): one more than the highest kind of reply that each move is.
    read: NDArray[np.uint16]  # (area + 1, MOST_READ + 1): the rows that each move reads, after their count.


def new_view(shape: Shape, geometry: Geometry) -> View:
    area, size = geometry.rows * geometry.cols, geometry.rows
    windows = np.array([[geometry.step(cell, *step) for step in _STEPS] for cell in range(area)])
    lines = np.stack(np.divmod(np.arange(area), size), 1)
    to_edge = np.where(2 * lines < size, np.minimum(lines, 4), 8 - np.minimum(size - 1 - lines, 4))
    return View(
        windows=np.where(windows < 0, shape.outside, windows).astype(np.uint16),
        places=np.hstack([lines, to_edge]),
        looks=np.ones(shape.outside + 1, np.uint8),
        odds=np.zeros(area, np.float32),
        kinds=np.zeros(area, np.uint8),
        read=np.zeros((area + 1, MOST_READ + 1), np.uint16),
    )


def look(shape: Shape, policy: Policy, board: np.void, scratch: np.void, view: View) -> None:
    """Call it once for a position, before `list_rows`."""
    for cell in range(board["area"]):
        held = 1 + 4 * (stone_on(board, cell) != 1 + board["turn"]) + min(liberties_of(board, chain_on(board, cell)), 4)
        view.looks[cell], view.odds[cell], view.kinds[cell] = 0 if stone_on(board, cell) == EMPTY else held, 0, 0
    entries, sums = weigh(shape, policy, board, scratch), scratch["sums"]
    for entry in range(entries):
        cell, reply = cell_of(board, scratch, entry), entry - signed(board["empties"])
        view.odds[cell] += (sums[entry + 1] - sums[entry]) / (sums[entries] + 1)
        if reply >= 0:
            view.kinds[cell] = max(signed(view.kinds[cell]), 1 + signed(scratch["reply_kinds"][reply]))
    for index in range(board["empties"]):
        if is_reckless(shape, board, scratch, signed(board["empty"][index])):
            view.odds[board["empty"][index]] = -1


def list_rows(shape: Shape, board: np.void, view: View, move: int) -> None:
    read, stage = view.read[unsigned(move)], _STAGE + 8 * signed(board["empties"]) // (signed(board["area"]) + 1)
    if move == board["area"]:
        read[0], read[1], read[2] = 2, stage, _PASS + min(board["passes"], 2)
        return
    stone, count = 1 + signed(board["turn"]), 0
    for index in range(_WINDOW):
        held = signed(view.looks[view.windows[unsigned(move), index]])
        read[unsigned(1 + count)] = _LOOKS * index + held - (held > 0)
        count += held > 0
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
        _LIKELIHOOD + _class_of(view.odds[unsigned(move)]),
        _KIND + signed(view.kinds[unsigned(move)]),
    )
    for index in range(len(facts)):
        read[1 + count + index] = facts[index]
    read[0] = count + len(facts)


def _class_of(odds: float) -> int:
    if odds <= 0:
        return _SHUNNED if odds else _BARRED
    return min(max(int(_ODDS + math.log2(odds)), _RAREST), _ODDS - 1)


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
