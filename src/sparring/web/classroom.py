"""Every pupil's matchbox lesson: who owns which, playing their background games, and keeping them."""

import contextlib
import itertools
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from sparring.table.history import History, new_id
from sparring.table.lesson import Lesson, Plan
from sparring.util.errors import SparringError
from sparring.util.language import tr
from sparring.web import limits
from sparring.web.feeds import Feed
from sparring.web.visitors import Visitor

_KIND = "lesson"
_SECONDS_A_TICK = 0.03  # For all the lessons together.
_SAVING_SECONDS = 0.2  # One lesson's background games are saved this often, each lesson's in turn.
_UNWATCHED_SECONDS = 600


@dataclass
class OpenLesson:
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
        self._lessons: dict[str, OpenLesson] = {}
        self._turns, self._saved_at = itertools.count(), 0.0

    def _current(self) -> dict[str, OpenLesson]:
        """The lessons as the history has them, which another process may have changed."""
        with self._lock:
            revisions = self._history.revisions(_KIND)
            for name in self._lessons.keys() - revisions.keys():
                self._lessons.pop(name).feed.changed()
            for name, revision in revisions.items():
                if opened := self._lessons.get(name):
                    if opened.revision < revision:
                        self._catch_up(opened)
                elif (stored := self._history.document(_KIND, name)).content:
                    whose = stored.content["owner"], stored.content.get("teachers", False)
                    self._lessons[name] = OpenLesson(name, *whose, Lesson.from_stored(stored.content), stored.revision)
            return self._lessons.copy()

    def _catch_up(self, opened: OpenLesson, *, regardless: bool = False) -> None:
        with opened.lesson.lock:
            revision, content = self._history.document(_KIND, opened.id)
            if content and (regardless or revision != opened.revision):
                opened.lesson.restore(content)
                opened.owner, opened.revision, opened.unsaved_since = content["owner"], revision, None
                opened.feed.changed()

    def seen_by(self, visitor: Visitor) -> list[OpenLesson]:
        return [opened for opened in self._current().values() if visitor.teacher or opened.owner == visitor.id]

    def find(self, name: str, visitor: Visitor) -> OpenLesson:
        opened = self._current().get(name)
        if opened is None or not (visitor.teacher or opened.owner == visitor.id):
            raise limits.not_found()
        return opened

    def open(self, visitor: Visitor, plan: Plan) -> OpenLesson:
        with self._lock:
            if not visitor.teacher and len(self.seen_by(visitor)) >= limits.LESSONS_A_PUPIL:
                raise limits.too_many(
                    tr("You have {count} sets of boxes. Reset one instead.", count=limits.LESSONS_A_PUPIL)
                )
            if sum(not opened.teachers for opened in self._current().values()) >= limits.LESSONS:
                raise limits.too_many(
                    tr("The class has {count} sets of boxes. Ask the teacher to delete some.", count=limits.LESSONS)
                )
            self._save(opened := OpenLesson(new_id(), visitor.id, visitor.teacher, Lesson(plan)))
            self._lessons[opened.id] = opened
        self.feed.changed()
        return opened

    @contextlib.contextmanager
    def changing(self, opened: OpenLesson) -> Iterator[Lesson]:
        """What the block does is saved before it is shown, or else taken back."""
        with opened.lesson.lock:
            yield opened.lesson
            try:
                self._save(opened)
            except SparringError:
                self._catch_up(opened, regardless=True)
                raise
        opened.watched_at = time.monotonic()
        opened.feed.changed()
        self.feed.changed()

    def delete(self, opened: OpenLesson) -> None:
        with self._lock, opened.lesson.lock:
            self._history.discard(_KIND, opened.id)
            self._lessons.pop(opened.id, None)
            opened.lesson.pace, opened.unsaved_since = 0, None
        opened.feed.changed()
        self.feed.changed()

    def tick(self) -> None:
        """Play the background games that are due. If there are too many, the lessons take turns."""
        lessons, began = list(self._lessons.copy().values()), time.monotonic()
        running = [opened for opened in lessons if opened.lesson.pace]
        for _ in running:
            self._play(running[next(self._turns) % len(running)], _SECONDS_A_TICK / len(running))
            if time.monotonic() - began > 2 * _SECONDS_A_TICK:
                break
        unsaved = [opened for opened in lessons if opened.unsaved_since]
        if unsaved and began - self._saved_at > _SAVING_SECONDS:
            self._saved_at = began
            self._keep(min(unsaved, key=lambda opened: opened.unsaved_since or 0))

    def _play(self, opened: OpenLesson, seconds: float) -> None:
        now = time.monotonic()
        if opened.feed.watched or self.feed.watched:
            opened.watched_at = now
        opened.lesson.prepare()
        with opened.lesson.lock:
            if now - opened.watched_at > _UNWATCHED_SECONDS:
                opened.lesson.set_pace(0)
            elif not opened.lesson.tick(seconds):
                return
            opened.unsaved_since = opened.unsaved_since or now
        opened.feed.changed()
        self.feed.changed()

    def close(self) -> None:
        for opened in self._lessons.copy().values():
            self._keep(opened)

    def _keep(self, opened: OpenLesson) -> None:
        with opened.lesson.lock, contextlib.suppress(SparringError):  # It stays unsaved, and is tried again.
            self._catch_up(opened)
            if opened.unsaved_since:
                self._save(opened)

    def _save(self, opened: OpenLesson) -> None:
        content = {"owner": opened.owner, "teachers": opened.teachers, **opened.lesson.stored()}
        opened.revision = self._history.keep(_KIND, opened.id, content, over=opened.revision)
        opened.unsaved_since = None
