"""The little linear algebra and statistics that seeing takes."""

from __future__ import division

import math
from operator import mul


def dot(one, other):
    return sum(map(mul, one, other))


def distance(one, other):
    return math.hypot(one[0] - other[0], one[1] - other[1])


def nearest(value):
    return int(math.floor(value + 0.5))  # noqa: RUF046  Python 2 rounds to a float.


def mean(values):
    return sum(values) / len(values)


def median(values):
    ordered = sorted(values)
    return (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2


def cholesky(matrix):
    """The rows of the lower triangular factor of a positive definite matrix."""
    factor = []
    for given in matrix:
        row = []
        for earlier, value in zip(factor, given):
            row.append((value - dot(row, earlier[:-1])) / earlier[-1])
        row.append(math.sqrt(max(given[len(row)] - dot(row, row), 1e-12)))
        factor.append(row)
    return factor


def forward(factor, vector):
    """The solution of `factor x = vector`."""
    found = []
    for row, value in zip(factor, vector):
        found.append((value - dot(found, row[:-1])) / row[-1])
    return found


def least_squares(rows, targets):
    columns = zip(*rows)
    factor = cholesky([[dot(one, other) for other in columns[: at + 1]] for at, one in enumerate(columns)])
    found = forward(factor, [dot(column, targets) for column in columns])
    for at in reversed(range(len(found))):
        later = sum(factor[below][at] * found[below] for below in range(at + 1, len(found)))
        found[at] = (found[at] - later) / factor[at][at]
    return found
