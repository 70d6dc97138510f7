"""Starts background threads."""

import contextvars
import threading
from collections.abc import Callable


def start_daemon(target: Callable[..., object], *values: object) -> threading.Thread:
    """It has the caller's context, and so speaks the caller's language. It does not keep the process alive."""
    thread = threading.Thread(target=contextvars.copy_context().run, args=(target, *values), daemon=True)
    thread.start()
    return thread
