"""TD(lambda) on the learner's afterstates, perhaps with temporal coherence (Beal and Smith, 1999).

After each game, from the last move back, the network's shares are moved towards the lambda-return. The loss is
cross-entropy. As in Watkins's Q(lambda), an exploratory move cuts the return, which goes on from the best move instead.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import Stream, below, signed, uniform, unsigned
from sparring.core.rules import Rules
from sparring.core.steps import play_into
from sparring.evaluation.ntuple import (
    Indices,
    Network,
    Scratch,
    accumulate,
    evaluate_moves,
    find_patterns,
    read_features,
    read_shares,
    slopes,
    weight_set_of,
)
from sparring.evaluation.shares import final_shares, smoothed
from sparring.jit.simd import Floats, Lanes, load, store, total, zeros
from sparring.learn.self_play import Method, Rollout

NOBODY = -1
_CARELESS_GAMES = 0.2
_GIVING_UP = 0.2  # How often a seat that has lost moves at random.
_COLDEST = 8  # A move this many temperatures below the best is never drawn.
_TINY = np.float32(1e-12)

PARAMS = np.dtype(
    [
        *((name, np.float64) for name in ("alpha", "output_alpha", "lambda", "gamma", "epsilon", "temperature")),
        *((name, np.float64) for name in ("give_up", "peak")),
        *((name, np.int64) for name in ("opening", "coherent", "may_be_careless", "careless", "length", "random_left")),
    ]
)
STEP = np.dtype([("seat", np.int64), ("set", np.int64), ("ended", np.bool_), ("explored", np.bool_)], align=True)


class Model(NamedTuple):
    network: Network
    errors: Floats  # (sets, rows, 2, units): the sum of each weight's errors, and the sum of their sizes.
    rates: Floats  # (rows,)
    scratch: Scratch
    params: NDArray[np.void]
    trajectory: NDArray[np.void]
    patterns: Indices  # (plies, tuples): of each afterstate in the trajectory.
    best: NDArray[np.float64]  # (plies, seats): the values after the best move.
    shares: NDArray[np.float64]  # (2, seats): the target, and the network's own.


class TemporalDifference(Method):
    lanes: Lanes

    def choose(self, rules: Rules, model: Model, rollout: Rollout, seat: int, count: int) -> int:
        state, after, scratch, params = rollout.states[0], rollout.states[1], model.scratch, model.params[0]
        if params["random_left"] > 0 or seat == params["careless"]:
            params["random_left"] -= 1
            return below(rollout.rng, count)
        world = 0 if params["careless"] == NOBODY else (params["careless"] - seat) % rules.seats
        pick = best = evaluate_moves(rules, self.lanes, model.network, scratch, state, world, rollout.moves, count)
        # A lost seat that always put the end off would teach the others to count on it, so it gives up at times.
        lost, explores = scratch.values[best, seat] < params["give_up"], uniform(rollout.rng) < params["epsilon"]
        if explores or (lost and uniform(rollout.rng) < _GIVING_UP):
            pick = below(rollout.rng, count)
        elif params["temperature"] and not lost:
            pick = sample_softmax(scratch.values[:count, seat], best, params["temperature"], rollout.rng)
        if params["length"] < model.trajectory.size:
            step = model.trajectory[params["length"]]
            step["seat"], step["set"] = seat, weight_set_of(model.network, seat, world)
            step["ended"], step["explored"] = scratch.ended[pick], explores and pick != best
            for one in range(rules.seats):
                value = scratch.values[best, one]
                model.best[params["length"], one] = smoothed(rules, value) if scratch.ended[best] else value
            play_into(rules, state, rollout.moves[pick], after)
            read_features(rules, model.network, after, seat, scratch.features[1])
            find_patterns(model.network, scratch.features[1], model.patterns[params["length"]])
            params["length"] += 1
        return pick

    def finish(self, rules: Rules, model: Model, rollout: Rollout) -> None:
        params, target, value = model.params[0], model.shares[0], model.shares[1]
        final_shares(rules, rollout.states[0], target)
        for seat in range(rules.seats):  # A target that the network cannot reach would swell its weights for ever.
            target[seat] = smoothed(rules, target[seat])
        for index in range(params["length"] - 1, -1, -1):
            step = model.trajectory[index]
            if not step["ended"]:
                self.update(rules, model, signed(step["seat"]), signed(step["set"]), model.patterns[index])
            for seat in range(rules.seats):
                blend = target[seat] if step["ended"] else value[seat] + params["lambda"] * (target[seat] - value[seat])
                later = model.best[index, seat] if step["explored"] else blend
                target[seat] = params["gamma"] * later + (1 - params["gamma"]) / rules.seats
        careless = params["may_be_careless"] and uniform(rollout.rng) < _CARELESS_GAMES
        params["careless"] = below(rollout.rng, rules.seats) if careless else NOBODY
        params["length"], params["random_left"] = 0, below(rollout.rng, params["opening"] + 1)

    def update(self, rules: Rules, model: Model, seat: int, weight_set: int, patterns: Indices) -> None:
        """One step of gradient descent towards the target."""
        lanes, network, params = self.lanes, model.network, model.params[0]
        sums = accumulate(lanes, network, weight_set, patterns)
        read_shares(rules, lanes, network, weight_set, sums, seat, model.shares[1])
        params["peak"] = max(total(abs(sums)) / lanes.width, params["peak"])
        gain, slope = slopes(lanes, network, sums), zeros(lanes)
        for later in range(rules.seats):
            error = model.shares[0, (seat + later) % rules.seats] - model.shares[1, (seat + later) % rules.seats]
            head = weight_set * rules.seats + later
            output = load(lanes, network.output, head)
            slope += output * gain * error
            store(network.output, head, output + sums * gain * (params["output_alpha"] * error))
        step = slope * (params["alpha"] / network.starts.size)
        weights, errors = network.weights[weight_set], model.errors[weight_set]
        for index in range(network.starts.size):
            row = signed(network.rows[unsigned(patterns[index])])
            change = step * model.rates[row]
            if params["coherent"]:
                net, gross = load(lanes, errors, 2 * row), load(lanes, errors, 2 * row + 1)
                change = change * (abs(net) + _TINY) / (gross + _TINY)
                store(errors, 2 * row, net + slope)
                store(errors, 2 * row + 1, gross + abs(slope))
            store(weights, row, load(lanes, weights, row) + change)


def sample_softmax(values: NDArray[np.float64], best: int, temperature: float, rng: Stream) -> int:
    """Boltzmann exploration: an index, with odds that are the softmax of the values."""
    pick, total_odds = best, 0.0
    for index in range(values.size):
        if values[index] > values[best] - _COLDEST * temperature:
            odds = math.exp(min((values[index] - values[best]) / temperature, _COLDEST))
            total_odds += odds
            pick = index if uniform(rng) * total_odds < odds else pick
    return pick
