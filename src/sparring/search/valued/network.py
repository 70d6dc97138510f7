"""An n-tuple network with a value for each seat.

A tuple is a few features, and their values together pick a row of weights. The rows of all tuples are summed. The first
sums count for the seats directly, the others pass through a hidden layer (ReLU), and a softmax gives each seat's share
of the point. The network sees the position after a move from the seat that made it, and counts the seats from that one.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.constant import Constant
from sparring.core.randomness import signed
from sparring.core.rules import OVER, Moves, Rules, State
from sparring.core.steps import play_into

Floats = NDArray[np.float32]
Indices = NDArray[np.int32]

UNUSED = -1
_SUREST = 0.999  # Only the end of the game is certain.


class Shape(Constant):
    """The weights in a row."""

    width: int


class Network(NamedTuple):
    """Seats share one set of weights, or have one each."""

    weights: Floats  # By set, row and unit.
    output: Floats  # By set, seat and unit.
    rows: Indices  # For each pattern of each tuple. Patterns that mirror each other share a row.
    starts: Indices  # Where each tuple's patterns begin in `rows`.
    caps: Indices  # The highest value of each feature that is told apart.
    link_ends: Indices  # Zero, then where each feature's links end.
    link_tuples: Indices  # A link is a tuple that reads the feature,
    link_strides: Indices  # and how far one more of it moves that tuple's pattern.


class Pad(NamedTuple):
    """One thread's scratch space."""

    features: NDArray[np.int64]  # Before a move, and after it.
    patterns: Indices
    shifts: Indices
    touched: Indices
    sums: Floats  # Before a move, and after it.
    values: NDArray[np.float64]  # For each move, and one spare: each seat's value.
    ended: NDArray[np.bool_]


def link(tuples: Indices, caps: Indices) -> tuple[Indices, Indices, Indices, Indices]:
    """`starts` with the total at its end, and the three arrays of links."""
    sizes = np.where(tuples == UNUSED, 1, caps[tuples].astype(np.int64) + 1)
    strides, starts = np.cumprod(sizes, axis=1) // sizes, np.cumsum([0, *sizes.prod(axis=1)])
    readers, places = np.nonzero(tuples != UNUSED)
    order = np.argsort(tuples[readers, places], kind="stable")
    ends = np.cumsum([0, *np.bincount(tuples[readers, places], minlength=caps.size)])
    return (
        starts.astype(np.int32),
        ends.astype(np.int32),
        readers[order].astype(np.int32),
        strides[readers, places][order].astype(np.int32),
    )


def new_pad(rules: Rules, network: Network) -> Pad:
    lists = (np.zeros(network.starts.size + 1, np.int32) for _ in range(3))
    sums, values = np.zeros((2, network.weights.shape[2]), np.float32), np.zeros((rules.max_moves + 1, rules.seats))
    return Pad(
        np.zeros((2, network.caps.size), np.int64),
        next(lists),
        next(lists),
        next(lists),
        sums,
        values,
        np.zeros(rules.max_moves, np.bool_),
    )


def see(rules: Rules, network: Network, state: State, seat: int, out: NDArray[np.int64]) -> None:
    rules.features(state, seat, out)
    for index in range(out.size):
        out[index] = min(max(out[index], 0), network.caps[index])


def find_patterns(network: Network, features: NDArray[np.int64], patterns: Indices) -> None:
    for index in range(network.starts.size):
        patterns[index] = network.starts[index]
    for feature in range(features.size):
        for at in range(network.link_ends[feature], network.link_ends[feature + 1] if features[feature] else 0):
            patterns[network.link_tuples[at]] += network.link_strides[at] * features[feature]


def add_up(shape: Shape, network: Network, own: int, patterns: Indices, sums: Floats) -> None:
    for unit in range(shape.width):
        sums[unit] = 0
    for index in range(network.starts.size):
        row = network.weights[own, network.rows[patterns[index]]]
        for unit in range(shape.width):
            sums[unit] += row[unit]


def judge(rules: Rules, shape: Shape, network: Network, sums: Floats, seat: int, out: NDArray[np.float64]) -> None:
    """Each seat's share, from the sums of a position that `seat` moved into."""
    own, most, total = seat % len(network.weights), -math.inf, 0.0
    for later in range(rules.seats):
        logit = sums[later]
        for unit in range(rules.seats, shape.width):
            logit += network.output[own, later, unit] * max(sums[unit], np.float32(0))
        out[(seat + later) % rules.seats], most = logit, max(most, logit)
    for one in range(rules.seats):
        out[one] = math.exp(out[one] - most)
        total += out[one]
    for one in range(rules.seats):
        out[one] = hedged(rules, out[one] / total)


def hedged(rules: Rules, share: float) -> float:
    return _SUREST * share + (1 - _SUREST) / rules.seats


def share_out(rules: Rules, final: State, out: NDArray[np.float64]) -> None:
    """A finished game as shares of one point. In a game for points, the most points win it."""
    most, leaders = -math.inf, 0
    for seat in range(rules.seats):
        out[seat] = rules.score(final, seat)
        most, leaders = max(most, out[seat]), 1 if out[seat] > most else leaders + signed(out[seat] == most)
    for seat in range(0 if rules._shares_point else rules.seats):
        out[seat] = 1 / leaders if out[seat] == most else 0.0


def rate_moves(
    rules: Rules,
    shape: Shape,
    network: Network,
    pad: Pad,
    state: State,
    seat: int,
    moves: Moves,
    count: int,
    after: State,
) -> int:
    """Fill in `pad.values` and `pad.ended`, and return the best move's index. A move re-reads only what it changes."""
    own, best = seat % len(network.weights), 0
    before, now, base, sums = pad.features[0], pad.features[1], pad.sums[0], pad.sums[1]
    see(rules, network, state, seat, before)
    find_patterns(network, before, pad.patterns)
    add_up(shape, network, own, pad.patterns, base)
    for index in range(count):
        play_into(rules, state, moves[index], after)
        pad.ended[index] = rules.turn(after) == OVER
        if pad.ended[index]:
            share_out(rules, after, pad.values[index])
        else:
            see(rules, network, after, seat, now)
            for unit in range(shape.width):
                sums[unit] = base[unit]
            for one in pad.touched[: find_shifts(network, pad)]:
                old = network.weights[own, network.rows[pad.patterns[one]]]
                new = network.weights[own, network.rows[pad.patterns[one] + pad.shifts[one]]]
                pad.shifts[one] = 0
                for unit in range(shape.width):
                    sums[unit] += new[unit] - old[unit]
            judge(rules, shape, network, sums, seat, pad.values[index])
        best = index if pad.values[index, seat] > pad.values[best, seat] else best
    return best


def find_shifts(network: Network, pad: Pad) -> int:
    """How far the move shifts each tuple's pattern. Returns how many tuples it has listed in `pad.touched`."""
    count = 0
    for feature in range(network.caps.size):
        change = pad.features[1, feature] - pad.features[0, feature]
        if change:
            for at in range(network.link_ends[feature], network.link_ends[feature + 1]):
                one = pad.touched[count] = network.link_tuples[at]
                count += signed(pad.shifts[one] == 0)
                pad.shifts[one] += network.link_strides[at] * change
    return count
