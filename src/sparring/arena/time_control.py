"""Clocks in a match: a time for the game, and an increment for each move."""

import time
from collections.abc import Sequence
from typing import NamedTuple

from sparring.core.agent import Entrant, ask, optionally
from sparring.core.position import Move, Position
from sparring.jit.constant import is_ours
from sparring.jit.kernels import seconds_waited
from sparring.search.limits import allowing
from sparring.util.errors import Forfeit, SettingError
from sparring.util.units import read_seconds

_MOVES_TO_GO = 20
_MOST_SECONDS = 86_400
_RESERVE = 0.05  # Seconds that are kept back for a slow moment of the computer's.
_SHORTEST = 0.0001


class TimeControl(NamedTuple):
    seconds: float
    increment: float


class Thinking(NamedTuple):
    """One seat's timed moves in a game."""

    moves: int = 0
    seconds: float = 0.0


def read_time_control(given: object) -> TimeControl:
    """From `10s+0.1s`, `1m`, or a pair of numbers of seconds."""
    parts = given if isinstance(given, tuple | list) else str(given).split("+")
    try:
        control = TimeControl(*(read_seconds(str(part)) for part in (*parts, "0")[: max(len(parts), 2)]))
    except (ValueError, TypeError):
        raise SettingError(f"The clock {given!r} is not a time and an increment. Give one such as 10s+0.1s.") from None
    if not (0.01 <= control.seconds <= _MOST_SECONDS and 0 <= control.increment <= _MOST_SECONDS):
        raise SettingError(
            f"The clock {given!r} is out of range. Its time needs 10ms or more, and each part 24h or less."
        )
    return control


def _now() -> float:
    """It stands still while Sparring compiles."""
    return time.perf_counter() - seconds_waited.get()


class Clocks:
    """Those of one game. A seat's first move is free, since a program may have to start."""

    def __init__(self, control: TimeControl, seated: Sequence[Entrant]) -> None:
        self._control, self._started = control, set[int]()
        self.used = [Thinking()] * len(seated)
        for _, agent in seated:
            if is_ours(agent):
                optionally(agent, "prepare")

    def ask(self, entrant: Entrant, position: Position) -> Move:
        seat, (seconds, increment) = position.turn, self._control
        moves, spent = self.used[seat]
        left = seconds + moves * increment - spent
        optionally(entrant.agent, "set_clock", left, increment)
        began, spare = _now(), left - min(_RESERVE, seconds / 4)
        with allowing(max(min(spare / _MOVES_TO_GO + increment, spare / 2), _SHORTEST)):
            move = ask(entrant, position)
        if seat in self._started:
            self.used[seat] = Thinking(moves + 1, spent + (took := _now() - began))
            if took > left:
                raise Forfeit(f"{entrant.name} loses, since it ran out of time.")
        self._started.add(seat)
        return move
