"""Local SGD on a cluster: each worker learns alone for a round, and then all take up everyone's changes."""

from __future__ import annotations

import dataclasses
import itertools
import logging
import math
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, Protocol

from sparring.core.random import combine
from sparring.formats.header import Header
from sparring.learn.cluster import merging
from sparring.learn.cluster.merging import Patch
from sparring.learn.cluster.replica import Replica, Report, Task
from sparring.learn.learner import NO_QUOTA, Budget, Learner, Mergeable, StepResult, joined, shares_of
from sparring.util import stopping
from sparring.util.errors import ClusterError
from sparring.workers.cluster import Cluster, Slot, WorkerLost
from sparring.workers.executor import run_together

_FIRST_SECONDS, _USUAL_SECONDS = 1 / 16, 1.0  # Copies drift apart fastest at the start.
_LEARNING_PER_MERGING = 15
_MOST_FAILED_ROUNDS = 3  # Rounds in a row in which every worker is lost.
_log = logging.getLogger("sparring")


class Cost(NamedTuple):
    """Of one round."""

    learning_seconds: float
    merging_seconds: float
    bytes_to_each: int


class Run(Protocol):
    """What the rounds need of a training run."""

    learner: Learner
    budget: Budget
    seed: int
    interrupted: bool


class Rounds:
    """A game counts once its round has been merged. A lost worker's round is dropped; the others get its games."""

    def __init__(self, cluster: Cluster, training: Run, before: Header) -> None:
        assert isinstance(training.learner, Mergeable)
        self._cluster, self._training, self._before, self._learner = cluster, training, before, training.learner
        self._owed: dict[str, int] = {}  # By each replica, in games.
        self._current = set[str]()  # The replicas that lack only `_patches`.
        self._patches: list[Patch] = []
        self.costs: list[Cost] = []
        self._seeds, self._unassigned, self._seed = itertools.count(), 0, 0
        self._spent, self._length, self._failed_rounds = 0.0, _FIRST_SECONDS, 0

    def workers(self, seed: int, quotas: Sequence[int]) -> list[Rounds]:
        self._seed, self._unassigned = seed, sum(quotas)
        _log.warning("The workers are getting ready. The first time, they compile, which can take a minute.")
        self._join_new()
        merging.prepare()
        return [self]

    def _join_new(self) -> None:
        workers, training = self._cluster.await_workers(), self._training
        new = [worker for worker in workers if worker not in self._owed]
        shares = self._assign(new)

        def join(worker: str) -> None:
            budget = dataclasses.replace(training.budget, threads=workers[worker])
            seed, games = combine(self._seed, next(self._seeds)), shares[worker]
            self._cluster.call(
                Slot(worker, 0), Replica.join, self._before.learner, self._before.settings, budget, seed, games
            )
            if not self._patches:
                self._current.add(worker)

        self._on_each(new, join)

    def _assign(self, replicas: Sequence[str]) -> dict[str, int]:
        shares = dict(zip(replicas, shares_of(self._unassigned, len(replicas)), strict=True))
        self._owed |= shares
        self._unassigned = 0 if replicas and self._training.budget.games else self._unassigned
        return shares

    def _on_each(self, replicas: Sequence[str], job: Callable[[str], Any]) -> dict[str, Any]:
        """The results of those that are still there."""
        results, lost = {}, []

        def run(replica: str) -> None:
            try:
                results[replica] = job(replica)
            except WorkerLost:
                lost.append(replica)

        run_together([partial(run, replica) for replica in replicas])
        for replica in lost:
            self._current.discard(replica)
            self._unassigned = min(self._unassigned + self._owed.pop(replica), NO_QUOTA)
        return {replica: results[replica] for replica in replicas if replica in results}

    def learn(self, progress: float) -> StepResult:
        began, budget, before = time.perf_counter(), self._training.budget, self._before
        self._join_new()
        idle = [replica for replica, games in self._owed.items() if not games]
        given = self._assign(idle) if self._unassigned else {}
        left = (budget.seconds or math.inf) - self._spent
        seconds = left if left < 1.5 * self._length else self._length
        by_game = len(self._owed) / (before.games + budget.games) if budget.games else 0.0
        by_second = 0.0 if budget.games else 1 / (before.seconds + (budget.seconds or 0))
        weights = self._learner.weights()

        def task(replica: str) -> Any:
            patches = self._patches if replica in self._current else list(map(merging.whole, weights))
            order = Task(patches, given.get(replica, 0), seconds, progress, by_second, by_game)
            return self._cluster.call(Slot(replica, 0), Replica.learn, order)

        threading.Thread(target=self._cut_short_if_stopped, args=(done := threading.Event(),), daemon=True).start()
        try:
            reports: dict[str, Report] = self._on_each(list(self._owed), task)
        finally:
            done.set()
        self._merge(weights, reports, out_of_time=seconds == left)
        self._spent += (took := time.perf_counter() - began)
        merging_seconds = took - max((report.seconds for report in reports.values()), default=took)
        sent = sum(part.nbytes for patch in self._patches for part in patch)
        self.costs.append(Cost(took - merging_seconds, merging_seconds, sent))
        self._length = min(2 * self._length, max(_USUAL_SECONDS, _LEARNING_PER_MERGING * merging_seconds))
        return joined([report.result for report in reports.values()])

    def _cut_short_if_stopped(self, done: threading.Event) -> None:
        while not done.wait(stopping.POLL_SECONDS):
            if self._training.interrupted:
                self._cluster.cut_short()
                return

    def _merge(self, weights: Sequence[Any], reports: dict[str, Report], *, out_of_time: bool) -> None:
        self._failed_rounds = 0 if reports else self._failed_rounds + 1
        if self._failed_rounds > _MOST_FAILED_ROUNDS:
            raise ClusterError("The workers keep dying. Look at their logs, and their memory.")
        if not reports:
            return
        for replica, report in reports.items():
            self._owed[replica] -= len(report.result.scores)
            getattr(self._learner, "book", {}).update(report.book)
        last = out_of_time or self._training.interrupted or not (self._unassigned or any(self._owed.values()))
        by_array = zip(*(report.patches for report in reports.values()), strict=True)
        self._patches, self._current = list(map(partial(merging.merge, last=last), weights, by_array)), set(reports)
        self._learner.adopt(weights)
