"""Every pupil's matchbox lesson: who owns which, playing their background games, and keeping them."""

import contextlib
import itertools
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from sparring.core.errors import SparringError
from sparring.core.language import tr
from sparring.table.history import History, new_id
from sparring.table.lesson import Lesson, Plan
from sparring.web import limits
from sparring.web.feeds import Feed
from sparring.web.visitors import Visitor

_KIND = "lesson"
_SECONDS_A_TICK = 0.03  # For all the lessons together.
_SAVING_SECONDS = 0.2  # One lesson's background games are saved this often, each lesson's in turn.
_UNWATCHED_SECONDS = 600


@dataclass
class Bench:
    """One pupil's place."""

    id: str
    owner: str
    lesson: Lesson
    feed: Feed = field(default_factory=Feed)
    unsaved_since: float | None = None
    watched_at: float = field(default_factory=time.monotonic)


class Classroom:
    def __init__(self, history: History) -> None:
        self.feed = Feed()
        self._history, self._lock = history, threading.RLock()
        self._loaded: dict[str, Bench] | None = None
        self._turns, self._saved_at = itertools.count(), 0.0

    @property
    def _benches(self) -> dict[str, Bench]:
        with self._lock:
            if self._loaded is None:
                kept = self._history.documents(_KIND).items()
                self._loaded = {name: Bench(name, one["owner"], Lesson.from_stored(one)) for name, one in kept}
            return self._loaded

    def seen_by(self, visitor: Visitor) -> list[Bench]:
        return [bench for bench in self._benches.copy().values() if visitor.teacher or bench.owner == visitor.id]

    def find(self, name: str, visitor: Visitor) -> Bench:
        bench = self._benches.get(name)
        if bench is None or not (visitor.teacher or bench.owner == visitor.id):
            raise limits.not_found()
        return bench

    def open(self, visitor: Visitor, plan: Plan) -> Bench:
        with self._lock:
            if not visitor.teacher and len(self.seen_by(visitor)) >= limits.LESSONS_A_PUPIL:
                raise limits.too_many(
                    tr("You have {count} sets of boxes. Reset one instead.", count=limits.LESSONS_A_PUPIL)
                )
            if len(self._benches) >= limits.LESSONS:
                raise limits.too_many(
                    tr("The class has {count} sets of boxes. Ask the teacher to delete some.", count=limits.LESSONS)
                )
            self._save(bench := Bench(new_id(), visitor.id, Lesson(plan)))
            self._benches[bench.id] = bench
        self.feed.changed()
        return bench

    @contextlib.contextmanager
    def changing(self, bench: Bench) -> Iterator[Lesson]:
        """What the block does is saved before it is shown."""
        with bench.lesson.lock:
            yield bench.lesson
            self._save(bench)
        bench.watched_at = time.monotonic()
        bench.feed.changed()
        self.feed.changed()

    def delete(self, bench: Bench) -> None:
        with bench.lesson.lock:
            self._history.keep(_KIND, bench.id, None)
            self._benches.pop(bench.id, None)
            bench.lesson.pace, bench.unsaved_since = 0, None
        bench.feed.changed()
        self.feed.changed()

    def tick(self) -> None:
        """Play the background games that are due. If there are too many, the lessons take turns."""
        benches, began = list((self._loaded or {}).copy().values()), time.monotonic()
        running = [bench for bench in benches if bench.lesson.pace]
        for _ in running:
            self._play(running[next(self._turns) % len(running)], _SECONDS_A_TICK / len(running))
            if time.monotonic() - began > 2 * _SECONDS_A_TICK:
                break
        unsaved = [bench for bench in benches if bench.unsaved_since]
        if unsaved and began - self._saved_at > _SAVING_SECONDS:
            self._saved_at = began
            self._keep(min(unsaved, key=lambda bench: bench.unsaved_since or 0))

    def _play(self, bench: Bench, seconds: float) -> None:
        now = time.monotonic()
        if bench.feed.watched or self.feed.watched:
            bench.watched_at = now
        bench.lesson.prepare()
        with bench.lesson.lock:
            if now - bench.watched_at > _UNWATCHED_SECONDS:
                bench.lesson.set_pace(0)
            elif not bench.lesson.tick(seconds):
                return
            bench.unsaved_since = bench.unsaved_since or now
        bench.feed.changed()
        self.feed.changed()

    def close(self) -> None:
        for bench in (self._loaded or {}).copy().values():
            self._keep(bench)

    def _keep(self, bench: Bench) -> None:
        with bench.lesson.lock, contextlib.suppress(SparringError):  # It stays unsaved, and is tried again.
            if bench.unsaved_since:
                self._save(bench)

    def _save(self, bench: Bench) -> None:
        self._history.keep(_KIND, bench.id, {"owner": bench.owner, **bench.lesson.stored()})
        bench.unsaved_since = None
