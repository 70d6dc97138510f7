"""Starts background threads."""

import contextvars
import threading
from collections.abc import Callable

_COMPILING = "compiling ahead"


def start_daemon(target: Callable[..., object], *values: object) -> threading.Thread:
    """It has the caller's context, and so speaks the caller's language. It does not keep the process alive."""
    thread = threading.Thread(target=contextvars.copy_context().run, args=(target, *values), daemon=True)
    thread.start()
    return thread


def start_compiling(target: Callable[[], object]) -> None:
    """A daemon that compiles ahead of need, which nobody waits for."""
    start_daemon(target).name = _COMPILING


def compiling() -> list[threading.Thread]:
    """Those of `start_compiling` that are still at work."""
    return [thread for thread in threading.enumerate() if thread.name == _COMPILING]
