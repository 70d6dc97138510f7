"""Lends agents out to judge positions, a few at a time, so that analysis cannot crowd out the games."""

import contextlib
import threading
from collections.abc import Callable, Iterator

from sparring.catalog.adopted import adopted_at
from sparring.core.agent import Agent, Entrant, optionally
from sparring.core.position import Game
from sparring.util.language import mark
from sparring.web import limits

_KEPT = 8
_CROWDED = mark("Too many analyses are waiting. Try again in a moment.")


class Judges:
    def __init__(self, make: Callable[[str, Game], Agent]) -> None:
        self._make = make
        self._seats = threading.Semaphore(limits.JUDGES)
        self._queue = limits.ConcurrencyLimit(limits.JUDGES + limits.WAITING_FOR_A_JUDGE, _CROWDED)
        self._idle: list[tuple[object, Entrant]] = []
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def lent(self, name: str, game: Game) -> Iterator[Entrant]:
        key = game, name, adopted_at(game)
        with self._queue.entered(), self._seats:
            with self._lock:
                at = next((at for at, one in enumerate(self._idle) if one[0] == key), None)
                judge = None if at is None else self._idle.pop(at)[1]
            judge = judge or Entrant(name, self._make(name, game))
            try:
                yield judge
            finally:
                optionally(judge.agent, "release")
            with self._lock:
                self._idle = [*self._idle, (key, judge)][-_KEPT:]
