"""Cooperative cancellation: lets long work on another thread notice that it is no longer wanted."""

import subprocess
import sys
import threading
from contextvars import ContextVar
from typing import Any

POLL_SECONDS = 0.05

# For `Popen`, so that the terminal's Ctrl-C reaches only us, and we decide how the child stops.
OWN_GROUP: dict[str, Any]
if sys.platform == "win32":
    OWN_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    OWN_GROUP = {"start_new_session": True}

signal: ContextVar[threading.Event | None] = ContextVar("signal", default=None)


class Stopped(BaseException):
    """Unwinds a worker thread, as KeyboardInterrupt unwinds the main one."""


def check() -> None:
    """Raise `Stopped` if this thread's work was cancelled. Call it between slices of compiled work."""
    event = signal.get()
    if event is not None and event.is_set():
        raise Stopped
