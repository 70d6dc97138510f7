"""An n-tuple network with a value for each seat.

A tuple is a few features, and their values together pick a row of weights. The rows of all tuples are summed. The first
sums count for the seats directly, the others pass through a leaky ReLU, and a softmax gives each seat's share of the
point. The network sees the position after a move from the seat that made it, and counts the seats from that one.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.lanes import Floats, Lanes, if_positive, load, total, zeros
from sparring.core.randomness import signed, unsigned
from sparring.core.rules import OVER, Moves, Rules, State
from sparring.core.steps import play_into
from sparring.core.vectors import lowest_bit
from sparring.search.shares import hedged, share_out, worth

Indices = NDArray[np.int32]

UNUSED = -1
_BITS = 56  # Features compared at a time.
_WIDEST_LEAD = 60.0  # Of one logit over another, so that the odds stay finite.


class Network(NamedTuple):
    """Seats share their weights, or have their own. With several `worlds` there is a set for each: in world 0 all seats
    play well, and in world n the seat n places after this one plays at random.
    """

    weights: Floats  # By set, row and unit.
    output: Floats  # By set, seat and unit.
    leaks: Floats  # Each unit's slope below zero.
    worlds: int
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
    values: NDArray[np.float64]  # For each move, and one spare: each seat's value.
    ended: NDArray[np.bool_]


def number_patterns(tuples: Indices, caps: Indices) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Where each tuple's patterns start, with the total at the end, and the stride of each feature that it reads."""
    sizes = np.where(tuples == UNUSED, 1, caps[tuples].astype(np.int64) + 1)
    return np.cumsum([0, *sizes.prod(axis=1)]), np.cumprod(sizes, axis=1) // sizes * (tuples != UNUSED)


def link(tuples: Indices, caps: Indices) -> tuple[Indices, Indices, Indices, Indices]:
    """`starts` with the total at its end, and the three arrays of links."""
    starts, strides = number_patterns(tuples, caps)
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
    values = np.zeros((rules.max_moves + 1, rules.seats))
    return Pad(
        np.zeros((2, network.caps.size), np.int64),
        next(lists),
        next(lists),
        next(lists),
        values,
        np.zeros(rules.max_moves, np.bool_),
    )


def see(rules: Rules, network: Network, state: State, seat: int, out: NDArray[np.int64]) -> None:
    rules.features(state, seat, out)
    for index in range(unsigned(out.size)):
        out[index] = min(max(out[index], 0), network.caps[index])


def find_patterns(network: Network, features: NDArray[np.int64], patterns: Indices) -> None:
    for index in range(network.starts.size):
        patterns[index] = network.starts[index]
    for feature in range(features.size):
        if features[feature]:
            for at in range(unsigned(network.link_ends[feature]), unsigned(network.link_ends[feature + 1])):
                patterns[unsigned(network.link_tuples[at])] += network.link_strides[at] * features[feature]


def set_for(network: Network, seat: int, world: int) -> int:
    return (seat * network.worlds + world) % len(network.weights)


def weights_of(lanes: Lanes, network: Network, weights: Floats, pattern: int) -> Floats:
    return load(lanes, weights, network.rows[unsigned(pattern)])


def add_up(lanes: Lanes, network: Network, own: int, patterns: Indices) -> Floats:
    sums, weights = zeros(lanes), network.weights[own]
    for index in range(network.starts.size):
        sums += weights_of(lanes, network, weights, patterns[index])
    return sums


def steepness(lanes: Lanes, network: Network, sums: Floats) -> Floats:
    """What each unit multiplies its sum by."""
    return if_positive(sums, 1.0, load(lanes, network.leaks, 0))


def judge(
    rules: Rules, lanes: Lanes, network: Network, own: int, sums: Floats, seat: int, out: NDArray[np.float64]
) -> None:
    """Each seat's share, from the sums of a position that `seat` moved into."""
    units = sums * steepness(lanes, network, sums)
    mine = total(units * load(lanes, network.output, own * rules.seats))
    out[seat] = everyone = 1.0
    for later in range(1, rules.seats):
        lead = total(units * load(lanes, network.output, own * rules.seats + later)) - mine
        odds = math.exp(min(lead, _WIDEST_LEAD))
        out[seat + later - (rules.seats if seat + later >= rules.seats else 0)] = odds
        everyone += odds
    for one in range(rules.seats):
        out[one] = hedged(rules, out[one] * (1 / everyone))


def rate_moves(
    rules: Rules,
    lanes: Lanes,
    network: Network,
    pad: Pad,
    state: State,
    world: int,
    moves: Moves,
    count: int,
    after: State,
) -> int:
    """Fill in `pad.values` and `pad.ended`, and return the best move's index. A move re-reads only what it changes."""
    seat, best = signed(rules.turn(state)), 0
    own = set_for(network, seat, world)
    before, now, weights = pad.features[0], pad.features[1], network.weights[own]
    see(rules, network, state, seat, before)
    find_patterns(network, before, pad.patterns)
    base = add_up(lanes, network, own, pad.patterns)
    for index in range(count):
        play_into(rules, state, moves[index], after)
        pad.ended[index] = rules.turn(after) == OVER
        if pad.ended[index]:
            share_out(rules, after, pad.values[index])
        else:
            see(rules, network, after, seat, now)
            sums = base + 0.0
            for at in range(find_shifts(network, pad)):
                one = unsigned(pad.touched[at])
                old, new = pad.patterns[one], pad.patterns[one] + pad.shifts[one]
                sums += weights_of(lanes, network, weights, new) - weights_of(lanes, network, weights, old)
                pad.shifts[one] = 0
            judge(rules, lanes, network, own, sums, seat, pad.values[index])
        best = index if worth(rules, pad.values[index], seat) > worth(rules, pad.values[best], seat) else best
    return best


def find_shifts(network: Network, pad: Pad) -> int:
    """How far the move shifts each tuple's pattern. Returns how many tuples it has listed in `pad.touched`."""
    count = 0
    for first in range(0, network.caps.size, _BITS):
        changed = 0
        for bit in range(min(_BITS, network.caps.size - first)):
            changed |= signed(pad.features[1, unsigned(first + bit)] != pad.features[0, unsigned(first + bit)]) << bit
        while changed:
            feature = unsigned(first + lowest_bit(changed))
            change, changed = pad.features[1, feature] - pad.features[0, feature], changed & changed - 1
            for at in range(unsigned(network.link_ends[feature]), unsigned(network.link_ends[signed(feature) + 1])):
                one = unsigned(network.link_tuples[at])
                pad.touched[unsigned(count)] = one
                count += signed(pad.shifts[one] == 0)
                pad.shifts[one] += network.link_strides[at] * change
    return count
