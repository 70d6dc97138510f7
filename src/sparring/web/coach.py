"""The coach's work in the background, in processes of low priority: reviewing pupils' games, and mining puzzles."""

import contextlib
import threading
import time
from collections.abc import Mapping
from typing import Any

from sparring.catalog.games import in_full
from sparring.club import reviews
from sparring.club.puzzles import all_puzzles, keep_puzzles
from sparring.core.position import Game
from sparring.study.puzzles.puzzle import Puzzle
from sparring.table.history import History, StoredSitting
from sparring.util.errors import SparringError
from sparring.util.language import tr
from sparring.web import limits
from sparring.web.games import OfferedGames
from sparring.web.worker_process import WorkerEnded, WorkerProcess

_IDLE_SECONDS = 120


class Reviewer:
    """The worker only judges. If it wrote too, it might hold the history's lock while waiting for the processor."""

    def __init__(self, history: History, games: OfferedGames) -> None:
        self._history, self._games = history, games
        self._worker: WorkerProcess | None = None
        self._failed, self._used, self._closed = set[str](), 0.0, False

    def tick(self) -> None:
        """Review all that is waiting. A game that fails is left until the next start."""
        for record in reviews.unreviewed(self._history):
            if record.id not in self._failed and not self._closed:
                try:
                    self._review(record)
                except (SparringError, WorkerEnded):
                    self._failed.add(record.id)
        if self._worker and time.monotonic() - self._used > _IDLE_SECONDS:
            self._worker.stop()
            self._worker = None

    def _review(self, record: StoredSitting) -> None:
        game, moves = self._games.recorded(record.setup.game), [ply.move for ply in self._history.plies(record.id)]
        if self._worker is None or self._worker.ended.is_set():
            self._worker = WorkerProcess({"kind": "reviews"})
            self._worker.listen(lambda _: None)
        for pupil, seat in reviews.pupils_seats(record.setup).items():
            found = self._worker.ask(game=in_full(game), start=record.setup.start, moves=moves, seat=seat)
            reviews.keep_review(self._history, record, pupil, found)
        self._used = time.monotonic()

    def close(self) -> None:
        self._closed = True
        if worker := self._worker:
            worker.kill()


class Mining:
    """One search for puzzles at a time. Each is kept as it is found."""

    def __init__(self, history: History) -> None:
        self._history, self._lock = history, threading.Lock()
        self._worker: WorkerProcess | None = None
        self.state: dict[str, Any] = {"running": False, "found": 0, "count": 0, "error": None}

    def start(self, game: Game, order: Mapping[str, Any]) -> None:
        def on_message(message: dict[str, Any] | None) -> None:
            if message is None:
                self.state |= {"running": False}
            elif "puzzle" in message:
                with contextlib.suppress(SparringError):  # The count then shows that it was not kept.
                    self.state["found"] += keep_puzzles(self._history, game, [Puzzle(*message["puzzle"])])
            elif "error" in message:
                self.state |= {"error": message["error"]}

        with self._lock:
            if self.state["running"]:
                raise limits.too_many(tr("Puzzles are being looked for already. Wait until that is done."))
            known = [one.position for one in all_puzzles(self._history, game)]
            self.state = {"running": True, "found": 0, "count": order["count"], "error": None}
            self._worker = WorkerProcess({"kind": "puzzles", "game": in_full(game), "known": known, **order})
            self._worker.listen(on_message)

    def close(self) -> None:
        if self._worker:
            self._worker.kill()
