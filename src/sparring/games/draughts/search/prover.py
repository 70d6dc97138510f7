"""Settles the results of moves for certain, and ranks the moves that it has settled."""

import collections
import functools
import itertools
import operator
import time
from collections.abc import Iterable, Mapping

import numpy as np

from sparring.core.agent import MoveValue
from sparring.core.position import Move, Position
from sparring.core.proof import Proof, haste, share_of
from sparring.games.draughts.draws import clock_after, plies_left
from sparring.games.draughts.moves import Board, after
from sparring.games.draughts.rules import variant_of
from sparring.games.draughts.search.board import ROOM
from sparring.games.draughts.search.proof_search import (
    BOUNDS,
    LONGEST,
    NEVER,
    begin,
    board_key,
    new_proof_search,
    prove_on,
)
from sparring.games.draughts.search.swindles import LISTS, swindle_value
from sparring.games.draughts.state import CLOCK, board_in, king_moves, opening
from sparring.games.draughts.tablebase.index import Tablebase
from sparring.games.draughts.variants import WHITE, Variant
from sparring.jit.kernels import compiled
from sparring.search.limits import Budget
from sparring.search.pvs.scores import DECIDED, TABLEBASE_DRAW, plies_to_end
from sparring.search.pvs.stack import DONE
from sparring.search.pvs.tt import Entries
from sparring.util.memory import aligned

Proven = dict[Move, Proof]

_FIRST_ROUND, _GROWTH = 1 << 12, 4
_EXCHANGED = 4  # With more pieces than this beyond the tablebases, a draw is hardly ever proven.


class Prover:
    """`entries` is the engine's transposition table, and `memory` the size of the prover's own."""

    def __init__(self, variant: Variant, tablebase: Tablebase, entries: Entries, memory: int) -> None:
        self._variant, self._tablebase = variant, tablebase
        bounds = aligned((1 << max(memory // BOUNDS.itemsize, 1).bit_length() - 1,), BOUNDS)
        self._search, self._scratch = new_proof_search(bounds, entries, tablebase), np.zeros(LISTS * ROOM, np.int64)
        self._prove_on = compiled(prove_on, variant, purpose="the draughts prover", allocates=False)
        self._swindle_value = compiled(swindle_value, variant, purpose="the choice between draws", allocates=False)
        self._prove_on.prepare(self._search, 0)
        self._swindle_value.prepare(tablebase, opening(variant, WHITE), self._scratch)
        self.positions = 0

    def covers(self, position: Position, move: Move) -> bool:
        """Whether the tablebases have the position that a move leads to."""
        return self._beyond_tablebase(position, move) <= 0

    def is_promising(self, position: Position, move: Move, score: int) -> bool:
        """Whether the engine's score hints at an end that it has seen: a decided one, or exchanges into a draw."""
        return abs(score) > DECIDED or (
            abs(score) <= TABLEBASE_DRAW and self._beyond_tablebase(position, move) <= _EXCHANGED
        )

    def _beyond_tablebase(self, position: Position, move: Move) -> int:
        board = after(self._variant, board_in(position._state), move._code)
        return (board.mine | board.theirs).bit_count() - self._tablebase.pieces

    def prove(self, position: Position, scores: Mapping[Move, int], deadline: float, most: int) -> Proven:
        """Those of these moves that can be settled in `most` positions each. `scores` are the engine's, or 0."""
        question, repeated = self._search.question[0], [*map(board_key, _seen_twice(position))]
        self._search.repeated[: len(repeated)] = repeated
        question["repeated"], question["salt"] = len(repeated), functools.reduce(operator.xor, repeated, 0)
        proofs, left, work = Proven(), list(scores), _FIRST_ROUND
        while left and work <= most and time.perf_counter() < deadline:
            for move in left:
                if proof := self._settle(position, move, scores[move], Budget(deadline, work)):
                    proofs[move] = proof
            left, work = unfinished(left, proofs), work * _GROWTH
        return proofs

    def ranked(self, position: Position, proofs: Proven, guesses: Mapping[Move, float]) -> list[MoveValue]:
        """The best first: a win soon, a loss late, and a draw that keeps the most chances. A proof beats a guess."""

        def merit(entry: MoveValue) -> tuple[float, float]:
            move, value = entry
            return value, self._kept(position, move) if value == 0.5 else -haste(proofs.get(move))

        values = {**guesses, **{move: share_of(proof) for move, proof in proofs.items()}}
        return sorted(map(MoveValue._make, values.items()), key=merit, reverse=True)

    def _kept(self, position: Position, move: Move) -> float:
        """A move that draws at once keeps no chances, for either side."""
        board, clock = self._reached(position, move)
        if plies_left(self._variant, clock, board) <= 0 or board in _seen_twice(position):
            return 0.0
        return self._swindle_value(self._tablebase, board, self._scratch)

    def _reached(self, position: Position, move: Move) -> tuple[Board, int]:
        before = board_in(position._state)
        board = after(self._variant, before, move._code)
        return board, clock_after(self._variant, int(position._state[CLOCK]), before, move._code, board)

    def _settle(self, position: Position, move: Move, score: int, budget: Budget) -> Proof | None:
        """Deepens for both colours in turn, but goes straight to an end that the engine has seen beyond the tables."""
        board, clock = self._reached(position, move)
        needed = {board.colour ^ 1: 0, board.colour: 0}
        colour, within = board.colour ^ (score >= 0), 0
        if abs(score) > DECIDED and not self.covers(position, move):
            within = min(plies_to_end(score) - 1, LONGEST)
        while within <= LONGEST:
            if (plies := self._ask(board, clock, colour, within, budget)) is None:
                return None
            if plies <= within:
                least = self._shortest(board, clock, colour, range(needed[colour], plies + 1), budget)
                return Proof("loss" if colour == board.colour else "win", None if least is None else 1 + least)
            needed[colour] = plies
            colour, within = min(needed.items(), key=operator.itemgetter(1))
        return Proof("draw") if within == NEVER else None

    def _shortest(self, board: Board, clock: int, attacker: int, span: range, budget: Budget) -> int | None:
        """The plies of the shortest win, which is known to lie within the span."""
        plies = span[-1]
        while plies - 2 >= span[0]:  # The sides take turns, so all of one side's wins have the same parity.
            if (fewer := self._ask(board, clock, attacker, plies - 2, budget)) is None:
                return None
            if fewer > plies - 2:
                break
            plies = fewer
        return plies

    def _ask(self, board: Board, clock: int, attacker: int, within: int, budget: Budget) -> int | None:
        begin(self._search, board, clock, attacker, within)
        question = self._search.question[0]
        while nodes := budget.take():
            budget.spend(done := self._prove_on(self._search, nodes))
            self.positions += done
            if question["level"] == DONE:
                return int(question["answer"])
        return None


def unfinished(moves: Iterable[Move], proofs: Proven) -> list[Move]:
    """Those whose result, or the distance to it, is still unknown."""
    return [move for move in moves if move not in proofs or not (proofs[move].plies or proofs[move].result == "draw")]


@functools.lru_cache(1)
def _seen_twice(position: Position) -> list[Board]:
    board, moves = king_moves(position._state)
    seen = collections.Counter(
        itertools.accumulate(moves, functools.partial(after, variant_of(position.game.rules)), initial=board)
    )
    return [one for one, times in seen.items() if times > 1]
