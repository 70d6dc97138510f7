"""How long a searching agent may think."""

import dataclasses
import math
import time
from dataclasses import dataclass
from typing import Self

from sparring.core.errors import SettingError
from sparring.core.settings import require
from sparring.core.units import Seconds
from sparring.workers.executor import check_threads

MAX_DEPTH = 200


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
