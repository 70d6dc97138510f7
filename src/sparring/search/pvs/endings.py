"""An engine that settles a game exactly, as early as its limits allow, by the same search without pruning."""

import dataclasses
import math
from collections.abc import Callable

from sparring.core.agent import MoveValue, choices
from sparring.core.position import Move, Position
from sparring.core.proof import Proof, Result, share_of
from sparring.search.limits import Budget, Limits
from sparring.search.pvs import tt
from sparring.search.pvs.board import Evaluator
from sparring.search.pvs.engine import Engine, Scores
from sparring.search.pvs.scores import CERTAIN, INFINITE, expected
from sparring.search.pvs.searcher import Searcher, SearchResult
from sparring.search.pvs.stack import DEEPEST, grow_older
from sparring.util.units import Seconds

_NODES_A_SECOND = 5e6  # For a limit in nodes.
_SELECTIVE_SHARE = 0.5  # The most of the limits that the search with pruning gets, ahead of an exact one.
_EXACT_MARGIN = 8  # It takes about so many times as long to find a margin as a result.
_SIGN = -1, 1  # The window that tells a win, a draw and a loss apart.


class SolvingEngine(Engine):
    def release(self) -> None:
        super().release()
        self._solver: Searcher | None = None
        self._solved: tuple[Position | None, Scores] = None, {}

    def prepare(self) -> None:
        super().prepare()
        if not self._solver and not self._limits.depth:
            exact = self._setup._replace(evaluator=Evaluator(), weights=self._setup.margins)
            self._solver = Searcher(exact, tt.new_entries(self._memory))

    def _cost(self, position: Position, limits: Limits) -> float:
        """The share of the limits that settling the result is likely to take. A limit in depth allows none of it."""
        if not self._solver or limits.depth:
            return math.inf
        seconds = min(limits.seconds(), (limits.sims or math.inf) / _NODES_A_SECOND)
        return self._setup.board.exact_seconds(position) / seconds

    def think(
        self,
        position: Position,
        limits: Limits | None = None,
        watch: Callable[[SearchResult], bool] = lambda _: True,
        only: Move | None = None,
    ) -> SearchResult:
        """A lost game is played on by the evaluation, unless there is a margin to keep small."""
        self.prepare()
        limits = limits or self._limits
        if only or not self._solver or not (cost := self._cost(position, limits)) < 1:
            return super().think(position, limits, watch, only)
        budget = Budget(limits.deadline(), limits.sims)
        guess = super().think(position, _part_of(limits, min(cost, _SELECTIVE_SHARE)), watch)
        if abs(guess.score) >= CERTAIN:
            return guess
        moves = sorted(position.moves(), key=lambda move: move._code != guess.move)
        grow_older(self._solver.search)
        self._solve(position, moves, guess.score if cost * _EXACT_MARGIN < 1 else None, budget)
        return guess._replace(move=self._solver.result.move)

    def _solve(self, position: Position, moves: list[Move], guess: int | None, budget: Budget) -> int | None:
        """The best move's score, of which only the sign is sure unless the board has margins and there is a guess.

        The first of `moves` is kept the best so far.
        """
        assert self._solver is not None
        unit, depths = round(self._setup.board.unit), range(DEEPEST, DEEPEST + 1)
        if guess is None or not unit:
            return (
                self._solver.result.score if self._solver.run(position, moves, depths, budget, window=_SIGN) else None
            )
        low, high, guess = -INFINITE, INFINITE, 2 * unit * round(guess / (2 * unit))
        while low < high:  # Narrow windows, which move until the score falls inside one.
            if not self._solver.run(position, moves, depths, budget, window=(guess - 1, guess + 1)):
                return None
            result = self._solver.result
            moves.sort(key=lambda move: move._code != result.move)
            low, high = result.score if result.score >= guess else low, result.score if result.score <= guess else high
            guess = result.score
        return low

    def analyse(self, position: Position) -> list[MoveValue]:
        self.prepare()
        moves, limits, self._solved = choices(position, self._game), self._limits, (None, {})
        if not (cost := self._cost(position, limits)) < 1:
            return super().analyse(position)
        budget, exact = Budget(limits.deadline(), limits.sims), Scores()
        scores = self._scores(position, moves, self._start(_part_of(limits, min(cost, _SELECTIVE_SHARE))))
        for move, guess in scores.items():
            if (score := guess if abs(guess) >= CERTAIN else self._solve(position, [move], guess, budget)) is None:
                break
            exact[move] = score
        values = {
            move: share_of(Proof(_result(exact[move]))) if move in exact else expected(scores[move]) for move in scores
        }
        self._solved, self._analysed = (position, exact), (position, scores | exact)
        self._proofs.note(position, {move: values[move] for move in exact})
        ranked = sorted(values, key=lambda move: (values[move], (scores | exact)[move]), reverse=True)
        return [MoveValue(move, values[move]) for move in ranked]

    def proof(self, position: Position, move: Move) -> Proof | None:
        """With margins, a game is played to its end, so there is no distance to find."""
        solved, exact = self._solved
        if self._setup.board.unit and solved == position and move in exact:
            return Proof(_result(exact[move]))
        return super().proof(position, move)

    def _expected_in(self, position: Position, searcher: Searcher) -> Move | None:
        exactly = self._solver and self._solved[1] and self._solver.stored_move(position)
        return exactly or searcher.stored_move(position)


def _result(score: int) -> Result:
    return "win" if score > 0 else "loss" if score < 0 else "draw"


def _part_of(limits: Limits, share: float) -> Limits:
    time = Seconds(limits.seconds() * share) if limits.seconds() < math.inf else None
    return dataclasses.replace(limits, time=time, sims=limits.sims and math.ceil(limits.sims * share))
