"""An n-tuple network with a value for each seat.

A tuple is a few features, and their values together pick a row of weights. The rows of all tuples are summed. The first
sums count for the seats directly, the others pass through a leaky ReLU, and a softmax gives each seat's share of the
point. The network sees the afterstate of a move from the seat that made it, and counts the seats from that one.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import signed, unsigned
from sparring.core.rules import OVER, Moves, Rules, State
from sparring.core.steps import new_states, play_into
from sparring.evaluation.shares import final_shares, smoothed, utility
from sparring.jit.intrinsics import lowest_bit
from sparring.jit.simd import Floats, Lanes, if_positive, load, total, zeros

Indices = NDArray[np.int32]

UNUSED = -1
_BITS = 56  # Features compared at a time.
_WIDEST_LEAD = 60.0  # Of one logit over another, so that the odds stay finite.


class Network(NamedTuple):
    """Seats share their weights, or have their own. With several `worlds` there is a set for each: in world 0 all seats
    play well, and in world n the seat n places after this one plays at random.
    """

    weights: Floats  # (sets, rows, units)
    output: Floats  # (sets, seats, units)
    leaks: Floats  # (units,): the slope below zero.
    worlds: int
    rows: Indices  # For each pattern of each tuple. Patterns that mirror each other share a row.
    starts: Indices  # Where each tuple's patterns begin in `rows`.
    caps: Indices  # The highest value of each feature that is told apart.
    link_ends: Indices  # Zero, then where each feature's links end.
    link_tuples: Indices  # A link is a tuple that reads the feature,
    link_strides: Indices  # and how far one more of it moves that tuple's pattern.


class Scratch(NamedTuple):
    """One thread's scratch space."""

    features: NDArray[np.int64]  # (2, features): before a move, and after it.
    patterns: Indices  # Each tuple's, before a move.
    shifts: Indices  # How far the move shifts each.
    touched: Indices  # The tuples that it shifts.
    values: NDArray[np.float64]  # (max_moves, seats): the shares after each move.
    ended: NDArray[np.bool_]
    after: State


def number_patterns(tuples: Indices, caps: Indices) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Where each tuple's patterns start, with the total at the end, and the stride of each feature that it reads."""
    sizes = np.where(tuples == UNUSED, 1, caps[tuples].astype(np.int64) + 1)
    return np.cumsum([0, *sizes.prod(axis=1)]), np.cumprod(sizes, axis=1) // sizes * (tuples != UNUSED)


def link(tuples: Indices, caps: Indices) -> list[Indices]:
    """`starts` with the total at its end, and the three arrays of links."""
    starts, strides = number_patterns(tuples, caps)
    readers, places = np.nonzero(tuples != UNUSED)
    order = np.argsort(tuples[readers, places], kind="stable")
    ends = np.cumsum([0, *np.bincount(tuples[readers, places], minlength=caps.size)])
    arrays = starts, ends, readers[order], strides[readers, places][order]
    return [array.astype(np.int32) for array in arrays]


def new_scratch(rules: Rules, network: Network) -> Scratch:
    patterns, shifts, touched = (np.zeros(network.starts.size + 1, np.int32) for _ in range(3))
    values, ended = np.zeros((rules.max_moves, rules.seats)), np.zeros(rules.max_moves, np.bool_)
    after = new_states(rules, 1)[0]
    return Scratch(np.zeros((2, network.caps.size), np.int64), patterns, shifts, touched, values, ended, after)


def read_features(rules: Rules, network: Network, state: State, seat: int, out: NDArray[np.int64]) -> None:
    rules.features(state, seat, out)
    if out.size > len(rules.feature_ranges):
        rules._derive(out)
    for index in range(unsigned(out.size)):
        out[index] = min(max(out[index], 0), network.caps[index])


def find_patterns(network: Network, features: NDArray[np.int64], patterns: Indices) -> None:
    for index in range(network.starts.size):
        patterns[index] = network.starts[index]
    for feature in range(features.size):
        if features[feature]:
            for at in range(unsigned(network.link_ends[feature]), unsigned(network.link_ends[feature + 1])):
                patterns[unsigned(network.link_tuples[at])] += network.link_strides[at] * features[feature]


