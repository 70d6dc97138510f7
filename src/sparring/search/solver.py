"""The solver, and the `perfect` agent that plays by it."""

import threading
import time
from dataclasses import dataclass

from sparring.core import stopping
from sparring.core.agent import MoveValue, choices
from sparring.core.errors import SettingError, UnsolvedError
from sparring.core.kernels import compiled
from sparring.core.memory import check_budget
from sparring.core.position import Game, Move, Position
from sparring.core.units import Bytes, Seconds, write_seconds, write_size
from sparring.search import solver_kernel as kernel

_FIRST_SLOTS = 1 << 14
_GROWTH = 4
_SLICE = 1 << 17


@dataclass(frozen=True)
class SolverSettings:
    """The budget: `time` for each question, and `memory` for the table."""

    time: Seconds = Seconds(60)
    memory: Bytes = Bytes(1 << 30)

    def __post_init__(self) -> None:
        if self.time <= 0:
            raise SettingError("time must be more than zero. Give one such as 60s.")
        check_budget(self.memory)


class Perfect:
    """Exact values and best moves. Past its budget it raises `UnsolvedError`, and never guesses.

    What it has solved is kept for later questions, and shared between threads.
    """

    def __init__(self, game: Game, settings: SolverSettings) -> None:
        self._game, self._settings, self._rules = game, settings, game._rules
        self._affordable = settings.memory // kernel.slot_type(self._rules).itemsize
        self._table = kernel.new_table(self._rules, max(8, min(_FIRST_SLOTS, self._affordable)))
        self._stack = kernel.new_stack(self._rules)
        self._solve = compiled(kernel.solve, self._rules, purpose=f"the solver for {game}")
        self._move_slots = compiled(kernel.move_slots, self._rules, purpose=f"the solver's table for {game}")
        self._lock = threading.Lock()

    @property
    def positions(self) -> int:
        """How many unfinished positions have been solved."""
        return int(self._table.used[0])

    def spawn(self) -> "Perfect":
        return self

    def choose(self, position: Position) -> Move:
        return self.analyse(position)[0].move

    def analyse(self, position: Position) -> list[MoveValue]:
        moves = choices(position, self._game)
        self.values(position)  # Within one budget. Its children are then all in the table.
        values = [MoveValue(move, self.values(position.play(move))[position.turn]) for move in moves]
        return sorted(values, key=lambda entry: -entry.value)

    def values(self, position: Position) -> list[float]:
        """Each seat's expected final score under best play."""
        with self._lock:
            stack = self._stack
            stack.level[0], stack.states[0], stack.frames[0]["next"] = 0, position._state, kernel.NEW
            self._solve.prepare(self._table, stack, 0)
            deadline = time.perf_counter() + self._settings.time
            while (status := self._solve(self._table, stack, _SLICE)) != kernel.SOLVED:
                stopping.check()
                if status == kernel.TOO_DEEP:
                    raise self._unsolved(
                        f"lines of {len(stack.frames) - 2:,} moves", "It is too long; try a smaller board."
                    )
                if status == kernel.TABLE_FULL:
                    deadline += self._grow(deadline)
                if time.perf_counter() > deadline:
                    raise self._unsolved(write_seconds(self._settings.time), "Allow more time, or try a smaller board.")
            return [float(value) for value in stack.values[0]]

    def _grow(self, deadline: float) -> float:
        """Move to a larger table, within the budget while both exist. Returns the seconds spent compiling."""
        old = self._table.slots
        slots = min(_GROWTH * old.size, self._affordable - old.size)
        if slots <= old.size:
            raise self._unsolved(
                f"{write_size(self._settings.memory)} of memory", "Allow more memory, or try a smaller board."
            )
        table, began = kernel.new_table(self._rules, slots), time.perf_counter()
        self._move_slots.prepare(old, table)
        compiling = time.perf_counter() - began
        for start in range(0, old.size, _SLICE):
            stopping.check()
            if time.perf_counter() > deadline + compiling:
                return compiling
            self._move_slots(old[start : start + _SLICE], table)
        self._table = table
        return compiling

    def _unsolved(self, budget: str, remedy: str) -> UnsolvedError:
        return UnsolvedError(f"{self._game} was not solved within {budget}. {remedy}")
