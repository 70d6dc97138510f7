"""Keeps a check readable when the rules print, and says where they are when they hang."""

import contextlib
import logging
import os
import sys
import threading
import traceback
from collections.abc import Iterator
from types import FrameType

from sparring.util.user_code import Place, is_users

PATIENCE_SECONDS = 3.0
_log = logging.getLogger("sparring")


@contextlib.contextmanager
def supervised() -> Iterator[None]:
    done = threading.Event()
    threading.Thread(target=_watch, args=(threading.get_ident(), done), daemon=True).start()
    try:
        with open(os.devnull, "w", encoding="utf-8", errors="ignore") as nowhere, contextlib.redirect_stdout(nowhere):
            yield
    finally:
        done.set()


def _watch(thread: int, done: threading.Event) -> None:
    """Warn once if one call of the rules is still running after a whole wait."""
    before: list[FrameType] = []
    while not done.wait(PATIENCE_SECONDS):
        stack = [frame for frame, _ in traceback.walk_stack(sys._current_frames()[thread])]
        # Only the frames inside the check count, not those of the program that asked for it.
        inside = next(at for at, frame in enumerate(stack) if not _is_callee(frame))
        now = list(filter(is_users, stack[:inside]))
        if stuck := next((frame for frame in now if frame in before), None):
            place = Place(stuck.f_code.co_filename, stuck.f_lineno)
            _log.warning("%s has run for seconds without returning. If that loop never ends, press Ctrl-C.", place)
            return
        before = now


def _is_callee(frame: FrameType) -> bool:
    return frame.f_back is not None and frame.f_globals.get("__package__") != __package__
