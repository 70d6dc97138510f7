"""Elo ratings for any number of seats, by maximum likelihood.

An agent's expected share of a game's point is its strength over the sum of the strengths at the table (Luce's choice
model), and its rating is 400 times the strength's logarithm. For two seats that is the Bradley-Terry model,
and Elo's own formula.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.arena.intervals import Z

_SCALE = 400 / math.log(10)
_ROUNDS = 200
_LONGEST_STEP = 1.0


class RatedGame(NamedTuple):
    """Some agents, and the scores by which they compare."""

    agents: tuple[int, ...]
    scores: Sequence[float]


class Elo(NamedTuple):
    rating: float
    interval: tuple[float, float]


def ratings(agents: int, rated: Iterable[RatedGame]) -> list[Elo]:
    """Ratings that average zero, with 95% intervals. One imagined draw at each table keeps a clean sweep finite."""
    points: dict[tuple[int, ...], NDArray[np.float64]] = {}
    for seated, scores in rated:
        table = tuple(sorted(seated))
        if table not in points:
            points[table] = np.bincount(table, minlength=agents) / len(table)
        winners = [agent for agent, score in zip(seated, scores, strict=True) if score == max(scores)]
        for agent in winners:
            points[table][agent] += 1 / len(winners)
    if len({agent for table in points for agent in table}) < agents:  # A contest that broke off early.
        points.setdefault(tuple(range(agents)), np.full(agents, 1 / agents))
    seats = np.array([np.bincount(table, minlength=agents) for table in points])
    won = np.array(list(points.values()))
    games, strength = won.sum(axis=1, keepdims=True), np.zeros(agents)
    for _ in range(_ROUNDS):  # Newton's method.
        shares = seats * np.exp(strength)
        shares /= shares.sum(axis=1, keepdims=True)
        information = np.diag((games * shares).sum(axis=0)) - shares.T @ (games * shares)
        # Only differences are known, so the mean is pinned while the matrix is inverted.
        covariance = np.linalg.pinv(information + 1 / agents) - 1 / agents
        step = covariance @ (won - games * shares).sum(axis=0)
        strength += step / max(1.0, np.abs(step).max() / _LONGEST_STEP)
        if np.abs(step).max() < 1e-10:
            break
    centres, margins = _SCALE * (strength - strength.mean()), _SCALE * Z * np.sqrt(np.abs(covariance.diagonal()))
    return [
        Elo(mid, (mid - margin, mid + margin)) for mid, margin in zip(centres.tolist(), margins.tolist(), strict=True)
    ]


def cross_table(agents: int, rated: Iterable[RatedGame]) -> list[list[float | None]]:
    """How often each agent finished ahead of each other one, a tie counting half. None where they never met."""
    ahead, met = np.zeros((agents, agents)), np.zeros((agents, agents))
    for seated, scores in rated:
        for one, mine in zip(seated, scores, strict=True):
            for other, theirs in zip(seated, scores, strict=True):
                ahead[one, other] += 1 if mine > theirs else 0.5 if mine == theirs else 0
                met[one, other] += one != other
    return [[float(a / m) if m else None for a, m in zip(*rows, strict=True)] for rows in zip(ahead, met, strict=True)]
