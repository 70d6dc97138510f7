"""Knows what is being compiled, here and by the process that works ahead."""

import logging
from typing import Any

from sparring.catalog.games import in_full
from sparring.core import kernels
from sparring.web.helper import Helper
from sparring.web.shelf import Shelf


class Notices(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._latest: str | None = None
        self._ahead: dict[str, Any] = {}
        self._helper: Helper | None = None

    def emit(self, record: logging.LogRecord) -> None:
        self._latest = record.getMessage()

    def warm_up(self, shelf: Shelf) -> None:
        self._ahead = {"warming": None, "notice": None}
        self._helper = Helper({"kind": "warm-up", "games": {name: in_full(game) for name, game in shelf.games.items()}})
        self._helper.listen(self._hear)

    def _hear(self, news: dict[str, Any] | None) -> None:
        self._ahead = {} if news is None else self._ahead | news

    def stop(self) -> None:
        if self._helper:
            self._helper.kill()

    def status(self) -> dict[str, object]:
        ahead = self._ahead
        if not kernels.busy():
            self._latest = None
        return {
            "compiling": self._latest,
            "warming_up": bool(ahead),
            "preparing": ahead.get("warming") if ahead.get("notice") else None,
        }
