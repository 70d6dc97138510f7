"""The one training loop. It owns budgets, threads, progress, checkpoints and signals."""

import dataclasses
import logging
import math
import signal
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from sparring.core.agent import optionally
from sparring.core.position import Game
from sparring.core.random import combine
from sparring.formats import agent_file, outputs
from sparring.formats.header import CurvePoint, Header
from sparring.learn.exams import FEW_GAMES, Examiner, ExamPlan
from sparring.learn.learner import NO_QUOTA, Budget, Learner, StepResult, Worker, shares_of
from sparring.learn.metrics import Metrics, Progress
from sparring.util import signals, stopping
from sparring.util.errors import ClusterError, FileError
from sparring.util.language import tr
from sparring.workers.executor import run_together

if TYPE_CHECKING:
    from sparring.learn.cluster.rounds import Rounds
    from sparring.workers.cluster import Cluster

_ROUND_SECONDS = 0.25
_FIRST_CHECKPOINT, _CHECKPOINT_EVERY = 5.0, 120.0
_LEARNING_PER_SAVING = 20  # However large the file, saving takes a twentieth of the time at most.
_EXAMS = 16  # In a run. They come sooner at first, when learning is quickest.
_SLOW_EXAM, _LEARNING_PER_EXAM = 2.0, 8  # After one of more seconds, so many times as long is spent on learning.
_log = logging.getLogger("sparring")


