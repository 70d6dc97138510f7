"""The generalised sequential probability ratio test (Li, Liu and Ying, 2014), on rounds of games.

The games of a round share an opening, so they are one sample, as in fishtest's pentanomial model.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal

from sparring.arena.runner import Outcome
from sparring.core.rules import Rules, has_winners
from sparring.util.errors import SettingError
from sparring.util.settings import read_value

ERROR_RATE = 0.05
BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)  # Wald's.
_LARGEST_ELO = 1000
_MOST_STEPS, _TOLERANCE = 30, 1e-10


@dataclass
class Sprt:
    """H0 is that the first agent is `elo0` stronger than the other, and H1 that it is `elo1` stronger.

    `llr` is the log-likelihood ratio of H1 to H0. `rounds` counts those with each score, from 0 to 1.
    """

    elo0: float
    elo1: float
    llr: float = 0.0
    verdict: Literal["H0", "H1"] | None = None
    rounds: dict[float, int] = field(default_factory=dict)

    def add(self, score: float) -> None:
        self.rounds = dict(sorted((Counter(self.rounds) + Counter([score])).items()))
        self.llr = _misfit(self.rounds, self.elo0) - _misfit(self.rounds, self.elo1)
        self.verdict = "H1" if self.llr >= BOUND else "H0" if self.llr <= -BOUND else None


def read_sprt(given: str | Sequence[float]) -> Sprt:
    """From `0,10` or a pair of numbers."""
    parts = given.strip("[]() ").split(",") if isinstance(given, str) else given
    if not isinstance(parts, Sequence) or len(parts) != 2:
        raise SettingError(f"sprt takes two differences in Elo, not {given!r}. Give them as in 0,10.")
    try:
        elo0, elo1 = (read_value("sprt", part, float) for part in parts)
    except SettingError:
        raise SettingError(f"sprt takes two numbers, not {given!r}. Give them as in 0,10.") from None
    if not -_LARGEST_ELO <= elo0 < elo1 <= _LARGEST_ELO:
        raise SettingError(
            f"sprt needs a smaller Elo and then a larger, within {_LARGEST_ELO} of 0, not {given!r}. Give 0,10 or so."
        )
    return Sprt(elo0, elo1)


def round_score(rules: Rules, games: Sequence[Outcome]) -> float:
    """Agent 0's share of a pair of games. In any other round, whether it has outscored the others."""
    if rules.seats == 2 and has_winners(rules):
        return fmean(_share(game.scores[game.seating.index(0)], game.scores[game.seating.index(1)]) for game in games)
    turns = [turn for game in games for turn in zip(game.seating, game.scores, strict=True)]
    return _share(*(round(fmean(score for agent, score in turns if agent == one), 9) for one in (0, 1)))


def _share(own: float, other: float) -> float:
    return 0.5 if own == other else float(own > other)


def _misfit(rounds: dict[float, int], elo: float) -> float:
    """How much less likely the scores are, as a logarithm, under the likeliest distribution with this Elo's mean.

    That one divides each frequency by 1 + tilt * (score - mean) (Owen's empirical likelihood). At the tilt's limits
    it puts weight on a clean sweep that has not been seen, so a few equal rounds do not look certain.
    """
    mean = 1 / (1 + 10 ** (-elo / 400))
    gaps, tilt = [(score - mean, count) for score, count in rounds.items()], 0.0
    low, high = -1 / (1 - mean), 1 / mean
    for _ in range(_MOST_STEPS):  # Newton's method, with bisection where that would leave the bracket.
        terms = [(gap / (1 + tilt * gap), count) for gap, count in gaps]
        slope, curvature = (sum(count * term**power for term, count in terms) for power in (1, 2))
        if slope**2 <= _TOLERANCE * curvature:
            break
        low, high = (tilt, high) if slope > 0 else (low, tilt)
        tilt = newton if low < (newton := tilt + slope / curvature) < high else (low + high) / 2
    return sum(count * math.log(1 + tilt * gap) for gap, count in gaps)
