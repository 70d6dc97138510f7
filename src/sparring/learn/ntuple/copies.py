"""Asynchronous local SGD. Threads would slow each other down on one small network, so each has a copy."""

import threading
from collections.abc import Sequence

import numpy as np

from sparring.jit.simd import Floats
from sparring.util.memory import aligned

OVERSHOOT = 1.4  # If all threads make the same change, this much of it is kept. From 2 on, learning would swing apart.


class Copies:
    """A copy of some arrays for each thread, whose changes are merged from time to time. One thread needs none."""

    def __init__(self, arrays: Sequence[Floats], threads: int) -> None:
        self._shared, self._share, self._lock = arrays, np.float32(min(1, OVERSHOOT / threads)), threading.Lock()
        self.own = [arrays] if threads == 1 else [[copy_of(array) for array in arrays] for _ in range(threads)]
        self._before = [[array.copy() for array in arrays] for _ in range(threads if threads > 1 else 0)]

    def merge(self, thread: int) -> None:
        """Hand in one thread's changes, and give it everyone's."""
        if self._before:
            for shared, own, before in zip(self._shared, self.own[thread], self._before[thread], strict=True):
                own -= before
                own *= self._share
                with self._lock:
                    shared += own
                    own[:] = shared
                before[:] = own

    def merge_all(self) -> None:
        for thread in range(len(self.own)):
            self.merge(thread)


def copy_of(array: Floats) -> Floats:
    copy = aligned(array.shape, np.float32)
    copy[:] = array
    return copy
