"""Runs one thread's search within a budget."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sparring.core.position import Move, Position
from sparring.jit.constant import is_ours
from sparring.jit.kernels import compiled
from sparring.search.limits import Budget
from sparring.search.pvs.board import Setup
from sparring.search.pvs.kernel import search_on
from sparring.search.pvs.scores import INFINITE
from sparring.search.pvs.stack import DONE, begin
from sparring.search.pvs.tt import Entries


class SearchResult(NamedTuple):
    """The best move so far. The score is that of the last depth that was finished, which is 0 at first."""

    move: int
    score: int
    depth: int
    nodes: int


class Searcher:
    def __init__(self, setup: Setup, entries: Entries) -> None:
        self.search = setup.new_search(entries)
        self._progress, self._board = self.search.progress[0], setup.board
        purpose = f"the {'exact search' if setup.evaluator.exact else 'engine'} for {setup.rules.name}"
        self._kernel = compiled(search_on, *setup[:3], purpose=purpose, allocates=allocates(setup))
        self._kernel.prepare(self.search, 0)

    @property
    def result(self) -> SearchResult:
        return SearchResult(*(int(self._progress[name]) for name in SearchResult._fields))

    def run(
        self,
        position: Position,
        moves: Sequence[Move],
        depths: range,
        budget: Budget,
        goes_on: Callable[[], bool] = lambda: True,
        window: tuple[int, int] = (-INFINITE, INFINITE),
    ) -> bool:
        """Search these moves to each of the depths. Returns whether it got to the end. Depth 1 is always finished."""
        search, progress = self.search, self._progress
        search.root[:], search.moves[: len(moves)] = position._state, [move._code for move in moves]
        begin(search, len(moves), depths[0], depths[-1], *window)
        while progress["level"] != DONE:
            nodes, before = budget.take(), int(progress["nodes"])
            if not (nodes and goes_on()) and (progress["depth"] or depths[0] > 1):
                return False
            self._kernel(search, nodes or 1)
            budget.spend(int(progress["nodes"]) - before)
        return True

    def stored_move(self, position: Position) -> Move | None:
        """The only move, or the one that the transposition table has."""
        self.search.root[:], moves = position._state, position.moves()
        begin(self.search, 0, 1, 1, 0, 0)
        self._kernel(self.search, 0)
        stored = (move for move in moves if self._board.tag(move._code) == self._progress["tt_move"])
        return moves[0] if len(moves) == 1 else next(stored, None)


def allocates(setup: Setup) -> bool:
    """Whether a kernel may create arrays: any rules may, but a board that replaces them does not."""
    return not is_ours(setup.rules) or "seat" in setup.board.fields
