"""The principal-variation search as an agent."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from sparring.core.agent import LINE_PLIES, MoveValue, choices
from sparring.core.position import Game, Move, Position
from sparring.core.proof import Proof
from sparring.core.random import stream
from sparring.search.limits import Budget, Limits
from sparring.search.minimax.proofs import Proofs
from sparring.search.pvs import book, tt
from sparring.search.pvs.board import Setup
from sparring.search.pvs.book import Book
from sparring.search.pvs.scores import CERTAIN, expected
from sparring.search.pvs.searcher import Searcher, SearchResult
from sparring.search.pvs.stack import DEEPEST, grow_older
from sparring.util.memory import check_budget
from sparring.util.units import Bytes
from sparring.workers.executor import alongside, run_together

Scores = dict[Move, int]
_SMALLEST_MEMORY = 1 << 10
_BYTES_A_NODE, _BYTES_A_SECOND = 1 << 10, 400 << 20  # A short search is quicker with a small table.


@dataclass(frozen=True)
class EngineSettings(Limits):
    """`sims` counts nodes, and `memory` is the transposition table's."""

    book: bool | None = None
    memory: Bytes = Bytes(32 << 20)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_budget(self.memory)


class Engine:
    """Its threads all search the same position and share the transposition table (lazy SMP). The deepest decides."""

    def __init__(self, game: Game, setup: Setup, openings: Book, settings: Any) -> None:
        self._game, self._setup, self._settings = game, setup, settings
        self._origin = game, setup, openings, settings
        self._book = openings if (settings.depth != 1 if settings.book is None else settings.book) else {}
        self._limits: Limits = settings
        useful = min(_BYTES_A_NODE * (settings.sims or math.inf), _BYTES_A_SECOND * (settings.time or math.inf))
        self._memory = int(min(settings.memory, useful))
        self._proofs = Proofs(game)
        self.reset(0)

    def spawn(self) -> Self:
        return type(self)(*self._origin)

    def reset(self, seed: int) -> None:
        self._rng = stream(seed)
        self.release()

    def release(self) -> None:
        """Free the transposition table, which the next search makes anew."""
        self._entries = tt.new_entries(_SMALLEST_MEMORY)
        self._searchers: list[Searcher] = []
        self._analysed: tuple[Position, Scores] | None = None

    def prepare(self) -> None:
        """Compile now, so that it does not count against a limit."""
        if not self._searchers:
            if self._settings.depth != 1:
                self._entries = tt.new_entries(self._memory)
            self._searchers = [self._new_searcher() for _ in range(self._settings.threads)]

    def _new_searcher(self) -> Searcher:
        return Searcher(self._setup, self._entries)

    def choose(self, position: Position) -> Move:
        return self.without_search(position) or position._move_of(self.think(position).move)

    def without_search(self, position: Position) -> Move | None:
        """The only move, or one from the book."""
        moves = choices(position, self._game)
        known = self._book and book.draw(self._book.get(self._setup.board.book_key(position), {}), moves, self._rng)
        return moves[0] if len(moves) == 1 else known or None

    def think(
        self,
        position: Position,
        limits: Limits | None = None,
        watch: Callable[[SearchResult], bool] = lambda _: True,
        only: Move | None = None,
    ) -> SearchResult:
        """`watch` sees the search every few milliseconds, and says whether it may go on."""
        limits = limits or self._limits
        (budget, *spare), (first, *helpers) = self._start(limits), self._searchers
        moves, over = [only] if only else self._candidates(position, budget.deadline), threading.Event()
        last = 1 + min(limits.depth or DEEPEST, DEEPEST)

        def result(searcher: Searcher) -> SearchResult:
            return searcher.result._replace(nodes=sum(one.result.nodes for one in self._searchers))

        def help_out(number: int) -> bool:
            depths = range(min(2 + number % 2, last - 1), last)
            return helpers[number].run(position, moves[::-1], depths, spare[number], lambda: not over.is_set())

        with alongside([partial(help_out, number) for number in range(len(helpers))]):
            try:
                first.run(position, moves, range(1, last), budget, lambda: watch(result(first)))
            finally:
                over.set()
        return result(max(self._searchers, key=lambda searcher: searcher.result.depth))

    def _candidates(self, position: Position, deadline: float) -> list[Move]:
        """The moves that are worth a search."""
        return choices(position, self._game)

    def _start(self, limits: Limits) -> list[Budget]:
        """Each thread's budget for a new question."""
        self.prepare()
        for searcher in self._searchers:
            grow_older(searcher.search)
        deadline, share = limits.deadline(), limits.sims and max(1, limits.sims // len(self._searchers))
        return [Budget(deadline, share) for _ in self._searchers]

    def analyse(self, position: Position) -> list[MoveValue]:
        scores = self._scores(position, choices(position, self._game), self._start(self._limits))
        self._analysed = position, scores
        self._proofs.note(position, {move: expected(score) for move, score in scores.items() if abs(score) >= CERTAIN})
        return [MoveValue(move, expected(score)) for move, score in scores.items()]

    def proof(self, position: Position, move: Move) -> Proof | None:
        return self._proofs.noted(position, move)

    def expected_margin(self, position: Position, move: Move) -> float | None:
        """The mover's final lead that the last analysis expects, in a game that has margins."""
        if not (self._setup.board.unit and self._analysed and self._analysed[0] == position):
            return None
        return self._analysed[1][move] / self._setup.board.unit

    def _scores(
        self,
        position: Position,
        moves: list[Move],
        budgets: list[Budget],
        on_depth: Callable[[Scores], None] | None = None,
    ) -> Scores:
        """Each move's own score, from the deepest round that all of them finished, the best first."""
        scores = dict.fromkeys(moves, 0)

        def work(searcher: Searcher, budget: Budget, moves: Iterator[Move], depth: int, found: Scores) -> None:
            for move in moves:
                if not searcher.run(position, [move], range(depth, depth + 1), budget):
                    return
                found[move] = searcher.result.score

        for depth in range(1, 1 + min(self._limits.depth or DEEPEST, DEEPEST)):
            found = {move: score for move, score in scores.items() if abs(score) >= CERTAIN}
            left, pairs = (
                iter([move for move in scores if move not in found]),
                zip(self._searchers, budgets, strict=True),
            )
            run_together([partial(work, *pair, left, depth, found) for pair in pairs])
            if len(found) < len(scores):
                break
            scores = {move: found[move] for move in sorted(scores, key=lambda move: -found[move])}
            if all(abs(score) >= CERTAIN for score in scores.values()):
                break
            if on_depth:
                on_depth(scores)
        return scores

    def line(self, position: Position, move: Move) -> list[Move]:
        """The play that the last search expects after a move."""
        line, searcher = [position.move(move)], self._new_searcher()
        while len(line) < LINE_PLIES and not (position := position.play(line[-1])).over:
            if (reply := self._expected_in(position, searcher)) is None:
                break
            line.append(reply)
        return line

    def _expected_in(self, position: Position, searcher: Searcher) -> Move | None:
        return searcher.stored_move(position)


def partway(deadline: float, share: float = 0.5) -> float:
    """The time when this share of what is left until a deadline has passed."""
    return (1 - share) * time.perf_counter() + share * deadline