class Training:
    """One run of a learner. `before` describes the agent as the run begins, this run's command included."""

    def __init__(
        self, game: Game, learner: Learner, before: Header, budget: Budget, seed: int, exams: ExamPlan | None = None
    ) -> None:
        self.game, self.learner, self.budget, self.seed = game, learner, budget, seed
        self.interrupted = self.in_last_exam = self._skips_exam = False
        self.file: Path | None = None
        self.rounds: Rounds | None = None
        self.on_step: list[Callable[[StepResult, float], None]] = []  # With the seconds so far, on any thread.
        self.on_point: list[Callable[[CurvePoint], object]] = []  # One that returns False ends the run.
        self._before, self._called_off = before, False
        self._examiner = Examiner(game, learner.examinee, exams, seed) if exams and exams.opponents else None
        self._metrics = Metrics(game.rules, budget, before, bool(self._examiner))
        self._exam_due, self._examined_at = 1 / _EXAMS**2 if self._examiner else 1.0, 0.0
        self._seconds = 0.0
        self._checksum: str | None = None
        self._saved: tuple[Path, Header] | None = None
        self._quotas = shares_of(budget.games or NO_QUOTA, budget.threads)

    def spread_over(self, cluster: "Cluster") -> None:
        """To the loop, a whole cluster is one worker."""
        from sparring.learn.cluster.rounds import Rounds

        self.rounds, self._quotas = Rounds(cluster, self, self._before), [self.budget.games or NO_QUOTA]

    def keep_in(self, file: Path, *, over: str | None = None) -> None:
        """Save to `file` during the run and at its end. `over` is the checksum of what may be replaced there."""
        outputs.check(file, outputs.Kind.AGENT, size=self.learner.file_size)
        self.file, self._checksum = file, over

    @property
    def progress(self) -> Progress:
        return self._metrics.progress(self._seconds)

    @property
    def header(self) -> Header:
        before, metrics = self._before, self._metrics
        return dataclasses.replace(
            before,
            games=before.games + metrics.games,
            moves=before.moves + metrics.moves,
            seconds=before.seconds + self._seconds,
            curve=metrics.curve(self._seconds),
        )

    def run(self, on_progress: Callable[[Progress], None] | None = None, *, last_exam: bool = True) -> None:
        """Learn until the budget is spent. Ctrl-C, SIGTERM or SIGHUP ends it early, and keeps what was learned.

        Without `last_exam`, the curve ends with a quick one like the others, and the caller measures the agent.
        """
        workers = (self.rounds or self.learner).workers(combine(self.seed, self._before.games), self._quotas)
        self._quotas = shares_of(self.budget.games or NO_QUOTA, len(workers))
        if self._examiner:
            self._examiner.prepare()

        def report() -> None:
            if on_progress:
                on_progress(self.progress)

        with signals.caught(self._on_signal):
            try:
                self._learn(workers, report, last_exam)
                if self.interrupted:
                    _log.warning("Stopped.%s", " Saving what was learned." if self.file else "")
            except OSError:  # Such as a log on a full disk. It says nothing against the agent.
                self.save()
                raise
            self.save()
            if last_exam:
                self._examine_finally(report)
                self.save()
            self._metrics.end(self._seconds)
            self._announce()

    def _learn(self, workers: Sequence[Worker], report: Callable[[], None], last_exam: bool) -> None:
        checkpoint = _FIRST_CHECKPOINT
        while not (self.interrupted or self._called_off) and self._metrics.done(self._seconds) < 1:
            if self.file and self._seconds >= checkpoint:
                gap = max(min(2 * self._seconds, _CHECKPOINT_EVERY), _LEARNING_PER_SAVING * self._checkpoint())
                checkpoint = self._seconds + gap
            origin = time.perf_counter() - self._seconds
            try:
                run_together([partial(self._round, worker, index, origin) for index, worker in enumerate(workers)])
            except ClusterError as error:
                self.save()
                kept = f" What was learned is in {self.file}. Go on with --out and --resume." if self.file else ""
                raise ClusterError(f"{error}{kept}") from error
            optionally(self.learner, "end_round")
            self._seconds = time.perf_counter() - origin
            if self._metrics.done(self._seconds) < 1 or not last_exam:
                self._examine()
            report()
            self._announce()

    def _announce(self) -> None:
        """Hand out the curve's new points. A listener's error says nothing against the agent, so that is saved."""
        while self._metrics.fresh and not self._called_off:
            point = self._metrics.fresh.popleft()
            try:
                answers = [listen(point) for listen in self.on_point]
            except Exception:
                self.save()
                raise
            self._called_off = any(answer is False or answer is np.False_ for answer in answers)

    def save(self) -> None:
        """Write the agent to its file, unless it has none or nothing has happened since the last save."""
        if self.file is None or self._saved == (now := (self.file, self.header)):
            return
        self._checksum = agent_file.save(self.file, self.header, self.learner.arrays(), self._check_untouched)
        self._saved = now

    def _check_untouched(self) -> None:
        if self.file and agent_file.claimed_checksum(self.file) not in (None, self._checksum):
            raise FileError(tr("Another program wrote {file} during training, so it was left alone.", file=self.file))

    def _round(self, worker: Worker, index: int, origin: float) -> None:
        end = min(self._seconds + _ROUND_SECONDS, self.budget.seconds or float("inf"))
        seconds = self._seconds
        while self._quotas[index] > 0 and seconds < end and not self.interrupted:
            stopping.check()
            result = worker.learn(self._metrics.schedule(seconds))
            seconds = time.perf_counter() - origin
            self._quotas[index] -= len(result.scores)
            self._metrics.add(result, seconds)
            for listen in self.on_step:
                listen(result, seconds)
            if self.on_point and self._metrics.fresh:
                break
            if self._examiner and self._metrics.done(seconds) >= self._exam_due:
                break

    def _examine(self) -> None:
        done = self._metrics.done(self._seconds)
        if self._examiner and done >= self._exam_due and not self.interrupted:
            began = time.perf_counter()
            exams = self._examiner.examine(self._seconds - self._examined_at, lambda: self.interrupted)
            self._metrics.add_exams(exams, self._seconds)
            self._exam_due = min(1.0, (math.floor(_EXAMS * math.sqrt(done) + 1e-9) + 1) ** 2 / _EXAMS**2)
            if (took := time.perf_counter() - began) > _SLOW_EXAM:
                self._exam_due = min(1.0, max(self._exam_due, done * (1 + _LEARNING_PER_EXAM * took / self._seconds)))
            self._examined_at = self._seconds

    def _examine_finally(self, report: Callable[[], None]) -> None:
        """One that is broken off too early to mean anything is dropped."""
        if not self._examiner or not self._metrics.games or self._skips_exam:
            return
        self.in_last_exam, reported = True, time.perf_counter()

        def hurry() -> bool:
            nonlocal reported
            if time.perf_counter() > reported + _ROUND_SECONDS:
                report()
                reported = time.perf_counter()
            return self.interrupted

        exams = self._examiner.examine_finally(self._seconds - self._examined_at, hurry, lambda: self._skips_exam)
        if not self._skips_exam or min(exam.games for exam in exams.values()) >= FEW_GAMES:
            self._metrics.add_exams(exams, self._seconds)
        self.in_last_exam = False

    def _checkpoint(self) -> float:
        """Save, and return how long that took. A failure is no reason to stop learning."""
        began = time.perf_counter()
        try:
            self.save()
        except FileError as error:
            _log.warning("%s Training goes on, and will try again.", error)
        return time.perf_counter() - began

    def _on_signal(self, number: int) -> None:
        """No signal abandons a save. A second Ctrl-C skips the last exam, but a terminal's second hang-up does not."""
        self._skips_exam |= self.interrupted and number == signal.SIGINT
        self.interrupted = True
