"""Lets code that waits call the hub, whose library needs an event loop that never stops."""

import asyncio
import concurrent.futures
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

from sparring.devices.pybricks.bluetooth import Connection
from sparring.devices.pybricks.protocol import Link, Request, Status

T = TypeVar("T")

_WAKE_SECONDS = 0.1  # On Windows, Ctrl-C does not end a wait.


class BlockingLink(Link):
    """The loop has a thread of its own, so the hub hears from us also while an agent thinks."""

    def __init__(self, name: str) -> None:
        self.name, self.firmware, self.runs = name, "", 0
        self._connection, self._closing = Connection(name), asyncio.Event()
        self._runner = asyncio.Runner(loop_factory=asyncio.new_event_loop)
        self._loop = self._runner.get_loop()
        self._thread = threading.Thread(target=self._serve, name="pybricks", daemon=True)
        self._thread.start()

    def _serve(self) -> None:
        with self._runner:
            self._runner.run(self._closing.wait())

    def _call(self, work: Coroutine[Any, Any, T]) -> T:
        future = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            while not future.done():
                concurrent.futures.wait([future], _WAKE_SECONDS)
            return future.result()
        finally:
            future.cancel()

    def connect(self) -> None:
        try:
            self._call(self._connection.connect())
        finally:
            self.firmware, self.runs = self._connection.firmware, self._connection.runs

    def ask(self, request: Request, number: int = 0) -> Status:
        return self._call(self._connection.ask(request, number))

    def close(self) -> None:
        if not self._thread.is_alive():
            return
        try:
            self._call(self._connection.close())
        finally:
            self._loop.call_soon_threadsafe(self._closing.set)
            self._thread.join()
