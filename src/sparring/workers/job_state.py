"""What runs on a cluster's workers: each keeps what it was sent, until the job ends."""

import contextlib
import pickle
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from sparring.util import stopping

_MOST_JOBS = 4  # A client that was killed cannot say that its job has ended.


class JobLost(Exception):
    """This worker has been restarted since it was sent the job."""


class JobState:
    """One job on one worker. Its slots' objects are made on first use, and `stack` closes them."""

    def __init__(self, factory: Callable[["JobState"], Any]) -> None:
        self.stack = contextlib.ExitStack()
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        self.cut_short, self.stop = threading.Event(), threading.Event()
        self._factory, self._objects = factory, dict[int, Any]()
        self._busy, self._state, self._making = 0, threading.Condition(), threading.Lock()

    @contextlib.contextmanager
    def slot_object(self, number: int) -> Iterator[Any]:
        with self._state:
            self._busy += 1
        token = stopping.signal.set(self.stop)
        try:
            with self._making:
                if number not in self._objects:
                    self._objects[number] = self._factory(self)
            yield self._objects[number]
        except stopping.Stopped:
            raise JobLost from None
        finally:
            stopping.signal.reset(token)
            with self._state:
                self._busy -= 1
                self._state.notify_all()

    def close(self) -> None:
        self.stop.set()
        with self._state:
            self._state.wait_for(lambda: not self._busy)
        self._objects.clear()
        self.stack.close()


_jobs: dict[str, JobState] = {}


def open_job(job: str, factory: bytes) -> None:
    _jobs[job] = JobState(pickle.loads(factory))
    for old in list(_jobs)[:-_MOST_JOBS]:
        close_job(old)


def call(job: str, number: int, request: bytes) -> Any:
    if (state := _jobs.get(job)) is None:
        raise JobLost
    function, values = pickle.loads(request)
    with state.slot_object(number) as slot_object:
        return function(slot_object, *values)


def cut_short(job: str) -> None:
    if state := _jobs.get(job):
        state.cut_short.set()


def close_job(job: str) -> None:
    """It is called on the worker's event loop, which must not wait."""
    if state := _jobs.pop(job, None):
        threading.Thread(target=state.close).start()
