"""The solver for draughts, which knows the tablebases and the draw rules."""

import threading
import time
from functools import cached_property

from sparring.core.agent import LINE_PLIES, MoveValue, choices
from sparring.core.position import Game, Move, Position
from sparring.core.proof import Proof
from sparring.games.draughts.evaluation import Shape, material_only
from sparring.games.draughts.rules import variant_of
from sparring.games.draughts.search.board import setup_for
from sparring.games.draughts.search.prover import Proven, Prover
from sparring.games.draughts.tablebase.files import tablebase_for
from sparring.search.limits import Budget
from sparring.search.minimax.solver import Solution, SolverSettings, out_of_time
from sparring.search.pvs.searcher import Searcher
from sparring.search.pvs.stack import DEEPEST
from sparring.search.pvs.tt import new_entries

_MOST_MEMORY = 64 << 20  # For each of its two transposition tables.
_FIRST_ROUND, _GROWTH = 1 << 14, 4
_IN_A_LINE = 1 << 18  # The most positions for one move of an expected line.


class DraughtsSolver:
    """As `Perfect`. Beyond the tablebases, the engine's search looks for an end, which the prover must confirm."""

    def __init__(self, game: Game, settings: SolverSettings) -> None:
        self._game, self._variant, self._settings = game, variant_of(game.rules), settings
        self._memory = min(settings.memory // 2, _MOST_MEMORY)
        self._entries, self._lock = new_entries(self._memory), threading.Lock()
        self._last: tuple[Position | None, Proven] = None, {}
        self._deadline = 0.0

    @cached_property
    def _prover(self) -> Prover:
        return Prover(self._variant, tablebase_for(self._variant, None), self._entries, self._memory)

    @cached_property
    def _searcher(self) -> Searcher:
        evaluation = material_only(Shape(self._variant.squares, window=6, width=16), self._variant)
        setup = setup_for(self._game.rules, evaluation)._replace(tablebase=tablebase_for(self._variant, None))
        return Searcher(setup, self._entries)

    @property
    def positions(self) -> int:
        return self._prover.positions

    def spawn(self) -> "DraughtsSolver":
        return self

    def choose(self, position: Position) -> Move:
        return self._ranked(position, thorough=False)[0].move

    def analyse(self, position: Position) -> list[MoveValue]:
        if len(ranked := self._ranked(position, thorough=True)) < len(position.moves()):
            raise out_of_time(self._game, self._settings)
        return ranked

    def values(self, position: Position) -> list[float]:
        """Each seat's final score under best play."""
        return list(position.scores) if position.over else _shared(position, self._ranked(position, thorough=False))

    def solve(self, position: Position) -> Solution:
        if position.over:
            return Solution(list(position.scores), [])
        ranked = self._ranked(position, thorough=True)
        return Solution(_shared(position, ranked), ranked if len(ranked) == len(position.moves()) else None)

    def proof(self, position: Position, move: Move) -> Proof | None:
        solved, proofs = self._last
        return proofs.get(move) if solved == position else None

    def line(self, position: Position, move: Move) -> list[Move]:
        """Best play after a move, as far as it is quickly settled."""
        line = [position.move(move)]
        with self._lock:
            while len(line) < LINE_PLIES and not (position := position.play(line[-1])).over:
                if not _settles(position, proofs := self._proofs(position, False, _IN_A_LINE)):
                    break
                line.append(self._prover.ranked(position, proofs, {})[0].move)
        return line

    def _ranked(self, position: Position, *, thorough: bool) -> list[MoveValue]:
        """The moves that were settled in time, if they settle the position."""
        moves = choices(position, self._game)
        with self._lock:
            if not all(self._prover.covers(position, move) for move in moves):
                _ = self._searcher  # Compiling does not count against the limit.
            self._deadline = time.perf_counter() + self._settings.time
            if not _settles(position, proofs := self._proofs(position, thorough, None)):
                raise out_of_time(self._game, self._settings)
            self._last = position, proofs
            return self._prover.ranked(position, proofs, {})

    def _proofs(self, position: Position, thorough: bool, most: int | None) -> Proven:
        proofs, work = Proven(), _FIRST_ROUND
        while work <= (most or work) and time.perf_counter() < self._deadline:
            if len(proofs) == len(position.moves()) or (not thorough and _settles(position, proofs)):
                break
            scores = {move: self._score(position, move, work) for move in position.moves() if move not in proofs}
            proofs |= self._prover.prove(position, scores, self._deadline, work)
            work *= _GROWTH
        return proofs

    def _score(self, position: Position, move: Move, work: int) -> int:
        if self._prover.covers(position, move):
            return 0
        self._searcher.run(position, [move], range(1, DEEPEST), Budget(self._deadline, work))
        return self._searcher.result.score


def _shared(position: Position, ranked: list[MoveValue]) -> list[float]:
    return [ranked[0].value if seat == position.turn else 1 - ranked[0].value for seat in range(2)]


def _settles(position: Position, proofs: Proven) -> bool:
    return len(proofs) == len(position.moves()) or any(proof.result == "win" for proof in proofs.values())
