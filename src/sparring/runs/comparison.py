"""Trains several learners or settings on one budget over several seeds, and plays them off."""

import dataclasses
import itertools
import json
import logging
import math
import os
import statistics
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
import xxhash

from sparring.arena.contest import Contest
from sparring.arena.elo import Elo, RatedGame, ratings
from sparring.arena.intervals import interval
from sparring.arena.schedule import Schedule, one_against_the_rest, round_robin
from sparring.arena.scoring import rated_games
from sparring.catalog.agents import agent_path
from sparring.catalog.games import in_full
from sparring.catalog.learners import find_learner, rules_to_record
from sparring.core.agent import Agent, Entrant
from sparring.core.random import combine, seed_or_new
from sparring.core.rules import has_winners
from sparring.formats import outputs
from sparring.formats.agent_file import claimed_checksum
from sparring.formats.curves import AVERAGE, Band
from sparring.formats.header import CurvePoint, Exam
from sparring.learn.exams import result_of
from sparring.learn.metrics import WINDOW, Progress
from sparring.runs.comparison_folder import Folder, Round, Run
from sparring.runs.training import DEFAULT_SECONDS, Request, examiners, set_up
from sparring.util import signals
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.util.paths import user_path
from sparring.util.settings import join_name, require
from sparring.util.text_input import read_bytes
from sparring.util.user_code import is_python_file
from sparring.util.version import VERSION

FINISHED = "finished agent"  # What a game for one is measured by, beside its training average.
_POINTS = 40
_MOST_RUNS = 1000
_UNBOUNDED = -math.inf, math.inf
_log = logging.getLogger("sparring")


@dataclass
class Candidate:
    """One learner with its settings. Each list has an entry for each seed finished."""

    name: str
    request: Request
    games: list[int] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    curves: list[list[CurvePoint]] = field(default_factory=list)
    exams: dict[str, list[Exam]] = field(default_factory=dict)  # By fixed opponent.


