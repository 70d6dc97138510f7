"""95% confidence intervals for a mean score."""

import math
import statistics
from collections.abc import Sequence

Z = statistics.NormalDist().inv_cdf(0.975)
_STUDENT = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776}


def interval(scores: Sequence[float], score_range: tuple[float, float]) -> tuple[float, float]:
    """The interval of the mean. One game of an unbounded score says nothing of the spread, and gives a point."""
    low, high = score_range
    mean, count = statistics.fmean(scores), len(scores)
    if math.isfinite(high - low):
        # Agresti and Coull's imagined games, about two at each end, keep a clean sweep from looking certain.
        extra = Z**2 / 2
        total = count + 2 * extra
        centre = (count * mean + extra * (low + high)) / total
        squares = sum((score - centre) ** 2 for score in scores) + extra * ((low - centre) ** 2 + (high - centre) ** 2)
        margin = Z * math.sqrt(squares) / total
        return max(low, min(mean, centre - margin)), min(high, max(mean, centre + margin))
    margin = _student(count - 1) * statistics.stdev(scores) / math.sqrt(count) if count > 1 else 0.0
    return max(low, mean - margin), min(high, mean + margin)


def _student(freedom: int) -> float:
    """Student's t at 97.5%. The series is within 0.2% from five degrees of freedom on."""
    series = Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
    return _STUDENT.get(freedom, series + (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / (384 * freedom**3))
