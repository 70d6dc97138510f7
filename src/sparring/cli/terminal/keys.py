"""Single key presses, on Unix and on Windows."""

import codecs
import contextlib
import os
import re
import signal
import sys
import time
from collections import deque
from collections.abc import Iterator

END, ENTER, BACKSPACE, ESCAPE = "end", "enter", "backspace", "escape"

_KEY = re.compile(r"\x1b[\[O][0-9;]*[@-~]|\r\n|.", re.DOTALL)
_UNFINISHED = re.compile(r"\x1b(?:[\[O][0-9;]*)?\Z")
_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
_CONTROLS = {"\r": ENTER, "\n": ENTER, "\r\n": ENTER, "\x7f": BACKSPACE, "\b": BACKSPACE, "\x04": END, "\x1b": ESCAPE}
_SEQUENCE_SECONDS = 0.05  # How long the rest of an arrow key's sequence may lag behind.


def split(typed: str) -> list[str]:
    """Terminal input as keys: a character, an arrow's direction, or one of this module's names."""
    keys = [_ARROWS.get(key[-1], "") if len(key) > 2 else _CONTROLS.get(key, key) for key in _KEY.findall(typed)]
    return [key for key in keys if key]


class Keyboard:
    """The keys pressed so far, in order. None is lost while an agent thinks."""

    def __init__(self) -> None:
        self._waiting: deque[str] = deque()
        self._decoder = codecs.getincrementaldecoder(sys.stdin.encoding or "utf-8")("ignore")

    def next(self, timeout: float | None) -> str | None:
        """The next key, or None if none comes in time."""
        if not self._waiting:
            typed = self._read(timeout)
            if _UNFINISHED.search(typed):
                typed += self._read(_SEQUENCE_SECONDS)
            self._waiting.extend(split(typed))
        return self._waiting.popleft() if self._waiting else None

    def _read(self, timeout: float | None) -> str:
        if sys.platform == "win32":
            import msvcrt

            deadline = None if timeout is None else time.monotonic() + timeout
            while not msvcrt.kbhit():
                if deadline is not None and time.monotonic() >= deadline:
                    return ""
                time.sleep(0.01)
            key = msvcrt.getwch()
            if key not in "\x00\xe0":
                return key
            return {"H": "\x1b[A", "P": "\x1b[B", "M": "\x1b[C", "K": "\x1b[D"}.get(msvcrt.getwch(), "")
        import select

        if not select.select([sys.stdin], [], [], timeout)[0]:
            return ""
        try:
            data = os.read(sys.stdin.fileno(), 1024)
        except OSError:  # The terminal has gone.
            data = b""
        return self._decoder.decode(data) if data else "\x04"


@contextlib.contextmanager
def open_keyboard() -> Iterator[Keyboard]:
    """Take keys as they are pressed, without echo. Ctrl-C still interrupts, and the terminal is put back."""
    with contextlib.ExitStack() as stack:
        if sys.platform != "win32":
            import termios
            import tty

            stack.enter_context(contextlib.suppress(termios.error))
            stack.callback(termios.tcsetattr, sys.stdin, termios.TCSAFLUSH, termios.tcgetattr(sys.stdin))
            tty.setcbreak(sys.stdin, termios.TCSANOW)
            # After Ctrl-Z, the shell hands the terminal back in its own mode.
            previous = signal.signal(signal.SIGCONT, lambda *_: tty.setcbreak(sys.stdin, termios.TCSANOW))
            stack.callback(signal.signal, signal.SIGCONT, previous)
        yield Keyboard()
