"""An outside program that is spoken to in lines, and that is never left running."""

import atexit
import contextlib
import os
import queue
import shutil
import subprocess
import threading
import time
from collections import deque
from typing import IO

import psutil

from sparring.arena.outside.process_group import ProcessGroup
from sparring.util import shell, stopping
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.util.threads import start_daemon

_LONGEST_LINE, _MOST_LINES = 1 << 16, 1 << 10
_GRACE_SECONDS = 0.5


class ProgramFailed(Exception):
    """The program has ended, or has not answered in time. The message completes "It ..."."""


def words_of(command: str) -> list[str]:
    """A command as a shell would split it, once it is certain that its program exists."""
    try:
        words = [command] if os.path.isfile(command) else shell.split(command)
    except ValueError as error:
        raise SettingError(f"The command {command!r} cannot be split into words: {error}. Check its quotes.") from None
    if not words:
        raise SettingError("There is no command after the colon. Name the program, as in hub:./engine")
    name = os.path.expanduser(words[0])
    if not (program := shutil.which(name) or shutil.which(os.path.join(os.curdir, name))):
        cause = tr("is not a program that may be run") if os.path.exists(name) else tr("was not found")
        raise SettingError(
            tr("{name} {cause}. Give the path of a program, or name its interpreter first.", name=name, cause=cause)
        )
    return [program, *words[1:]]


class Process:
    """Threads do the reading and writing, so that nothing the program does can block its caller."""

    def __init__(self, words: list[str]) -> None:
        try:
            self._group = ProcessGroup(words)
        except OSError as error:
            raise ProgramFailed(f"could not be started ({error.strerror})") from error
        self._child = self._group.leader
        self._output = queue.Queue[str | None](_MOST_LINES)
        self._input = queue.SimpleQueue[str | None]()
        self._last_error, self._closed = deque[str](maxlen=1), threading.Event()
        self._threads: list[threading.Thread] = []
        atexit.register(self.close)
        self._threads = [
            start_daemon(self._write_input, self._child.stdin),
            start_daemon(self._read_output, self._child.stdout),
            start_daemon(self._read_errors, self._child.stderr),
        ]

    def send(self, line: str) -> None:
        self._input.put(line)

    def receive(self, deadline: float) -> str | None:
        """The next line, or None if there is none by the deadline, which goes by `time.monotonic`."""
        while (left := deadline - time.monotonic()) > 0:
            stopping.check()
            with contextlib.suppress(queue.Empty):
                if (line := self._output.get(timeout=min(left, stopping.POLL_SECONDS))) is None:
                    raise ProgramFailed(self._why_ended())
                return line
        return None

    def _why_ended(self) -> str:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(_GRACE_SECONDS)
        self._threads[-1].join(_GRACE_SECONDS)
        status = self._child.returncode
        ending = "closed its output" if status is None else f"died with exit status {status}"
        return ending + "".join(f" ({line[:200]})" for line in self._last_error)

    def close(self, grace: float = 0.0) -> None:
        """Let it end by itself for so many seconds, then kill it and all that it started."""
        atexit.unregister(self.close)
        self._input.put(None)
        self._closed.set()
        descendants = []
        with contextlib.suppress(psutil.Error):
            descendants = psutil.Process(self._child.pid).children(recursive=True) if self._child.poll() is None else []
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._child.wait(grace)
        finally:
            self._group.kill()
            for descendant in descendants:
                with contextlib.suppress(psutil.Error):
                    descendant.kill()
            self._child.kill()
            self._child.wait()
        for thread in self._threads:
            thread.join(_GRACE_SECONDS)

    def _write_input(self, stream: IO[bytes]) -> None:
        with contextlib.suppress(OSError), stream:
            while (line := self._input.get()) is not None:
                stream.write(f"{line}\n".encode())
                stream.flush()

    def _read_output(self, stream: IO[bytes]) -> None:
        with contextlib.suppress(OSError), stream:
            while line := stream.readline(_LONGEST_LINE):
                self._pass_on(line.decode(errors="replace").strip())
        self._pass_on(None)

    def _pass_on(self, line: str | None) -> None:
        while not self._closed.is_set():
            with contextlib.suppress(queue.Full):
                self._output.put(line, timeout=stopping.POLL_SECONDS)
                return

    def _read_errors(self, stream: IO[bytes]) -> None:
        with contextlib.suppress(OSError), stream:
            while line := stream.readline(_LONGEST_LINE):
                self._last_error.extend(filter(None, [line.decode(errors="replace").strip()]))
