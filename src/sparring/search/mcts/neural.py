"""PUCT over a neural network's policy and values.

A new child counts as visited once, with a little less than its parent's value (first-play urgency reduction).
Its bonus starts as its prior, and falls as one over one more than its visits.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.rules import Rules, list_moves
from sparring.core.steps import NOT_FOUND, action_of, find_win
from sparring.evaluation.neural import Activations, Net, evaluate, new_activations
from sparring.evaluation.shares import SUREST, smoothed
from sparring.jit.kernels import Kernel, compiled
from sparring.jit.simd import Floats
from sparring.search.mcts.puct import ANY, Evaluator, Leaf, Puct, PuctSettings, simulate
from sparring.search.mcts.tree import Tree, attach, set_child
from sparring.search.mcts.uct import best_child

_LEAST_ODDS, _WINNING_ODDS = 0.003, 100.0  # Of any move, and of a win at once, where the likeliest has 1.
_FPU_REDUCTION = 0.15  # How far below its parent the least likely child starts.


@dataclass(frozen=True)
class NeuralPuctSettings(PuctSettings):
    exploration: float = 0.6


class Model(NamedTuple):
    net: Net
    activations: Activations
    shares: NDArray[np.float64]
    patience: NDArray[np.float64]
    sharing: NDArray[np.int64]  # (actions,): how many of the leaf's moves have each action.


def new_model(rules: Rules, net: Net) -> Model:
    shares, patience = np.zeros(rules.seats), np.zeros(rules.max_moves)
    return Model(net, new_activations(net), shares, patience, np.zeros(rules.actions, np.int64))


class NeuralEvaluator(Evaluator):
    def enter(self, rules: Rules, model: Model, tree: Tree, node: int, leaf: Leaf) -> bool:
        if not (leaf.in_tree and leaf.depth):
            return False
        return tree.nodes[node]["children"] > 0 or (node > 0 and take_win(rules, tree, node, leaf.seat))

    def select(self, model: Model, tree: Tree, node: int, exploration: float) -> int:
        return best_child(tree, node, exploration * math.sqrt(tree.nodes[node]["visits"]))

    def evaluate(self, rules: Rules, model: Model, tree: Tree, leaf: Leaf) -> bool:
        evaluate(rules, model.net, model.activations, tree.states[0], leaf.seat)
        expand(rules, model, tree, leaf, model.activations.outputs)
        return False

    def unvalued(self, tree: Tree) -> int:
        for index in range(tree.nodes[0]["first"], tree.nodes[0]["first"] + tree.nodes[0]["children"]):
            if tree.nodes[index]["visits"] == 1:
                return index
        return ANY


def take_win(rules: Rules, tree: Tree, node: int, seat: int) -> bool:
    """If the seat can win at once, make that the node's only child."""
    if not rules._sudden or tree.used[0] == tree.nodes.size:
        return False
    state = tree.states[0]
    win = find_win(rules, state, seat, tree.moves, list_moves(rules, state, tree.moves), tree.states[1])
    if win != NOT_FOUND:
        set_child(tree, tree.used[0], tree.moves[win], 1, 1.0, 0.0)
        attach(tree, node, 1)
    return win != NOT_FOUND


def read_shares(rules: Rules, outputs: Floats, seat: int, out: NDArray[np.float64]) -> None:
    """Write to `out` (seats,) the softmax of the value head, which counts the seats from the one to move."""
    most, total = -math.inf, 0.0
    for later in range(rules.seats):
        most = max(most, outputs[rules.actions + later])
    for later in range(rules.seats):
        out[(seat + later) % rules.seats] = odds = math.exp(outputs[rules.actions + later] - most)
        total += odds
    for one in range(rules.seats):
        out[one] = smoothed(rules, out[one] / total)


def expand(rules: Rules, model: Model, tree: Tree, leaf: Leaf, outputs: Floats) -> None:
    """Give a leaf its values and children, from `outputs` (actions + seats,). Moves of one action split its prior."""
    read_shares(rules, outputs, leaf.seat, model.shares)
    state, moves, first, sharing = tree.states[0], tree.moves, tree.used[0], model.sharing
    if not (leaf.in_tree and leaf.depth and first + rules.max_moves <= tree.nodes.size):
        return
    count, most, total = list_moves(rules, state, moves), -math.inf, 0.0
    looks = rules._sudden and leaf.length == 0  # Further down, `take_win` has looked already.
    win = find_win(rules, state, leaf.seat, moves, count, tree.states[1]) if looks else NOT_FOUND
    for index in range(count):
        sharing[action_of(rules, state, moves[index])] += 1
        most = max(most, outputs[action_of(rules, state, moves[index])])
    for index in range(count):
        action = action_of(rules, state, moves[index])
        odds = math.exp(outputs[action] - most)
        value = SUREST if index == win else model.shares[leaf.seat] * (1 - _FPU_REDUCTION * (1 - odds))
        prior = _WINNING_ODDS if index == win else odds / sharing[action] + _LEAST_ODDS
        set_child(tree, first + index, moves[index], 1, value, prior)
        total += tree.nodes[first + index]["bonus"]
    for index in range(count):
        sharing[action_of(rules, state, moves[index])] = 0
        tree.nodes[first + index]["bonus"] /= total
    attach(tree, tree.path[leaf.length, 0], count)


class NeuralPuct(Puct[Net]):
    def _kernel(self) -> Kernel[int]:
        return compiled(simulate, self._rules, NeuralEvaluator(), purpose=f"neural search for {self._game}")

    def _model(self) -> Model:
        return new_model(self._rules, self._network)

    def _least(self, moves: int, thorough: bool) -> int:
        return 1 + moves * thorough
