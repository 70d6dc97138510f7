"""TD(lambda) on the positions after the learner's moves, perhaps with temporal coherence (Beal and Smith, 1999).

After each game, from the last move back, the network's shares are moved towards a blend of its later ones and the
result. The loss is cross-entropy. A move made only to explore cuts the blend, which goes on from the best move instead.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.lanes import Floats, Lanes, load, store, total, zeros
from sparring.core.randomness import Stream, below, signed, uniform, unsigned
from sparring.core.rules import Rules
from sparring.core.steps import play_into
from sparring.learn.desk import Desk, Method
from sparring.search.shares import hedged, share_out
from sparring.search.valued.network import (
    Indices,
    Network,
    Pad,
    add_up,
    find_patterns,
    judge,
    rate_moves,
    see,
    set_for,
    steepness,
)

NOBODY = -1
_CARELESS_GAMES = 0.2
_GIVING_UP = 0.2  # How often a seat that has lost moves at random.
_COLDEST = 8  # A move this many temperatures below the best is never drawn.
_TINY = np.float32(1e-12)

DIALS = np.dtype(
    [
        *((name, np.float64) for name in ("alpha", "output_alpha", "lambda", "gamma", "epsilon", "temperature")),
        *((name, np.float64) for name in ("give_up", "peak")),
        *((name, np.int64) for name in ("opening", "coherent", "may_be_careless", "careless", "length", "random_left")),
    ]
)
STEP = np.dtype([("seat", np.int64), ("set", np.int64), ("ended", np.bool_), ("explored", np.bool_)], align=True)


class Kit(NamedTuple):
    network: Network
    errors: Floats  # By set and row: the sum of each weight's errors, and the sum of their sizes.
    rates: Floats  # By row.
    pad: Pad
    dials: NDArray[np.void]
    trail: NDArray[np.void]
    patterns: Indices  # Of the position after each move of the trail.
    best: NDArray[np.float64]  # The values after the best move, at each move of the trail.
    shares: NDArray[np.float64]  # The target, and the network's own.


class TemporalDifference(Method):
    lanes: Lanes

    def choose(self, rules: Rules, kit: Kit, desk: Desk, seat: int, count: int) -> int:
        state, after, pad, dials = desk.states[0], desk.states[1], kit.pad, kit.dials[0]
        if dials["random_left"] > 0 or seat == dials["careless"]:
            dials["random_left"] -= 1
            return below(desk.chance, count)
        world = 0 if dials["careless"] == NOBODY else (dials["careless"] - seat) % rules.seats
        pick = best = rate_moves(rules, self.lanes, kit.network, pad, state, world, desk.moves, count, after)
        # A lost seat that always put the end off would teach the others to count on it, so it gives up at times.
        lost, explores = pad.values[best, seat] < dials["give_up"], uniform(desk.chance) < dials["epsilon"]
        if explores or (lost and uniform(desk.chance) < _GIVING_UP):
            pick = below(desk.chance, count)
        elif dials["temperature"] and not lost:
            pick = draw_softly(pad.values[:count, seat], best, dials["temperature"], desk.chance)
        if dials["length"] < kit.trail.size:
            step = kit.trail[dials["length"]]
            step["seat"], step["set"] = seat, set_for(kit.network, seat, world)
            step["ended"], step["explored"] = pad.ended[pick], explores and pick != best
            for one in range(rules.seats):
                value = pad.values[best, one]
                kit.best[dials["length"], one] = hedged(rules, value) if pad.ended[best] else value
            play_into(rules, state, desk.moves[pick], after)
            see(rules, kit.network, after, seat, pad.features[1])
            find_patterns(kit.network, pad.features[1], kit.patterns[dials["length"]])
            dials["length"] += 1
        return pick

    def finish(self, rules: Rules, kit: Kit, desk: Desk) -> None:
        dials, target, own = kit.dials[0], kit.shares[0], kit.shares[1]
        share_out(rules, desk.states[0], target)
        for seat in range(rules.seats):  # A target that the network cannot reach would swell its weights for ever.
            target[seat] = hedged(rules, target[seat])
        for index in range(dials["length"] - 1, -1, -1):
            step = kit.trail[index]
            if not step["ended"]:
                self.correct(rules, kit, signed(step["seat"]), signed(step["set"]), kit.patterns[index])
            for seat in range(rules.seats):
                blend = target[seat] if step["ended"] else own[seat] + dials["lambda"] * (target[seat] - own[seat])
                later = kit.best[index, seat] if step["explored"] else blend
                target[seat] = dials["gamma"] * later + (1 - dials["gamma"]) / rules.seats
        careless = dials["may_be_careless"] and uniform(desk.chance) < _CARELESS_GAMES
        dials["careless"] = below(desk.chance, rules.seats) if careless else NOBODY
        dials["length"], dials["random_left"] = 0, below(desk.chance, dials["opening"] + 1)

    def correct(self, rules: Rules, kit: Kit, seat: int, own: int, patterns: Indices) -> None:
        """One step of gradient descent towards the target."""
        lanes, network, dials = self.lanes, kit.network, kit.dials[0]
        sums = add_up(lanes, network, own, patterns)
        judge(rules, lanes, network, own, sums, seat, kit.shares[1])
        dials["peak"] = max(total(abs(sums)) / lanes.width, dials["peak"])
        steep, slope = steepness(lanes, network, sums), zeros(lanes)
        for later in range(rules.seats):
            error = kit.shares[0, (seat + later) % rules.seats] - kit.shares[1, (seat + later) % rules.seats]
            output = load(lanes, network.output, own * rules.seats + later)
            slope += output * steep * error
            store(network.output, own * rules.seats + later, output + sums * steep * (dials["output_alpha"] * error))
        step, weights, errors = slope * (dials["alpha"] / network.starts.size), network.weights[own], kit.errors[own]
        for index in range(network.starts.size):
            row = signed(network.rows[unsigned(patterns[index])])
            change = step * kit.rates[row]
            if dials["coherent"]:
                net, gross = load(lanes, errors, 2 * row), load(lanes, errors, 2 * row + 1)
                change = change * (abs(net) + _TINY) / (gross + _TINY)
                store(errors, 2 * row, net + slope)
                store(errors, 2 * row + 1, gross + abs(slope))
            store(weights, row, load(lanes, weights, row) + change)


def draw_softly(values: NDArray[np.float64], best: int, temperature: float, chance: Stream) -> int:
    """An index, with odds that are the softmax of the values."""
    pick, everyone = best, 0.0
    for index in range(values.size):
        if values[index] > values[best] - _COLDEST * temperature:
            odds = math.exp(min((values[index] - values[best]) / temperature, _COLDEST))
            everyone += odds
            pick = index if uniform(chance) * everyone < odds else pick
    return pick
