"""The server's end of the talk with a worker process."""

import contextlib
import itertools
import json
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from typing import Any

from sparring.util import language, stopping
from sparring.util.errors import AgentError
from sparring.util.threads import start_daemon

OnMessage = Callable[[dict[str, Any] | None], None]


class WorkerEnded(Exception):
    """The worker ended before it answered."""


class WorkerProcess:
    def __init__(self, order: Mapping[str, object]) -> None:
        command, pipe = [sys.executable, "-P", "-m", "sparring.web.worker"], subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8")
        self._lock = threading.Lock()
        self._numbers, self._asked = itertools.count(), dict[int, Future[Any]]()
        self.ready, self.ended = threading.Event(), threading.Event()
        self._send({**order, "language": language.current()})

    def listen(self, on_message: OnMessage) -> None:
        """`on_message` gets each message, and None once the process has ended."""
        start_daemon(self._listen, on_message)

    @property
    def succeeded(self) -> bool:
        return self._process.returncode == 0

    def ask(self, **question: object) -> Any:
        answer = self._asked[number := next(self._numbers)] = Future()
        try:
            self._send({**question, "number": number})
            while not wait([answer], stopping.POLL_SECONDS).done:
                stopping.check()
                if self.ended.is_set():
                    raise WorkerEnded
            return answer.result()
        finally:
            del self._asked[number]

    def stop(self) -> None:
        """Ask it to save and end."""
        with self._lock, contextlib.suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()

    def kill(self) -> None:
        self._process.kill()
        self.ended.wait()

    def _send(self, message: Mapping[str, object]) -> None:
        with self._lock, contextlib.suppress(OSError, ValueError):  # It has been stopped, or has died.
            print(json.dumps(message), file=self._process.stdin, flush=True)

    def _listen(self, on_message: OnMessage) -> None:
        assert self._process.stdout
        try:
            with self._process.stdout as lines:
                for line in lines:
                    if line.endswith("\n"):
                        self._take(json.loads(line), on_message)
            self.stop()
            self._process.wait()
            on_message(None)
        finally:
            self.ended.set()
            self.ready.set()

    def _take(self, message: dict[str, Any], on_message: OnMessage) -> None:
        if "reply" not in message:
            ready = message.pop("ready", False)
            on_message(message)
            if ready:
                self.ready.set()
        elif answer := self._asked.get(message["reply"]):
            if "refusal" in message:
                answer.set_exception(AgentError(message["refusal"]))
            else:
                answer.set_result(message["answer"])