class Comparison:
    """After an error, the candidates have the seeds that finished.

    `base.out` names the `folder` that keeps the agents, and `base.resume` goes on with what is there.
    """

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
            name = learner if learner and is_python_file(learner) else find_learner(base.game, learner).name
            varied = dict(zip(vary, values, strict=True))
            settings = {**base.settings, **varied}
            request = dataclasses.replace(base, learner=name, settings=settings, out=None, resume=False)
            self.candidates.append(Candidate(join_name(name, varied), request))
            if len(self.candidates) * seeds > _MOST_RUNS:
                raise SettingError(f"That is over {_MOST_RUNS:,} runs. Vary fewer settings, or give fewer seeds.")
            with set_up(request):  # A mistake in the last candidate should not wait for all the others to train.
                pass
        if base.resume:
            self.folder = Folder.resumed(base.out, self._settings(base.seed))
        else:
            self.folder = Folder.new(base.out, base.game.name, self._settings(seed_or_new(base.seed)))
        self.seed = int(self.folder.settings["--seed"])

    def _settings(self, seed: int | None) -> dict[str, str]:
        """All that a run's result depends on. More seeds may be added later."""
        base, rules = self._base, rules_to_record(self._base.game)
        opponents = [os.fspath(one) for one in base.against if isinstance(one, str | os.PathLike)]
        learners = dict.fromkeys(str(one.request.learner) for one in self.candidates)
        files = [*map(user_path, filter(is_python_file, learners)), *filter(None, map(agent_path, opponents))]
        settings = {
            "Sparring's version": VERSION,
            "the game": in_full(base.game),
            "the hash of its rules": rules and _digest(json.dumps(rules).encode()),
            "the list of candidates": " ".join(one.name for one in self.candidates),
            "the hash of each learner's and opponent's file": " ".join(_digest(read_bytes(file)) for file in files),
            "--time": DEFAULT_SECONDS if base.seconds is None and base.games is None else base.seconds,
            "--games": base.games,
            "--exam-games": self._exam_games,
            "--threads": base.threads,
            "--memory": base.memory,
            "--against": " ".join(opponents),
            "--set": " ".join(f"{key}={value}" for key, value in sorted(base.settings.items())),
        }
        return {key: str(value or "") for key, value in settings.items()} | (
            {} if seed is None else {"--seed": str(seed)}
        )

    def run(self, on_progress: Callable[[float, str], None]) -> None:
        for number in range(self._seeds):
            if not self._is_finished(number):
                self._finish(number, on_progress)
            played = self.folder.rounds[number]
            self._rated += map(RatedGame, map(tuple, played.agents), played.scores)
            for index, (candidate, scores) in enumerate(zip(self.candidates, played.exams, strict=True)):
                run = self.folder.runs[index, number]
                candidate.games.append(run.games)
                candidate.curves.append(run.curve)
                candidate.files.append(self.folder.file_of(run))
                running = _average(run.games, run.average_score)
                average = {} if has_winners(self._base.game.rules) else {AVERAGE: running}
                for name, score in (average | scores).items():
                    candidate.exams.setdefault(name, []).append(score)

    def _is_finished(self, number: int) -> bool:
        trained = all((index, number) in self.folder.runs for index in range(len(self.candidates)))
        return trained and number in self.folder.rounds

    def _finish(self, number: int, on_progress: Callable[[float, str], None]) -> None:
        """Train what this seed still lacks, and let its agents play."""

        def report(index: int, run: Progress) -> None:
            done = (number * len(self.candidates) + index + run.done) / (self._seeds * len(self.candidates))
            on_progress(done, f"{self.candidates[index].name}, seed {number + 1}")

        seed, players = combine(self.seed, number) % 10**9, list[Entrant]()
        for index, candidate in enumerate(self.candidates):
            request = dataclasses.replace(candidate.request, seed=seed)
            agent = self._kept(request, index, number) or self._trained(request, index, number, partial(report, index))
            players.append(Entrant(candidate.name, agent))
        exams, rated = [self._examine(player, seed) for player in players], self._play_off(players, seed)
        agents, scores = [list(game.agents) for game in rated], [list(game.scores) for game in rated]
        self.folder.add(Round(number, exams, agents, scores))

    def _kept(self, request: Request, index: int, number: int) -> Agent | None:
        """The agent of a run that finished earlier. Only its learner knows how it plays without search."""
        if not (run := self.folder.runs.get((index, number))):
            return None
        if not self.folder.is_intact(run):
            _log.warning(
                "%s", tr("{file} is gone or has changed, so that run is trained again.", file=self.folder.file_of(run))
            )
            return None
        with set_up(dataclasses.replace(request, out=self.folder.file_of(run), resume=True)) as training:
            return training.learner.examinee()

    def _trained(self, request: Request, index: int, number: int, report: Callable[[Progress], None]) -> Agent:
        """A run that is broken off is dropped. Resumed, it would follow another schedule than the others."""
        file = self.folder.new_file(self.candidates[index].name, index, number)
        with set_up(request) as training:
            outputs.check(file, outputs.Kind.AGENT, size=training.learner.file_size)
            training.run(report, last_exam=False)
            if training.interrupted:
                raise KeyboardInterrupt
            with signals.held():
                training.keep_in(file)
                training.save()
                progress, checksum = training.progress, claimed_checksum(file) or ""
                figures = progress.games, progress.average_score or 0.0, training.header.curve
                self.folder.add(Run(index, number, file.name, checksum, *figures))
            return training.learner.examinee()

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

    def _play_off(self, players: Sequence[Entrant], seed: int) -> list[RatedGame]:
        """Random first moves keep agents that use no chance from repeating one game."""
        if len(players) < 2:
            return []
        game = self._base.game
        random_moves = min(game.seats, game.rules.max_plies - 1) * has_winners(game.rules)
        tables = round_robin(len(players), game.seats)
        contest = Contest(Schedule(game, tables, self._exam_games, True, seed, (), random_moves), players)
        contest.play()
        return rated_games(contest, contest.outcomes)


def _digest(content: bytes) -> str:
    return xxhash.xxh3_64_hexdigest(content)


def _average(games: int, score: float) -> Exam:
    """A running average in training, of which the spread is not kept."""
    return Exam(min(games, WINDOW), score, score, score)
