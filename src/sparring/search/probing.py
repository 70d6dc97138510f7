"""What the two depth-first searches, alpha-beta and max^n, have in common."""

import math
from typing import NamedTuple, Protocol

from sparring.core.rules import Rules, State
from sparring.search.limits import Budget

DONE, PAUSED, TABLE_FULL, TOO_DEEP = range(4)
NEW = -1  # In place of the next move to try, for a position that has not been looked at.
TO_THE_END = 255  # A depth that never runs out.
MAX_LEVELS = 4096
_STACK_BYTES = 256 << 20

Window = tuple[float, float]
EVERYTHING: Window = -math.inf, math.inf


class Verdict(NamedTuple):
    """A position's value to the hero, and the best move where a seat is to move. `exact` means without a guess."""

    value: float
    move: int
    exact: bool


class OutOfRoom(Exception):
    """A search to the end met a line longer than its stack, or more positions than its table holds."""

    def __init__(self, status: int) -> None:
        self.status = status


class Prober(Protocol):
    """Values positions, and remembers what it found until told to forget."""

    @property
    def stored(self) -> int:
        """How many results it has put in its table."""
        ...

    @property
    def met_chance(self) -> bool:
        """Whether it has ever come to a move of chance's, so that a value may be an average."""
        ...

    def prepare(self) -> None:
        """Compile now, so that it does not count against a limit."""
        ...

    def forget(self) -> None: ...

    def probe(self, state: State, hero: int, depth: int, budget: Budget, window: Window = EVERYTHING) -> Verdict | None:
        """None if the budget ran out. A value outside the window may be only a bound."""
        ...


def levels_for(rules: Rules) -> int:
    """How many positions a stack holds."""
    each = rules._size * rules._dtype.itemsize + 16 * rules.max_moves
    return min(rules.max_plies, MAX_LEVELS, max(_STACK_BYTES // each, TO_THE_END)) + 2
