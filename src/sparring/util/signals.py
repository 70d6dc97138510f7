"""The signals that ask a program to end: Ctrl-C, `kill`, and the hang-up of a terminal that was closed.

Windows has SIGBREAK in place of the hang-up: for Ctrl-Break, and for a console window that is closed.
"""

import contextlib
import functools
import signal
import sys
import threading
from collections.abc import Callable, Iterator

ENDING = tuple(number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"))
_WINDOW_CLOSED = 2  # CTRL_CLOSE_EVENT
_acted_on: set[int] = set()  # Those that have begun to end the program, other than Ctrl-C.


@contextlib.contextmanager
def caught(handler: Callable[[int], None]) -> Iterator[None]:
    """Meanwhile they only call `handler`, which is to end the work. For `interrupt_once`, that was the first."""

    def act(number: int) -> None:
        if number != signal.SIGINT:
            _acted_on.add(number)
        handler(number)

    with _diverted(act):
        yield


@contextlib.contextmanager
def _diverted(handler: Callable[[int], None]) -> Iterator[None]:
    """One that is ignored, as `nohup` has SIGHUP, stays so."""
    with contextlib.ExitStack() as stack:
        for number in ENDING if threading.current_thread() is threading.main_thread() else ():
            if (previous := signal.getsignal(number)) != signal.SIG_IGN or number == signal.SIGINT:
                signal.signal(number, lambda received, _: handler(received))
                stack.callback(signal.signal, number, signal.SIG_DFL if previous is None else previous)
        yield


@contextlib.contextmanager
def held() -> Iterator[None]:
    """They take effect only after the block, so that what it saves is whole."""
    received: list[int] = []
    with _diverted(received.append):
        yield
    if received:
        signal.raise_signal(received[0])


def interrupt_once() -> None:
    """From now on, SIGTERM or SIGHUP unwinds the program as Ctrl-C does, so that it saves and leaves no child running.

    Only the first does. A closed terminal sends two, and the second would break off that very work.
    """

    def interrupt(number: int, _: object) -> None:
        if not _acted_on:
            _acted_on.add(number)
            raise KeyboardInterrupt

    for number in ENDING:
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, interrupt)
    outlast_window()


@functools.cache  # This keeps the handler alive.
def outlast_window() -> object:
    """From now on, a closed console window leaves the program time to save.

    Windows ends a process as soon as its handler of that event returns, and Python's returns before any Python has run.
    This one never returns, so the program has the five seconds that Windows allows.
    """
    handler = None
    if sys.platform == "win32":
        import ctypes

        def on_event(event: int) -> bool:
            if event == _WINDOW_CLOSED:
                signal.raise_signal(signal.SIGBREAK)
                threading.Event().wait()
            return False

        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_ulong)(on_event)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
    return handler
