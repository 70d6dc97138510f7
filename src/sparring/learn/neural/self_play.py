"""Plays the games of `zero`, and writes down what each search found.

Self-play keeps many games going, so that the network is asked about all of them at once. Against other agents there
is one game at a time.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import below, signed
from sparring.core.rules import CHANCE, OVER, Rules, State, list_moves
from sparring.core.steps import action_of, copy_state, draw_by_odds, mover
from sparring.evaluation.neural import Activations, read_features
from sparring.evaluation.shares import final_shares, smoothed
from sparring.jit.intrinsics import borrowed
from sparring.jit.simd import Floats
from sparring.learn.neural.cache import Cache, cached_forward
from sparring.learn.neural.gumbel import Searches, begin, finish_leaf, improved_logit, keep_best, next_leaf
from sparring.learn.self_play import Method, Rollout

IDLE, NEW, WAITING, ENDED, TOO_LONG = range(5)
ILLEGAL, CERTAIN = -1, 30_000  # In a policy.

SLOT = np.dtype(
    [
        *((name, np.int64) for name in ("status", "ply", "decisions", "opening", "random_left")),
        *((name, np.float64) for name in ("lambda", "score")),
    ]
)


class Trajectories(NamedTuple):
    """The replay's columns, by game and decision. A game that outgrows them overwrites its first decisions."""

    features: NDArray[np.int16]  # (games, decisions, features)
    policy: NDArray[np.int16]  # (games, decisions, actions)
    shares: Floats  # (games, decisions, seats)
    ending: NDArray[np.int16]  # (games, decisions, cells): in the final position. Without `ownership`, it has none.


class Pool(NamedTuple):
    """One thread's games."""

    searches: Searches
    slots: NDArray[np.void]
    states: State  # Of each game, and then the opening.
    trajectories: Trajectories
    seats: NDArray[np.int64]  # Of each decision in the trajectories.
    cache: Cache


def play_rounds(rules: Rules, pool: Pool, rounds: int, answers: bool) -> int:
    """Returns how many decisions were made. If it `answers`, the compiled network does, and otherwise the caller."""
    pool, decisions = borrowed(pool), 0
    for _ in range(rounds):
        decisions += play_all(rules, pool)
        for game in range(pool.slots.size * answers):
            if pool.slots[game]["status"] == WAITING:
                answer(pool, game)
    return decisions


def answer(pool: Pool, game: int) -> None:
    searches, net = pool.searches, pool.searches.model.net
    activations = Activations(searches.features[game], searches.model.activations.units, searches.outputs[game])
    cached_forward(net, pool.cache, activations, signed(searches.stages[game]["mover"]) % len(net.weights))


def play_all(rules: Rules, pool: Pool) -> int:
    """Take each game on until it waits for the network or ends. Returns how many decisions were made."""
    decisions = 0
    for game in range(pool.slots.size):
        slot, state = pool.slots[game], pool.states[game]
        if slot["status"] == WAITING:
            finish_leaf(rules, pool.searches, game)
        elif slot["status"] == NEW:
            copy_state(rules, pool.states[pool.slots.size], state)
            slot["ply"], slot["random_left"] = 0, below(pool.searches.trees.rng[game], slot["opening"] + 1)
        while slot["status"] == NEW or slot["status"] == WAITING:
            if slot["status"] == NEW:
                slot["status"] = play_random(rules, pool, game)
            elif next_leaf(rules, pool.searches, game, state):
                break
            else:
                pick = record_search(rules, pool, game, state)
                rules.play(state, signed(pool.searches.trees.nodes[game, 1 + pick]["move"]))
                slot["ply"], slot["status"], decisions = slot["ply"] + 1, NEW, decisions + 1
    return decisions


