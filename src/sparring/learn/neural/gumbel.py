"""Gumbel root search (Danihelka and others, 2022), for many games at once.

It samples a few moves from the policy by the Gumbel-top-k trick, and shares the simulations by sequential halving.
The values that it finds give a better policy than the network's, even after very few simulations. Below the root, the
search is PUCT. It pauses for the network: `next_leaf`, the network, `finish_leaf`, until `next_leaf` returns False.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import combine, signed, stream, uniform
from sparring.core.rules import OVER, Rules, State, new_moves
from sparring.core.steps import new_states
from sparring.evaluation.neural import Net, read_features
from sparring.jit.simd import Floats
from sparring.search.limits import UNLIMITED
from sparring.search.mcts.neural import Model, NeuralEvaluator, NeuralPuctSettings, expand, new_model
from sparring.search.mcts.puct import ANY, Leaf, backup, descend
from sparring.search.mcts.tree import MAX_PATH, NODE, Tree

_EVALUATOR, _EXPLORATION = NeuralEvaluator(), NeuralPuctSettings.exploration
_BASE_VISITS, _VALUE_SCALE = 50, 0.25  # The paper's c_visit and c_scale.
_NODES_A_SIMULATION = 2  # In lists of moves: one for a decision, and one for chance.
_TINY = 1e-30

ARM = np.dtype([("logit", np.float64), ("gumbel", np.float64), ("visits", np.int64), ("alive", np.bool_)], align=True)
STAGE = np.dtype(
    [(name, np.int64) for name in ("sims", "drawn", "left", "alive", "goal", "seat", "length", "mover", "in_tree")]
)


class Searches(NamedTuple):
    """Each array but `model` has a row for each game. An arm is a move at the root."""

    trees: Tree
    stages: NDArray[np.void]
    arms: NDArray[np.void]
    values: NDArray[np.float64]  # (games, max_moves, seats). They are the root's until the arm is tried.
    features: NDArray[np.int64]  # (games, features): the network's inputs,
    outputs: Floats  # and (games, actions + seats): its outputs.
    model: Model


def search_size(rules: Rules, sims: int) -> int:
    """About how many bytes one game's search takes."""
    return _nodes(rules, sims) * NODE.itemsize + 16 * MAX_PATH


def _nodes(rules: Rules, sims: int) -> int:
    return 1 + _NODES_A_SIMULATION * (sims + 1) * rules.max_moves


def new_searches(rules: Rules, net: Net, games: int, sims: int, drawn: int, seed: int) -> Searches:
    trees = Tree(
        nodes=np.zeros((games, _nodes(rules, sims)), NODE),
        used=np.zeros((games, 1), np.int64),
        bounds=np.zeros((games, rules.seats, 2)),
        path=np.zeros((games, MAX_PATH + 1, 2), np.int64),
        states=new_states(rules, 2 * games).reshape(games, 2, -1),
        moves=new_moves(rules, games),
        rng=np.array([stream(combine(seed, game)) for game in range(games)]),
    )
    stages = np.zeros(games, STAGE)
    stages["sims"], stages["drawn"] = sims, drawn
    arms, values = np.zeros((games, rules.max_moves), ARM), np.zeros((games, rules.max_moves, rules.seats))
    features = np.zeros((games, net.encodings.size), np.int64)
    outputs = np.zeros((games, net.sizes[0]["outputs"]), np.float32)
    return Searches(trees, stages, arms, values, features, outputs, new_model(rules, net))


def tree_of(searches: Searches, game: int) -> Tree:
    nodes, used, bounds, path, states, moves, rng = searches.trees
    return Tree(nodes[game], used[game], bounds[game], path[game], states[game], moves[game], rng[game])


def begin(searches: Searches, game: int, seat: int) -> None:
    root, stage = searches.trees.nodes[game, 0], searches.stages[game]
    root["visits"] = root["children"] = 0
    searches.trees.used[game, 0], stage["seat"], stage["left"] = 1, seat, 1


