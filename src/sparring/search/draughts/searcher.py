"""Runs one thread's search within a budget."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sparring.core.kernels import compiled
from sparring.core.rules import State
from sparring.games.draughts.variants import Variant
from sparring.search.draughts.endgames import Endgames
from sparring.search.draughts.kernel import search_on
from sparring.search.draughts.memory import AGES, Entries
from sparring.search.draughts.patterns import Evaluation
from sparring.search.draughts.stack import DONE, begin, new_search
from sparring.search.limits import Budget


class Finding(NamedTuple):
    """The best move so far. The score is that of the last depth that was finished, which is 0 at first."""

    move: int
    score: int
    depth: int
    nodes: int


class Searcher:
    def __init__(self, variant: Variant, evaluation: Evaluation, entries: Entries, endgames: Endgames) -> None:
        self._search = new_search(entries, evaluation.tables, endgames)
        self._progress = self._search.progress[0]
        self._kernel = compiled(search_on, variant, evaluation.shape, purpose="the draughts engine", allocates=False)
        self._kernel.prepare(self._search, 0)

    @property
    def finding(self) -> Finding:
        return Finding(*(int(self._progress[name]) for name in Finding._fields))

    def grow_older(self) -> None:
        """Mark what is in the hash table as belonging to an earlier move."""
        self._progress["age"] = (self._progress["age"] + 1) % AGES

    def run(
        self,
        state: State,
        moves: Sequence[int],
        depths: range,
        budget: Budget,
        goes_on: Callable[[], bool] = lambda: True,
    ) -> bool:
        """Search these moves to each of the depths. Returns whether it got to the end. Depth 1 is always finished."""
        search, progress = self._search, self._progress
        search.moves[: len(moves)] = moves
        begin(search, state, len(moves), depths[0], depths[-1])
        while progress["level"] != DONE:
            nodes, before = budget.take(), int(progress["nodes"])
            if not (nodes and goes_on()) and (progress["depth"] or depths[0] > 1):
                return False
            self._kernel(search, nodes or 1)
            budget.spend(int(progress["nodes"]) - before)
        return True
