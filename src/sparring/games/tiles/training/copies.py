"""How threads share a table.

Each write to a shared table takes a cache line away from the other cores. Where they share a cache that costs little.
Where they do not, two threads on one table are slower than one, and each needs a copy, to be merged now and then.
"""

import math
import threading
import time
from functools import partial

import numpy as np

from sparring.games.tiles.search.network import Weights
from sparring.games.tiles.training.updates import Parameters
from sparring.jit import simd
from sparring.jit.kernels import compiled
from sparring.util.memory import aligned
from sparring.workers.executor import run_together

LINE = simd.Lanes(16)
OVERSHOOT = 1.9  # If all threads move a weight alike, it moves this many times as far. From 2 on, it would swing apart.
_LEARNING_PER_MERGING = 16
_TRIAL_SECONDS, _BETWEEN_TRIALS = 0.2, 30.0  # A virtual machine's cores may move.
_FIRST_TRIAL = 5.0
_REPEATED_WORK = 0.3  # Copies learn some things twice: n of them are worth n ** (1 - this) threads on one table.


class Sharing:
    """Measures threads together on one table against threads apart, and has them work the faster way.

    Apart, each has a copy. If there is no `room` for copies, only one thread works at a time.
    """

    def __init__(self, params: Parameters, threads: int, room: bool, apart: bool | None) -> None:
        """`apart` is None for the faster way."""
        self._threads, self._measures = threads, apart is None and threads > 1
        self.apart = threads > 1 and (room if apart is None else apart)
        self._params, self._tables = [params], np.zeros((0, 0), np.float32)
        if self.apart and room:
            self._tables = aligned((threads, params.weights.size), np.float32)  # The last merge's, then the copies.
            self._tables[:] = params.weights
            sums = aligned((threads - 1, params.errors.size), np.float32)
            sums[:] = params.errors
            self._params += map(Parameters, self._tables[1:], sums)
            self._merge = compiled(merge, LINE, purpose="the merging of weights", allocates=False)
            self._merge.prepare(params.weights, self._tables, 0, 0, OVERSHOOT)
        self._lock, self._playing = threading.Lock(), set(range(threads))
        self._slides, self._busy, self._unmerged = 0, 0.0, False
        self._seconds, self._merge_due, self._trial_due = 0.0, 0.0, _FIRST_TRIAL if room else 0.0
        self._to_beat: float | None = None  # During a trial, the other way's speed.

    def parameters(self, thread: int) -> Parameters | None:
        """What the thread is to learn in now, or None if it is to wait."""
        if self.apart and len(self._params) == 1:
            with self._lock:
                return self._params[0] if thread == min(self._playing, default=thread) else None
        return self._params[thread if self.apart else 0]

    def note(self, thread: int, slides: int, seconds: float, playing: bool) -> None:
        """Count a thread's work, or its waiting."""
        with self._lock:
            self._slides, self._busy, self._unmerged = self._slides + slides, self._busy + seconds, True
            self._seconds += seconds / self._threads
            if not playing:
                self._playing.discard(thread)

    def end_round(self) -> None:
        """Merge and change ways, if it is time to. No thread is learning."""
        if self._measures and self._busy > _TRIAL_SECONDS * self._threads:
            speed = self._slides / self._busy / len(self._params) ** (_REPEATED_WORK * self.apart)
            self._slides, self._busy = 0, 0.0
            if self._to_beat is not None:
                if speed < self._to_beat:
                    self._change()
                self._to_beat, self._trial_due = None, self._seconds + _BETWEEN_TRIALS
            elif self._seconds >= self._trial_due:
                self._to_beat = speed
                self._change()
        if self.apart and self._seconds >= self._merge_due:
            self.merge()

    def _change(self) -> None:
        self.merge()
        self.apart = not self.apart

    def merge(self, *, adopted: bool = False, overshoot: float = OVERSHOOT) -> None:
        """Give every copy all that has been learned, or that the first table has `adopted` from elsewhere.

        Weights that are to be saved or examined want no overshoot.
        """
        if self._tables.size and (self._unmerged or adopted):
            began, weights = time.perf_counter(), self._params[0].weights
            lines = math.ceil(weights.size / LINE.width / self._threads)
            starts = range(0, weights.size // LINE.width, lines)
            run_together([partial(self._merge, weights, self._tables, start, lines, overshoot) for start in starts])
            self._merge_due = self._seconds + _LEARNING_PER_MERGING * (time.perf_counter() - began)
            self._unmerged = False


def merge(line: simd.Lanes, weights: Weights, tables: Weights, first: int, count: int, overshoot: float) -> None:
    """Pool the changes that `weights` and `tables[1:]` have made to `tables[0]`, in `count` cache lines from `first`.

    A change that one copy made counts in full. Where several moved a weight they mostly learned the same thing.
    """
    for at in range(first, min(first + count, weights.size // line.width)):
        before = simd.load(line, tables[0], at)
        change = simd.load(line, weights, at) - before
        movers = simd.if_positive(abs(change), 1.0, 0.0)
        for copy in range(1, len(tables)):
            own = simd.load(line, tables[copy], at) - before
            change += own
            movers += simd.if_positive(abs(own), 1.0, 0.0)
        if simd.total(movers):
            merged = before + simd.if_positive(movers - 1.0, change * overshoot / movers, change)
            simd.store(weights, at, merged)
            for copy in range(len(tables)):
                simd.store(tables[copy], at, merged)
