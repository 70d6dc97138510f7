"""The draughts engine as an agent."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from sparring.core.agent import LINE_PLIES, MoveValue, choices
from sparring.core.memory import check_budget
from sparring.core.position import Game, Move, Position
from sparring.core.proof import Proof
from sparring.core.randomness import stream
from sparring.core.units import Bytes
from sparring.games.draughts.rules import laws_of
from sparring.games.draughts.state import CLOCK, board_in
from sparring.search.draughts import book, memory
from sparring.search.draughts.book import Book
from sparring.search.draughts.patterns import Evaluation, material_only
from sparring.search.draughts.prover import Proven, Prover
from sparring.search.draughts.scores import CERTAIN, DECIDED, expected, unsure
from sparring.search.draughts.searcher import Finding, Searcher
from sparring.search.draughts.shelf import endgames_for
from sparring.search.draughts.stack import DEEPEST
from sparring.search.limits import UNLIMITED, Budget, Limits
from sparring.workers.executor import run_together

_SMALLEST_MEMORY = 1 << 10
_PROVER_SHARE = 4  # Its hash table is this many times smaller than the search's.
_SEARCH_SHARE = 0.7  # Of an analysis's time, once there is something to prove in the rest.
# The most positions that go into proving one move: in an untimed analysis, in play, and in passing.
_THOROUGH, _QUICK, _IN_PASSING = 1 << 20, 1 << 18, 1 << 14


@dataclass(frozen=True)
class EngineSettings(Limits):
    """`sims` counts positions. `tables` is the most pieces in the endgame tables, and `memory` the hash table's."""

    tables: Literal[0, 2, 3, 4, 5] | None = None
    book: bool | None = None
    evaluation: Literal["patterns", "material"] = "patterns"
    memory: Bytes = Bytes(32 << 20)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_budget(self.memory)


