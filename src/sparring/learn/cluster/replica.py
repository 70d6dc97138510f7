"""A copy of a learner on one of a cluster's workers, where it runs the same threads as at home."""

import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from sparring.core.agent import optionally
from sparring.core.random import combine
from sparring.learn.cluster import merging
from sparring.learn.cluster.merging import Patch
from sparring.learn.learner import Budget, Learner, Mergeable, StepResult, Worker, joined, shares_of
from sparring.util import stopping
from sparring.workers.executor import run_together


class Task(NamedTuple):
    """One round. `games` are for a replica that has played all that it had.

    The schedule's progress grows `by_second` and `by_game`.
    """

    patches: Sequence[Patch]
    games: int
    seconds: float
    progress: float
    by_second: float
    by_game: float


class Report(NamedTuple):
    result: StepResult
    patches: list[Patch]
    book: dict[Any, Any]
    seconds: float


class Replica:
    def __init__(self, start: Callable[[str, dict[str, Any], Budget], Learner], cut_short: threading.Event) -> None:
        self._start, self._cut_short = start, cut_short
        self._workers: Sequence[Worker] = []
        self._quotas: list[int] = []

    def join(self, name: str, settings: dict[str, Any], budget: Budget, seed: int, games: int) -> None:
        """Make the learner, and compile."""
        self._learner, self._threads, self._seed = self._start(name, settings, budget), budget.threads, seed
        assert isinstance(self._learner, Mergeable)
        self._before = [weights.copy() for weights in self._learner.weights()]
        merging.prepare()
        self._start_workers(games)

    def _start_workers(self, games: int) -> None:
        self._seed, self._quotas = combine(self._seed, 0), shares_of(games, self._threads)
        self._workers = self._learner.workers(self._seed, list(self._quotas))

    def learn(self, task: Task) -> Report:
        learner = self._learner
        assert isinstance(learner, Mergeable)
        if task.patches:
            for array, before, patch in zip(weights := learner.weights(), self._before, task.patches, strict=True):
                merging.apply(array, patch)
                merging.apply(before, patch)
            learner.adopt(weights)
        if task.games:
            self._start_workers(task.games)
        began, quota = time.perf_counter(), sum(self._quotas)
        results = run_together([partial(self._work, index, task, began, quota) for index in range(self._threads)])
        optionally(learner, "end_round")
        seconds, patches = time.perf_counter() - began, list(map(merging.changed, learner.weights(), self._before))
        return Report(joined(results), patches, dict(getattr(learner, "book", {})), seconds)

    def _work(self, index: int, task: Task, began: float, quota: int) -> StepResult:
        results, seconds = [], 0.0
        while self._quotas[index] and seconds < task.seconds and not self._cut_short.is_set():
            stopping.check()
            progress = task.progress + task.by_second * seconds + task.by_game * (quota - sum(self._quotas))
            results.append(self._workers[index].learn(min(progress, 1.0)))
            self._quotas[index] -= len(results[-1].scores)
            seconds = time.perf_counter() - began
        return joined(results)
