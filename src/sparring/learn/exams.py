"""Measures a learner against fixed opponents, since a score against itself shows nothing."""

import contextlib
import functools
import statistics
import time
from collections.abc import Callable, Sequence

from sparring.arena.contest import Contest
from sparring.arena.intervals import interval
from sparring.arena.schedule import one_against_the_rest
from sparring.core.agent import Agent, Entrant
from sparring.core.position import Game, Move, Position
from sparring.core.randomness import below
from sparring.formats.header import Exam
from sparring.search.baselines import Random
from sparring.search.solver import Perfect

_MOST_GAMES = 600
_POSITIONS_KEPT = 1 << 14
_SHARE = 0.05  # Of the learning time since the last exam, for each opponent.
_LEAST_SECONDS, _LEAST_FINAL, _MOST_SECONDS = 0.02, 0.4, 5.0


class _Enough(BaseException):
    pass


class AnyPerfect(Random):
    """Draws among the perfect moves. If it always took one, a learner without chance would sit only two games."""

    def __init__(self, perfect: Perfect) -> None:
        super().__init__()
        self._analyse = functools.lru_cache(_POSITIONS_KEPT)(perfect.analyse)

    def choose(self, position: Position) -> Move:
        ranked = self._analyse(position)
        return ranked[below(self._stream, sum(value == ranked[0].value for _, value in ranked))].move


class Examiner:
    """Seats the learner, without search, against each opponent in all the other seats."""

    def __init__(self, game: Game, pupil: Callable[[], Agent], opponents: Sequence[Entrant], seed: int) -> None:
        self._game, self._pupil, self._opponents, self._seed = game, pupil, opponents, seed
        self._sat = 0

    def prepare(self) -> None:
        """Play a round, so that all is compiled before the clock starts."""
        self.examine(0, lambda: True)

    def examine(self, learned_seconds: float, stop: Callable[[], bool], *, final: bool = False) -> dict[str, Exam]:
        seconds = min(max(_SHARE * learned_seconds, _LEAST_FINAL if final else _LEAST_SECONDS), _MOST_SECONDS)
        self._sat += 1
        return {opponent.name: self._against(opponent, seconds, stop) for opponent in self._opponents}

    def _against(self, opponent: Entrant, seconds: float, stop: Callable[[], bool]) -> Exam:
        seats, deadline = self._game.seats, time.perf_counter() + seconds
        schedule = one_against_the_rest(self._game, _MOST_GAMES, self._seed + self._sat)
        contest = Contest(schedule, [Entrant("the learner", self._pupil()), opponent])

        def after(games: int) -> None:
            if games % seats == 0 and (stop() or time.perf_counter() > deadline):
                raise _Enough

        with contextlib.suppress(_Enough):
            contest.play(1, after)
        scores = [game.scores[game.seating.index(0)] for game in contest.outcomes]
        low, high = interval(scores, self._game._rules.score_range)
        return Exam(len(scores), round(statistics.fmean(scores), 4), round(low, 4), round(high, 4))
