"""How long a searching agent may think."""

import dataclasses
import logging
import math
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from sparring.core import stopping
from sparring.core.errors import SettingError
from sparring.core.settings import build, require
from sparring.core.units import Seconds
from sparring.workers.executor import check_threads

MAX_DEPTH = 200
UNLIMITED = 1 << 62
_SLICE_SECONDS = 0.02
_FIRST_SLICE = 16
_GROWTH = 16


@dataclass(frozen=True)
class Limits:
    """The settings that every searching agent takes. It stops at the first limit reached."""

    time: Seconds | None = None
    sims: int | None = None
    depth: int | None = None
    threads: int = 1

    def __post_init__(self) -> None:
        if self.time is not None and self.time <= 0:
            raise SettingError("time must be more than zero. Give one such as time=100ms.")
        require("sims", self.sims, 1, 10**12)
        require("depth", self.depth, 1, MAX_DEPTH)
        check_threads(self.threads)

    def or_else(self, *, time: float | None = None, depth: int | None = None) -> Self:
        """These limits, or the given ones if there are none."""
        if self.time or self.sims or self.depth:
            return self
        return dataclasses.replace(self, time=None if time is None else Seconds(time), depth=depth)

    def deadline(self) -> float:
        """When a search that starts now must end, by `time.perf_counter`."""
        return time.perf_counter() + (self.time or math.inf)


class Budget:
    """Hands out compiled work in slices that end before a deadline, and lets Ctrl-C through between them."""

    def __init__(self, deadline: float = math.inf, work: int | None = None) -> None:
        self.deadline = deadline
        self._left = UNLIMITED if work is None else work
        self._done, self._seconds, self._began = 0, 0.0, 0.0

    def take(self) -> int:
        """How much to do next, or 0 if the budget is spent."""
        stopping.check()
        self._began = time.perf_counter()
        if self._began >= self.deadline:
            return 0
        seconds = min(_SLICE_SECONDS, (self.deadline - self._began) / 2)
        affordable = math.ceil(seconds * self._done / self._seconds) if self._done else _FIRST_SLICE
        return max(0, min(self._left, affordable, _FIRST_SLICE + _GROWTH * self._done))

    def spend(self, work: int) -> None:
        """Note how much of the slice was done."""
        self._left, self._done = self._left - work, self._done + work
        self._seconds += max(time.perf_counter() - self._began, 1e-9)


def ignore_limits(learner: str, given: Mapping[str, object]) -> None:
    """An agent that does not search still takes the settings that all others do, and says if they ask for more."""
    limits = build(Limits, "agent", given)
    if limits.time or limits.sims or (limits.depth or 1) > 1:
        logging.getLogger("sparring").warning("A %s agent does not search, so its limits change nothing.", learner)
