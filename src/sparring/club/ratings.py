"""Ratings on the Elo scale, by OpenSkill's Bayesian Bradley-Terry model. A new one moves fast, and then settles."""

from typing import NamedTuple

from openskill.models import BradleyTerryFull

_MODEL = BradleyTerryFull(beta=110, tau=12)  # Two settled ratings that are 400 apart then score ten to one.
_FIXED_DEVIATION = 60


class Rating(NamedTuple):
    value: float = 1000.0
    deviation: float = 250.0


def fixed(value: float) -> Rating:
    """That of a puzzle or a level."""
    return Rating(value, _FIXED_DEVIATION)


def after_game(one: Rating, other: Rating, share: float) -> tuple[Rating, Rating]:
    """`share` is the first's."""
    teams = [[_MODEL.rating(*rating)] for rating in (one, other)]
    (first,), (second,) = _MODEL.rate(teams, ranks=[float(share < 0.5), float(share > 0.5)])
    return Rating(first.mu, first.sigma), Rating(second.mu, second.sigma)
