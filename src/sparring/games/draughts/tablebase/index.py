"""Tablebases: for every position with few pieces, how many plies best play takes to end it, if it does.

There is one byte for each position with White to move: 0 for a draw, and otherwise the plies plus one. Black's
positions are looked up on the turned board. The draw counters are the search's concern.

Five pieces on 10x10 are one-sided, which halves them: only the positions with the stronger side to move are kept, and
the others are worked out from their moves.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import signed, unsigned
from sparring.core.rules import Moves
from sparring.games.draughts.moves import Board, after, legal_moves
from sparring.games.draughts.squares import LARGE, SMALL, Squares
from sparring.games.draughts.variants import WHITE, Variant
from sparring.jit.intrinsics import bit_count, lowest_bit

MOST_PIECES = 5
DRAWN = 0
LONGEST = 255  # An entry.

Material = tuple[int, int, int, int]  # The mover's men and kings, then the other side's.


class Tablebase(NamedTuple):
    pieces: int
    entries: NDArray[np.uint8]


NONE = Tablebase(0, np.zeros(0, np.uint8))


def materials(pieces: int) -> list[Material]:
    """All with up to so many pieces. A capture or a crowning leads to an earlier one."""
    counts = itertools.product(range(pieces), repeat=4)
    found = [(a, b, c, d) for a, b, c, d in counts if a + b and c + d and a + b + c + d <= pieces]
    return sorted(found, key=lambda one: (sum(one), one[0] + one[2], one))


def _is_kept(squares: Squares, mine: int, theirs: int) -> bool:
    return not squares.large or mine + theirs < MOST_PIECES or mine > theirs


def kept_materials(squares: Squares, pieces: int) -> list[Material]:
    return [one for one in materials(pieces) if _is_kept(squares, sum(one[:2]), sum(one[2:]))]


def rooms(squares: Squares) -> tuple[int, ...]:
    """How many squares each kind of piece in a `Material` can stand on."""
    return (squares.count - squares.size // 2, squares.count) * 2


def size_of(squares: Squares, material: Material) -> int:
    """Its table's length, which includes the entries that have two pieces on one square."""
    return math.prod(map(math.comb, rooms(squares), material))


def length_for(squares: Squares, pieces: int) -> int:
    return sum(size_of(squares, material) for material in kept_materials(squares, pieces))


def _starts(squares: Squares) -> NDArray[np.int64]:
    starts, end = np.zeros((MOST_PIECES,) * 4, np.int64), 0
    for material in kept_materials(squares, MOST_PIECES):
        starts[material], end = end, end + size_of(squares, material)
    return starts


def _before(squares: Squares) -> list[int]:
    """How many sets of so many squares come before the first whose highest square is this one."""
    orders = [(squares.dark & (1 << square) - 1).bit_count() for square in range(LARGE.bits)]
    return [math.comb(order, count) for count in range(MOST_PIECES) for order in orders]


# Each is first indexed by whether the board is the large one.
_STARTS, _BEFORE = (np.array([table(SMALL), table(LARGE)]) for table in (_starts, _before))
_OF_MEN, _OF_KINGS = (
    np.array([[math.comb(rooms(squares)[kind], count) for count in range(MOST_PIECES)] for squares in (SMALL, LARGE)])
    for kind in range(2)
)


def table_of(squares: Squares, entries: NDArray[np.uint8], material: Material) -> NDArray[np.uint8]:
    """The tables lie end to end, so those for fewer pieces are the first part of those for more."""
    return entries[_STARTS[int(squares.large)][material] :][: size_of(squares, material)]


def _rank(large: int, bits: int) -> int:
    """The place of a set of squares among those of its size."""
    rank = count = 0
    while bits:
        count += LARGE.bits
        rank += signed(_BEFORE[large, unsigned(count + lowest_bit(bits))])
        bits &= bits - 1
    return rank


def place_of(squares: Squares, board: Board) -> int:
    """Within its material's table. Each side's pieces are ranked as it sees them, so its men never use the top rank."""
    white, large, turned_kings = board.colour == WHITE, int(squares.large), squares.turned(board.kings)
    mine = board.mine if white else squares.turned(board.mine)
    theirs = squares.turned(board.theirs) if white else board.theirs
    my_kings, their_kings = (board.kings, turned_kings) if white else (turned_kings, board.kings)
    a, b, c, d = mine & ~my_kings, mine & my_kings, theirs & ~their_kings, theirs & their_kings
    place = _rank(large, a) * signed(_OF_KINGS[large, bit_count(b)]) + _rank(large, b)
    place = place * signed(_OF_MEN[large, bit_count(c)]) + _rank(large, c)
    return place * signed(_OF_KINGS[large, bit_count(d)]) + _rank(large, d)


def _kept_entry(squares: Squares, entries: NDArray[np.uint8], board: Board) -> int:
    if not board.mine:
        return 1
    a, b = bit_count(board.mine & ~board.kings), bit_count(board.mine & board.kings)
    c, d = bit_count(board.theirs & ~board.kings), bit_count(board.theirs & board.kings)
    return signed(entries[unsigned(signed(_STARTS[int(squares.large), a, b, c, d]) + place_of(squares, board))])


def entry_by_moves(variant: Variant, tablebase: Tablebase, board: Board, moves: Moves) -> int:
    """A position's entry, from those that its moves lead to."""
    quickest, slowest, draws = LONGEST, 1, False
    for index in range(legal_moves(variant, board, moves)):
        entry = _kept_entry(variant.squares, tablebase.entries, after(variant, board, signed(moves[index])))
        if entry == DRAWN:
            draws = True
        elif is_win(variant, entry):
            slowest = max(slowest, entry + 1)
        else:
            quickest = min(quickest, entry + 1)
    return quickest if quickest < LONGEST else DRAWN if draws else slowest


def look_up(variant: Variant, tablebase: Tablebase, board: Board, moves: Moves) -> int:
    """The entry of a position in which the side that has just moved has a piece. `moves` is scratch for one list."""
    if _is_kept(variant.squares, bit_count(board.mine), bit_count(board.theirs)):
        return _kept_entry(variant.squares, tablebase.entries, board)
    return entry_by_moves(variant, tablebase, board, moves)


def is_win(variant: Variant, entry: int) -> bool:
    """For the mover, by an entry that is no draw. It is the mover who is left without a move after an even count."""
    return (entry & 1 == 1) == variant.giveaway
