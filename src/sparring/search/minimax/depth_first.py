"""The depth-first search that alpha-beta and max^n share.

The line being searched is kept in arrays rather than in recursive calls, so that the search can pause.
"""

import math
from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Game
from sparring.core.random import signed
from sparring.core.rules import OVER, Rules, State, new_moves
from sparring.core.steps import mover, new_states, play_into
from sparring.jit.constant import Constant
from sparring.jit.intrinsics import borrowed
from sparring.jit.kernels import compiled
from sparring.search.limits import Budget

DONE, PAUSED, TT_FULL, TOO_DEEP = range(4)
NEW = -1  # In place of the next move to try, for a position that has not been looked at.
TO_THE_END = 255  # A depth that never runs out.
MAX_LEVELS = 4096
_STACK_BYTES = 256 << 20

Window = tuple[float, float]
FULL_WINDOW: Window = -math.inf, math.inf

FRAME = np.dtype(
    [(name, np.float64) for name in ("alpha", "beta", "floor", "ceiling", "value", "odds")]
    + [(name, np.int64) for name in ("seat", "depth", "count", "next", "move", "plies", "estimated", "began")]
    + [("key", np.uint64)]
)
_COUNTERS = ("level", "maximiser", "age", "nodes", "stored", "tt_full", "met_chance", "counts_plies")
PROGRESS = np.dtype([(name, np.int64) for name in _COUNTERS])


class Search(NamedTuple):
    """One thread's transposition table and stack."""

    tt: NDArray[np.void]
    progress: NDArray[np.void]
    frames: NDArray[np.void]  # (levels,)
    states: State  # (levels, size of a state)
    moves: NDArray[np.int64]  # (levels, max_moves)
    own: Any  # The algorithm's own arrays.


class Result(NamedTuple):
    """A position's value, and the best move where a seat is to move. `exact` means that no estimate went into it."""

    value: float
    move: int
    exact: bool


class OutOfRoom(Exception):
    """A search to the end met a line longer than its stack, or more positions than it can store."""

    def __init__(self, status: int) -> None:
        self.status = status


class Algorithm(Constant):
    """What the search is compiled for. Each step works on the frame at `level`."""

    def enter(self, rules: Rules, search: Search, level: int, leaf: bool) -> bool:
        """Value a new position and return True, if it is a `leaf` or a known transposition. Else list its moves."""
        raise NotImplementedError

    def order(self, search: Search, level: int) -> None:
        """Bring the move to try next into its place."""

    def store(self, rules: Rules, search: Search, level: int) -> bool:
        """Finish a position whose moves have been tried. Returns False if the transposition table must grow first."""
        raise NotImplementedError

    def backup(self, rules: Rules, search: Search, level: int) -> None:
        """Fold a child's value into its parent's."""
        raise NotImplementedError


class DepthFirst(ABC):
    """Runs an algorithm within a budget, and remembers what it found until it is cleared."""

    def __init__(self, game: Game, name: str, algorithm: Algorithm, tt: NDArray[np.void], own: object) -> None:
        rules, levels = game.rules, levels_for(game.rules)
        stack = np.zeros(levels, FRAME), new_states(rules, levels), new_moves(rules, levels)
        self._search, self._ranges = Search(tt, np.zeros(1, PROGRESS), *stack, own), rules._ranges.tolist()
        self._progress, self._root = self._search.progress[0], self._search.frames[0]
        self._run = compiled(search_on, rules, algorithm, purpose=f"{name} search for {game}")
        self.clear()

    @abstractmethod
    def clear(self) -> None: ...

    @abstractmethod
    def _make_room(self, status: int, depth: int, budget: Budget) -> None:
        """Between two slices of a search, enlarge the transposition table if it is time to."""

    @property
    def stored(self) -> int:
        """How many results it has put in its transposition table."""
        return int(self._progress["stored"])

    @property
    def met_chance(self) -> bool:
        """Whether it has ever come to a move of chance's, so that a value may be an average."""
        return bool(self._progress["met_chance"])

    def prepare(self) -> None:
        """Compile now, so that it does not count against a limit."""
        self._run.prepare(self._search, 0)

    def search(
        self, state: State, seat: int, depth: int, budget: Budget, window: Window = FULL_WINDOW
    ) -> Result | None:
        """The value for `seat`, or None if the budget ran out. A value outside the window may be only a bound."""
        root, (low, high) = self._root, self._ranges[seat]
        root["alpha"], root["beta"], root["depth"], root["next"] = max(low, window[0]), min(high, window[1]), depth, NEW
        self._progress["level"], self._progress["maximiser"], self._search.states[0] = 0, seat, state
        while size := budget.take():
            status, done = self._run(self._search, size)
            budget.spend(done)
            if status == DONE:
                return Result(float(root["value"]), int(root["move"]), not root["estimated"])
            if status == TOO_DEEP:
                self._progress["tt_full"] = False
                raise OutOfRoom(status)
            self._make_room(status, depth, budget)
        return None


def levels_for(rules: Rules) -> int:
    """How many positions a stack holds."""
    each = rules._size * rules._dtype.itemsize + 16 * rules.max_moves
    return min(rules.max_plies, MAX_LEVELS, max(_STACK_BYTES // each, TO_THE_END)) + 2


def search_on(rules: Rules, algorithm: Algorithm, search: Search, nodes: int) -> tuple[int, int]:
    """Search some more nodes, and return the status and how many. Once `DONE`, frame 0 has the result."""
    search = borrowed(search)
    progress, done = search.progress[0], 0
    while True:
        level = progress["level"]
        frame, state, known = search.frames[level], search.states[level], False
        if frame["next"] == NEW:
            if done == nodes:
                return PAUSED, done
            if level + 1 == search.frames.size and frame["depth"] == TO_THE_END:
                return TOO_DEEP, done
            done += 1
            progress["nodes"] += 1
            frame["seat"] = seat = mover(rules, state)
            frame["estimated"] = seat != OVER and (frame["depth"] == 0 or level + 1 == search.frames.size)
            known = algorithm.enter(rules, search, level, seat == OVER or frame["estimated"] != 0)
        if not known and frame["next"] < frame["count"] and frame["alpha"] < frame["beta"]:
            algorithm.order(search, level)
            play_into(rules, state, search.moves[level, frame["next"]], search.states[level + 1])
            child, costs = search.frames[level + 1], progress["counts_plies"] != 0 or rules.deepens(state)
            child["alpha"], child["beta"], child["next"] = frame["alpha"], frame["beta"], NEW
            child["depth"] = frame["depth"] - signed(frame["depth"] != TO_THE_END and costs)
            progress["level"] += 1
        elif not (known or algorithm.store(rules, search, level)):
            return TT_FULL, done
        elif level == 0:
            return DONE, done
        else:
            algorithm.backup(rules, search, level - 1)
            progress["level"] -= 1
