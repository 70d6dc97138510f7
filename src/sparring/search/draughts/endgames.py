"""Endgame tables: for every position with few pieces, how many plies best play takes to end it, if it does.

There is one byte for each position with White to move: 0 for a draw, and otherwise the plies plus one. Black's
positions are looked up on the turned board. The draw counters are the search's concern.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.randomness import signed, unsigned
from sparring.core.vectors import bit_count, lowest_bit
from sparring.games.draughts.moves import Board
from sparring.games.draughts.squares import BITS, PLACES, turned
from sparring.games.draughts.variants import WHITE, Variant

MOST_PIECES = 5
DRAWN = 0
MAN_SQUARES, KING_SQUARES = 28, 32

Material = tuple[int, int, int, int]  # The mover's men and kings, then the other side's.

_ORDER = np.array([sum(other < square for other in PLACES) for square in range(BITS)])
# How many sets of so many squares come before the first whose highest square is this one.
_BEFORE = np.array([[math.comb(order, count) for order in _ORDER] for count in range(MOST_PIECES)]).ravel()
_OF_MEN = np.array([math.comb(MAN_SQUARES, count) for count in range(MOST_PIECES)])
_OF_KINGS = np.array([math.comb(KING_SQUARES, count) for count in range(MOST_PIECES)])


def materials(pieces: int) -> list[Material]:
    """All with up to so many pieces. A capture or a crowning leads to an earlier one."""
    counts = itertools.product(range(pieces), repeat=4)
    found = [(a, b, c, d) for a, b, c, d in counts if a + b and c + d and a + b + c + d <= pieces]
    return sorted(found, key=lambda one: (sum(one), one[0] + one[2], one))


def size_of(material: Material) -> int:
    """Its table's length, which includes the entries that have two pieces on one square."""
    return math.prod(map(math.comb, (MAN_SQUARES, KING_SQUARES) * 2, material))


def _starts() -> NDArray[np.int64]:
    starts, end = np.zeros((MOST_PIECES,) * 4, np.int64), 0
    for material in materials(MOST_PIECES):
        starts[material], end = end, end + size_of(material)
    return starts


STARTS = _starts()  # The tables lie end to end, so those for fewer pieces are the first part of those for more.


class Endgames(NamedTuple):
    pieces: int
    entries: NDArray[np.uint8]


NONE = Endgames(0, np.zeros(0, np.uint8))


def length_for(pieces: int) -> int:
    return sum(map(size_of, materials(pieces)))


def _rank(squares: int) -> int:
    """The place of a set of squares among those of its size."""
    rank = count = 0
    while squares:
        count += BITS
        rank += signed(_BEFORE[unsigned(count + lowest_bit(squares))])
        squares &= squares - 1
    return rank


def index_of(board: Board) -> int:
    """Each side's pieces are ranked as it sees them itself, so that its men stand on the first 28 squares."""
    white = board.colour == WHITE
    mine, theirs = (board.mine, turned(board.theirs)) if white else (turned(board.mine), board.theirs)
    my_kings, their_kings = (board.kings, turned(board.kings)) if white else (turned(board.kings), board.kings)
    a, b, c, d = mine & ~my_kings, mine & my_kings, theirs & ~their_kings, theirs & their_kings
    index = _rank(a) * signed(_OF_KINGS[bit_count(b)]) + _rank(b)
    index = (index * signed(_OF_MEN[bit_count(c)]) + _rank(c)) * signed(_OF_KINGS[bit_count(d)]) + _rank(d)
    return signed(STARTS[bit_count(a), bit_count(b), bit_count(c), bit_count(d)]) + index


def look_up(entries: NDArray[np.uint8], board: Board) -> int:
    """The entry of a position in which the side that has just moved has a piece."""
    return signed(entries[unsigned(index_of(board))]) if board.mine else 1


def is_win(variant: Variant, entry: int) -> bool:
    """For the mover, by an entry that is no draw. It is the mover who is left without a move after an even count."""
    return (entry & 1 == 1) == variant.giveaway
