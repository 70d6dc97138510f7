"""Turns slow readings of the sensors and buttons into presses, losing none."""

import math

from sparring.devices.nxt.brick import BUTTON_NAMES, BUTTON_STATES, BUTTONS, DOWN, Brick, Sensor
from sparring.devices.tower.driver import Touch

DEBOUNCE_SECONDS = 0.1
_COUNTS_A_BUTTON = 8


class TouchSensor(Touch):
    """The brick counts its presses, bounces and all. It is `proven` once one has come."""

    def __init__(self) -> None:
        super().__init__()
        self.proven = False
        self._counted: int | None = None
        self._read_at = self._pressed_at = -math.inf

    def restart(self) -> None:
        """The brick counts from nothing again."""
        self._counted = None

    def read(self, reading: Sensor, now: float) -> None:
        self.faulty = reading.down or not reading.valid
        if not reading.valid:
            return
        fresh = 0 if self._counted is None else max(0, reading.presses - self._counted)
        if fresh and now - self._pressed_at >= DEBOUNCE_SECONDS:
            self.presses += min(fresh, 1 + int((now - self._read_at) / (2 * DEBOUNCE_SECONDS)))
            self._pressed_at, self.proven = now, True
        if fresh or reading.down:
            self.active_at = now
        self._counted, self._read_at = reading.presses, now


class Buttons:
    def __init__(self) -> None:
        self._last: bytes | None = None

    def forget(self) -> None:
        self._last = None

    def pressed(self, brick: Brick) -> str | None:
        """One that has gone down since the last time."""
        now = brick.peek(BUTTONS, BUTTON_STATES + len(BUTTON_NAMES))
        last, self._last = self._last or now, now
        for at, name in enumerate(BUTTON_NAMES):
            count, state = _COUNTS_A_BUTTON * at, BUTTON_STATES + at
            if now[count] != last[count] or now[state] & ~last[state] & DOWN:
                return name
        return None
