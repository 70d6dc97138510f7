"""TD(lambda) on the positions after the learner's moves, with temporal coherence (Beal and Smith, 1999).

After each game, from the last move back, the network's shares are moved towards a blend of its later ones and the
result. The loss is cross-entropy. A move made only to explore cuts the blend, which goes on from the best move instead.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.randomness import below, signed, uniform
from sparring.core.rules import Rules
from sparring.core.steps import play_into
from sparring.learn.desk import Desk, Method
from sparring.search.valued.network import (
    Floats,
    Indices,
    Network,
    Pad,
    Shape,
    add_up,
    find_patterns,
    hedged,
    judge,
    rate_moves,
    see,
    share_out,
)

ALPHA, LAMBDA, EPSILON, OPENING, GIVE_UP, COHERENT, LENGTH, RANDOM_LEFT, PEAK = range(9)
_OUTPUT_RATE = 0.0005  # Of the hidden layer's output weights, over alpha.
_TINY = np.float32(1e-12)

STEP = np.dtype([("seat", np.int64), ("ended", np.bool_), ("explored", np.bool_)], align=True)


class Kit(NamedTuple):
    network: Network
    errors: Floats  # By set and row: the sum of each weight's errors, and the sum of their sizes.
    pad: Pad
    dials: NDArray[np.float64]
    trail: NDArray[np.void]
    patterns: Indices  # Of the position after each move of the trail.
    best: NDArray[np.float64]  # The values after the best move, at each move of the trail.
    shares: NDArray[np.float64]  # The target, and the network's own.


class TemporalDifference(Method):
    shape: Shape

    @property
    def width(self) -> int:
        return self.shape.width

    def choose(self, rules: Rules, kit: Kit, desk: Desk, seat: int, count: int) -> int:
        state, after, pad, dials = desk.states[0], desk.states[1], kit.pad, kit.dials
        if dials[RANDOM_LEFT] > 0:
            dials[RANDOM_LEFT] -= 1
            return below(desk.chance, count)
        pick = best = rate_moves(rules, self.shape, kit.network, pad, state, seat, desk.moves, count, after)
        # A lost seat that always put the end off would teach the others to count on it, so it gives up at times.
        gives_up = pad.values[best, seat] < dials[GIVE_UP] and uniform(desk.chance) < 0.5
        if gives_up or uniform(desk.chance) < dials[EPSILON]:
            pick = below(desk.chance, count)
        length = signed(dials[LENGTH])
        if length < kit.trail.size:
            step = kit.trail[length]
            step["seat"], step["ended"], step["explored"] = seat, pad.ended[pick], pick != best and not gives_up
            for one in range(rules.seats):
                value = pad.values[best, one]
                kit.best[length, one] = hedged(rules, value) if pad.ended[best] else value
            play_into(rules, state, desk.moves[pick], after)
            see(rules, kit.network, after, seat, pad.features[1])
            find_patterns(kit.network, pad.features[1], kit.patterns[length])
            dials[LENGTH] += 1
        return pick

    def finish(self, rules: Rules, kit: Kit, desk: Desk) -> None:
        dials, target, own = kit.dials, kit.shares[0], kit.shares[1]
        share_out(rules, desk.states[0], target)
        for seat in range(rules.seats):  # A target that the network cannot reach would swell its weights for ever.
            target[seat] = hedged(rules, target[seat])
        for index in range(signed(dials[LENGTH]) - 1, -1, -1):
            step = kit.trail[index]
            if not step["ended"]:
                self.correct(rules, kit, signed(step["seat"]), kit.patterns[index])
            for seat in range(rules.seats):
                blend = target[seat] if step["ended"] else own[seat] + dials[LAMBDA] * (target[seat] - own[seat])
                target[seat] = kit.best[index, seat] if step["explored"] else blend
        dials[LENGTH], dials[RANDOM_LEFT] = 0, below(desk.chance, signed(dials[OPENING]) + 1)

    def correct(self, rules: Rules, kit: Kit, seat: int, patterns: Indices) -> None:
        """One step of gradient descent towards the target."""
        network, sums, slope, alpha = kit.network, kit.pad.sums[0], kit.pad.sums[1], kit.dials[ALPHA]
        own = seat % len(network.weights)
        add_up(self.shape, network, own, patterns, sums)
        judge(rules, self.shape, network, sums, seat, kit.shares[1])
        for unit in range(self.width):
            slope[unit] = 0
            if not abs(sums[unit]) <= kit.dials[PEAK]:
                kit.dials[PEAK] = np.inf if np.isnan(sums[unit]) else abs(sums[unit])
        for later in range(rules.seats):
            slope[later] = error = (
                kit.shares[0, (seat + later) % rules.seats] - kit.shares[1, (seat + later) % rules.seats]
            )
            for unit in range(rules.seats, self.width):
                if sums[unit] > 0:
                    slope[unit] += error * network.output[own, later, unit]
                    network.output[own, later, unit] += alpha * _OUTPUT_RATE * error * sums[unit]
        rate = np.float32(alpha / network.starts.size)
        for index in range(network.starts.size):
            row = network.rows[patterns[index]]
            weights = network.weights[own, row]
            if kit.dials[COHERENT]:
                net, gross = kit.errors[own, row, 0], kit.errors[own, row, 1]
                for unit in range(self.width):
                    weights[unit] += rate * slope[unit] * (abs(net[unit]) + _TINY) / (gross[unit] + _TINY)
                    net[unit] += slope[unit]
                    gross[unit] += abs(slope[unit])
            else:
                for unit in range(self.width):
                    weights[unit] += rate * slope[unit]
