"""Plays a Go position out many times, to see who ends up owning each cell.

These heavy playouts are slower than a search's, and sounder about life and death. They answer an atari, take the
vital point of a small eye, and make no self-atari but a nakade, so a seki stays as it is.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import Stream, below, signed, uniform
from sparring.games.board import EMPTY
from sparring.games.go.groups import EDGE, SIDES, Board, Grid, capture, colours_reached, is_eye, place, preview
from sparring.jit.kernels import always_compiled

NO_MOVE = -1
_LARGEST_NAKADE = 6
_REPLY_RATE = 0.9  # How often a playout answers the last move, where it can.
_PLIES_A_CELL = 3
_KO_MEMORY = 8  # A move may repeat none of so many earlier boards.


class Scratch(NamedTuple):
    """`seen` (area + 1,) marks the cells of a flood fill, and `found` (area,) lists them."""

    seen: NDArray[np.bool_]
    found: NDArray[np.int64]
    recent: NDArray[np.int64]  # The keys of the last boards, the present one first.


def flood_fill(grid: Grid, board: Board, scratch: Scratch, cell: int, stone: int) -> tuple[int, int, int]:
    """The cell with the like stones that it would join: how many they are, their liberties, and one of those."""
    seen, found = scratch.seen, scratch.found
    seen[:] = False
    seen[cell], found[0] = True, cell
    size, done, liberties, liberty = 1, 0, 0, NO_MOVE
    while done < size:
        for side in range(SIDES):
            near = signed(grid.near[found[done], side])
            if not seen[near] and board.stones[near] == stone:
                seen[near], found[size] = True, near
                size += 1
            elif not seen[near] and board.stones[near] == EMPTY:
                seen[near], liberty = True, near
                liberties += 1
        done += 1
    return size, liberties, liberty


def vital_point(grid: Grid, scratch: Scratch, size: int) -> int:
    """The middle of the cells just flooded, if they are a shape that cannot make two eyes once it is taken."""
    if size > _LARGEST_NAKADE:
        return NO_MOVE
    middle, most, links = NO_MOVE, -1, 0
    for cell in scratch.found[:size]:
        beside = 0
        for other in scratch.found[:size]:
            for side in range(SIDES):
                beside += signed(grid.near[cell, side] == other)
        links += beside
        if beside > most:
            middle, most = signed(cell), beside
    has_square = links == 2 * size  # The square four, the bulky five and the rabbity six.
    return middle if most + 1 + signed(has_square) >= size else NO_MOVE


def is_sound(grid: Grid, board: Board, scratch: Scratch, cell: int, stone: int) -> bool:
    """Whether a move on this empty cell is legal, fills no eye of its own, and gives away no more than a nakade."""
    has_liberty, change = preview(grid, board, cell, stone)
    if not has_liberty or is_eye(grid, board, cell, stone):
        return False
    if change != grid.keys[cell, stone]:  # It captures.
        repeats = 0
        for key in scratch.recent:
            repeats += signed(key == scratch.recent[0] ^ change)
        return not repeats
    open_sides = 0
    for side in range(SIDES):
        open_sides += signed(board.stones[grid.near[cell, side]] == EMPTY)
    if open_sides > 1:
        return True
    size, liberties, _ = flood_fill(grid, board, scratch, cell, stone)
    return liberties > 1 or vital_point(grid, scratch, size) != NO_MOVE


def local_reply(grid: Grid, board: Board, scratch: Scratch, last: int, stone: int, source: Stream) -> int:
    """Beside the last move: capture, escape from atari, or take a vital point."""
    choice, count = NO_MOVE, 0
    for side in range(SIDES + 1):
        cell = signed(grid.near[last, side]) if side < SIDES else last
        kind, urgent = signed(board.stones[cell]), NO_MOVE
        if kind == EMPTY:
            size = flood_fill(grid, board, scratch, cell, EMPTY)[0]
            urgent = vital_point(grid, scratch, size) if size > 2 else NO_MOVE
        elif kind != EDGE and board.touches[board.groups[cell]] <= SIDES:
            _, liberties, liberty = flood_fill(grid, board, scratch, cell, kind)
            if liberties == 1 and (kind != stone or flood_fill(grid, board, scratch, liberty, stone)[1] > 1):
                urgent = liberty
        if urgent != NO_MOVE and is_sound(grid, board, scratch, urgent, stone):
            count += 1
            choice = choice if below(source, count) else urgent
    return choice


def draw_move(grid: Grid, board: Board, scratch: Scratch, empty: NDArray[np.int64], stone: int, source: Stream) -> int:
    count = 0
    for cell in range(grid.area):
        empty[count] = cell
        count += signed(board.stones[cell] == EMPTY)
    while count:
        pick = below(source, count)
        if is_sound(grid, board, scratch, empty[pick], stone):
            return signed(empty[pick])
        count -= 1
        empty[pick] = empty[count]
    return NO_MOVE


@always_compiled("the count of Go")
def play_out(grid: Grid, start: Board, players: int, source: Stream, owners: NDArray[np.int64]) -> None:
    """Fill `owners` (playouts, area) with `colours_reached` at each playout's end. The seats take turns to begin."""
    scratch = Scratch(np.zeros(grid.area + 1, np.bool_), np.zeros(grid.area, np.int64), np.zeros(_KO_MEMORY, np.int64))
    empty = np.zeros(grid.area + 1, np.int64)
    for playout in range(len(owners)):
        board = Board(start.stones.copy(), start.groups.copy(), start.touches.copy(), start.keys.copy())
        scratch.recent[:] = 0
        last, passes = NO_MOVE, 0
        for ply in range(_PLIES_A_CELL * grid.area):
            stone, move = 1 + (playout + ply) % players, NO_MOVE
            if last != NO_MOVE and uniform(source) < _REPLY_RATE:
                move = local_reply(grid, board, scratch, last, stone, source)
            last = move if move != NO_MOVE else draw_move(grid, board, scratch, empty, stone, source)
            passes = passes + 1 if last == NO_MOVE else 0
            if passes == 2 * players:  # A second round, since a ko may have been all that held a seat back.
                break
            for age in range(_KO_MEMORY - 1, 0, -1):
                scratch.recent[age] = scratch.recent[age - 1]
            if last != NO_MOVE:
                scratch.recent[0] ^= place(grid, board, last, stone)
                scratch.recent[0] ^= capture(grid, board, last)
        reached = colours_reached(grid, board)
        for cell in range(grid.area):
            owners[playout, cell] = reached[cell]