def weight_set_of(network: Network, seat: int, world: int) -> int:
    return (seat * network.worlds + world) % len(network.weights)


def weights_of(lanes: Lanes, network: Network, weights: Floats, pattern: int) -> Floats:
    return load(lanes, weights, network.rows[unsigned(pattern)])


def accumulate(lanes: Lanes, network: Network, weight_set: int, patterns: Indices) -> Floats:
    sums, weights = zeros(lanes), network.weights[weight_set]
    for index in range(network.starts.size):
        sums += weights_of(lanes, network, weights, patterns[index])
    return sums


def slopes(lanes: Lanes, network: Network, sums: Floats) -> Floats:
    """The leaky ReLU's slope at each unit."""
    return if_positive(sums, 1.0, load(lanes, network.leaks, 0))


def read_shares(
    rules: Rules, lanes: Lanes, network: Network, weight_set: int, sums: Floats, seat: int, out: NDArray[np.float64]
) -> None:
    """Write the shares to `out` (seats,), from the accumulator of a position that `seat` moved into."""
    units = sums * slopes(lanes, network, sums)
    mine = total(units * load(lanes, network.output, weight_set * rules.seats))
    out[seat] = total_odds = 1.0
    for later in range(1, rules.seats):
        lead = total(units * load(lanes, network.output, weight_set * rules.seats + later)) - mine
        odds = math.exp(min(lead, _WIDEST_LEAD))
        out[seat + later - (rules.seats if seat + later >= rules.seats else 0)] = odds
        total_odds += odds
    for one in range(rules.seats):
        out[one] = smoothed(rules, out[one] * (1 / total_odds))


def evaluate_moves(
    rules: Rules, lanes: Lanes, network: Network, scratch: Scratch, state: State, world: int, moves: Moves, count: int
) -> int:
    """Fill in `scratch.values` and `scratch.ended` by incremental updates, and return the best move's index."""
    seat, best, after = signed(rules.turn(state)), 0, scratch.after
    weight_set = weight_set_of(network, seat, world)
    before, now, weights = scratch.features[0], scratch.features[1], network.weights[weight_set]
    read_features(rules, network, state, seat, before)
    find_patterns(network, before, scratch.patterns)
    base = accumulate(lanes, network, weight_set, scratch.patterns)
    for index in range(count):
        play_into(rules, state, moves[index], after)
        scratch.ended[index] = rules.turn(after) == OVER
        if scratch.ended[index]:
            final_shares(rules, after, scratch.values[index])
        else:
            read_features(rules, network, after, seat, now)
            sums = base + 0.0
            for at in range(find_shifts(network, scratch)):
                one = unsigned(scratch.touched[at])
                old, new = scratch.patterns[one], scratch.patterns[one] + scratch.shifts[one]
                sums += weights_of(lanes, network, weights, new) - weights_of(lanes, network, weights, old)
                scratch.shifts[one] = 0
            read_shares(rules, lanes, network, weight_set, sums, seat, scratch.values[index])
        if utility(rules, scratch.values[index], seat) > utility(rules, scratch.values[best], seat):
            best = index
    return best


def find_shifts(network: Network, scratch: Scratch) -> int:
    """How far the move shifts each tuple's pattern. Returns how many tuples it has listed in `scratch.touched`."""
    count, features = 0, scratch.features
    for first in range(0, network.caps.size, _BITS):
        changed = 0
        for bit in range(min(_BITS, network.caps.size - first)):
            changed |= signed(features[1, unsigned(first + bit)] != features[0, unsigned(first + bit)]) << bit
        while changed:
            feature = unsigned(first + lowest_bit(changed))
            change, changed = features[1, feature] - features[0, feature], changed & changed - 1
            for at in range(unsigned(network.link_ends[feature]), unsigned(network.link_ends[signed(feature) + 1])):
                one = unsigned(network.link_tuples[at])
                scratch.touched[unsigned(count)] = one
                count += signed(scratch.shifts[one] == 0)
                scratch.shifts[one] += network.link_strides[at] * change
    return count