class Engine:
    """With several threads, all search the same position and share the hash table. The first one decides."""

    def __init__(self, game: Game, evaluation: Evaluation, openings: Book, settings: EngineSettings) -> None:
        self._game, self._variant, self._settings = game, laws_of(game._rules), settings
        self._origin = game, evaluation, openings, settings
        by_material = settings.evaluation == "material"
        self._evaluation = material_only(evaluation.shape, self._variant) if by_material else evaluation
        # With depth=1 it looks no further than its move, unless it is told to.
        self._tables = 0 if settings.tables is None and settings.depth == 1 else settings.tables
        uses_book = settings.depth != 1 and not by_material if settings.book is None else settings.book
        self._book = openings if uses_book else {}
        self._chance = stream(0)
        self._limits = settings.or_else(time=1.0)
        self._thorough = UNLIMITED if self._limits.time else _THOROUGH
        self.release()

    def spawn(self) -> "Engine":
        return Engine(*self._origin)

    def reset(self, seed: int) -> None:
        self._chance = stream(seed)
        self.release()

    def release(self) -> None:
        """Free the hash tables, which the next search makes anew."""
        self._entries = memory.new_entries(_SMALLEST_MEMORY)
        self._searchers: list[Searcher] = []
        self._prover: Prover | None = None
        self._analysed: tuple[Position, dict[Move, int]] | None = None
        self._proofs: Proven | None = None

    def prepare(self) -> None:
        """Compile, and fetch the endgame tables, so that neither counts against a limit."""
        if not self._searchers:
            if self._settings.depth != 1:
                self._entries = memory.new_entries(self._settings.memory)
            endgames = endgames_for(self._variant, self._tables)
            parts = self._variant, self._evaluation, self._entries, endgames
            self._searchers = [Searcher(*parts) for _ in range(self._settings.threads)]
            self._prover = self._new_prover() if endgames.pieces else None

    def _new_prover(self) -> Prover:
        endgames = endgames_for(self._variant, self._tables)
        return Prover(self._variant, endgames, self._entries, self._settings.memory // _PROVER_SHARE)

    def choose(self, position: Position) -> Move:
        return self._at_once(position) or position._move_of(self._think(position).move)

    def _at_once(self, position: Position) -> Move | None:
        """The only move, or one from the book."""
        moves = choices(position, self._game)
        known = book.draw(self._book, board_in(position._state), [move._code for move in moves], self._chance)
        return moves[0] if len(moves) == 1 else None if known is None else position._move_of(known)

    def _think(
        self,
        position: Position,
        limits: Limits | None = None,
        watch: Callable[[Finding], bool] = lambda _: True,
        only: Move | None = None,
    ) -> Finding:
        """`watch` sees the search every few milliseconds, and says whether it may go on."""
        limits = limits or self._limits
        (first, *helpers), (budget, *spare) = self._start(limits)
        candidates = [only] if only else self._candidates(position, _partway(budget.deadline))
        moves, over = [move._code for move in candidates], threading.Event()
        last = 1 + min(limits.depth or DEEPEST, DEEPEST)

        def finding() -> Finding:
            return first.finding._replace(nodes=sum(one.finding.nodes for one in self._searchers))

        def lead() -> bool:
            try:
                return first.run(position._state, moves, range(1, last), budget, lambda: watch(finding()))
            finally:
                over.set()

        def help_out(number: int) -> bool:
            depths = range(min(2 + number % 2, last - 1), last)
            return helpers[number].run(position._state, moves[::-1], depths, spare[number], lambda: not over.is_set())

        run_together([partial(lead), *(partial(help_out, number) for number in range(len(helpers)))])
        return finding()

    def _candidates(self, position: Position, deadline: float, most: int = _QUICK) -> list[Move]:
        """The moves that are worth a search. Of those that the tablebases settle, that is only the best."""
        moves = choices(position, self._game)
        if not (self._prover and (proofs := self._by_tables(position, deadline, most))):
            return moves
        best = self._prover.ranked(position, proofs, {})[0].move
        return [best] if proofs[best].result == "win" else [best, *(move for move in moves if move not in proofs)]

    def _by_tables(self, position: Position, deadline: float, most: int) -> Proven:
        if not self._prover:
            return {}
        covered = {move: 0 for move in position.moves() if self._prover.covers(position, move)}
        return self._prover.prove(position, covered, deadline, most) if covered else {}

    def _start(self, limits: Limits) -> tuple[list[Searcher], list[Budget]]:
        self.prepare()
        for searcher in self._searchers:
            searcher.grow_older()
        deadline, share = limits.deadline(), limits.sims and max(1, limits.sims // len(self._searchers))
        return self._searchers, [Budget(deadline, share) for _ in self._searchers]

    def analyse(self, position: Position) -> list[MoveValue]:
        moves = choices(position, self._game)
        searchers, budgets = self._start(self._limits)
        deadline = budgets[0].deadline
        proofs = self._by_tables(position, _partway(deadline), self._thorough)
        scores = self._scores(position, [move for move in moves if move not in proofs], searchers, budgets)
        self._analysed, self._proofs = (position, scores), None
        if not self._prover:
            return [MoveValue(move, expected(score)) for move, score in scores.items()]
        beyond = {move: score for move, score in scores.items() if not self._prover.covers(position, move)}
        self._proofs = proofs | self._confirmed(self._prover, position, beyond, deadline)
        guesses = {move: unsure(expected(score)) for move, score in scores.items()}
        return self._prover.ranked(position, self._proofs, guesses)

    def proof(self, position: Position, move: Move) -> Proof | None:
        """Without the tablebases, nothing is proven until it is asked for, which the weaker levels never do."""
        if not self._analysed or self._analysed[0] != position:
            return None
        if self._proofs is None:
            self._proofs = self._confirmed(self._new_prover(), *self._analysed, self._limits.deadline())
        return self._proofs.get(move)

    def _confirmed(self, prover: Prover, position: Position, scores: dict[Move, int], deadline: float) -> Proven:
        """The search only suggests a result: its hash table and the tablebases both overlook some draws."""
        likely = {move: score for move, score in scores.items() if prover.is_promising(position, move, score)}
        ends = {move: score for move, score in likely.items() if abs(score) > DECIDED}
        level = {move: score for move, score in likely.items() if move not in ends}
        return prover.prove(position, level, deadline, _IN_PASSING) | prover.prove(
            position, ends, deadline, self._thorough
        )

    def _scores(
        self, position: Position, moves: list[Move], searchers: list[Searcher], budgets: list[Budget]
    ) -> dict[Move, int]:
        """Each move's own score, from the deepest round that all of them finished, the best first."""
        scores, early = dict.fromkeys(moves, 0), _partway(budgets[0].deadline, _SEARCH_SHARE)

        def work(searcher: Searcher, budget: Budget, moves: Iterator[Move], depth: int, found: dict[Move, int]) -> None:
            for move in moves:
                if not searcher.run(position._state, [move._code], range(depth, depth + 1), budget):
                    return
                found[move] = searcher.finding.score

        for depth in range(1, 1 + min(self._limits.depth or DEEPEST, DEEPEST)):
            found = {move: score for move, score in scores.items() if abs(score) >= CERTAIN}
            left = iter([move for move in scores if move not in found])
            run_together([partial(work, *pair, left, depth, found) for pair in zip(searchers, budgets, strict=True)])
            if len(found) < len(scores):
                break
            scores = {move: found[move] for move in sorted(scores, key=lambda move: -found[move])}
            if all(abs(score) >= CERTAIN for score in scores.values()):
                break
            if self._prover and any(self._prover.is_promising(position, *entry) for entry in scores.items()):
                for budget in budgets:
                    budget.deadline = early
        return scores

    def line(self, position: Position, move: Move) -> list[Move]:
        """The play that the last search expects after a move."""
        line = [position.move(move)]
        while len(line) < LINE_PLIES and not (position := position.play(line[-1])).over:
            if (reply := self._expected_in(position)) is None:
                break
            line.append(reply)
        return line

    def _expected_in(self, position: Position) -> Move | None:
        moves, state, endgames = position.moves(), position._state, endgames_for(self._variant, self._tables)
        board = board_in(state)
        if (board.mine | board.theirs).bit_count() <= endgames.pieces:
            moves = self._candidates(position, math.inf, _IN_PASSING)
            if len(moves) == 1:
                return moves[0]
            searcher = Searcher(self._variant, self._evaluation, self._entries, endgames)
            searcher.run(state, [move._code for move in moves], range(1, 2), Budget())
            return position._move_of(searcher.finding.move)
        hint = memory.recall(self._entries, memory.key_of(self._variant, board, int(state[CLOCK]))) & memory.HINT
        return next((move for move in moves if len(moves) == 1 or move._code & memory.HINT == hint), None)


def _partway(deadline: float, share: float = 0.5) -> float:
    return (1 - share) * time.perf_counter() + share * deadline
