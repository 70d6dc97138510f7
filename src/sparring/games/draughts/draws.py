"""The draw rules. They read a clock, which is three counts of plies in one number, and a trail of king moves."""

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import signed
from sparring.games.draughts.moves import AS_KING, Board, origin_of, removed_by, target_of
from sparring.games.draughts.variants import Variant
from sparring.jit.intrinsics import bit_count
from sparring.util.language import tr, trn

SHORT_ENDING, AGAINST_THREE, SMALL_ENDING, LARGE_ENDING = 10, 32, 60, 120  # In plies.
_THIRTEENTH_MOVE = 25
_COUNT = 255


def clock_of(by_kings: int, balanced: int, short: int) -> int:
    return by_kings | balanced << 8 | short << 16


def king_plies(clock: int) -> int:
    """Since the last capture or move of a man."""
    return clock & _COUNT


def balanced_plies(clock: int) -> int:
    """On 8x8, since the last capture or crowning, while both sides have kings and there are at most seven pieces."""
    return clock >> 8 & _COUNT


def short_plies(clock: int) -> int:
    """Since the ending became one that must be won in 5 moves, or on 10x10 in 16."""
    return clock >> 16


def _is_counted(board: Board) -> bool:
    return (
        board.mine & board.kings != 0 and board.theirs & board.kings != 0 and bit_count(board.mine | board.theirs) <= 7
    )


def _is_short(variant: Variant, board: Board) -> bool:
    """A lone king against up to three pieces with a king. On 8x8, against three only while it stands on a1-h8."""
    pieces, weaker = bit_count(board.mine | board.theirs), board.mine if bit_count(board.mine) == 1 else board.theirs
    holds = variant.squares.large or weaker & variant.squares.long_diagonal != 0
    return _is_counted(board) and (pieces <= 3 or (pieces == 4 and bit_count(weaker) == 1 and holds))


def _short_limit(variant: Variant, board: Board) -> int:
    few = _is_counted(board) and bit_count(board.mine | board.theirs) <= 3
    return AGAINST_THREE if variant.squares.large and not few else SHORT_ENDING


def _short_runs(variant: Variant, clock: int, board: Board) -> bool:
    """On 10x10 a count that has begun runs to its end, whatever is captured."""
    return _is_short(variant, board) or (variant.squares.large and short_plies(clock) != 0)


def clock_after(variant: Variant, clock: int, board: Board, move: int, reached: Board) -> int:
    """The clock after a move."""
    if not reached.kings:
        return 0
    by_king, took = board.kings >> origin_of(move) & 1 != 0, removed_by(variant, move) != 0
    by_kings = king_plies(clock) + 1 if by_king and not took else 0
    if variant.squares.large:
        if not _short_runs(variant, clock, board):
            return by_kings
        left = _short_limit(variant, board) - short_plies(clock) - 1  # The 5 moves do not outlast the 16.
        return clock_of(by_kings, 0, max(_short_limit(variant, reached) - left, 0))
    if not (variant.counts_endings and _is_counted(reached)):
        return by_kings
    goes_on = _is_short(variant, board) and _is_short(variant, reached)
    short = short_plies(clock) + 1 if goes_on and not (took and bit_count(board.mine | board.theirs) > 3) else 0
    changed = took or (move & AS_KING != 0 and not by_king)
    return clock_of(by_kings, 0 if changed else balanced_plies(clock) + 1, short)


def plies_left(variant: Variant, clock: int, board: Board) -> int:
    """Until the first count that is running draws the game."""
    left, pieces = variant.king_plies - king_plies(clock), bit_count(board.mine | board.theirs)
    if variant.counts_thirteen and pieces == 4 and bit_count(board.kings) == 4 and bit_count(board.mine) & 1:
        short = _THIRTEENTH_MOVE - king_plies(clock)
        return short + ((short & 1) != (bit_count(board.mine) == 1))  # The lone king makes the last move.
    if variant.counts_endings and _is_counted(board) and not variant.squares.large:
        left = min(left, (SMALL_ENDING if pieces <= 5 else LARGE_ENDING) - balanced_plies(clock))
    if variant.counts_endings and _short_runs(variant, clock, board):
        left = min(left, _short_limit(variant, board) - short_plies(clock))
    return left


def trail_entry(move: int) -> int:
    """What a trail keeps of a move."""
    return 1 << origin_of(move) | 1 << target_of(move)


def times_seen(trail: NDArray[np.int64], start: int, end: int) -> int:
    """How often the position after the king moves `trail[start:end]` stood before one of them."""
    one = other = seen = 0
    while end - 2 >= start:
        end -= 2
        one, other = one ^ signed(trail[end]), other ^ signed(trail[end + 1])
        seen += (one | other) == 0
    return seen


def why_drawn(variant: Variant, clock: int, board: Board) -> str:
    """The rule that has drawn a game."""
    if plies_left(variant, clock, board) > 0:
        return tr("The same position has come up three times.")
    if king_plies(clock) >= variant.king_plies:
        return trn(
            "Only kings have moved for {count} move, with no capture.",
            "Only kings have moved for {count} moves, with no capture.",
            variant.king_plies // 2,
        )
    if variant.counts_thirteen:
        return tr("The lone king has made 13 moves against three.")
    if _is_short(variant, board) and short_plies(clock) >= _short_limit(variant, board):
        return trn(
            "The lone king has held out for {count} move.",
            "The lone king has held out for {count} moves.",
            _short_limit(variant, board) // 2,
        )
    if variant.squares.large:
        return tr("The moves allowed for an ending with a lone king have run out.")
    return trn(
        "There has been no capture or crowning for {count} move.",
        "There has been no capture or crowning for {count} moves.",
        balanced_plies(clock) // 2,
    )
