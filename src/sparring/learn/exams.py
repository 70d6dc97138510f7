"""Measures a learner against fixed opponents, since a score against itself shows nothing."""

import contextlib
import functools
import statistics
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from sparring.arena.contest import Contest
from sparring.arena.intervals import interval
from sparring.arena.schedule import one_against_the_rest
from sparring.core.agent import Agent, Entrant
from sparring.core.position import Game, Move, Position
from sparring.core.random import below
from sparring.formats.header import Exam
from sparring.search.baselines import Random
from sparring.search.minimax.solver import Perfect

_MOST_GAMES = 600
_POSITIONS_KEPT = 1 << 14
_SHARE = 0.05  # Of the learning time since the last exam, for each opponent.
_LEAST_SECONDS, _LEAST_FINAL, _MOST_SECONDS = 0.02, 0.4, 5.0
_FINAL_GAMES = 100  # They put a score within a tenth of a point.
_FINAL_SECONDS, _HURRIED_SECONDS = 15.0, 3.0  # After this long, a slow game's last exam makes do with fewer.
_LONGEST_SECONDS = 30.0  # And after this long with any number.

FEW_GAMES = 30  # An exam of fewer says little.

# Given the games played and their seconds, whether an exam has gone on for long enough.
Enough = Callable[[int, float], bool]


class ExamPlan(NamedTuple):
    """Without a number of `games`, an exam is as long as the time spent on learning allows."""

    opponents: Sequence[Entrant]
    games: int | None = None


class _Enough(BaseException):
    pass


class AnyPerfect(Random):
    """Draws among the perfect moves. If it always took one, a learner without chance would play only two games."""

    def __init__(self, perfect: Perfect) -> None:
        super().__init__()
        self._analyse = functools.lru_cache(_POSITIONS_KEPT)(perfect.analyse)

    def choose(self, position: Position) -> Move:
        ranked = self._analyse(position)
        return ranked[below(self._stream, sum(value == ranked[0].value for _, value in ranked))].move


class Examiner:
    """Seats the learner, without search, against each opponent in all the other seats."""

    def __init__(self, game: Game, examinee: Callable[[], Agent], plan: ExamPlan, seed: int) -> None:
        self._game, self._examinee, self._opponents, self._seed = game, examinee, plan.opponents, seed
        self._size = plan.games and plan.games + -plan.games % game.seats
        self._count = 0

    def prepare(self) -> None:
        """Play a round, so that all is compiled before the clock starts."""
        self._run(lambda games, seconds: True)

    def examine(self, learned_seconds: float, stop: Callable[[], bool]) -> dict[str, Exam]:
        """A quick exam, for the curve."""
        allowed = _allowed(learned_seconds, _LEAST_SECONDS)
        return self._run(lambda games, seconds: stop() or (not self._size and seconds > allowed))

    def examine_finally(
        self, learned_seconds: float, hurry: Callable[[], bool], stop: Callable[[], bool]
    ) -> dict[str, Exam]:
        """The exam that the agent is known by, which is large however short the run was."""
        allowed = _allowed(learned_seconds, _LEAST_FINAL)

        def enough(games: int, seconds: float) -> bool:
            if self._size:
                return stop() or (hurry() and seconds > _HURRIED_SECONDS)
            if (
                stop()
                or seconds > _LONGEST_SECONDS
                or (hurry() and (games >= _FINAL_GAMES or seconds > _HURRIED_SECONDS))
            ):
                return True
            return (games >= _FINAL_GAMES and seconds > allowed) or (games >= FEW_GAMES and seconds > _FINAL_SECONDS)

        return self._run(enough)

    def _run(self, enough: Enough) -> dict[str, Exam]:
        self._count += 1
        return {opponent.name: self._against(opponent, enough) for opponent in self._opponents}

    def _against(self, opponent: Entrant, enough: Enough) -> Exam:
        seats, began = self._game.seats, time.perf_counter()
        schedule = one_against_the_rest(self._game, self._size or _MOST_GAMES, self._seed + self._count)
        contest = Contest(schedule, [Entrant("the learner", self._examinee()), opponent])

        def after(games: int) -> None:
            if games % seats == 0 and enough(games, time.perf_counter() - began):
                raise _Enough

        with contextlib.suppress(_Enough):
            contest.play(1, after)
        return result_of(contest)


def result_of(contest: Contest) -> Exam:
    """That of a contest's first agent."""
    scores = [game.scores[game.seating.index(0)] for game in contest.outcomes]
    low, high = interval(scores, contest.schedule.game.rules.score_range)
    return Exam(len(scores), round(statistics.fmean(scores), 4), round(low, 4), round(high, 4))


def _allowed(learned_seconds: float, least: float) -> float:
    return min(max(_SHARE * learned_seconds, least), _MOST_SECONDS)
