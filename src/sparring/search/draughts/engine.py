"""The draughts engine as an agent."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from sparring.core.agent import LINE_PLIES, MoveValue, choices
from sparring.core.memory import check_budget
from sparring.core.position import Game, Move, Position
from sparring.core.randomness import stream
from sparring.core.units import Bytes
from sparring.games.draughts.rules import laws_of
from sparring.games.draughts.state import CLOCK, board_in
from sparring.search.draughts import book, memory
from sparring.search.draughts.book import Book
from sparring.search.draughts.patterns import Evaluation, material_only
from sparring.search.draughts.scores import CERTAIN, expected
from sparring.search.draughts.searcher import Finding, Searcher
from sparring.search.draughts.shelf import endgames_for
from sparring.search.draughts.stack import DEEPEST
from sparring.search.limits import Budget, Limits
from sparring.workers.executor import run_together

_SMALLEST_MEMORY = 1 << 10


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
        self._entries = memory.new_entries(_SMALLEST_MEMORY if settings.depth == 1 else settings.memory)
        self._searchers: list[Searcher] = []
        self._chance = stream(0)
        self._limits = settings.or_else(time=1.0)

    def spawn(self) -> "Engine":
        return Engine(*self._origin)

    def reset(self, seed: int) -> None:
        self._chance = stream(seed)
        if self._searchers:
            self._entries[:], self._searchers = 0, []

    def prepare(self) -> None:
        """Compile, and fetch the endgame tables, so that neither counts against a limit."""
        if not self._searchers:
            parts = self._variant, self._evaluation, self._entries, endgames_for(self._variant, self._tables)
            self._searchers = [Searcher(*parts) for _ in range(self._settings.threads)]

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
        moves, over = [move._code for move in ([only] if only else choices(position, self._game))], threading.Event()
        (first, *helpers), (budget, *spare) = self._start(limits)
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

    def _start(self, limits: Limits) -> tuple[list[Searcher], list[Budget]]:
        self.prepare()
        for searcher in self._searchers:
            searcher.grow_older()
        deadline, share = limits.deadline(), limits.sims and max(1, limits.sims // len(self._searchers))
        return self._searchers, [Budget(deadline, share) for _ in self._searchers]

    def analyse(self, position: Position) -> list[MoveValue]:
        return [MoveValue(move, expected(score)) for move, score in self._scores(position)]

    def _scores(self, position: Position) -> list[tuple[Move, int]]:
        """Every move's own score, from the deepest round that all of them finished, the best first."""
        scores = dict.fromkeys(choices(position, self._game), 0)
        searchers, budgets = self._start(self._limits)

        def work(searcher: Searcher, budget: Budget, moves: Iterator[Move], depth: int, found: dict[Move, int]) -> None:
            for move in moves:
                if not searcher.run(position._state, [move._code], range(depth, depth + 1), budget):
                    return
                found[move] = searcher.finding.score

        for depth in range(1, 1 + min(self._limits.depth or DEEPEST, DEEPEST)):
            found = {move: score for move, score in scores.items() if abs(score) >= CERTAIN}
            moves = iter([move for move in scores if move not in found])
            run_together([partial(work, *pair, moves, depth, found) for pair in zip(searchers, budgets, strict=True)])
            if len(found) < len(scores):
                break
            scores = {move: found[move] for move in sorted(scores, key=lambda move: -found[move])}
            if all(abs(score) >= CERTAIN for score in scores.values()):
                break
        return list(scores.items())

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
            searcher = Searcher(self._variant, self._evaluation, self._entries, endgames)
            searcher.run(state, [move._code for move in moves], range(1, 2), Budget())
            return position._move_of(searcher.finding.move)
        hint = memory.recall(self._entries, memory.key_of(self._variant, board, int(state[CLOCK]))) & memory.HINT
        return next((move for move in moves if len(moves) == 1 or move._code & memory.HINT == hint), None)
