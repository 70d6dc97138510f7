"""Training on a cluster. Each worker learns alone for a round, and then all take up everyone's changes."""

from __future__ import annotations

import dataclasses
import itertools
import logging
import math
import threading
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from sparring.core import stopping
from sparring.core.errors import ClusterError
from sparring.core.randomness import combine
from sparring.formats.header import Header
from sparring.learn import merging
from sparring.learn.learner import NO_QUOTA, Lesson, Mergeable, joined, shares_of
from sparring.learn.member import Member, Report, Task
from sparring.learn.merging import Patch
from sparring.workers.cluster import Cluster, Slot, WorkerLost
from sparring.workers.executor import run_together

if TYPE_CHECKING:
    from sparring.learn.loop import Training

_FIRST_SECONDS, _USUAL_SECONDS = 1 / 16, 1.0  # Copies drift apart fastest at the start.
_LEARNING_PER_MERGING = 15
_MOST_FRUITLESS = 3  # Rounds in a row in which every worker is lost.
_log = logging.getLogger("sparring")


class Cost(NamedTuple):
    """Of one round."""

    learning_seconds: float
    merging_seconds: float
    bytes_to_each: int


class Rounds:
    """A game counts once its round has been merged. A lost worker's round is dropped; the others get its games."""

    def __init__(self, cluster: Cluster, training: Training, before: Header) -> None:
        assert isinstance(training.learner, Mergeable)
        self._cluster, self._training, self._before, self._learner = cluster, training, before, training.learner
        self._owed: dict[str, int] = {}  # By each member, in games.
        self._current = set[str]()  # The members that lack only `_news`.
        self._news: list[Patch] = []
        self.costs: list[Cost] = []
        self._seeds, self._free, self._seed = itertools.count(), 0, 0
        self._spent, self._length, self._fruitless = 0.0, _FIRST_SECONDS, 0

    def workers(self, seed: int, quotas: Sequence[int]) -> list[Rounds]:
        self._seed, self._free = seed, sum(quotas)
        _log.warning("The workers are getting ready. The first time, they compile, which can take a minute.")
        self._recruit()
        merging.prepare()
        return [self]

    def _recruit(self) -> None:
        workers, training = self._cluster.await_workers(), self._training
        new = [worker for worker in workers if worker not in self._owed]
        shares = self._share_out(new)

        def join(worker: str) -> None:
            budget = dataclasses.replace(training.budget, threads=workers[worker])
            seed, games = combine(self._seed, next(self._seeds)), shares[worker]
            self._cluster.call(
                Slot(worker, 0), Member.join, self._before.learner, self._before.settings, budget, seed, games
            )
            if not self._news:
                self._current.add(worker)

        self._on_each(new, join)

    def _share_out(self, members: Sequence[str]) -> dict[str, int]:
        shares = dict(zip(members, shares_of(self._free, len(members)), strict=True))
        self._owed |= shares
        self._free = 0 if members and self._training.budget.games else self._free
        return shares

    def _on_each(self, members: Sequence[str], job: Callable[[str], Any]) -> dict[str, Any]:
        """The results of those that are still there."""
        results, lost = {}, []

        def run(member: str) -> None:
            try:
                results[member] = job(member)
            except WorkerLost:
                lost.append(member)

        run_together([partial(run, member) for member in members])
        for member in lost:
            self._current.discard(member)
            self._free = min(self._free + self._owed.pop(member), NO_QUOTA)
        return {member: results[member] for member in members if member in results}

    def learn(self, progress: float) -> Lesson:
        began, budget, before = time.perf_counter(), self._training.budget, self._before
        self._recruit()
        given = self._share_out([member for member, games in self._owed.items() if not games]) if self._free else {}
        left = (budget.seconds or math.inf) - self._spent
        seconds = left if left < 1.5 * self._length else self._length
        by_game = len(self._owed) / (before.games + budget.games) if budget.games else 0.0
        by_second = 0.0 if budget.games else 1 / (before.seconds + (budget.seconds or 0))
        weights = self._learner.weights()

        def task(member: str) -> Any:
            patches = self._news if member in self._current else list(map(merging.whole, weights))
            order = Task(patches, given.get(member, 0), seconds, progress, by_second, by_game)
            return self._cluster.call(Slot(member, 0), Member.learn, order)

        threading.Thread(target=self._hurry_if_stopped, args=(done := threading.Event(),), daemon=True).start()
        try:
            reports: dict[str, Report] = self._on_each(list(self._owed), task)
        finally:
            done.set()
        self._merge(weights, reports, out_of_time=seconds == left)
        self._spent += (took := time.perf_counter() - began)
        merging_seconds = took - max((report.seconds for report in reports.values()), default=took)
        self.costs.append(
            Cost(took - merging_seconds, merging_seconds, sum(part.nbytes for one in self._news for part in one))
        )
        self._length = min(2 * self._length, max(_USUAL_SECONDS, _LEARNING_PER_MERGING * merging_seconds))
        return joined([report.lesson for report in reports.values()])

    def _hurry_if_stopped(self, done: threading.Event) -> None:
        while not done.wait(stopping.POLL_SECONDS):
            if self._training.interrupted:
                self._cluster.hurry()
                return

    def _merge(self, weights: Sequence[Any], reports: dict[str, Report], *, out_of_time: bool) -> None:
        self._fruitless = 0 if reports else self._fruitless + 1
        if self._fruitless > _MOST_FRUITLESS:
            raise ClusterError("The workers keep dying. Look at their logs, and their memory.")
        if not reports:
            return
        for member, report in reports.items():
            self._owed[member] -= len(report.lesson.scores)
            getattr(self._learner, "book", {}).update(report.book)
        last = out_of_time or self._training.interrupted or not (self._free or any(self._owed.values()))
        by_array = zip(*(report.patches for report in reports.values()), strict=True)
        self._news, self._current = list(map(partial(merging.merge, last=last), weights, by_array)), set(reports)
        self._learner.adopt(weights)
