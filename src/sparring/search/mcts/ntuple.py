"""PUCT over an n-tuple network, which has no policy.

A leaf values the afterstates of all its moves. Each child starts with its own value as one visit, and with a prior
that is the softmax of those values. A child's bonus is its prior over one more than its visits.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Game, Move, Position
from sparring.core.random import signed
from sparring.core.rules import Rules, list_moves
from sparring.core.steps import NOT_FOUND
from sparring.evaluation.ntuple import Network, Scratch, evaluate_moves, new_scratch
from sparring.evaluation.shares import utility
from sparring.jit.kernels import Kernel, compiled, is_uncompiled
from sparring.jit.simd import Lanes
from sparring.search.mcts.agent import Node, TreeSettings
from sparring.search.mcts.opponent_model import OpponentModel
from sparring.search.mcts.puct import Evaluator, Leaf, Puct, simulate
from sparring.search.mcts.tree import Tree, attach, set_child
from sparring.search.mcts.uct import best_child

_TEMPERATURE = 0.1


class Model(NamedTuple):
    network: Network
    scratch: Scratch
    biases: NDArray[np.float64]  # (max_moves,): what the opponent model adds to each move at the root.
    shares: NDArray[np.float64]
    patience: NDArray[np.float64]


class NTupleEvaluator(Evaluator):
    lanes: Lanes

    def enter(self, rules: Rules, model: Model, tree: Tree, node: int, leaf: Leaf) -> bool:
        """A leaf is evaluated here already, since that finds a win at once, which the descent then follows."""
        children, state, scratch = tree.nodes[node]["children"], tree.states[0], model.scratch
        if leaf.in_tree and leaf.depth > 1 and children:
            return True
        count = list_moves(rules, state, tree.moves)
        best = evaluate_moves(rules, self.lanes, model.network, scratch, state, 0, tree.moves, count)
        for seat in range(rules.seats):
            model.shares[seat] = scratch.values[best, seat]
        grows = leaf.in_tree and (leaf.depth > 1 or node == 0) and not children
        won = grows and expand(rules, tree, scratch, node, leaf.seat, count, best)
        for index in range(count if grows and node == 0 else 0):  # Each child's first visit.
            model.patience[index] = tree.nodes[1 + index]["mean"] - scratch.values[index, leaf.seat]
        return won

    def select(self, model: Model, tree: Tree, node: int, exploration: float) -> int:
        scale = exploration * math.sqrt(tree.nodes[node]["visits"] + 1)
        if node:
            return best_child(tree, node, scale)
        best, highest, first = NOT_FOUND, -math.inf, signed(tree.nodes[0]["first"])
        for index in range(tree.nodes[0]["children"]):
            child = tree.nodes[first + index]
            bound = child["mean"] + model.biases[index] + scale * child["bonus"]
            if bound > highest and not child["proof"]:
                best, highest = first + index, bound
        return best

    def evaluate(self, rules: Rules, model: Model, tree: Tree, leaf: Leaf) -> bool:
        return leaf.length == 0 and model.shares[leaf.seat] == 1


def expand(rules: Rules, tree: Tree, scratch: Scratch, node: int, seat: int, count: int, best: int) -> bool:
    """Give a node its evaluated children. Returns whether it is won at once, and so has only the winning one."""
    first, top, total = tree.used[0], utility(rules, scratch.values[best], seat), 0.0
    won = node > 0 and scratch.ended[best] and top == 1
    if first + count > tree.nodes.size:
        return False
    size = 1 if won else count
    for index in range(size):
        child, pick = tree.nodes[first + index], best if won else index
        value = scratch.values[pick, seat] if scratch.ended[pick] else utility(rules, scratch.values[pick], seat)
        proven = scratch.ended[pick] and rules._shares_point
        odds = 0.0 if proven else math.exp((value - top) / _TEMPERATURE)
        set_child(tree, first + index, tree.moves[pick], 1, value, odds)
        child["proof"], total = proven, total + child["bonus"]
    for index in range(size if total else 0):
        tree.nodes[first + index]["bonus"] /= 2 * total
    attach(tree, node, size)
    return bool(won)


class NTuplePuct(Puct[Network]):
    """To choose a move, it allows for careless opponents. An analysis takes them all to play well."""

    def __init__(self, game: Game, network: Network, settings: TreeSettings) -> None:
        self._biases, self._by_move = np.zeros(game.rules.max_moves), dict[int, float]()
        self._opponents = OpponentModel(game, network) if network.worlds > 1 else None
        super().__init__(game, network, settings)

    def _kernel(self) -> Kernel[int]:
        evaluator = NTupleEvaluator(Lanes(self._network.weights.shape[2]))
        return compiled(simulate, self._rules, evaluator, purpose=f"learned search for {self._game}")

    def _model(self) -> Model:
        shares, patience = np.zeros(self._rules.seats), np.zeros(self._rules.max_moves)
        return Model(self._network, new_scratch(self._rules, self._network), self._biases, shares, patience)

    def _least(self, moves: int, thorough: bool) -> int:
        """The first simulation already values every move, which must do while it runs uncompiled."""
        return 1 if is_uncompiled() else super()._least(moves, thorough)

    def prepare(self) -> None:
        super().prepare()
        if self._opponents:
            self._opponents.prepare()

    def reset(self, seed: int) -> None:
        super().reset(seed)
        if self._opponents:
            self._opponents.reset()

    def observe(self, position: Position, move: Move) -> None:
        if self._opponents:
            self._opponents.observe(position, move)

    def _search(self, position: Position, thorough: bool) -> list[Node]:
        self._by_move = self._opponents.biases(position) if self._opponents and not thorough else {}
        self._biases[:] = 0
        self._biases[: len(self._by_move)] = list(self._by_move.values())
        return super()._search(position, thorough)

    def _preference(self, node: Node) -> tuple[int, float]:
        return node.visits, node.mean + self._by_move.get(node.move, 0)