def play_random(rules: Rules, pool: Pool, game: int) -> int:
    """Make chance's moves and the opening's, up to the next search. Returns the game's status."""
    slot, state = pool.slots[game], pool.states[game]
    moves, rng = pool.searches.trees.moves[game], pool.searches.trees.rng[game]
    while True:
        seat = mover(rules, state)
        if seat == OVER:
            write_targets(rules, pool, game, state)
            return ENDED
        if slot["ply"] >= rules.max_plies:
            return TOO_LONG
        if seat != CHANCE and not slot["random_left"]:
            begin(pool.searches, game, seat)
            return WAITING
        count = list_moves(rules, state, moves)
        pick = draw_by_odds(rules, state, moves, count, rng) if seat == CHANCE else below(rng, count)
        rules.play(state, signed(moves[pick]))
        slot["ply"], slot["random_left"] = slot["ply"] + 1, slot["random_left"] - signed(seat != CHANCE)


def record_search(rules: Rules, pool: Pool, game: int, state: State) -> int:
    """Write a finished search into the trajectory, and return the index of its move."""
    searches, slot, trajectories = pool.searches, pool.slots[game], pool.trajectories
    nodes, seat = searches.trees.nodes[game], signed(searches.stages[game]["seat"])
    step, pick, count = slot["decisions"] % pool.seats.shape[1], keep_best(searches, game, 1), nodes[0]["children"]
    slot["decisions"] += 1
    features = searches.model.activations.features
    read_features(rules, searches.model.net, state, seat, features)
    for index in range(features.size):
        trajectories.features[game, step, index] = features[index]
    for one in range(rules.seats):
        trajectories.shares[game, step, one] = searches.values[game, pick, one]
    pool.seats[game, step], trajectories.policy[game, step] = seat, ILLEGAL
    most, total_odds = -math.inf, 0.0
    for index in range(count):
        most = max(most, improved_logit(searches, game, index))
    for index in range(count):
        total_odds += math.exp(improved_logit(searches, game, index) - most)
    for index in range(count):
        action = action_of(rules, state, nodes[1 + index]["move"])
        share = signed(CERTAIN * math.exp(improved_logit(searches, game, index) - most) / total_odds)
        trajectories.policy[game, step, action] = max(trajectories.policy[game, step, action], 0) + share
    return pick


def write_targets(rules: Rules, pool: Pool, game: int, final: State) -> None:
    """Turn each search's values into a target: the lambda-return, counted from the seat to move."""
    slot, later, size = pool.slots[game], pool.searches.model.shares, pool.seats.shape[1]
    final_shares(rules, final, later)
    slot["score"] = rules.score(final, 0)
    for decision in range(slot["decisions"] - 1, max(slot["decisions"] - size, 0) - 1, -1):
        shares, seat = pool.trajectories.shares[game, decision % size], pool.seats[game, decision % size]
        for one in range(rules.seats):
            later[one] = shares[one] + slot["lambda"] * (later[one] - shares[one])
        for one in range(rules.seats):
            shares[one] = smoothed(rules, later[(seat + one) % rules.seats])
        ending, features = pool.trajectories.ending[game, decision % size], pool.searches.model.activations.features
        if ending.size:
            rules._final_features(final, seat, features)
            for index in range(ending.size):
                ending[index] = min(max(features[index], 0), pool.searches.model.net.encodings[index]["cap"])


class AgainstOthers(Method):
    """Plays against other agents. Its model is a pool of one game."""

    def choose(self, rules: Rules, model: Pool, rollout: Rollout, seat: int, count: int) -> int:
        if model.slots[0]["random_left"]:
            model.slots[0]["random_left"] -= 1
            return below(rollout.rng, count)
        searches = model.searches
        begin(searches, 0, seat)
        while next_leaf(rules, searches, 0, rollout.states[0]):
            answer(model, 0)
            finish_leaf(rules, searches, 0)
        return record_search(rules, model, 0, rollout.states[0])

    def finish(self, rules: Rules, model: Pool, rollout: Rollout) -> None:
        slot = model.slots[0]
        write_targets(rules, model, 0, rollout.states[0])
        slot["status"], slot["random_left"] = ENDED, below(rollout.rng, slot["opening"] // rules.seats + 1)
