"""Puzzles and mistakes in draughts, told by the pieces that come off and the men that get through."""

from collections.abc import Sequence
from itertools import pairwise

from sparring.core.agent import MoveValue
from sparring.core.position import Game, Position
from sparring.games.draughts.moves import Board, after, ahead, capturers, last_rank, moves_of, passed
from sparring.games.draughts.rules import material, variant_of
from sparring.games.draughts.squares import squares_of, step
from sparring.games.draughts.state import board_in
from sparring.games.tactics import NODES_A_SECOND, Line, Tactics, positions_of

_LONG_CAPTURE, _ENDING_PIECES = 3, 8
_RUNAWAY_STEPS = 3  # A man that is further from crowning is no plain gain.


class DraughtsTactics(Tactics):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._variant = variant_of(game.rules)

    def judge(self, seconds: float, *, screening: bool = False) -> str:
        return f"best:sims={round(seconds * NODES_A_SECOND)}" + ",tables=0" * screening

    def suits(self, position: Position) -> bool:
        """Taking what is on offer is no puzzle, so none begins with a capture."""
        board = board_in(position._state)
        return not capturers(self._variant, board) and len(moves_of(self._variant, board)) > 2

    def is_trivial(self, start: Position, line: Line) -> bool:
        """Saving a piece, or taking the last step to a king."""
        return len(line) == 1 and not start.play(line[0]).over

    def has_gained(self, start: Position, position: Position) -> bool:
        quiet = not capturers(self._variant, board_in(position._state))
        return position.over or (quiet and self._is_ahead(start, position))

    def is_safe(self, start: Position, position: Position, ranked: Sequence[MoveValue]) -> bool:
        if self._variant.giveaway:
            return super().is_safe(start, position, ranked)
        return self._is_ahead(start, position) or self._breaks_through(start, position)

    def _is_ahead(self, start: Position, position: Position) -> bool:
        lead = self.material(position, start.turn)
        return lead > 0 and lead >= self.material(start, start.turn) + 1

    def _breaks_through(self, start: Position, position: Position) -> bool:
        before, now = (self._seen_by(one, start.turn) for one in (start, position))
        alone = not now.theirs & now.kings and not self._has_runaway(passed(now))
        gets_through = now.mine & now.kings or self._has_runaway(now)
        return bool(alone and gets_through and not before.mine & before.kings and not self._has_runaway(before))

    def _has_runaway(self, board: Board) -> bool:
        """Whether one of the mover's men is near its last rank, with no enemy in the triangle before it."""
        squares, way = self._variant.squares, ahead(board.colour)
        for square in squares_of(board.mine & ~board.kings):
            front = 1 << square
            for _ in range(_RUNAWAY_STEPS):
                front = (step(front, way * squares.left) | step(front, way * squares.right)) & squares.dark
                if front & board.theirs:
                    break
                if front & last_rank(self._variant, board.colour):
                    return True
        return False

    def themes(self, start: Position, line: Line) -> list[str]:
        positions = positions_of(start, line)
        boards = [self._seen_by(one, start.turn) for one in positions]
        first, final = boards[0], boards[-1]
        won = [(one.theirs.bit_count() - other.theirs.bit_count()) for one, other in pairwise(boards)]
        lost = [(one.mine.bit_count() - other.mine.bit_count()) for one, other in pairwise(boards)]
        gains = not self._variant.giveaway and self.material(positions[-1], start.turn) > material(self._variant, first)
        opening = next((ply for ply, pair in enumerate(zip(won, lost, strict=True)) if any(pair)), 0)
        found = {
            "hanging piece": gains and won[0],
            "trapped king": gains
            and (final.theirs & final.kings).bit_count() < (first.theirs & first.kings).bit_count(),
            "breakthrough": not self._variant.giveaway and self._breaks_through(start, positions[-1]),
            "sacrifice": lost[opening] and (gains or positions[-1].over or self._breaks_through(start, positions[-1])),
            "long capture": max(won) >= _LONG_CAPTURE,
            "attack": gains and opening and won[opening],
            "blockade": positions[-1].over and final.theirs and final.mine,
            "ending": (first.mine | first.theirs).bit_count() <= _ENDING_PIECES,
        }
        return [theme for theme, holds in found.items() if holds]

    def material(self, position: Position, seat: int) -> float:
        if self._variant.giveaway:
            return 0.0
        board = board_in(position._state)
        return self._settled(board) * (1 if board.colour == seat ^ self._variant.first else -1)

    def _settled(self, board: Board) -> float:
        """The mover's lead, by a quiescence search."""
        if not capturers(self._variant, board):
            return material(self._variant, board)
        reached = (after(self._variant, board, move) for move in moves_of(self._variant, board))
        return max(-self._settled(one) for one in reached if one.theirs.bit_count() == board.mine.bit_count())

    def _seen_by(self, position: Position, seat: int) -> Board:
        board = board_in(position._state)
        return board if board.colour == seat ^ self._variant.first else passed(board)
