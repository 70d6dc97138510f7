"""The moves that answer the last ones, each with its kind, for the playouts to weigh. And the moves that they shun."""

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import signed, unsigned
from sparring.games.board import EMPTY
from sparring.games.go.groups import EDGE, SIDES
from sparring.games.go.search.board import (
    Shape,
    chain_on,
    first_liberty,
    liberties_after,
    liberties_of,
    liberty_besides,
    near,
    next_in_chain,
    pattern_at,
    size_of,
    stone_on,
)
from sparring.jit.intrinsics import lowest_bit

# The first kind of each family. The functions below say what tells its members apart.
BESIDE, DIAGONAL, CAPTURE, ATARI, EXTEND, RESCUE, COUNTER_ATARI, VITAL_POINT, KINDS = 0, 1, 2, 5, 11, 27, 31, 37, 41
MOST_REPLIES = 96
_LARGEST_NAKADE = 6

SCRATCH = [
    ("replies", np.int64),
    ("reply_cells", np.uint16, MOST_REPLIES + 1),
    ("reply_kinds", np.uint16, MOST_REPLIES + 1),
    ("cells", np.uint16, _LARGEST_NAKADE + SIDES),  # Of a shape that may be a nakade.
]


def list_replies(shape: Shape, eyelike: NDArray[np.uint8], board: np.void, scratch: np.void) -> None:
    """To the last move of each of the other seats. A cell may be listed several times."""
    scratch["replies"] = 0
    for age in range(shape.players - 1):
        last = signed(board["recent"][age])
        if chain_on(board, last) == shape.outside:
            continue
        for way in range(2 * SIDES):
            cell = near(board, last, way)
            _add(scratch, cell, BESIDE if way < SIDES else DIAGONAL, stone_on(board, cell) == EMPTY)
        board["stamps"] += 1
        chain, weak, eyes = chain_on(board, last), 0, 0  # The last two have a bit for each side.
        for side in range(SIDES):
            cell = near(board, last, side)
            weak |= (
                (stone_on(board, cell) == 1 + board["turn"]) & (liberties_of(board, chain_on(board, cell)) <= 2)
            ) << side
            eyes |= signed(eyelike[unsigned(pattern_at(board, cell) * (stone_on(board, cell) == EMPTY))]) << side
        if liberties_of(board, chain) <= 2:
            _attack(shape, board, scratch, chain, CAPTURE + min(size_of(board, chain), 3) - 1, ATARI)
        while weak:
            _defend(shape, board, scratch, chain_on(board, near(board, last, lowest_bit(weak))))
            weak &= weak - 1
        while eyes:
            size = _enclosed(board, scratch, near(board, last, lowest_bit(eyes)), stone_on(board, last))
            if size > 2:
                middle = _vital_point(shape, board, scratch, size)
                _add(scratch, middle, VITAL_POINT + size - 3, middle != shape.outside)
            eyes &= eyes - 1


def _add(scratch: np.void, cell: int, kind: int, wanted: bool) -> None:
    count = signed(scratch["replies"])
    scratch["reply_cells"][unsigned(count)], scratch["reply_kinds"][unsigned(count)] = cell, kind
    scratch["replies"] = count + (wanted & (count < MOST_REPLIES))


def _is_new(board: np.void, cell: int) -> bool:
    """Whether a cell or chain is seen for the first time since `stamps` last rose."""
    new = board["stamp"][unsigned(cell)] != board["stamps"] & 0xFFFF
    board["stamp"][unsigned(cell)] = board["stamps"]
    return bool(new)


def _attack(shape: Shape, board: np.void, scratch: np.void, chain: int, capture: int, atari: int) -> None:
    """An atari's kind goes by whether the chain is one stone, and by the liberties that it would have once it ran."""
    one = first_liberty(shape, board, chain)
    if liberties_of(board, chain) == 1:
        _add(scratch, one, capture, True)
        return
    other = liberty_besides(shape, board, chain, one)
    for _ in range(2):
        left = min(max(liberties_after(shape, board, other, stone_on(board, chain)) - 2, 0), 2)
        _add(scratch, one, atari + 2 * left + (size_of(board, chain) > 1), True)
        one, other = other, one


