"""The engine's evaluation: pattern tables.

Overlapping windows over the men each pick one row of a table, as do the count of material, each king's square and,
on 10x10, the mobility of each side's kings. The rows are summed, and the sum is read out by weights that depend on the
stage of the game. All is seen from the side to move, so one set of tables serves both colours.
"""

import functools
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import signed, unsigned
from sparring.games.draughts.moves import Board
from sparring.games.draughts.squares import Squares, slide, step
from sparring.games.draughts.variants import Variant
from sparring.jit.constant import Constant
from sparring.jit.intrinsics import bit_count, lowest_bit
from sparring.jit.simd import Floats, Lanes, if_positive, load, total, widened
from sparring.search.pvs.scores import LOGIT
from sparring.util.memory import aligned

Window = Literal[6, 8]

MAN = 2 * LOGIT  # What learned weights make of an extra man, roughly.
SCALE = 32  # A table holds each weight times this, as an int8.
STAGES = 12
_MAN_IN_ROWS = 8
_KINGS_TOLD = 4  # The material table tells 0, 1, 2, and 3 or more kings apart.
_MOBILITIES = 16  # The counts of safe moves that are told apart.
_INDEX_BITS = 16
_WINDOW_FILES = 4
_LOW_BANDS = {8: (0, 2, 3, 5), 10: (0, 2, 3, 5, 7)}  # Where windows of three ranks begin.


class Shape(Constant):
    """The board's squares, how many of them are in a window, and the numbers in a row."""

    squares: Squares
    window: Window
    width: int

    @property
    def across(self) -> int:
        """The windows in a band of ranks. Their indices are worked out together, in one word."""
        return self.squares.size // 2 - 1

    @property
    def bands(self) -> tuple[int, ...]:
        """The lowest rank of each."""
        return tuple(range(0, 2 * self.across, 2)) if self.window == 8 else _LOW_BANDS[self.squares.size]

    @property
    def windows(self) -> list[list[int]]:
        """The squares of each."""
        places, high = self.squares.places, self.window // 2
        return [
            [square for square, at in places.items() if 0 <= at[0] - rank < high and 0 <= at[1] - file < _WINDOW_FILES]
            for rank in self.bands
            for file in range(0, 2 * self.across, 2)
        ]

    @property
    def count(self) -> int:
        return len(self.windows)

    @property
    def patterns(self) -> int:
        """Of one window. Each square is empty of men, or holds one of either side."""
        return int(3**self.window)

    @property
    def side_kinds(self) -> int:
        """The counts of one side's men and kings that are told apart."""
        return (self.squares.men + 1) * _KINGS_TOLD

    @property
    def first_king(self) -> int:
        """The rows are for material, for a king of either side on each square, for patterns, and for mobility."""
        return self.side_kinds**2

    @property
    def first_pattern(self) -> int:
        return self.first_king + 2 * self.squares.bits

    @property
    def first_mobility(self) -> int:
        return self.first_pattern + self.count * self.patterns

    @property
    def rows(self) -> int:
        return self.first_mobility + 2 * _MOBILITIES * self.squares.large

    @property
    def chunk(self) -> int:
        """The bits of two ranks. A band lies within two chunks."""
        return self.squares.size + 1

    @property
    def lanes(self) -> Lanes:
        return Lanes(self.width)


class Tables(NamedTuple):
    rows: NDArray[np.int8]
    output: Floats  # For each stage, the weights of the sum, then those of its square where it is positive.
    shares: NDArray[np.int64]


class Evaluation(NamedTuple):
    shape: Shape
    tables: Tables


def new_tables(shape: Shape) -> Tables:
    rows, output = aligned((shape.rows, shape.width), np.int8), aligned((STAGES, 2, shape.width), np.float32)
    return Tables(rows, output, shares_for(shape))


def material_only(shape: Shape, variant: Variant) -> Evaluation:
    """Tables that count material and nothing else."""
    tables, men = new_tables(shape), np.arange(shape.side_kinds) // _KINGS_TOLD
    tables.rows[: shape.first_king, 0] = np.clip(_MAN_IN_ROWS * np.subtract.outer(men, men), -127, 127).ravel()
    kings = np.repeat([1, -1], shape.squares.bits)
    tables.rows[shape.first_king : shape.first_pattern, 0] = _MAN_IN_ROWS * variant.king_worth * kings
    tables.output[:, 0, 0] = (-MAN if variant.giveaway else MAN) / LOGIT * SCALE / _MAN_IN_ROWS
    return Evaluation(shape, tables)


