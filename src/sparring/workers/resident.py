"""What runs on a cluster's workers: each keeps what it was sent, until the job ends."""

import contextlib
import pickle
import tempfile
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from sparring.core import stopping

_MOST_JOBS = 4  # A client that was killed cannot say that its job has ended.


class Forgotten(Exception):
    """This worker has been restarted since it was sent the job."""


class Home:
    """One job on one worker. Its `things` are made on first use, and `stack` closes them."""

    def __init__(self, recipe: Callable[["Home"], Any]) -> None:
        self.stack = contextlib.ExitStack()
        self.folder = Path(self.stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        self.hurry, self.stop = threading.Event(), threading.Event()
        self._recipe, self._things = recipe, dict[int, Any]()
        self._busy, self._state, self._making = 0, threading.Condition(), threading.Lock()

    @contextlib.contextmanager
    def thing(self, number: int) -> Iterator[Any]:
        with self._state:
            self._busy += 1
        token = stopping.signal.set(self.stop)
        try:
            with self._making:
                if number not in self._things:
                    self._things[number] = self._recipe(self)
            yield self._things[number]
        except stopping.Stopped:
            raise Forgotten from None
        finally:
            stopping.signal.reset(token)
            with self._state:
                self._busy -= 1
                self._state.notify_all()

    def close(self) -> None:
        self.stop.set()
        with self._state:
            self._state.wait_for(lambda: not self._busy)
        self._things.clear()
        self.stack.close()


_homes: dict[str, Home] = {}


def move_in(job: str, recipe: bytes) -> None:
    _homes[job] = Home(pickle.loads(recipe))
    for old in list(_homes)[:-_MOST_JOBS]:
        move_out(old)


def call(job: str, number: int, request: bytes) -> Any:
    if job not in _homes:
        raise Forgotten
    function, values = pickle.loads(request)
    with _homes[job].thing(number) as thing:
        return function(thing, *values)


def hurry(job: str) -> None:
    if home := _homes.get(job):
        home.hurry.set()


def move_out(job: str) -> None:
    """It is called on the worker's event loop, which must not wait."""
    if home := _homes.pop(job, None):
        threading.Thread(target=home.close).start()
