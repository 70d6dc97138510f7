"""The `mcts` agent."""

import math
import time
from collections import Counter
from dataclasses import dataclass
from functools import partial

from sparring.core import stopping
from sparring.core.agent import MoveValue, choices
from sparring.core.kernels import compiled
from sparring.core.memory import check_budget
from sparring.core.position import Game, Move, Position
from sparring.core.randomness import combine
from sparring.core.settings import require
from sparring.core.units import Bytes
from sparring.search.limits import Limits
from sparring.search.mcts_kernel import NODE, Tree, clear, new_tree, simulate
from sparring.workers.executor import run_together

_SLICE_SECONDS = 0.02
_FIRST_SLICE = 8
_UNLIMITED = 1 << 62
_MAX_NODES = 2**31 - 1


@dataclass(frozen=True)
class MctsSettings(Limits):
    """`exploration` is UCT's constant, for scores rescaled to a range of 1. `memory` holds all threads' trees."""

    exploration: float = 1.2
    memory: Bytes = Bytes(256 << 20)

    def __post_init__(self) -> None:
        super().__post_init__()
        require("exploration", self.exploration, 0, 100)
        check_budget(self.memory)


class Mcts:
    """Plays the move that most simulations went through. Each thread grows a tree of its own."""

    def __init__(self, game: Game, settings: MctsSettings) -> None:
        self._game, self._settings = game, settings
        # A depth cuts simulations short, but does not limit their number.
        self._limits = Limits(settings.time, settings.sims, None, settings.threads).or_else(time=1.0)
        nodes = min(settings.memory // NODE.itemsize // settings.threads, _MAX_NODES)
        if settings.sims:
            nodes = min(nodes, 1 + settings.sims * game._rules.max_moves)
        self._trees = [new_tree(game._rules, nodes) for _ in range(settings.threads)]
        self._simulate = compiled(simulate, game._rules, purpose=f"tree search for {game}")
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._seed = seed

    def spawn(self) -> "Mcts":
        return Mcts(self._game, self._settings)

    def choose(self, position: Position) -> Move:
        moves = choices(position, self._game)
        if len(moves) == 1:
            return moves[0]
        visits, totals = self._search(position, 1)
        return max(moves, key=lambda move: (visits[move._code], totals[move._code]))

    def analyse(self, position: Position) -> list[MoveValue]:
        """Each move's average score over its simulations."""
        moves = choices(position, self._game)
        visits, totals = self._search(position, len(moves))
        values = [MoveValue(move, totals[move._code] / visits[move._code]) for move in moves]
        return sorted(values, key=lambda entry: -entry.value)

    def _search(self, position: Position, least: int) -> tuple[Counter[int], Counter[int]]:
        self._simulate.prepare(self._trees[0], position._state, 0, 0, 0.0)
        deadline = self._limits.deadline()
        sims, threads = self._limits.sims or _UNLIMITED, len(self._trees)
        jobs = []
        for index, tree in enumerate(self._trees):
            self._seed = combine(self._seed, index)
            clear(self._game._rules, tree, self._seed)
            jobs.append(partial(self._grow, tree, position, (least, (sims + index) // threads), deadline))
        run_together(jobs)
        visits, totals = Counter[int](), Counter[int]()
        for tree in self._trees:
            root = tree.nodes[0]
            for move, count, total, *_ in tree.nodes[root["first"] :][: root["children"]].tolist():
                visits[move] += count
                totals[move] += total
        return visits, totals

    def _grow(self, tree: Tree, position: Position, bounds: tuple[int, int], deadline: float) -> None:
        """Run between `bounds` simulations, in slices that are sized to end before the deadline."""
        least, most = bounds
        done, size, began = 0, max(least, min(_FIRST_SLICE, most)), time.perf_counter()
        while size > 0:
            stopping.check()
            self._simulate(tree, position._state, size, self._settings.depth or _UNLIMITED, self._settings.exploration)
            done, now = done + size, time.perf_counter()
            affordable = min(_SLICE_SECONDS, deadline - now) * done / max(now - began, 1e-9)
            size = min(most - done, 8 * done, math.ceil(affordable))
