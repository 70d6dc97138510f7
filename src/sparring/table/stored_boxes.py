"""The tower's matchboxes: an agent that learns from its games and from self-play, and is kept in the history."""

import contextlib
import threading
import time
from collections.abc import Iterator, Sequence
from typing import Any

from sparring.catalog.games import in_full
from sparring.core.position import Game, Move, Position
from sparring.core.random import stream
from sparring.learn.tabular.box_set import Round
from sparring.table.history import History
from sparring.table.lesson import Lesson, Plan, Totals
from sparring.table.sitting import Event, Moved, Sitting
from sparring.util.errors import SparringError

MATCHBOXES = "matchboxes"
_KIND = "tower-boxes"
_TICK_SECONDS, _WORK_SECONDS, _SAVING_SECONDS = 0.1, 0.02, 2.0


class StoredBoxes:
    """`round` is the game at the table, and `count` has the boxes' results there. Hold the lesson's lock to use it."""

    def __init__(self, game: Game, history: History, seed: int) -> None:
        self.game, self._history = game, history
        self._revision, kept = history.document(_KIND, in_full(game))
        plan: Any = {"game": in_full(game), "person": False, "partner": "boxes"}
        self.lesson = Lesson.from_stored(kept) if kept else Lesson(Plan(**plan))
        self.lesson.boxes.rng = stream(seed)
        self.count = Totals(*kept["table"]) if kept else Totals()
        self.round, self.seats = Round(self.lesson.boxes), list[int]()

    def sit(self, sitting: Sitting, names: Sequence[str]) -> None:
        with self.lesson.lock:
            self.seats = [seat for seat, name in enumerate(names) if name == MATCHBOXES]
            self._replay(sitting.moves)
        sitting.listeners.append(self._on_event)

    def _replay(self, moves: Sequence[Move]) -> None:
        self.round = Round(self.lesson.boxes)
        for move in moves:
            self._play(move)

    def _play(self, move: Move) -> None:
        self.round.play(move, by_boxes=self.round.position.turn in self.seats)

    def choose(self, position: Position) -> Move:
        with self.lesson.lock:
            return self.round.pick()[0]

    def _on_event(self, event: Event) -> None:
        if isinstance(event, Moved):
            with self.lesson.lock:
                self._play(event.move)
                if event.position.over:
                    if len(self.seats) == 1:
                        self.count = self.count.plus(1, event.position.scores[self.seats[0]] == 1, 0)
                    self.save()

    def forget(self) -> None:
        with self.lesson.lock:
            pace, position = self.lesson.pace, self.round.position
            self.lesson.reset()
            self.lesson.set_pace(pace)
            self._replay([] if position.over else [turn.move for turn in self.round.turns])
            self.count = Totals()
            self.save()

    def save(self) -> None:
        with self.lesson.lock:
            content = self.lesson.stored() | {"table": self.count}
            self._revision = self._history.keep(_KIND, in_full(self.game), content, over=self._revision)

    @contextlib.contextmanager
    def learning(self, pace: float) -> Iterator[None]:
        """Play so many games a second in the background, until the lesson is given another pace."""
        stop = threading.Event()
        self.lesson.set_pace(pace)
        threading.Thread(target=self._learn, args=(stop,), daemon=True).start()
        try:
            yield
        finally:
            with self.lesson.lock:
                stop.set()
                self.save()

    def _learn(self, stop: threading.Event) -> None:
        saved_at = time.monotonic()
        while not stop.wait(_TICK_SECONDS):
            self.lesson.prepare()
            with self.lesson.lock, contextlib.suppress(SparringError):  # Saving is tried again.
                if (
                    not stop.is_set()
                    and self.lesson.tick(_WORK_SECONDS)
                    and time.monotonic() > saved_at + _SAVING_SECONDS
                ):
                    saved_at = time.monotonic()
                    self.save()
