"""Plays the games of `zero`, and writes down what each search found.

Self-play keeps many games going, so that the network is asked about all of them at once. Against other agents there
is one game at a time.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.lanes import Floats
from sparring.core.randomness import below, signed
from sparring.core.rules import CHANCE, OVER, Rules, State
from sparring.core.steps import action_of, copy_state, draw_by_odds, list_moves, mover
from sparring.core.vectors import borrowed
from sparring.learn.desk import Desk, Method
from sparring.learn.neural.gumbel import Searches, ask, begin, hear, improved_logit, keep_best
from sparring.search.neural.network import Mind, Net, see, think
from sparring.search.shares import hedged, share_out

IDLE, NEW, WAITING, ENDED, TOO_LONG = range(5)
ILLEGAL, CERTAIN = -1, 30_000  # In a policy.

TABLE = np.dtype(
    [
        *((name, np.int64) for name in ("status", "ply", "decisions", "opening", "random_left")),
        *((name, np.float64) for name in ("lambda", "score")),
    ]
)


class Trails(NamedTuple):
    """The replay's columns, by game and decision. A game that outgrows its trail overwrites its first decisions."""

    features: NDArray[np.int16]
    policy: NDArray[np.int16]
    shares: Floats


class Hall(NamedTuple):
    """One thread's games."""

    net: Net
    mind: Mind
    searches: Searches
    tables: NDArray[np.void]
    states: State  # Of each game, and then the opening.
    trails: Trails
    seats: NDArray[np.int64]  # Of each decision in the trails.


def play_all(rules: Rules, hall: Hall) -> int:
    """Take each game on until it waits for the network or ends. Returns how many decisions were made."""
    hall, decisions = borrowed(hall), 0
    for game in range(hall.tables.size):
        table, state = hall.tables[game], hall.states[game]
        if table["status"] == WAITING:
            hear(rules, hall.searches, game)
        elif table["status"] == NEW:
            copy_state(rules, hall.states[hall.tables.size], state)
            table["ply"], table["random_left"] = 0, below(hall.searches.trees.chance[game], table["opening"] + 1)
        while table["status"] == NEW or table["status"] == WAITING:
            if table["status"] == NEW:
                table["status"] = play_by_lot(rules, hall, game)
            elif ask(rules, hall.net, hall.searches, game, state):
                break
            else:
                rules.play(state, signed(hall.searches.trees.nodes[game, 1 + decide(rules, hall, game, state)]["move"]))
                table["ply"], table["status"], decisions = table["ply"] + 1, NEW, decisions + 1
    return decisions


def play_by_lot(rules: Rules, hall: Hall, game: int) -> int:
    """Make chance's moves and the opening's, up to the next search. Returns the game's status."""
    table, state = hall.tables[game], hall.states[game]
    moves, chance = hall.searches.trees.moves[game], hall.searches.trees.chance[game]
    while True:
        seat = mover(rules, state)
        if seat == OVER:
            conclude(rules, hall, game, state)
            return ENDED
        if table["ply"] >= rules.max_plies:
            return TOO_LONG
        if seat != CHANCE and not table["random_left"]:
            begin(hall.searches, game, seat)
            return WAITING
        count = list_moves(rules, state, moves)
        pick = draw_by_odds(rules, state, moves, count, chance) if seat == CHANCE else below(chance, count)
        rules.play(state, signed(moves[pick]))
        table["ply"], table["random_left"] = table["ply"] + 1, table["random_left"] - signed(seat != CHANCE)


def decide(rules: Rules, hall: Hall, game: int, state: State) -> int:
    """Write a finished search into the trail, and return the index of its move."""
    searches, table, trails = hall.searches, hall.tables[game], hall.trails
    nodes, seat = searches.trees.nodes[game], signed(searches.stages[game]["seat"])
    step, pick, count = table["decisions"] % hall.seats.shape[1], keep_best(searches, game, 1), nodes[0]["children"]
    table["decisions"] += 1
    see(rules, hall.net, state, seat, hall.mind.features)
    for index in range(hall.mind.features.size):
        trails.features[game, step, index] = hall.mind.features[index]
    for one in range(rules.seats):
        trails.shares[game, step, one] = searches.values[game, pick, one]
    hall.seats[game, step], trails.policy[game, step] = seat, ILLEGAL
    most, everyone = -math.inf, 0.0
    for index in range(count):
        most = max(most, improved_logit(searches, game, index))
    for index in range(count):
        everyone += math.exp(improved_logit(searches, game, index) - most)
    for index in range(count):
        action = action_of(rules, state, nodes[1 + index]["move"])
        share = signed(CERTAIN * math.exp(improved_logit(searches, game, index) - most) / everyone)
        trails.policy[game, step, action] = max(trails.policy[game, step, action], 0) + share
    return pick


def conclude(rules: Rules, hall: Hall, game: int, final: State) -> None:
    """Turn each search's values into a target: their blend with all that followed, counted from the seat to move."""
    table, later, size = hall.tables[game], hall.searches.scratch.shares, hall.seats.shape[1]
    share_out(rules, final, later)
    table["score"] = rules.score(final, 0)
    for decision in range(table["decisions"] - 1, max(table["decisions"] - size, 0) - 1, -1):
        shares, seat = hall.trails.shares[game, decision % size], hall.seats[game, decision % size]
        for one in range(rules.seats):
            later[one] = shares[one] + table["lambda"] * (later[one] - shares[one])
        for one in range(rules.seats):
            shares[one] = hedged(rules, later[(seat + one) % rules.seats])


class AgainstOthers(Method):
    """Its kit is a hall of one game."""

    def choose(self, rules: Rules, kit: Hall, desk: Desk, seat: int, count: int) -> int:
        if kit.tables[0]["random_left"]:
            kit.tables[0]["random_left"] -= 1
            return below(desk.chance, count)
        begin(kit.searches, 0, seat)
        while ask(rules, kit.net, kit.searches, 0, desk.states[0]):
            mind = Mind(kit.searches.features[0], kit.mind.activations, kit.searches.outputs[0])
            think(kit.net, mind, signed(kit.searches.stages[0]["mover"]) % len(kit.net.weights))
            hear(rules, kit.searches, 0)
        return decide(rules, kit, 0, desk.states[0])

    def finish(self, rules: Rules, kit: Hall, desk: Desk) -> None:
        table = kit.tables[0]
        conclude(rules, kit, 0, desk.states[0])
        table["status"], table["random_left"] = ENDED, below(desk.chance, table["opening"] // rules.seats + 1)
