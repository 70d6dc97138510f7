"""Knows what is being compiled, here and by the process that works ahead."""

import logging
from typing import Any

from sparring.catalog.games import in_full
from sparring.jit import kernels
from sparring.web.games import OfferedGames
from sparring.web.worker_process import WorkerProcess


class CompileStatus(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._latest: str | None = None
        self._ahead: dict[str, Any] = {}
        self._worker: WorkerProcess | None = None

    def emit(self, record: logging.LogRecord) -> None:
        self._latest = record.getMessage()

    def warm_up(self, games: OfferedGames) -> None:
        self._ahead = {"warming": None, "notice": None}
        self._worker = WorkerProcess(
            {"kind": "warm-up", "games": {name: in_full(game) for name, game in games.named.items()}}
        )
        self._worker.listen(self._on_message)

    def _on_message(self, message: dict[str, Any] | None) -> None:
        self._ahead = {} if message is None else self._ahead | message

    def stop(self) -> None:
        if self._worker:
            self._worker.kill()

    def status(self) -> dict[str, object]:
        ahead = self._ahead
        if not kernels.busy():
            self._latest = None
        return {
            "compiling": self._latest,
            "warming_up": bool(ahead),
            "preparing": ahead.get("warming") if ahead.get("notice") else None,
        }
