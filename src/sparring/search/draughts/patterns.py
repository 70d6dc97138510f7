"""The engine's evaluation: pattern tables.

Overlapping windows over the men each pick one row of a table, as do the count of material and each king's square.
The rows are summed, and the sum is read out by weights that depend on the stage of the game. All is seen from the
side to move, so one set of tables serves both colours.
"""

import functools
import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.constant import Constant
from sparring.core.lanes import Floats, Lanes, if_positive, load, total, widened
from sparring.core.memory import aligned
from sparring.core.randomness import signed, unsigned
from sparring.core.vectors import bit_count, lowest_bit
from sparring.games.draughts.moves import Board
from sparring.games.draughts.squares import BITS, PLACES
from sparring.games.draughts.variants import Variant
from sparring.search.draughts.scores import LOGIT, MAN

Window = Literal[6, 8]

SCALE = 32  # A table holds each weight times this, as an int8.
STAGES = 12
_MAN_IN_ROWS = 8
_KINGS_TOLD = 4  # The material table tells 0, 1, 2, and 3 or more kings apart.
_SIDE_KINDS = 13 * _KINGS_TOLD
MATERIAL_ROWS, KING_ROWS = _SIDE_KINDS**2, 2 * BITS
FIRST_PATTERN = MATERIAL_ROWS + KING_ROWS
_CHUNK, _CHUNKS = 9, 4  # Two ranks are nine bits.
_IN_A_WORD, _INDEX_BITS = 4, 16
# Ranks and files in a window, and the ranks and files at which one begins.
_LAYOUTS = {6: ((3, 4), (0, 2, 3, 5), (0, 2, 4)), 8: ((4, 4), (0, 2, 4), (0, 2, 4))}


class Shape(Constant):
    """The dark squares in a window, and the numbers in a row."""

    window: Window
    width: int

    @property
    def squares(self) -> list[list[int]]:
        """Those in each window."""
        (high, wide), ranks, files = _LAYOUTS[self.window]
        return [
            [square for square, at in PLACES.items() if 0 <= at[0] - rank < high and 0 <= at[1] - file < wide]
            for rank in ranks
            for file in files
        ]

    @property
    def count(self) -> int:
        return len(self.squares)

    @property
    def patterns(self) -> int:
        """Of one window. Each square is empty of men, or holds one of either side."""
        return int(3**self.window)

    @property
    def rows(self) -> int:
        return FIRST_PATTERN + self.count * self.patterns

    @property
    def words(self) -> int:
        return math.ceil(self.count / _IN_A_WORD)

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
    tables, men = new_tables(shape), np.arange(_SIDE_KINDS) // _KINGS_TOLD
    tables.rows[:MATERIAL_ROWS, 0] = _MAN_IN_ROWS * np.subtract.outer(men, men).ravel()
    tables.rows[MATERIAL_ROWS:FIRST_PATTERN, 0] = _MAN_IN_ROWS * variant.king_worth * np.repeat([1, -1], BITS)
    tables.output[:, 0, 0] = (-MAN if variant.giveaway else MAN) / LOGIT * SCALE / _MAN_IN_ROWS
    return Evaluation(shape, tables)


@functools.cache
def shares_for(shape: Shape) -> NDArray[np.int64]:
    """What the men on two ranks add to each window's index, with four windows packed into a word.

    By the colour to move, whose men they are, which two ranks, their bits, and the word.
    """
    digits = np.zeros((BITS, shape.words), np.int64)
    for window, squares in enumerate(shape.squares):
        word, place = divmod(window, _IN_A_WORD)
        digits[squares, word] += 3 ** np.arange(len(squares)) << _INDEX_BITS * place
    bits = np.arange(1 << _CHUNK)[:, None] >> np.arange(_CHUNK) & 1
    views = [bits @ seen.reshape(_CHUNKS, _CHUNK, -1) for seen in (digits, digits[::-1])]
    return np.array([[view, 2 * view] for view in views]).ravel()


def indices(shape: Shape, shares: NDArray[np.int64], board: Board, word: int) -> int:
    """The indices of four windows."""
    packed = 0
    for side in range(2):
        men = (board.theirs if side else board.mine) & ~board.kings
        for chunk in range(_CHUNKS):
            part = ((2 * board.colour + side) * _CHUNKS + chunk << _CHUNK) + (men >> _CHUNK * chunk & (1 << _CHUNK) - 1)
            packed += signed(shares[unsigned(part * shape.words + word)])
    return packed


def pattern_row(shape: Shape, packed: int, window: int) -> int:
    index = packed >> _INDEX_BITS * (window % _IN_A_WORD) & (1 << _INDEX_BITS) - 1
    return FIRST_PATTERN + window * shape.patterns + index


def windows_in(shape: Shape, word: int) -> range:
    return range(word * _IN_A_WORD, min((word + 1) * _IN_A_WORD, shape.count))


def _side_kind(pieces: int, kings: int) -> int:
    return bit_count(pieces & ~kings) * _KINGS_TOLD + min(bit_count(pieces & kings), _KINGS_TOLD - 1)


def material_row(board: Board) -> int:
    return _side_kind(board.mine, board.kings) * _SIDE_KINDS + _side_kind(board.theirs, board.kings)


def seen_square(board: Board, square: int) -> int:
    """A piece's square as the mover sees it, plus `BITS` if it is the other side's."""
    return (BITS - 1 - square if board.colour else square) + BITS * (board.theirs >> square & 1)


def stage_of(board: Board) -> int:
    """Six stages by the count of pieces while there are no kings, and then three kinds of ending at two sizes."""
    pieces = bit_count(board.mine | board.theirs)
    if not board.kings:
        return min(max(pieces - 4, 0) // 3, 5)
    return 5 + (board.kings & board.mine != 0) + 2 * (board.kings & board.theirs != 0) + 3 * (pieces > 7)


def evaluate(shape: Shape, tables: Tables, board: Board) -> float:
    """The logit of the mover's expected score."""
    lanes, kings = shape.lanes, board.kings
    sums = load(lanes, tables.rows, material_row(board))
    for word in range(shape.words):
        packed = indices(shape, tables.shares, board, word)
        for window in windows_in(shape, word):
            sums += load(lanes, tables.rows, pattern_row(shape, packed, window))
    while kings:
        sums += load(lanes, tables.rows, MATERIAL_ROWS + seen_square(board, lowest_bit(kings)))
        kings &= kings - 1
    return read_out(lanes, tables.output, stage_of(board), widened(sums) * (1 / SCALE))


def read_out(lanes: Lanes, output: Floats, stage: int, sums: Floats) -> float:
    linear, squared = load(lanes, output, 2 * stage), load(lanes, output, 2 * stage + 1)
    return total(sums * (linear + squared * if_positive(sums, sums, 0.0)))
