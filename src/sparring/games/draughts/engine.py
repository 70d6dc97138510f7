"""The engine in draughts, where it has tablebases and proves its results under the draw rules."""

import math
from dataclasses import dataclass
from typing import Literal

from sparring.core.agent import MoveValue, choices
from sparring.core.position import Game, Move, Position
from sparring.core.proof import Proof
from sparring.games.draughts.evaluation import material_only
from sparring.games.draughts.rules import variant_of
from sparring.games.draughts.search.board import WindowEvaluator, setup_for
from sparring.games.draughts.search.prover import Proven, Prover
from sparring.games.draughts.state import board_in
from sparring.games.draughts.tablebase.files import tablebase_for
from sparring.games.draughts.tablebase.index import NONE, Tablebase
from sparring.jit.kernels import is_uncompiled
from sparring.search.limits import UNLIMITED, Budget
from sparring.search.pvs.board import Setup
from sparring.search.pvs.book import Book
from sparring.search.pvs.engine import Engine, EngineSettings, Scores, partway
from sparring.search.pvs.scores import DECIDED, expected, unsure
from sparring.search.pvs.searcher import Searcher

_PROVER_SHARE = 4  # Its transposition table is this many times smaller than the search's.
_SEARCH_SHARE = 0.7  # Of an analysis's time, once there is something to prove in the rest.
# The most nodes that go into proving one move: in an untimed analysis, in play, and in passing.
_THOROUGH, _QUICK, _IN_PASSING = 1 << 20, 1 << 18, 1 << 14


@dataclass(frozen=True)
class DraughtsSettings(EngineSettings):
    """`tables` is the most pieces in the tablebases."""

    tables: Literal[0, 2, 3, 4, 5] | None = None
    evaluation: Literal["patterns", "material"] = "patterns"


class DraughtsEngine(Engine):
    def __init__(self, game: Game, setup: Setup, openings: Book, settings: DraughtsSettings) -> None:
        self._variant = variant_of(game.rules)
        if settings.evaluation == "material":
            assert isinstance(setup.evaluator, WindowEvaluator)
            setup = setup_for(game.rules, material_only(setup.evaluator.shape, self._variant))
            openings = openings if settings.book else {}
        super().__init__(game, setup, openings, settings)
        self._thorough = UNLIMITED if self._limits.seconds() < math.inf else _THOROUGH

    @property
    def _tablebase(self) -> Tablebase:
        """With depth=1 it looks no further than its move, unless it is told to. Uncompiled, it waits for none."""
        settings = self._settings
        if is_uncompiled():
            return NONE
        return tablebase_for(self._variant, 0 if settings.tables is None and settings.depth == 1 else settings.tables)

    def release(self) -> None:
        super().release()
        self._prover: Prover | None = None
        self._proven: Proven | None = None

    def prepare(self) -> None:
        super().prepare()
        if not self._prover and self._tablebase.pieces:
            self._prover = self._new_prover()

    def _new_searcher(self) -> Searcher:
        return Searcher(self._setup._replace(tablebase=self._tablebase), self._entries)

    def _new_prover(self) -> Prover:
        return Prover(self._variant, self._tablebase, self._entries, self._settings.memory // _PROVER_SHARE)

    def _candidates(self, position: Position, deadline: float, most: int = _QUICK) -> list[Move]:
        """Of the moves that the tablebases settle, only the best is worth a search."""
        moves = choices(position, self._game)
        if not (self._prover and (proofs := self._by_tablebase(position, partway(deadline), most))):
            return moves
        best = self._prover.ranked(position, proofs, {})[0].move
        return [best] if proofs[best].result == "win" else [best, *(move for move in moves if move not in proofs)]

    def _by_tablebase(self, position: Position, deadline: float, most: int) -> Proven:
        if not self._prover:
            return {}
        covered = {move: 0 for move in position.moves() if self._prover.covers(position, move)}
        return self._prover.prove(position, covered, deadline, most) if covered else {}

    def analyse(self, position: Position) -> list[MoveValue]:
        moves, budgets = choices(position, self._game), self._start(self._limits)
        deadline = budgets[0].deadline
        proofs = self._by_tablebase(position, partway(deadline), self._thorough)
        early = partway(deadline, _SEARCH_SHARE)

        def leave_time_to_prove(scores: Scores) -> None:
            if self._prover and any(self._prover.is_promising(position, *entry) for entry in scores.items()):
                for budget in budgets:
                    budget.deadline = early

        scores = self._scores(position, [move for move in moves if move not in proofs], budgets, leave_time_to_prove)
        self._analysed, self._proven = (position, scores), None
        if not self._prover:
            return [MoveValue(move, expected(score)) for move, score in scores.items()]
        beyond = {move: score for move, score in scores.items() if not self._prover.covers(position, move)}
        self._proven = proofs | self._confirmed(self._prover, position, beyond, deadline)
        guesses = {move: unsure(expected(score)) for move, score in scores.items()}
        return self._prover.ranked(position, self._proven, guesses)

    def proof(self, position: Position, move: Move) -> Proof | None:
        """Without the tablebases, nothing is proven until it is asked for, which the weaker levels never do."""
        if not self._analysed or self._analysed[0] != position:
            return None
        if self._proven is None:
            self._proven = self._confirmed(self._new_prover(), *self._analysed, self._limits.deadline())
        return self._proven.get(move)

    def _confirmed(self, prover: Prover, position: Position, scores: Scores, deadline: float) -> Proven:
        """The search only suggests a result: its transposition table and the tablebases both overlook some draws."""
        likely = {move: score for move, score in scores.items() if prover.is_promising(position, move, score)}
        ends = {move: score for move, score in likely.items() if abs(score) > DECIDED}
        level = {move: score for move, score in likely.items() if move not in ends}
        draws = prover.prove(position, level, deadline, _IN_PASSING)
        return draws | prover.prove(position, ends, deadline, self._thorough)

    def _expected_in(self, position: Position, searcher: Searcher) -> Move | None:
        board = board_in(position._state)
        if (board.mine | board.theirs).bit_count() > self._tablebase.pieces:
            return searcher.stored_move(position)
        if len(moves := self._candidates(position, math.inf, _IN_PASSING)) > 1:
            searcher.run(position, moves, range(1, 2), Budget())
        return moves[0] if len(moves) == 1 else position._move_of(searcher.result.move)
