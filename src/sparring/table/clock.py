"""A game clock with an increment."""

import time
from collections.abc import Collection, Iterable


class Clock:
    """Only the `timed` seats have one. A seat's first move is free, so that nobody loses while getting ready."""

    def __init__(self, seconds: float, increment: float, timed: Collection[int]) -> None:
        self._seconds, self._increment, self._timed = seconds, increment, set(timed)
        self._left: dict[int, float] = {}
        self._since = 0.0
        self.running: int | None = None

    def left(self, seat: int) -> float | None:
        if seat not in self._timed:
            return None
        spent = time.monotonic() - self._since if seat == self.running else 0.0
        return max(0.0, self._left.get(seat, self._seconds) - spent)

    def after_move(self, seat: int) -> float | None:
        """What the seat has if it moves now."""
        left = self.left(seat)
        return left if left is None or seat != self.running else left + self._increment

    def set_times(self, readings: Iterable[tuple[int, float | None]]) -> None:
        """Take each seat's time from its last reading, and stop."""
        self._left |= {seat: left for seat, left in readings if left is not None and seat in self._timed}
        self.running = None

    def reset(self) -> None:
        self._left, self.running = {}, None

    def retire(self, seat: int) -> None:
        """The seat has no clock from now on."""
        self._timed.discard(seat)
        self._left.pop(seat, None)
        if self.running == seat:
            self.running = None

    def start(self, seat: int) -> None:
        if self.running != seat and seat in self._left:
            self.running, self._since = seat, time.monotonic()

    def stop(self) -> None:
        if self.running is not None:
            self.set_times([(self.running, self.left(self.running))])
