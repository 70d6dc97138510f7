"""PUCT (Rosin, 2011), the tree search of AlphaZero: an evaluator gives priors and values, in place of playouts.

A simulation is `descend`, the evaluation of its leaf, and `backup`. Self-play pauses at the leaf, to evaluate many
games' leaves in one batch. The tree, the solver and the reuse of subtrees are those of UCT.
"""

import dataclasses
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from sparring.core.agent import MoveValue
from sparring.core.position import Game, Position
from sparring.core.random import signed
from sparring.core.rules import CHANCE, OVER, Rules, State, list_moves
from sparring.core.steps import NOT_FOUND, copy_state, draw_by_odds, mover
from sparring.evaluation.shares import final_shares, utility
from sparring.jit.constant import Constant
from sparring.jit.intrinsics import borrowed
from sparring.search.mcts.agent import Mcts, TreeSettings
from sparring.search.mcts.tree import MAX_PATH, Tree
from sparring.search.mcts.uct import expand, prove, sample_child

N = TypeVar("N")
ANY = 0  # As the first move of a simulation: whichever PUCT selects.


@dataclass(frozen=True)
class PuctSettings(TreeSettings):
    exploration: float = 1.0


class Leaf(NamedTuple):
    """Where a descent stands. Its position is `tree.states[0]`, and its node `tree.path[length, 0]`."""

    length: int  # Of the path, or NOT_FOUND if every move at the root is proven.
    seat: int
    in_tree: bool
    depth: int  # The decisions that are left before the horizon.


class Evaluator(Constant):
    """What PUCT is compiled for. `model` is its named tuple of arrays, with a leaf's values in `shares` (seats,).

    In `patience` (max_moves,) an analysis sums, for each move at the root, what `utility` has added to its shares.
    """

    def enter(self, rules: Rules, model: Any, tree: Tree, node: int, leaf: Leaf) -> bool:
        """Whether the descent goes on below a decision, which must then have children."""
        raise NotImplementedError

    def select(self, model: Any, tree: Tree, node: int, exploration: float) -> int:
        """The child with the highest upper confidence bound, or `NOT_FOUND` if all are proven at the root."""
        raise NotImplementedError

    def evaluate(self, rules: Rules, model: Any, tree: Tree, leaf: Leaf) -> bool:
        """Leave an unfinished leaf expanded, with its values in `model.shares`. Returns whether the root is won."""
        raise NotImplementedError

    def unvalued(self, tree: Tree) -> int:
        """A child of the root that has no value of its own yet, or `ANY`."""
        return ANY


class Puct(Mcts, Generic[N]):
    """With `depth=1` it plays the move that the network likes best, without a search."""

    def __init__(self, game: Game, network: N, settings: TreeSettings) -> None:
        self._network = network
        super().__init__(game, dataclasses.replace(settings, sims=1, threads=1) if settings.depth == 1 else settings)
        self._models: list[Any] = [model for *_, model in self._arguments]

    def spawn(self) -> Self:
        return type(self)(self._game, self._network, self._settings)

    def utilities(self, position: Position) -> list[MoveValue]:
        """Each move's average `utility`, which is what it plays for, the best first."""
        for model in self._models:
            model.patience[:] = 0
        return super().analyse(position)

    def analyse(self, position: Position) -> list[MoveValue]:
        """Each move's average share over its simulations, or its exact one where that is proven."""
        ranked = self.utilities(position)
        # Every thread's tree has the root's moves in the same order.
        children = np.array([tree.nodes[1 : 1 + len(ranked)] for tree in self._trees])
        patience = sum(model.patience[: len(ranked)] for model in self._models) / children["visits"].sum(axis=0)
        added = dict(
            zip(children["move"][0].tolist(), (patience * ~children["proof"].any(axis=0)).tolist(), strict=True)
        )
        shares = [MoveValue(move, max(0.0, value - added[move._code])) for move, value in ranked]
        return sorted(shares, key=lambda one: one.value, reverse=True)


def simulate(
    rules: Rules, evaluator: Evaluator, tree: Tree, root: State, sims: int, depth: int, c: float, model: Any, full: bool
) -> int:
    """Run up to `sims` simulations with the exploration constant `c`, and return how many were needed.

    It looks at most `depth` decisions ahead, and stops once a win is proven or, if `full`, once every move is.
    """
    tree, root, model = borrowed(tree), borrowed(root), borrowed(model)
    for done in range(sims):
        leaf = descend(rules, evaluator, model, tree, root, evaluator.unvalued(tree) if full else ANY, depth, c)
        if leaf.length == NOT_FOUND:
            return done
        won = leaf.seat != OVER and evaluator.evaluate(rules, model, tree, leaf)
        if (backup(rules, tree, leaf, model.shares) or won) and not full:
            return done + 1
        if full and leaf.length:  # An analysis starts with a new tree, so the root's children are the nodes from 1.
            seat = tree.path[1, 1]
            model.patience[tree.path[1, 0] - 1] += utility(rules, model.shares, seat) - model.shares[seat]
    return sims


def descend(
    rules: Rules, evaluator: Evaluator, model: Any, tree: Tree, root: State, first: int, depth: int, exploration: float
) -> Leaf:
    """Go down from the root, through its child `first`, to the end of the game or to where the evaluator stops."""
    state, nodes, moves = tree.states[0], tree.nodes, tree.moves
    copy_state(rules, root, state)
    node = length = tree.path[0, 0] = 0
    seat, in_tree = mover(rules, state), True
    while seat != OVER:
        in_tree = in_tree and length < MAX_PATH
        if seat == CHANCE:
            in_tree = in_tree and (nodes[node]["children"] > 0 or expand(rules, tree, node, seat))
            if not in_tree:
                drawn = draw_by_odds(rules, state, moves, list_moves(rules, state, moves), tree.rng)
                rules.play(state, signed(moves[drawn]))
                seat = mover(rules, state)
                continue
            node = sample_child(rules, tree, node)
        elif not evaluator.enter(rules, model, tree, node, Leaf(length, seat, in_tree, depth)):
            break
        else:
            node = first if node == 0 and first != ANY else evaluator.select(model, tree, node, exploration)
            if node == NOT_FOUND:
                return Leaf(NOT_FOUND, seat, in_tree, depth)
        length += 1
        tree.path[length, 0], tree.path[length, 1] = node, seat
        depth -= rules.deepens(state)
        rules.play(state, signed(nodes[node]["move"]))
        seat = mover(rules, state)
    return Leaf(length, seat, in_tree, depth)


def backup(rules: Rules, tree: Tree, leaf: Leaf, shares: NDArray[np.float64]) -> bool:
    """Add the leaf's `shares` (seats,), or a finished game's, to its path. Returns whether the root is proven won."""
    if leaf.seat == OVER:
        final_shares(rules, tree.states[0], shares)
    for step in range(leaf.length + 1):
        node, seat = tree.nodes[tree.path[step, 0]], tree.path[step, 1]
        node["visits"] += 1
        if step and seat != CHANCE and not node["proof"]:
            node["mean"] += (utility(rules, shares, seat) - node["mean"]) / node["visits"]
            node["bonus"] *= node["visits"] / (node["visits"] + 1)
    return leaf.seat == OVER and leaf.in_tree and rules._shares_point and prove(rules, tree, leaf.length)
