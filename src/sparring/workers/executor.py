"""The one executor. Kernels release the GIL, so threads run them in parallel."""

import contextlib
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from sparring.util import stopping
from sparring.util.settings import require
from sparring.util.threads import start_daemon

R = TypeVar("R")

MAX_THREADS = 256
_GRACE_SECONDS = 0.4


def check_threads(threads: int) -> None:
    require("threads", threads, 1, MAX_THREADS)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_together(jobs: Sequence[Callable[[], R]]) -> list[R]:
    """Run each job on a thread of its own, and return their results in order.

    A single job runs on the caller's thread. If one fails, or the caller is interrupted, the others stop at
    their next `stopping.check()`, and the first error is raised.
    """
    if len(jobs) == 1:
        return [jobs[0]()]
    with alongside(jobs) as results:
        return results


@contextlib.contextmanager
def alongside(jobs: Sequence[Callable[[], R]]) -> Iterator[list[R]]:
    """The same, while the caller works too. The list of results is whole once the block has ended."""
    results: list[Any] = [None] * len(jobs)
    failures: list[BaseException] = []
    cancelled = threading.Event()
    ends = [threading.Event() for _ in jobs]  # After Ctrl-C inside `Thread.join`, a running thread can pass for ended.

    def work(index: int) -> None:
        stopping.signal.set(cancelled)
        try:
            results[index] = jobs[index]()
        except BaseException as error:
            failures.append(error)
            cancelled.set()
        finally:
            ends[index].set()

    try:
        for index in range(len(jobs)):
            start_daemon(work, index)  # An agent that never returns must not keep the process alive.
        yield results
        for end in ends:
            while not end.is_set() and not cancelled.is_set():
                stopping.check()
                end.wait(stopping.POLL_SECONDS)
        if failures:
            raise failures[0]
    finally:
        cancelled.set()
        deadline = time.monotonic() + _GRACE_SECONDS
        for end in ends:
            end.wait(max(0.0, deadline - time.monotonic()))
