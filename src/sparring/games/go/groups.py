"""Keeps track of the groups on a Go board.

A group is named after its lowest cell, and counts its pseudo-liberties: the places where it touches an empty cell. If
all of those lie at one cell, a stone there takes its last liberty.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.geometry import Geometry
from sparring.core.random import combine, signed
from sparring.core.rules import State
from sparring.games.board import EMPTY, MAX_PLAYERS

EDGE = MAX_PLAYERS + 1  # The stone on one extra cell, which stands for all that are off the board.
SIDES = 4
STEPS = ((-1, 0), (0, -1), (0, 1), (1, 0), (-1, -1), (-1, 1), (1, -1), (1, 1))


class Grid(NamedTuple):
    area: int
    near: NDArray[np.uint16]  # For each cell, the four beside it and then the four at its corners.
    keys: NDArray[np.int64]  # Zobrist keys, by cell and stone. A board's key is those of its stones, XORed.


class Board(NamedTuple):
    """Views into a state. `stones` and `groups` go by cell, and `touches` (pseudo-liberties) and `keys` by group."""

    stones: State
    groups: State
    touches: State
    keys: State


def grid_of(board: Geometry) -> Grid:
    area = board.rows * board.cols
    near = np.array([[board.step(cell, *step) for step in STEPS] for cell in range(area)])
    keys = [[combine(cell, stone) >> 1 for stone in range(EDGE)] for cell in range(area)]
    return Grid(area, np.where(near < 0, area, near).astype(np.uint16), np.array(keys, np.int64))


def preview(grid: Grid, board: Board, cell: int, stone: int) -> tuple[bool, int]:
    """Whether a stone on this empty cell would have a liberty, and how it would change the board's key."""
    has_liberty, change = False, grid.keys[cell, stone]
    for side in range(SIDES):
        other, group = board.stones[grid.near[cell, side]], board.groups[grid.near[cell, side]]
        here = before = 0
        for one in range(SIDES):
            here += board.groups[grid.near[cell, one]] == group
            before += (board.groups[grid.near[cell, one]] == group) & (one < side)
        last_liberty = board.touches[group] == here
        has_liberty |= (other == EMPTY) | (last_liberty != (other == stone))
        if last_liberty & (other != stone) & (before == 0):
            change ^= board.keys[group]
    return has_liberty, change


def count_liberties(grid: Grid, board: Board, most: int, out: NDArray[np.int64]) -> None:
    """Write for each stone its group's liberties, up to `most`, and 0 for an empty cell."""
    for cell in range(grid.area):
        out[cell] = 0
    for cell in range(grid.area):
        for side in range(SIDES * (board.stones[cell] == EMPTY)):
            group, new = board.groups[grid.near[cell, side]], EMPTY < board.stones[grid.near[cell, side]] < EDGE
            for earlier in range(side):
                new &= board.groups[grid.near[cell, earlier]] != group
            if new:
                out[group] += 1
    for cell in range(grid.area):
        out[cell] = min(out[board.groups[cell]], most) if board.stones[cell] else 0


def place(grid: Grid, board: Board, cell: int, stone: int) -> int:
    """Put a stone down and join it to its friends. Returns the change in the board's key."""
    board.stones[cell], board.groups[cell], board.keys[cell] = stone, cell, grid.keys[cell, stone]
    for near in grid.near[cell, :SIDES]:
        board.touches[cell] += board.stones[near] == EMPTY
        board.touches[board.groups[near]] -= board.groups[near] != grid.area
    for near in grid.near[cell, :SIDES]:
        if board.stones[near] == stone and board.groups[near] != board.groups[cell]:
            kept, gone = min(board.groups[near], board.groups[cell]), max(board.groups[near], board.groups[cell])
            for one in range(grid.area):
                board.groups[one] = kept if board.groups[one] == gone else board.groups[one]
            board.touches[kept], board.touches[gone] = board.touches[kept] + board.touches[gone], 0
            board.keys[kept], board.keys[gone] = board.keys[kept] ^ board.keys[gone], 0
    return signed(grid.keys[cell, stone])


def capture(grid: Grid, board: Board, cell: int) -> int:
    """Remove the groups that a new stone has left without liberties. Returns the change in the board's key."""
    captured = change = 0
    # They are all found first, since removing one colour could give another a liberty.
    for side in range(SIDES):
        group = board.groups[grid.near[cell, side]]
        captured |= signed((group != grid.area) & (group != board.groups[cell]) & (board.touches[group] == 0)) << side
    for side in range(SIDES if captured else 0):
        group = board.groups[grid.near[cell, side]]
        if captured >> side & 1 and group != grid.area:
            change ^= signed(board.keys[group])
            for one in range(group, grid.area):
                if board.groups[one] == group:
                    board.stones[one], board.groups[one] = EMPTY, grid.area
                    for near in grid.near[one, :SIDES]:
                        board.touches[board.groups[near]] += board.groups[near] != grid.area
            board.touches[group] = board.keys[group] = 0
    return change


def is_eye(grid: Grid, board: Board, cell: int, stone: int) -> bool:
    """Whether only this colour borders the cell, and the others hold too few of its corners to cut in."""
    for near in grid.near[cell, :SIDES]:
        if board.stones[near] != stone and board.stones[near] != EDGE:
            return False
    rivals = at_edge = 0
    for near in grid.near[cell, SIDES:]:
        at_edge |= signed(board.stones[near] == EDGE)
        rivals += signed((board.stones[near] != stone) & (EMPTY < board.stones[near] < EDGE))
    return rivals + at_edge < 2


def colours_reached(grid: Grid, board: Board) -> NDArray[np.int64]:
    """For each cell, the bit `1 << stone` of its own stone, or else of every stone that it reaches over empty cells."""
    reached = np.zeros(grid.area + 1, np.int64)
    for cell in range(grid.area):
        reached[cell] = 1 << board.stones[cell] & ~1
    spreading = True
    while spreading:
        spreading = False
        for cell in range(grid.area):
            if board.stones[cell] == EMPTY:
                before = reached[cell]
                for near in grid.near[cell, :SIDES]:
                    reached[cell] |= reached[near]
                spreading |= reached[cell] != before
    return reached
