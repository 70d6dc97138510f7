"""How long a searching agent may think."""

import contextlib
import contextvars
import dataclasses
import logging
import math
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self

from sparring.util import stopping
from sparring.util.errors import SettingError
from sparring.util.settings import build, require
from sparring.util.units import Seconds
from sparring.workers.executor import check_threads

MAX_DEPTH = 200
UNLIMITED = 1 << 62
_SLICE_SECONDS = 0.02
_FIRST_SLICE = 16
_GROWTH = 16
_USUAL_SECONDS = 1.0
_allowed = contextvars.ContextVar[float | None]("allowed", default=None)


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

    def or_else(self, *, depth: int) -> Self:
        """These limits, or the depth if there are none."""
        return self if self.time or self.sims or self.depth else dataclasses.replace(self, depth=depth)

    def seconds(self) -> float:
        """How long a search may take now. A clock shortens any limit, and takes the place of none."""
        if self.time or self.sims or self.depth:
            return min(self.time or math.inf, _allowed.get() or math.inf)
        return _allowed.get() or _USUAL_SECONDS

    def deadline(self) -> float:
        """When a search that starts now must end, by `time.perf_counter`."""
        return time.perf_counter() + self.seconds()


@contextlib.contextmanager
def allowing(seconds: float) -> Iterator[None]:
    """Hold every search in this context to what a clock allows for one move."""
    token = _allowed.set(seconds)
    try:
        yield
    finally:
        _allowed.reset(token)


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

    def expected(self) -> float:
        """How much more the time will allow, once something is done."""
        return (self.deadline - time.perf_counter()) * self._done / self._seconds

    def spend(self, work: int) -> None:
        """Note how much of the slice was done."""
        self._left, self._done = self._left - work, self._done + work
        self._seconds += max(time.perf_counter() - self._began, 1e-9)


def ignore_limits(learner: str, given: Mapping[str, object]) -> None:
    """An agent that does not search still takes the settings that all others do, and says if they ask for more."""
    limits = build(Limits, "agent", given)
    if limits.time or limits.sims or (limits.depth or 1) > 1:
        logging.getLogger("sparring").warning("A %s agent does not search, so its limits change nothing.", learner)
