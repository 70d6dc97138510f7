"""Puts a referee at a hosted table, and tells a device what it saw and what to say."""

import threading
import time
from typing import Any

import numpy as np

from sparring.core.position import Move
from sparring.devices.draughts_board.referee import Referee
from sparring.devices.vision.finder import read_corners
from sparring.devices.vision.grid import Points
from sparring.devices.vision.pictures import decode
from sparring.table import commentary
from sparring.table.hosted import HostedTable
from sparring.table.status import standing
from sparring.util.language import mark, tr
from sparring.web import limits

looking = limits.ConcurrencyLimit(
    limits.PICTURES_AT_ONCE, mark("Too many pictures are being looked at. Send the next in a moment.")
)
_REPLY_SECONDS = limits.THINKING_SECONDS + 1


def _lines(side: int) -> Points:
    steps = range(side + 1)
    return np.array([[(at, step)[::way] for step in steps] for way in (1, -1) for at in steps], float)


class TableCamera:
    def __init__(self, table: HostedTable, seats: list[int]) -> None:
        self._table, self._seats, self._lock = table, seats, threading.Lock()
        self._said: list[str] = []
        self._referee = Referee(table.sitting, seats, self._said.append)
        self._told = [step.serial for step in table.sitting.steps]
        if self._told and table.sitting.steps[-1].position.turn not in seats:
            self._told.pop()  # The opponent's last move may be yet to be made on the board.
        self._ended, self._scale = False, 1.0

    def look(self, data: bytes, settled: bool, corners: str | None) -> dict[str, Any]:
        """A settled picture's answer waits for an agent's reply, since no other picture may follow to fetch it."""
        with looking.entered():
            image, scale = decode(data, tr("The picture"), limits.FRAME_PIXELS)
            with self._lock:
                self._scale = scale
                if corners is not None:
                    self._referee.tracker.place(None if corners == "find" else read_corners(corners) / scale)
                ply = self._narrate()
                if not self._table.over:
                    self._make(self._referee.look(image, time.monotonic(), settled=settled), ply)
        return self._report(settled)

    def answer(self, word: str) -> dict[str, Any]:
        with self._lock:
            ply = self._narrate()
            if word == "swap":
                self._referee.swap_sides()
            else:
                self._make(self._referee.answer(word == "yes"), ply)
        return self._report(True)

    def _make(self, moves: tuple[Move, ...], ply: int) -> None:
        for later, move in enumerate(moves):
            self._table.move(self._seats, str(move), ply + later)

    def _narrate(self) -> int:
        """Say what has happened in the game since the last time, and return its plies."""
        with self._table.lock:
            sitting = self._table.sitting
            serials = [step.serial for step in sitting.steps]
            kept = len(set(serials) & set(self._told))
            if kept < len(self._told):
                self._said.append(tr("The move is taken back. Put the pieces back as they were."))
            for step in sitting.steps[kept:]:
                self._said.append(
                    commentary.on_a_move(step.position, step.move, own=step.position.turn not in self._seats)
                )
            if self._table.over and not self._ended:
                self._said.append(standing(sitting, [seat.name for seat in self._table.setup.seats]))
            self._told, self._ended = serials, self._table.over
            return len(serials)

    def _report(self, waits: bool) -> dict[str, Any]:
        deadline = time.monotonic() + _REPLY_SECONDS * waits
        while self._table.thinking and time.monotonic() < deadline:
            time.sleep(0.02)
        with self._lock:
            plies, referee, grid = self._narrate(), self._referee, self._referee.tracker.grid
            said, self._said[:] = self._said.copy(), []
            return {
                "state": referee.state,
                "said": [{"text": text, "speech": commentary.pronounced(text)} for text in said],
                "question": referee.question and str(referee.question),
                "corners": grid and (self._scale * grid.corners).round(1).tolist(),
                "lines": grid and (self._scale * grid.to_picture(_lines(grid.side))).round(1).tolist(),
                "seen": None if referee.seen is None else referee.seen.tolist(),
                "plies": plies,
                "thinking": self._table.thinking,
                "over": self._table.over,
            }
