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
    """One browser's boxes. `revision` is that of its document, when this process last read or wrote it."""

    id: str
    owner: str
    teachers: bool
    lesson: Lesson
    revision: int = 0
    feed: Feed = field(default_factory=Feed)
    unsaved_since: float | None = None
    watched_at: float = field(default_factory=time.monotonic)


class Classroom:
    def __init__(self, history: History) -> None:
        self.feed = Feed()
        self._history, self._lock = history, threading.RLock()
        self._benches: dict[str, Bench] = {}
        self._turns, self._saved_at = itertools.count(), 0.0

    def _current(self) -> dict[str, Bench]:
        """The benches as the history has them, which another process may have changed."""
        with self._lock:
            revisions = self._history.revisions(_KIND)
            for name in self._benches.keys() - revisions.keys():
                self._benches.pop(name).feed.changed()
            for name, revision in revisions.items():
                if bench := self._benches.get(name):
                    if bench.revision < revision:
                        self._catch_up(bench)
                elif (stored := self._history.document(_KIND, name)).content:
                    whose = stored.content["owner"], stored.content.get("teachers", False)
                    self._benches[name] = Bench(name, *whose, Lesson.from_stored(stored.content), stored.revision)
            return self._benches.copy()

    def _catch_up(self, bench: Bench, *, regardless: bool = False) -> None:
        with bench.lesson.lock:
            revision, content = self._history.document(_KIND, bench.id)
            if content and (regardless or revision != bench.revision):
                bench.lesson.restore(content)
                bench.revision, bench.unsaved_since = revision, None
                bench.feed.changed()

    def seen_by(self, visitor: Visitor) -> list[Bench]:
        return [bench for bench in self._current().values() if visitor.teacher or bench.owner == visitor.id]

    def find(self, name: str, visitor: Visitor) -> Bench:
        bench = self._current().get(name)
        if bench is None or not (visitor.teacher or bench.owner == visitor.id):
            raise limits.not_found()
        return bench

    def open(self, visitor: Visitor, plan: Plan) -> Bench:
        with self._lock:
            if not visitor.teacher and len(self.seen_by(visitor)) >= limits.LESSONS_A_PUPIL:
                raise limits.too_many(
                    tr("You have {count} sets of boxes. Reset one instead.", count=limits.LESSONS_A_PUPIL)
                )
            if sum(not bench.teachers for bench in self._current().values()) >= limits.LESSONS:
                raise limits.too_many(
                    tr("The class has {count} sets of boxes. Ask the teacher to delete some.", count=limits.LESSONS)
                )
            self._save(bench := Bench(new_id(), visitor.id, visitor.teacher, Lesson(plan)))
            self._benches[bench.id] = bench
        self.feed.changed()
        return bench

    @contextlib.contextmanager
    def changing(self, bench: Bench) -> Iterator[Lesson]:
        """What the block does is saved before it is shown, or else taken back."""
        with bench.lesson.lock:
            yield bench.lesson
            try:
                self._save(bench)
            except SparringError:
                self._catch_up(bench, regardless=True)
                raise
        bench.watched_at = time.monotonic()
        bench.feed.changed()
        self.feed.changed()

    def delete(self, bench: Bench) -> None:
        with self._lock, bench.lesson.lock:
            self._history.discard(_KIND, bench.id)
            self._benches.pop(bench.id, None)
            bench.lesson.pace, bench.unsaved_since = 0, None
        bench.feed.changed()
        self.feed.changed()

    def tick(self) -> None:
        """Play the background games that are due. If there are too many, the lessons take turns."""
        benches, began = list(self._benches.copy().values()), time.monotonic()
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
        for bench in self._benches.copy().values():
            self._keep(bench)

    def _keep(self, bench: Bench) -> None:
        with bench.lesson.lock, contextlib.suppress(SparringError):  # It stays unsaved, and is tried again.
            self._catch_up(bench)
            if bench.unsaved_since:
                self._save(bench)

    def _save(self, bench: Bench) -> None:
        content = {"owner": bench.owner, "teachers": bench.teachers, **bench.lesson.stored()}
        bench.revision = self._history.keep(_KIND, bench.id, content, over=bench.revision)
        bench.unsaved_since = None