@functools.cache
def shares_for(shape: Shape) -> NDArray[np.int64]:
    """What the mover's men on two ranks add to a band's word. The other side's add twice as much.

    Flat, from (bands, the lower or upper chunk, the colour to move, the chunk's bits).
    """
    digits = np.zeros((len(shape.bands), shape.squares.bits), np.int64)
    for window, squares in enumerate(shape.windows):
        band, place = divmod(window, shape.across)
        digits[band, squares] += 3 ** np.arange(len(squares)) << _INDEX_BITS * place
    bits = np.arange(1 << shape.chunk)[:, None] >> np.arange(shape.chunk) & 1
    chunks = [
        of.reshape(-1, shape.chunk)[rank // 2 + half]
        for of, rank in zip(digits, shape.bands, strict=True)
        for half in (0, 1)
    ]
    return np.array([[bits @ chunk, bits @ chunk[::-1]] for chunk in chunks]).ravel()


def indices(shape: Shape, shares: NDArray[np.int64], board: Board, band: int) -> int:
    """Those of a band's windows."""
    packed, mask = 0, (1 << shape.chunk) - 1
    for half in range(2):
        low = shape.chunk * (shape.bands[band] // 2 + half)
        low = shape.squares.bits - shape.chunk - low if board.colour else low
        first = 2 * (2 * band + half) + board.colour << shape.chunk
        packed += signed(shares[unsigned(first + ((board.mine & ~board.kings) >> low & mask))])
        packed += 2 * signed(shares[unsigned(first + ((board.theirs & ~board.kings) >> low & mask))])
    return packed


def pattern_row(shape: Shape, packed: int, band: int, place: int) -> int:
    index = packed >> _INDEX_BITS * place & (1 << _INDEX_BITS) - 1
    return shape.first_pattern + (band * shape.across + place) * shape.patterns + index


def _side_kind(pieces: int, kings: int) -> int:
    return bit_count(pieces & ~kings) * _KINGS_TOLD + min(bit_count(pieces & kings), _KINGS_TOLD - 1)


def material_row(shape: Shape, board: Board) -> int:
    return _side_kind(board.mine, board.kings) * shape.side_kinds + _side_kind(board.theirs, board.kings)


def seen_square(shape: Shape, board: Board, square: int) -> int:
    """A piece's square as the mover sees it, plus the board's bits if it is the other side's."""
    bits = shape.squares.bits
    return (bits - 1 - square if board.colour else square) + bits * (board.theirs >> square & 1)


def mobility_rows(shape: Shape, board: Board) -> tuple[int, int]:
    mine = _safe_moves(shape.squares, board.mine, board.theirs, board.kings)
    theirs = _safe_moves(shape.squares, board.theirs, board.mine, board.kings)
    return shape.first_mobility + mine, shape.first_mobility + _MOBILITIES + theirs


def _safe_moves(squares: Squares, own: int, other: int, kings: int) -> int:
    """How many squares within seven steps one side's kings can move to, and not be open to capture there."""
    empty, reached, attacked = squares.dark ^ (own | other), 0, 0
    for way in squares.ways:
        reached |= slide(own & kings, way, empty)
        attacked |= step(other | slide(other & kings, way, empty), way) & step(empty | own & kings, -way)
    return min(bit_count(reached & empty & ~attacked), _MOBILITIES - 1)


def stage_of(shape: Shape, board: Board) -> int:
    """Six stages by the count of pieces while there are no kings, and then three kinds of ending at two sizes."""
    pieces = bit_count(board.mine | board.theirs)
    if not board.kings:
        return min(max(pieces - 4, 0) // (6 if shape.squares.large else 3), 5)
    return (
        5 + (board.kings & board.mine != 0) + 2 * (board.kings & board.theirs != 0) + 3 * (pieces >= shape.squares.size)
    )


def evaluate(shape: Shape, tables: Tables, board: Board) -> float:
    """The logit of the mover's expected score."""
    lanes, kings = shape.lanes, board.kings
    sums = load(lanes, tables.rows, material_row(shape, board))
    for band in range(len(shape.bands)):
        packed = indices(shape, tables.shares, board, band)
        for place in range(shape.across):
            sums += load(lanes, tables.rows, pattern_row(shape, packed, band, place))
    if shape.squares.large and kings:
        for row in mobility_rows(shape, board):
            sums += load(lanes, tables.rows, row)
    while kings:
        sums += load(lanes, tables.rows, shape.first_king + seen_square(shape, board, lowest_bit(kings)))
        kings &= kings - 1
    return read_out(lanes, tables.output, stage_of(shape, board), widened(sums) * (1 / SCALE))


def read_out(lanes: Lanes, output: Floats, stage: int, sums: Floats) -> float:
    linear, squared = load(lanes, output, 2 * stage), load(lanes, output, 2 * stage + 1)
    return total(sums * (linear + squared * if_positive(sums, sums, 0.0)))
