"""The search's scores: whole numbers for the side to move, of which the largest count the plies to the end."""

import math

LOGIT = 100  # An evaluation is the logit of the expected score, times this.
MAX_EVAL = 9000
DECIDED = 15_000
TABLEBASE_WIN = 20_000  # Less the plies to it. A tablebase says so, but a draw counter may run out first.
CERTAIN = 25_000
WIN = 30_000  # Less the plies to it.
INFINITE = 32_000
UNKNOWN = INFINITE + 1  # In place of a score.
TABLEBASE_DRAW = 3  # Such a draw leans this much to the side that looks better, so that it keeps trying.


def expected(score: int) -> float:
    """The share of the point that a score stands for."""
    if abs(score) >= CERTAIN:
        return float(score > 0)
    return 0.5 if abs(score) <= TABLEBASE_DRAW else unsure(1 / (1 + math.exp(-score / LOGIT)))


def unsure(share: float) -> float:
    """A share of the point, kept short of a certain win or loss."""
    return min(max(share, 0.0001), 0.9999)


def plies_to_end(score: int) -> int:
    """For a score that is `DECIDED`."""
    return (WIN if abs(score) >= CERTAIN else TABLEBASE_WIN) - abs(score)


def shifted(score: int, plies: int) -> int:
    """A score as it is so many plies nearer to the end."""
    return score + plies if score > DECIDED else score - plies if score < -DECIDED else score


def clamped(evaluation: float) -> int:
    return int(min(max(evaluation, -MAX_EVAL), MAX_EVAL))
