"""Lets long work on another thread notice that it is no longer wanted."""

import threading
from contextvars import ContextVar

POLL_SECONDS = 0.05

signal: ContextVar[threading.Event | None] = ContextVar("signal", default=None)


class Stopped(BaseException):
    """Unwinds a worker thread, as KeyboardInterrupt unwinds the main one."""


def check() -> None:
    """Raise `Stopped` if this thread's work was cancelled. Call it between slices of compiled work."""
    event = signal.get()
    if event is not None and event.is_set():
        raise Stopped
