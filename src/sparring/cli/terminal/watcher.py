"""Slows a game between agents to a pace that a person can follow."""

import time

from sparring.cli.terminal import keys
from sparring.cli.terminal.person import QUIT_KEYS
from sparring.cli.terminal.screen import Screen
from sparring.core.rules import CHANCE
from sparring.table.sitting import Event, Leave, Moved
from sparring.util.language import tr
from sparring.util.units import write_number

_FIRST_PACE = 3.0
_TOP_PACE = 1000.0
_GAIN = 0.3  # Added to the pace at each move, so that it doubles every two or three seconds.
_VISIBLE_SECONDS = 1 / 30


class Watcher:
    """A listener that waits after each decision, and takes the keys that change the pace."""

    def __init__(self, screen: Screen, pace: float | None) -> None:
        self._screen, self._pace, self._gain = screen, pace or _FIRST_PACE, 0.0 if pace else _GAIN
        self._due = time.monotonic()
        self._paused = False

    def on_event(self, event: Event) -> None:
        if not (self._screen.animated and isinstance(event, Moved)) or event.position.turn == CHANCE:
            return
        if self._pace < _TOP_PACE:
            self._pace += self._gain
        self._due = max(self._due + 1 / self._pace, time.monotonic() - _VISIBLE_SECONDS)
        while True:
            wait, keyboard = max(0.0, self._due - time.monotonic()), self._screen.keyboard
            pace = write_number(self._pace, ".0f" if self._pace >= 3 else ".1f")
            state = tr("Paused.") if self._paused else tr("{pace} moves a second.", pace=pace)
            how = tr("+ faster, - slower, space pauses, q quits.")
            self._screen.footer = [f"{state} {how}" if keyboard else state]
            if self._paused or wait > _VISIBLE_SECONDS:
                self._screen.show()
            if keyboard is None:
                time.sleep(wait)
                return
            key = keyboard.next(None if self._paused else wait)
            if key is None and not self._paused:
                return
            self._press(key)

    def _press(self, key: str | None) -> None:
        if key == keys.END or (key or "").lower() in QUIT_KEYS:
            raise Leave
        if key == " ":
            self._paused = not self._paused
        elif key in ("+", "=", "-"):
            self._pace, self._gain = max(0.25, self._pace * (0.5 if key == "-" else 2)), 0.0
            self._due = time.monotonic() + 1 / self._pace
