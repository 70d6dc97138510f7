"""Counts what a run has done, and keeps its learning curve."""

import statistics
import threading
from collections import defaultdict, deque
from collections.abc import Mapping
from typing import Any, NamedTuple

from sparring.arena.results import shares_reaching
from sparring.core.rules import Rules
from sparring.formats.header import CurvePoint, Exam, Header
from sparring.learn.learner import Budget, StepResult

WINDOW = 1000  # Games in the running average.
_POINTS_A_RUN = 100
_MAX_POINTS = 1000


class Progress(NamedTuple):
    """A run so far. `done` is the share of its budget used; the scores cover its last 1,000 games."""

    games: int
    moves: int
    seconds: float
    done: float
    average_score: float | None
    reached: dict[int, float]
    exams: dict[str, Exam]

    def exam_results(self) -> dict[str, dict[str, Any]]:
        """The latest exams by opponent, with the keys that a match's result has."""
        return {
            name: {"games": exam.games, "score": exam.score, "interval": [exam.low, exam.high]}
            for name, exam in self.exams.items()
        }


class Losses:
    """The mean of each loss since the last `clear`."""

    def __init__(self) -> None:
        self._sums, self._counts = defaultdict[str, float](float), defaultdict[str, int](int)

    def add(self, losses: Mapping[str, float]) -> None:
        for name, loss in losses.items():
            self._sums[name] += loss
            self._counts[name] += 1

    def means(self) -> dict[str, float]:
        return {name: float(f"{total / self._counts[name]:.5g}") for name, total in self._sums.items()}

    def clear(self) -> None:
        self._sums.clear()
        self._counts.clear()


class Metrics:
    """One run's counts, on top of the training that `before` records. Any thread may add to it."""

    def __init__(self, rules: Rules, budget: Budget, before: Header, examined: bool = False) -> None:
        """If the agent is `examined`, its curve has a point for each exam and no others."""
        self._rules, self._budget, self._before, self._examined = rules, budget, before, examined
        self._exams: dict[str, Exam] = {}
        self.games = self.moves = 0
        self._scores: deque[float] = deque(maxlen=WINDOW)
        self._milestones: deque[int] = deque(maxlen=WINDOW)
        self._curve = list(before.curve)
        self._points, self._losses = 0, Losses()
        self.fresh: deque[CurvePoint] = deque()  # The points that nobody has been told of yet.
        self._lock = threading.Lock()

    def add(self, result: StepResult, seconds: float) -> None:
        with self._lock:
            self.games += len(result.scores)
            self.moves += result.moves
            self._scores.extend(result.scores[-WINDOW:])
            self._milestones.extend(result.milestones)
            self._losses.add(result.losses)
            if (due := int(self.done(seconds) * _POINTS_A_RUN)) > self._points:
                self._points = due
                self._keep(self.curve(seconds))

    def add_exams(self, exams: dict[str, Exam], seconds: float) -> None:
        """They take the place of any that were taken with the same games behind it."""
        self._exams = exams
        if self.games and self._curve and self._curve[-1].games == self._before.games + self.games:
            self._curve = self._curve[:-1]
        self._keep(self._with_point(seconds))

    def end(self, seconds: float) -> None:
        self._keep(self.curve(seconds))

    def _keep(self, curve: list[CurvePoint]) -> None:
        if curve is not self._curve:
            self._curve = curve
            self.fresh.append(curve[-1])
            self._losses.clear()

    def done(self, seconds: float) -> float:
        budget = self._budget
        shares = (self.games / budget.games if budget.games else 0, seconds / budget.seconds if budget.seconds else 0)
        return min(1.0, max(shares))

    def schedule(self, seconds: float) -> float:
        """How far through its whole training the agent is, if this run is the last.

        It goes by games where there is a budget in games, so that the clock cannot change what is learned.
        """
        if self._budget.games:
            return (self._before.games + self.games) / (self._before.games + self._budget.games)
        assert self._budget.seconds
        return min(1.0, (self._before.seconds + seconds) / (self._before.seconds + self._budget.seconds))

    def progress(self, seconds: float) -> Progress:
        average = statistics.fmean(self._scores) if self._scores else None
        reached = shares_reaching(self._rules, self._milestones)
        return Progress(self.games, self.moves, seconds, self.done(seconds), average, reached, self._exams)

    def curve(self, seconds: float) -> list[CurvePoint]:
        """The curve of all the agent's runs, up to now."""
        return self._curve if self._examined else self._with_point(seconds)

    def _with_point(self, seconds: float) -> list[CurvePoint]:
        now, before = self.progress(seconds), self._before
        games = before.games + now.games
        if now.average_score is None or (self._curve and self._curve[-1].games == games):
            return self._curve
        reached = {mark: round(share, 3) for mark, share in now.reached.items()}
        elapsed = round(before.seconds + seconds, 3)
        figures = round(now.average_score, 3), reached, self._exams, self._losses.means()
        point = CurvePoint(games, before.moves + now.moves, elapsed, *figures)
        return [*(self._curve if len(self._curve) < _MAX_POINTS else self._curve[::2]), point]
