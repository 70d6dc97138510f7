"""The board of the search: chains with their liberties as bit sets, and each cell's 3x3 pattern, all kept up to date.

A board is one record, so it is copied at a stroke. It knows the simple ko, and no longer repetition.

A pattern is a number with a digit for each neighbour, as one seat sees it. A corner is empty or off the board, mine or
another's. A side is one of those three, one of the last two in atari, or off the board.
"""

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import signed, unsigned, wrapped
from sparring.games.board import EMPTY, MAX_PLAYERS
from sparring.games.go.groups import EDGE, SIDES, Grid
from sparring.jit.constant import Constant
from sparring.jit.intrinsics import bit_count, lowest_bit

MINE, THEIRS, IN_ATARI, OFF_BOARD = 1, 2, 2, 5  # `IN_ATARI` is added to a stone's digit.
PLACES = np.array([81, 486, 2916, 17_496, 1, 3, 9, 27])  # What a digit counts, in the order of `Grid.near`.
PATTERNS = 6**SIDES * 3**SIDES
_FACING = np.array([3, 2, 1, 0, 7, 6, 5, 4])  # The way back from each neighbour.
_PLENTY = 99  # The liberties of what is no chain.


class Shape(Constant):
    """A set of cells takes so many `words`. Boards of the same shape share their compiled code."""

    words: int
    players: int

    @property
    def outside(self) -> int:
        """The cell that stands for all that are off the board. It also means no cell, and no chain."""
        return 64 * self.words

    @property
    def record(self) -> np.dtype[np.void]:
        room = self.outside + 1
        by_cell = "stone", "chain", "next", "place", "ataris", "empty"  # `place` is a cell's index in `empty`.
        by_chain = "size", "liberties", "stamp"  # A chain is named after one of its cells.
        counts = "area", "turn", "passes", "ko", "empties", "stamps"
        return np.dtype(
            [
                *((name, np.int64) for name in counts),
                ("recent", np.int64, MAX_PLAYERS),  # The last moves, the latest first.
                ("liberty_sets", np.int64, (room, self.words)),
                ("patterns", np.uint32, (self.players, room)),  # Without what `ataris` adds.
                ("near", np.uint16, (room, 2 * SIDES)),
                *((name, np.uint16, room) for name in (*by_cell, *by_chain)),
            ],
            align=True,
        )


