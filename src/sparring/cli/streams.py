"""Standard streams that outlast their reader, so that a closed terminal or pipe never costs a command its files."""

import contextlib
import errno
import os
import sys
from collections.abc import Iterator
from typing import Any, TextIO

from sparring.util import terminal

_NO_READER = (errno.EPIPE, errno.EIO, errno.EINVAL, errno.ECONNRESET)  # Windows gives EINVAL for a closed pipe.


class Unread(BaseException):
    """The reader has gone, from a command that had nothing to do but print."""


class _SafeStream:
    """Once nobody reads the stream, it leads nowhere."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.needed = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def isatty(self) -> bool:
        return terminal.is_terminal(self._stream)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
        except OSError as error:
            self._let_go(error)
        return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._let_go(error)

    def _let_go(self, error: OSError) -> None:
        if error.errno not in _NO_READER:
            raise error
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), self._stream.fileno())
        if self.needed:
            raise Unread from error


_stdout: _SafeStream | None = None


def prepare() -> None:
    """Set up the streams of the process."""
    global _stdout
    if sys.platform == "win32" and sys.stdin and not terminal.is_terminal(sys.stdin):
        _move_input()
    # In a pipe or a file, Windows would use a code page that lacks the boards' and most people's letters.
    encoding = "utf-8" if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ else None
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed from the start.
            setattr(sys, name, open(os.devnull, "r+", encoding="utf-8"))  # noqa: SIM115
        if hasattr(stream := getattr(sys, name), "reconfigure"):
            stream.reconfigure(encoding=encoding, errors="replace", newline=None)
    if sys.platform == "win32":
        terminal.enable_escape_codes(sys.stdout)
        terminal.enable_escape_codes(sys.stderr)
    sys.stdout = _stdout = _SafeStream(sys.stdout)
    sys.stderr = _SafeStream(sys.stderr)


def _move_input() -> None:
    """On Windows, loading a library can wait for as long as another thread reads the standard handle of a pipe."""
    sys.stdin = os.fdopen(os.dup(0), encoding=sys.stdin.encoding)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)


@contextlib.contextmanager
def only_printing(so: bool = True) -> Iterator[None]:
    """Meanwhile there is no file to write, so the command ends when its output is closed, as by `head`."""
    if _stdout:
        _stdout.needed = so
    try:
        yield
    finally:
        if _stdout:
            _stdout.needed = False
