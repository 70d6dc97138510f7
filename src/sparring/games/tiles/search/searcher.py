"""Runs the expectimax kernel within limits of depth, time and leaves, on threads."""

import math
import time
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from sparring.games.tiles.layout import SLIDES
from sparring.games.tiles.rules import Tiles
from sparring.games.tiles.search.lookahead import NO_CUTOFF, Search, look_ahead, new_search, restart, surprise
from sparring.games.tiles.search.network import Network, Weights
from sparring.games.tiles.search.placers import MAX_DROPS
from sparring.games.tiles.slides import BOARD, Boards
from sparring.jit.kernels import compiled
from sparring.search.limits import MAX_DEPTH, Limits
from sparring.util import stopping
from sparring.util.memory import check_budget
from sparring.util.settings import require
from sparring.util.units import Bytes
from sparring.workers.executor import run_together

Values = NDArray[np.float32]

_SLICE = 200  # Steps between looks at the clock: under a millisecond.
_GROWTH = 2  # A search one slide deeper seldom takes less than this many times as long.
_THREADS_FROM_DEPTH = 3  # A shallower search ends sooner than a thread starts.


@dataclass(frozen=True)
class ExpectimaxSettings(Limits):
    memory: Bytes = Bytes(16 << 20)  # The transposition table's size, 0 for none.
    placer: Literal["chance", "first", "blind", "sighted"] | None = None  # The one that a slider expects.
    cutoff: float = 0.0  # A line of drops that is less likely than this is left to the network.
    tight: int = 0  # With fewer empty cells than this, it looks one slide deeper.

    def __post_init__(self) -> None:
        super().__post_init__()
        check_budget(self.memory)
        require("cutoff", self.cutoff, 0, 1)
        require("tight", self.tight, 0, BOARD)


class Searcher:
    """Values slides by searching over a network. It keeps a reference to the weights, and never a copy."""

    def __init__(self, rules: Tiles, network: Network, weights: Weights, limits: ExpectimaxSettings) -> None:
        self.network, self.weights, self.limits = network, weights, limits
        self._depth = limits.depth or MAX_DEPTH
        self._allowed, share = surprise(limits.cutoff) if limits.cutoff else NO_CUTOFF, limits.memory // limits.threads
        self._searches = [new_search(network, self._depth, share) for _ in range(limits.threads)]
        self._look_ahead = compiled(
            look_ahead, rules.without_evil, network, purpose=f"expectimax for {rules.name}", allocates=False
        )

    def prepare(self) -> None:
        """Compile now, so that it does not count against a limit."""
        self._look_ahead.prepare(self.weights, self._searches[0], 0)

    def clear(self) -> None:
        """Empty the transposition tables, where what they hold changes how deep a search gets."""
        if self.limits.sims:
            for search in self._searches:
                search.tt.fill(0)

    def ready(self, placer: int, depth: int, part: int = 0, parts: int = 1) -> Search:
        """One thread's search, set for a task."""
        search = self._searches[part]
        search.task[0] = (depth, placer, part, parts, self._allowed, self.limits.tight, 0, 0, 0)
        # From a single board, two slides repeat no afterstate often enough to pay for looking it up.
        return search if depth + bool(self.limits.tight) > 2 else search._replace(tt=search.tt[:0])

    def action_values(self, boards: Boards, placer: int) -> Values:
        """From `boards` (n, BOARD) to the points to come (n, SLIDES), with minus infinity for an illegal slide.

        Under a limit of time or leaves it uses iterative deepening, and answers with the last depth it finished.
        """
        self.prepare()
        deepening = self.limits.time or self.limits.sims
        deadline, leaves = self.limits.deadline(), self.limits.sims or math.inf
        q, used = self._at_depth(boards, placer, 1 if deepening else self._depth, math.inf, math.inf)
        assert q is not None
        for depth in range(2, self._depth + 1 if deepening else 0):
            leaves, began = leaves - used, time.perf_counter()
            deeper, used = self._at_depth(boards, placer, depth, deadline, leaves)
            if deeper is None:
                break
            q, now = deeper, time.perf_counter()
            if now + _GROWTH * (now - began) > deadline:
                break
        return q

    def _at_depth(
        self, boards: Boards, placer: int, depth: int, deadline: float, leaves: float
    ) -> tuple[Values | None, int]:
        parts = self.limits.threads if depth >= _THREADS_FROM_DEPTH else 1
        searches = [self.ready(placer, depth, part, parts) for part in range(parts)]
        found, used = [], 0
        for start in range(0, len(boards), MAX_DROPS):
            roots = boards[start : start + MAX_DROPS]
            jobs = [partial(self._finish, search, roots, deadline, (leaves - used) / parts) for search in searches]
            if not all(run_together(jobs)):
                return None, used
            used += sum(int(search.task[0]["leaves"]) for search in searches)
            found.append(np.max([search.batch.q[: len(roots) * SLIDES] for search in searches], axis=0))
        return np.concatenate(found).reshape(-1, SLIDES), used

    def _finish(self, search: Search, roots: Boards, deadline: float, leaves: float) -> bool:
        search.batch.boards[: len(roots)] = roots
        restart(search, len(roots))
        while time.perf_counter() < deadline and search.task[0]["leaves"] < leaves:
            stopping.check()
            if self._look_ahead(self.weights, search, _SLICE):
                return True
        return False
