"""Trains several learners or settings on one budget over several seeds, and plays them off."""

import dataclasses
import itertools
import math
import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from sparring.arena.contest import Contest
from sparring.arena.elo import Elo, RatedGame, ratings
from sparring.arena.intervals import interval
from sparring.arena.schedule import Schedule, one_against_the_rest, round_robin
from sparring.arena.scoring import rated_games
from sparring.catalog.learners import find_learner
from sparring.core.agent import Entrant
from sparring.core.random import combine
from sparring.core.rules import has_winners
from sparring.formats.curves import AVERAGE, Band
from sparring.formats.header import CurvePoint, Exam
from sparring.learn.exams import result_of
from sparring.learn.metrics import WINDOW, Progress
from sparring.runs.training import Request, examiners, set_up
from sparring.util.errors import SettingError
from sparring.util.settings import join_name, require

FINISHED = "finished agent"  # What a game for one is measured by, beside its training average.
_POINTS = 40
_MOST_RUNS = 1000
_UNBOUNDED = -math.inf, math.inf


@dataclass
class Candidate:
    """One learner with its settings. Each list has an entry for each seed finished."""

    name: str
    request: Request
    games: list[int] = field(default_factory=list)
    curves: list[list[CurvePoint]] = field(default_factory=list)
    exams: dict[str, list[Exam]] = field(default_factory=dict)  # By fixed opponent.


class Comparison:
    """After an error, the candidates have the seeds that finished."""

    def __init__(
        self, base: Request, learners: Sequence[str], vary: Mapping[str, Sequence[str]], seeds: int, exam_games: int
    ) -> None:
        require("seeds", seeds, 1, _MOST_RUNS)
        require("exam games", exam_games, 1, 10**6)
        if both := sorted(vary.keys() & base.settings.keys()):
            raise SettingError(f"{both[0]} is given to both --set and --vary. Keep one.")
        self._base, self._seeds, self._exam_games = base, seeds, exam_games + -exam_games % base.game.seats
        self.candidates, self._rated = list[Candidate](), list[RatedGame]()
        names: list[str | None] = [*dict.fromkeys(learners)] or [None]
        for learner, values in itertools.product(names, itertools.product(*vary.values())):
            varied, name = dict(zip(vary, values, strict=True)), find_learner(base.game, learner).name
            request = dataclasses.replace(base, learner=name, settings={**base.settings, **varied})
            self.candidates.append(Candidate(join_name(name, varied), request))
            if len(self.candidates) * seeds > _MOST_RUNS:
                raise SettingError(f"That is over {_MOST_RUNS:,} runs. Vary fewer settings, or give fewer seeds.")
            with set_up(request):  # A mistake in the last candidate should not wait for all the others to train.
                pass

    def run(self, on_progress: Callable[[float, str], None]) -> None:
        def report(before: int, status: str, run: Progress) -> None:
            on_progress((before + run.done) / (self._seeds * len(self.candidates)), status)

        for number in range(self._seeds):
            seed, players, results = combine(self._base.seed or 0, number) % 10**9, list[Entrant](), []
            for candidate in self.candidates:
                before, status = number * len(self.candidates) + len(players), f"{candidate.name}, seed {number + 1}"
                with set_up(dataclasses.replace(candidate.request, seed=seed)) as training:
                    training.run(partial(report, before, status), last_exam=False)
                    if training.interrupted:
                        raise KeyboardInterrupt
                    players.append(Entrant(candidate.name, training.learner.examinee()))
                    results.append((training.progress, training.header.curve, self._examine(players[-1], seed)))
            self._play_off(players, seed)
            for candidate, (progress, curve, scores) in zip(self.candidates, results, strict=True):
                candidate.games.append(progress.games)
                candidate.curves.append(curve)
                running = _average(progress.games, progress.average_score or 0.0)
                average = {} if has_winners(self._base.game.rules) else {AVERAGE: running}
                for name, score in (average | scores).items():
                    candidate.exams.setdefault(name, []).append(score)

    @property
    def elos(self) -> list[Elo] | None:
        return ratings(len(self.candidates), self._rated) if self._rated else None

    def bands(self) -> list[Band]:
        """Each candidate's curve by each measure: the mean over the seeds, with its interval."""
        drawn = [one for one in self.candidates if any(one.curves)]
        return [self._band(one, measure) for one in drawn for measure in one.exams if measure != FINISHED]

    def _band(self, candidate: Candidate, measure: str) -> Band:
        """Over the stretch that every seed covered. Its points lie closer at first, as the exams do."""
        axis = "seconds" if self._base.games is None else "games"
        curves = [curve for curve in candidate.curves if curve]
        first, last = max(getattr(one[0], axis) for one in curves), min(getattr(one[-1], axis) for one in curves)
        places, lines = np.linspace(first**0.5, last**0.5, _POINTS) ** 2, []
        for curve in curves:
            exams = [point.exams.get(measure) or _average(point.games, point.average_score) for point in curve]
            across, parts = [getattr(point, axis) for point in curve], np.transpose([*map(dataclasses.astuple, exams)])
            between = zip(*(np.interp(places, across, part).tolist() for part in parts), strict=True)
            lines.append([Exam(round(games), score, low, high) for games, score, low, high in between])
        means = (self.summary(column) for column in zip(*lines, strict=True))
        points = [(place, one.score, one.low, one.high) for place, one in zip(places.tolist(), means, strict=True)]
        return Band(candidate.name, measure, axis, points)

    def summary(self, exams: Sequence[Exam]) -> Exam:
        """The mean over the seeds. Its 95% interval covers their differences, and at least the luck of their games."""
        scores, (least, most) = [exam.score for exam in exams], self._base.game.rules.score_range
        mean, (low, high) = statistics.fmean(scores), interval(scores, _UNBOUNDED)
        low = min(low, mean - math.hypot(*(exam.score - exam.low for exam in exams)) / len(exams))
        high = max(high, mean + math.hypot(*(exam.high - exam.score for exam in exams)) / len(exams))
        return Exam(sum(exam.games for exam in exams), mean, max(low, least), min(high, most))

    def _examine(self, player: Entrant, seed: int) -> dict[str, Exam]:
        game, exams = self._base.game, {}
        tables = {one.name: [player, one] for one in examiners(game, seed)} if game.seats > 1 else {FINISHED: [player]}
        for name, table in tables.items():
            contest = Contest(one_against_the_rest(game, self._exam_games, seed), table)
            contest.play()
            exams[name] = result_of(contest)
        return exams

    def _play_off(self, players: Sequence[Entrant], seed: int) -> None:
        """Random first moves keep agents that use no chance from repeating one game."""
        game = self._base.game
        if len(players) > 1:
            random_moves = min(game.seats, game.rules.max_plies - 1) * has_winners(game.rules)
            contest = Contest(
                Schedule(game, round_robin(len(players), game.seats), self._exam_games, True, seed, (), random_moves),
                players,
            )
            contest.play()
            self._rated += rated_games(contest, contest.outcomes)


def _average(games: int, score: float) -> Exam:
    """A running average in training, of which the spread is not kept."""
    return Exam(min(games, WINDOW), score, score, score)