def next_leaf(rules: Rules, searches: Searches, game: int, root: State) -> bool:
    """Search on until the network must evaluate `features`. Returns False once the search is done."""
    tree, stage = tree_of(searches, game), searches.stages[game]
    while stage["left"]:
        first = 1 + next_arm(searches, game) if tree.nodes[0]["children"] else ANY
        leaf = descend(rules, _EVALUATOR, searches.model, tree, root, first, UNLIMITED, _EXPLORATION)
        stage["length"], stage["mover"], stage["in_tree"] = leaf.length, leaf.seat, leaf.in_tree
        if leaf.seat != OVER:
            read_features(rules, searches.model.net, tree.states[0], leaf.seat, searches.features[game])
            return True
        finish_leaf(rules, searches, game)
    return False


def finish_leaf(rules: Rules, searches: Searches, game: int) -> None:
    """Finish the simulation, with the network's `outputs` unless the game is over."""
    tree, stage, shares = tree_of(searches, game), searches.stages[game], searches.model.shares
    leaf = Leaf(signed(stage["length"]), signed(stage["mover"]), bool(stage["in_tree"]), UNLIMITED)
    if leaf.seat != OVER:
        expand(rules, searches.model, tree, leaf, searches.outputs[game])
    backup(rules, tree, leaf, shares)
    if leaf.length == 0:
        sample_arms(rules, searches, game)
        return
    arm, values = searches.arms[game, tree.path[1, 0] - 1], searches.values[game, tree.path[1, 0] - 1]
    arm["visits"] += 1
    stage["left"] -= 1
    proven = leaf.seat == OVER and tree.nodes[tree.path[1, 0]]["proof"] > 0
    for seat in range(rules.seats):
        values[seat] += (shares[seat] - values[seat]) / (1 if proven else arm["visits"])


def sample_arms(rules: Rules, searches: Searches, game: int) -> None:
    tree, stage = tree_of(searches, game), searches.stages[game]
    count = signed(tree.nodes[0]["children"])
    for index in range(count):
        arm = searches.arms[game, index]
        arm["logit"], arm["visits"], arm["alive"] = math.log(tree.nodes[1 + index]["bonus"] + _TINY), 0, True
        arm["gumbel"] = -math.log(-math.log(uniform(tree.rng) + _TINY))
        for seat in range(rules.seats):
            searches.values[game, index, seat] = searches.model.shares[seat]
    stage["alive"], stage["goal"], stage["left"] = count, 0, stage["sims"] if count > 1 else 1
    keep_best(searches, game, min(stage["drawn"], stage["sims"]))


def next_arm(searches: Searches, game: int) -> int:
    """One that has not had this round's simulations. When all have, the better half go into the next round."""
    stage, count = searches.stages[game], searches.trees.nodes[game, 0]["children"]
    while True:
        pick = -1
        for index in range(count):
            arm = searches.arms[game, index]
            if arm["alive"] and arm["visits"] < (stage["goal"] if pick < 0 else searches.arms[game, pick]["visits"]):
                pick = index
        if pick >= 0:
            return pick
        if stage["goal"]:
            keep_best(searches, game, max(2, stage["alive"] // 2))
        rounds = max(1, math.ceil(math.log2(stage["alive"])))
        stage["goal"] += max(1, stage["left"] // (rounds * stage["alive"]))


def keep_best(searches: Searches, game: int, wanted: int) -> int:
    """Drop the worst arms until no more than `wanted` are alive, and return one of those."""
    stage, count = searches.stages[game], searches.trees.nodes[game, 0]["children"]
    while True:
        worst, least = 0, math.inf
        for index in range(count):
            arm = searches.arms[game, index]
            if arm["alive"] and improved_logit(searches, game, index) + arm["gumbel"] < least:
                worst, least = index, improved_logit(searches, game, index) + arm["gumbel"]
        if stage["alive"] <= wanted:
            return worst
        searches.arms[game, worst]["alive"] = False
        stage["alive"] -= 1


def improved_logit(searches: Searches, game: int, index: int) -> float:
    stage = searches.stages[game]
    value = searches.values[game, index, stage["seat"]]
    return float(searches.arms[game, index]["logit"] + (_BASE_VISITS + stage["goal"]) * _VALUE_SCALE * value)