def shape_for(area: int, players: int) -> Shape:
    """The least is that of 9x9, which the smaller boards share."""
    return Shape(max(-(-area // 64), 2), players)


def empty_board(shape: Shape, grid: Grid) -> NDArray[np.void]:
    """An array of one board."""
    boards, area, outside = np.zeros(1, shape.record), grid.area, shape.outside
    board, off = boards[0], grid.near == area
    board["area"] = board["empties"] = area
    board["ko"] = board["recent"] = board["chain"] = outside
    board["near"][:area], board["patterns"][:, :area] = (
        np.where(off, outside, grid.near),
        off[:, :SIDES] @ PLACES[:SIDES] * OFF_BOARD,
    )
    board["empty"][:area] = board["place"][:area] = np.arange(area)
    board["stone"][outside], board["liberties"][outside] = EDGE, _PLENTY
    return boards


def near(board: np.void, cell: int, way: int) -> int:
    return signed(board["near"][unsigned(cell), way])


def stone_on(board: np.void, cell: int) -> int:
    return signed(board["stone"][unsigned(cell)])


def chain_on(board: np.void, cell: int) -> int:
    return signed(board["chain"][unsigned(cell)])


def liberties_of(board: np.void, chain: int) -> int:
    return signed(board["liberties"][unsigned(chain)])


def size_of(board: np.void, chain: int) -> int:
    return signed(board["size"][unsigned(chain)])


def next_in_chain(board: np.void, cell: int) -> int:
    return signed(board["next"][unsigned(cell)])


def pattern_at(board: np.void, cell: int) -> int:
    """As the seat to move sees it."""
    return signed(board["patterns"][unsigned(board["turn"]), unsigned(cell)]) + signed(board["ataris"][unsigned(cell)])


def first_liberty(shape: Shape, board: np.void, chain: int) -> int:
    return liberty_besides(shape, board, chain, shape.outside)


def liberty_besides(shape: Shape, board: np.void, chain: int, cell: int) -> int:
    found = shape.outside
    for word in range(shape.words):
        bits = signed(board["liberty_sets"][unsigned(chain), word]) & ~_bit_in(word, cell)
        found = 64 * word + lowest_bit(bits) if bits else found
    return found


def _bit_in(word: int, cell: int) -> int:
    return wrapped(signed(cell >> 6 == word) << (cell & 63))


def liberties_after(shape: Shape, board: np.void, cell: int, stone: int) -> int:
    """Those of a stone on this empty cell. Of the stones that it captures, only those beside it count."""
    count = 0
    for word in range(shape.words):
        bits = 0
        for side in range(SIDES):
            other = near(board, cell, side)
            chain, there = chain_on(board, other), stone_on(board, other)
            bits |= signed(board["liberty_sets"][unsigned(chain), word]) & -signed(there == stone)
            bits |= _bit_in(word, other) & -signed(
                (there == EMPTY) | (there != stone) & (liberties_of(board, chain) == 1)
            )
        count += bit_count(bits & ~_bit_in(word, cell))
    return count


def is_legal(board: np.void, cell: int) -> bool:
    """For the seat to move, on an empty cell."""
    breathes = False
    for side in range(SIDES):
        there, in_atari = (
            stone_on(board, near(board, cell, side)),
            liberties_of(board, chain_on(board, near(board, cell, side))) == 1,
        )
        breathes |= (there == EMPTY) | (in_atari != (there == 1 + board["turn"]))
    return breathes and cell != board["ko"]


def play(shape: Shape, board: np.void, move: int) -> None:
    """A move that is no cell is a pass."""
    stone, passes = 1 + signed(board["turn"]), move >= board["area"]
    board["turn"], board["ko"] = 0 if stone == shape.players else stone, shape.outside
    board["passes"] = board["passes"] + 1 if passes else 0
    for age in range(MAX_PLAYERS - 1, 0, -1):
        board["recent"][age] = board["recent"][age - 1]
    board["recent"][0] = shape.outside if passes else move
    if not passes:
        put(shape, board, move, stone)


def put(shape: Shape, board: np.void, cell: int, stone: int) -> None:
    board["empties"] -= 1
    last, place = signed(board["empty"][unsigned(board["empties"])]), signed(board["place"][unsigned(cell)])
    board["empty"][place], board["place"][last] = last, place
    board["stone"][unsigned(cell)] = stone
    _change_patterns(shape, board, cell, stone, 1)
    chain, first, victim = _new_chain(shape, board, cell, stone), signed(board["empties"]), EMPTY
    for side in range(SIDES):
        other = chain_on(board, near(board, cell, side))
        if liberties_of(board, other) == 0 and other != chain:
            victim = stone_on(board, other)
            _remove(shape, board, other, victim)
        elif liberties_of(board, other) == 1 and other != chain:
            _note_ataris(board, first_liberty(shape, board, other))
    for index in range(first, board["empties"]):
        _free(shape, board, signed(board["empty"][index]))
    if liberties_of(board, chain) == 1:
        _note_ataris(board, first_liberty(shape, board, chain))
        if board["empties"] == first + 1 and size_of(board, chain) == 1 and victim == 1 + board["turn"]:
            board["ko"] = board["empty"][first]


def _change_patterns(shape: Shape, board: np.void, cell: int, stone: int, sign: int) -> None:
    for seat in range(shape.players):
        digit = sign * (MINE if stone == 1 + seat else THEIRS)
        for way in range(2 * SIDES):
            board["patterns"][seat, near(board, cell, way)] += digit * PLACES[_FACING[way]]


def _new_chain(shape: Shape, board: np.void, cell: int, stone: int) -> int:
    """The chain that a new stone makes with its friends. Its neighbours lose a liberty."""
    sets, chain = board["liberty_sets"], cell
    board["chain"][unsigned(cell)] = board["next"][unsigned(cell)] = cell
    board["size"][unsigned(cell)] = 1
    for word in range(shape.words):
        bits = 0
        for side in range(SIDES):
            bits |= _bit_in(word, near(board, cell, side)) & -signed(stone_on(board, near(board, cell, side)) == EMPTY)
        sets[unsigned(cell), word] = bits
    for side in range(SIDES):
        other = chain_on(board, near(board, cell, side))
        bits = signed(sets[other, unsigned(cell >> 6)])
        sets[other, unsigned(cell >> 6)] = bits & ~wrapped(1 << (cell & 63))
        board["liberties"][other] -= bits >> (cell & 63) & 1
        if stone_on(board, other) == stone and other != chain:
            larger = size_of(board, other) >= size_of(board, chain)
            chain = _join(shape, board, other if larger else chain, chain if larger else other)
    count = 0
    for word in range(shape.words):
        count += bit_count(signed(sets[unsigned(chain), word]))
    board["liberties"][unsigned(chain)] = count
    return chain


def _join(shape: Shape, board: np.void, kept: int, gone: int) -> int:
    cell = gone
    for _ in range(size_of(board, gone)):
        board["chain"][unsigned(cell)], cell = kept, next_in_chain(board, cell)
    board["next"][unsigned(kept)], board["next"][unsigned(gone)] = (
        next_in_chain(board, gone),
        next_in_chain(board, kept),
    )
    board["size"][unsigned(kept)] += size_of(board, gone)
    for word in range(shape.words):
        board["liberty_sets"][unsigned(kept), word] |= board["liberty_sets"][unsigned(gone), word]
    return kept


def _remove(shape: Shape, board: np.void, chain: int, stone: int) -> None:
    cell = chain
    for _ in range(size_of(board, chain)):
        board["stone"][cell], board["chain"][cell], board["ataris"][cell] = EMPTY, shape.outside, 0
        board["empty"][unsigned(board["empties"])], board["place"][cell] = cell, board["empties"]
        board["empties"] += 1
        _change_patterns(shape, board, cell, stone, -1)
        cell = next_in_chain(board, cell)


def _free(shape: Shape, board: np.void, cell: int) -> None:
    """Give the chains beside a captured stone their new liberty."""
    for side in range(SIDES):
        chain = chain_on(board, near(board, cell, side))
        if chain != shape.outside and not board["liberty_sets"][chain, cell >> 6] >> (cell & 63) & 1:
            board["liberty_sets"][chain, cell >> 6] |= wrapped(1 << (cell & 63))
            board["liberties"][chain] += 1
            if liberties_of(board, chain) == 2:
                _note_ataris(board, liberty_besides(shape, board, chain, cell))


def _note_ataris(board: np.void, cell: int) -> None:
    ataris = 0
    for side in range(SIDES):
        ataris += (liberties_of(board, chain_on(board, near(board, cell, side))) == 1) * IN_ATARI * PLACES[side]
    board["ataris"][unsigned(cell)] = ataris


def find_owners(board: np.void, owners: NDArray[np.uint8]) -> None:
    """Write to `owners` (outside + 1,) the bit `1 << stone` of each cell's stone, or of all that it reaches."""
    for cell in range(unsigned(board["area"])):
        owners[cell] = 1 << stone_on(board, cell) & ~1
    spreading = True
    while spreading:
        spreading = False
        for index in range(unsigned(board["empties"])):
            cell, reached = signed(board["empty"][index]), 0
            for side in range(SIDES):
                reached |= signed(owners[near(board, cell, side)])
            spreading |= reached != owners[cell]
            owners[cell] = reached
