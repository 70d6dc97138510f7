"""A board with what the draw rules need to know of the moves that led to it."""

from collections import namedtuple

from .rules import OPENING, after, can_step, captures, pieces
from .settings import COUNTS_ENDINGS, COUNTS_THIRTEEN, GIVEAWAY, KING_PLIES
from .squares import LONG_DIAGONAL, count

SHORT_ENDING, _SMALL_ENDING, _LARGE_ENDING, _THIRTEENTH_MOVE = 10, 60, 120, 25  # In plies.


class Position(namedtuple("Position", "board trail balanced short")):
    """`trail` has the boards since the last capture or move of a man. `balanced` counts the plies since the last
    capture or crowning in an ending with kings on both sides, and `short` those of one that must be won in 5 moves.
    """

    __slots__ = ()

    def play(self, move):
        board, reached = self.board, after(self.board, move)
        if not reached[2]:
            return Position(reached, (), 0, 0)
        route, removed, as_king = move
        by_king = board[2] >> route[0] & 1
        trail = self.trail + (board,) if by_king and not removed else ()
        if not _is_counted(reached):
            return Position(reached, trail, 0, 0)
        goes_on = _is_short(board) and _is_short(reached) and not (removed and pieces(board) > 3)
        changed = removed or (as_king and not by_king)
        return Position(reached, trail, 0 if changed else self.balanced + 1, self.short + 1 if goes_on else 0)

    def draw_rule(self):
        """The name of the rule by which the game is drawn, if there is one."""
        board, trail, balanced, short = self
        if not (trail or balanced or short):
            return None
        if len(trail) >= KING_PLIES:
            return "kings"
        if COUNTS_THIRTEEN and pieces(board) == count(board[2]) == 4 and count(board[0]) % 2:
            left = _THIRTEENTH_MOVE - len(trail)
            if left + (left % 2 != (count(board[0]) == 1)) <= 0:  # The lone king makes the last move.
                return "thirteen"
        if short >= SHORT_ENDING:
            return "short"
        if balanced >= (_SMALL_ENDING if pieces(board) <= 5 else _LARGE_ENDING):
            return "balanced"
        return "repetition" if trail.count(board) >= 2 else None

    def is_stuck(self):
        return not (can_step(self.board) or captures(self.board))

    def is_over(self):
        return self.is_stuck() or self.draw_rule() is not None

    def winner(self):
        """The colour that has won a game that is over, or None for a draw."""
        if not self.is_stuck():
            return None
        return self.board[3] if GIVEAWAY else 1 - self.board[3]


START = Position(OPENING, (), 0, 0)


def _is_counted(board):
    mine, theirs, kings, _ = board
    return COUNTS_ENDINGS and mine & kings and theirs & kings and pieces(board) <= 7


def _is_short(board):
    """A lone king against up to three pieces with a king. Against three, only while it stands on a1-h8."""
    total, weaker = pieces(board), board[0] if count(board[0]) == 1 else board[1]
    return _is_counted(board) and (total <= 3 or (total == 4 and count(weaker) == 1 and weaker & LONG_DIAGONAL))
