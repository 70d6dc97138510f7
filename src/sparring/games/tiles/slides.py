"""The tuned rules: all four slides of a board at once, in vector registers.

A board is 16 bytes, one rank each, with zeros after the last cell.
"""

import numpy as np
from numpy.typing import NDArray

from sparring.games.tiles.layout import MAX_RANK, MAX_SIDE, SLIDES
from sparring.games.tiles.rules import Tiles
from sparring.jit.intrinsics import ZERO, Memory, Vector, vectorised, where

Boards = NDArray[np.uint8]

BOARD = MAX_SIDE * MAX_SIDE


@vectorised
def slide_every_way(rules: Tiles, board: Memory, after: Memory, rewards: Memory) -> Vector:
    """Write the four afterstates and their rewards. Returns a bit for each slide that changes the board."""
    ranks = board.load(BOARD)
    # column[p] holds the tile that is p steps from the wall, for each of 4 directions times 4 lines.
    before = [ranks.pick(rules.lines[:, :, place].ravel().tolist()) for place in range(MAX_SIDE)]
    column = list(before)
    for place in reversed(range(MAX_SIDE - 1)):
        _close_up(column, place, column[place].equals(0))

    made = []
    for place in range(MAX_SIDE - 1):
        near, far = column[place], column[place + 1]
        larger = where(near > far, near, far)
        if rules.fibonacci:
            match = (near + far + 1).equals(larger + larger) | (near | far).equals(1)
        else:
            match = near.equals(far)
        merging = match & far.differs(0) & (larger < MAX_RANK)
        made.append(where(merging, larger + 1, 0))
        column[place] = where(merging, larger + 1, near)
        _close_up(column, place + 1, merging)

    # A line that merges in third place has merged nowhere else, so two tiles cover every case.
    pair = (made[0] | made[2]).astype(np.uint16) * (MAX_RANK + 1) + made[1].astype(np.uint16)
    by_line = pair.look_up(np.add.outer(rules.values, rules.values).astype(np.float32))
    lines = [by_line.pick(range(line, BOARD, MAX_SIDE)) for line in range(MAX_SIDE)]
    rewards.store(lines[0] + lines[1] + (lines[2] + lines[3]))

    after.store(column[0].join(column[1]).join(column[2].join(column[3])).pick(_back_to_boards(rules)))
    changes = [old ^ new for old, new in zip(before, column, strict=True)]
    return (changes[0] | changes[1] | changes[2] | changes[3]).view(np.uint32).differs(0).bits()


def _close_up(column: list[Vector], place: int, lines: Vector) -> None:
    """In the chosen lines, move everything beyond `place` one step towards the wall."""
    for step in range(place, MAX_SIDE):
        beyond = column[step + 1] if step + 1 < MAX_SIDE else column[step].like(0)
        column[step] = where(lines, beyond, column[step])


def _back_to_boards(rules: Tiles) -> list[int]:
    """Where each cell of each afterstate lies in the four columns, laid end to end."""
    source = [ZERO] * (SLIDES * BOARD)
    for (direction, line, place), cell in np.ndenumerate(rules.lines):
        if cell >= 0:
            source[direction * BOARD + cell] = place * BOARD + direction * MAX_SIDE + line
    return source


@vectorised
def empty_cells(rules: Tiles, board: Memory) -> Vector:
    """A bit for each empty cell."""
    return board.load(BOARD).equals(0).bits() & (1 << rules.area) - 1


@vectorised
def copy_board(source: Memory, target: Memory) -> None:
    target.store(source.load(BOARD))


@vectorised
def drop(source: Memory, target: Memory, cell: Vector, rank: Vector) -> None:
    """Copy a board with one more tile on it."""
    ranks = source.load(BOARD)
    there = ranks.like(range(BOARD)).equals(cell.astype(np.uint8))
    target.store(where(there, ranks.like(rank.astype(np.uint8)), ranks))


@vectorised
def board_half(cells: Memory) -> Vector:
    """Eight cells as one number."""
    return cells.load(BOARD // 2).view(np.uint64)