def _defend(shape: Shape, board: np.void, scratch: np.void, chain: int) -> None:
    """Extend a chain of one or two liberties, by the liberties that this gives it, or attack a weak neighbour."""
    if not _is_new(board, chain):
        return
    stone, liberties, cell = stone_on(board, chain), liberties_of(board, chain), shape.outside
    plight, eyes = 2 * (liberties - 1) + (size_of(board, chain) > 1), 0
    for _ in range(liberties):
        cell = liberty_besides(shape, board, chain, cell)
        eyes += _is_walled_in(board, cell, stone)
        _add(scratch, cell, EXTEND + 4 * plight + min(max(liberties_after(shape, board, cell, stone), 1), 4) - 1, True)
    cell = chain
    for _ in range(size_of(board, chain) * (eyes < 2)):
        for side in range(SIDES):
            other = chain_on(board, near(board, cell, side))
            if (liberties_of(board, other) <= liberties) & (other != chain) and _is_new(board, other):
                _attack(shape, board, scratch, other, RESCUE + plight, COUNTER_ATARI)
        cell = next_in_chain(board, cell)


def _is_walled_in(board: np.void, cell: int, stone: int) -> bool:
    walled = True
    for side in range(SIDES):
        walled &= (stone_on(board, near(board, cell, side)) == stone) | (
            stone_on(board, near(board, cell, side)) == EDGE
        )
    return walled


def _enclosed(board: np.void, scratch: np.void, cell: int, stone: int) -> int:
    """List the empty cells that join this one, and count them, if they are few and only `stone` borders them."""
    cells, size, done = scratch["cells"], 1, 0
    cells[0] = cell
    board["stamps"] += 1
    _is_new(board, cell)
    while done < size:
        stranger = False
        for side in range(SIDES):
            other = near(board, signed(cells[unsigned(done)]), side)
            there = stone_on(board, other)
            stranger |= (there != EMPTY) & (there != stone) & (there != EDGE)
            cells[unsigned(size)] = other
            size += (there == EMPTY) & _is_new(board, other)
        if stranger | (size > _LARGEST_NAKADE):
            return 0
        done += 1
    return size


def _is_listed(scratch: np.void, size: int, cell: int) -> bool:
    found = False
    for index in range(_LARGEST_NAKADE + SIDES):
        found |= (scratch["cells"][index] == cell) & (index < size)
    return found


def _vital_point(shape: Shape, board: np.void, scratch: np.void, size: int) -> int:
    """The middle of the listed cells, if they are a nakade: a shape that cannot make two eyes once that is taken."""
    middle, most, links = shape.outside, -1, 0
    for index in range(size):
        cell, beside = signed(scratch["cells"][index]), 0
        for side in range(SIDES):
            beside += _is_listed(scratch, size, near(board, cell, side))
        links += beside
        middle, most = (cell, beside) if beside > most else (middle, most)
    has_square = links == 2 * size  # The square four, the bulky five and the rabbity six.
    return middle if most + 1 + has_square >= size else shape.outside


def is_reckless(shape: Shape, board: np.void, scratch: np.void, cell: int) -> bool:
    """Whether a move puts several stones in atari, unless they are a nakade with no way out. So a seki stays."""
    stone, open_sides, friends, captures = 1 + signed(board["turn"]), 0, 0, False
    for side in range(SIDES):
        there = stone_on(board, near(board, cell, side))
        open_sides += there == EMPTY
        friends += there == stone
        captures |= (there != stone) & (liberties_of(board, chain_on(board, near(board, cell, side))) == 1)
    if (open_sides > 1) | (friends == 0) | captures or liberties_after(shape, board, cell, stone) > 1:
        return False
    scratch["cells"][0], size = cell, 1
    for side in range(SIDES):
        member = near(board, cell, side)
        chain = chain_on(board, member)
        if stone_on(board, member) == stone and not _is_listed(scratch, size, member):
            way_out = liberty_besides(shape, board, chain, cell)
            escapes = way_out != shape.outside and liberties_after(shape, board, way_out, stone) > 2
            if escapes or size + size_of(board, chain) > _LARGEST_NAKADE:
                return True
            for _ in range(size_of(board, chain)):
                scratch["cells"][size], member = member, next_in_chain(board, member)
                size += 1
    return _vital_point(shape, board, scratch, size) == shape.outside
