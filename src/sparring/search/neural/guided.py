"""Tree search guided by a network's policy and values (PUCT). It shares its tree, solver and reuse with `mcts`.

A simulation is `descend`, then the network's answer, then `absorb`. Self-play pauses in between, to ask about many
games at once. A new child counts as visited once, with a little less than its parent's value.
"""

import dataclasses
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.kernels import Kernel, compiled
from sparring.core.lanes import Floats
from sparring.core.position import Game
from sparring.core.randomness import signed
from sparring.core.rules import CHANCE, OVER, Rules, State
from sparring.core.steps import NOT_FOUND, action_of, copy_state, draw_by_odds, find_win, list_moves, mover
from sparring.core.vectors import borrowed
from sparring.search.mcts import Mcts, TreeSettings
from sparring.search.mcts_kernel import best_child, expand, prove, sample_child
from sparring.search.neural.network import Mind, Net, consider, new_mind
from sparring.search.shares import SUREST, back_up, hedged, share_out
from sparring.search.tree import MAX_PATH, Tree

ANY = 0  # As the first move of a simulation: whichever PUCT picks.
_LEAST_ODDS, _WINNING_ODDS = 0.003, 100.0  # Of any move, and of a win at once, where the likeliest has 1.
_CAUTION = 0.15  # How far below its parent the least likely child starts.


class Leaf(NamedTuple):
    """Where a simulation stopped. Its position is `tree.states[0]`."""

    length: int  # Of the path, or NOT_FOUND if every move at the root is proven.
    seat: int
    in_tree: bool
    remaining: int


class Scratch(NamedTuple):
    shares: NDArray[np.float64]  # Each seat's value at the leaf.
    sharing: NDArray[np.int64]  # How many of the leaf's moves have each action.


def new_scratch(rules: Rules) -> Scratch:
    return Scratch(np.zeros(rules.seats), np.zeros(rules.actions, np.int64))


class Guided(Mcts):
    """With `depth=1` it plays the move that the policy likes best, without a search."""

    def __init__(self, game: Game, net: Net, settings: TreeSettings) -> None:
        self._net = net
        super().__init__(game, dataclasses.replace(settings, sims=1, threads=1) if settings.depth == 1 else settings)

    def spawn(self) -> "Guided":
        return Guided(self._game, self._net, self._settings)

    def _kernel(self) -> Kernel[int]:
        return compiled(simulate, self._rules, purpose=f"neural search for {self._game}")

    def _extras(self) -> tuple[Any, ...]:
        return self._net, new_mind(self._net), new_scratch(self._rules)

    def _least(self, moves: int, thorough: bool) -> int:
        return 1 + moves * thorough


def simulate(
    rules: Rules,
    tree: Tree,
    root: State,
    sims: int,
    depth: int,
    exploration: float,
    net: Net,
    mind: Mind,
    scratch: Scratch,
    thorough: bool,
) -> int:
    """Run up to `sims` simulations that look at most `depth` decisions ahead, and return how many were needed."""
    tree, root, net, mind, scratch = borrowed(tree), borrowed(root), borrowed(net), borrowed(mind), borrowed(scratch)
    for done in range(sims):
        leaf = descend(rules, tree, root, untried(tree) if thorough else ANY, depth, exploration)
        if leaf.length == NOT_FOUND:
            return done
        if leaf.seat != OVER:
            consider(rules, net, mind, tree.states[0], leaf.seat)
        if absorb(rules, tree, leaf, mind.outputs, scratch) and not thorough:
            return done + 1
    return sims


def untried(tree: Tree) -> int:
    """A child of the root that no simulation has gone through, or `ANY`."""
    for index in range(tree.nodes[0]["first"], tree.nodes[0]["first"] + tree.nodes[0]["children"]):
        if tree.nodes[index]["visits"] == 1:
            return index
    return ANY


def descend(rules: Rules, tree: Tree, root: State, first: int, depth: int, exploration: float) -> Leaf:
    """Go down from the root, through its child `first`, to the end of the game or a decision without children."""
    state, nodes, moves = tree.states[0], tree.nodes, tree.moves
    copy_state(rules, root, state)
    node = length = tree.path[0, 0] = 0
    seat, in_tree = mover(rules, state), True
    while seat != OVER:
        in_tree = in_tree and length < MAX_PATH
        if seat == CHANCE:
            in_tree = in_tree and (nodes[node]["children"] > 0 or expand(rules, tree, node, seat))
            if not in_tree:
                drawn = draw_by_odds(rules, state, moves, list_moves(rules, state, moves), tree.chance)
                rules.play(state, signed(moves[drawn]))
                seat = mover(rules, state)
                continue
            node = sample_child(rules, tree, node)
        elif not (in_tree and depth and (nodes[node]["children"] or (node and take_win(rules, tree, node, seat)))):
            break
        elif node == 0 and first != ANY:
            node = first
        else:
            node = best_child(tree, node, exploration * math.sqrt(nodes[node]["visits"]))
            if node == NOT_FOUND:
                return Leaf(NOT_FOUND, seat, in_tree, depth)
        length += 1
        tree.path[length, 0], tree.path[length, 1] = node, seat
        depth -= rules.deepens(state)
        rules.play(state, signed(nodes[node]["move"]))
        seat = mover(rules, state)
    return Leaf(length, seat, in_tree, depth)


def take_win(rules: Rules, tree: Tree, node: int, seat: int) -> bool:
    """If the seat can win at once, make that the node's only child."""
    state, first = tree.states[0], tree.used[0]
    if not rules._sudden or first == tree.nodes.size:
        return False
    win = find_win(rules, state, seat, tree.moves, list_moves(rules, state, tree.moves), tree.states[1])
    if win != NOT_FOUND:
        child = tree.nodes[first]
        child["move"], child["visits"], child["mean"], child["doubt"] = tree.moves[win], 1, 1, 0
        child["proof"] = child["children"] = 0
        tree.nodes[node]["first"], tree.nodes[node]["children"], tree.used[0] = first, 1, first + 1
    return win != NOT_FOUND


def absorb(rules: Rules, tree: Tree, leaf: Leaf, outputs: Floats, scratch: Scratch) -> bool:
    """Finish a simulation, with the network's outputs unless the game is over. Returns whether the root is won."""
    if leaf.seat == OVER:
        share_out(rules, tree.states[0], scratch.shares)
    else:
        read_shares(rules, outputs, leaf.seat, scratch.shares)
        if leaf.in_tree and leaf.remaining and tree.used[0] + rules.max_moves <= tree.nodes.size:
            sprout(rules, tree, leaf, outputs, scratch)
    back_up(rules, tree, scratch.shares, leaf.length)
    return leaf.seat == OVER and leaf.in_tree and rules._shares_point and prove(rules, tree, leaf.length)


def read_shares(rules: Rules, outputs: Floats, seat: int, out: NDArray[np.float64]) -> None:
    """The softmax of the network's values, which count the seats from the one to move."""
    most, everyone = -math.inf, 0.0
    for later in range(rules.seats):
        most = max(most, outputs[rules.actions + later])
    for later in range(rules.seats):
        out[(seat + later) % rules.seats] = odds = math.exp(outputs[rules.actions + later] - most)
        everyone += odds
    for one in range(rules.seats):
        out[one] = hedged(rules, out[one] / everyone)


def sprout(rules: Rules, tree: Tree, leaf: Leaf, outputs: Floats, scratch: Scratch) -> None:
    """Give the leaf its children. Moves that share an action split its prior."""
    state, moves, first, sharing = tree.states[0], tree.moves, tree.used[0], scratch.sharing
    count, most, everyone = list_moves(rules, state, moves), -math.inf, 0.0
    looks = rules._sudden and leaf.length == 0  # Further down, `take_win` has looked already.
    win = find_win(rules, state, leaf.seat, moves, count, tree.states[1]) if looks else NOT_FOUND
    for index in range(count):
        sharing[action_of(rules, state, moves[index])] += 1
        most = max(most, outputs[action_of(rules, state, moves[index])])
    for index in range(count):
        child, action = tree.nodes[first + index], action_of(rules, state, moves[index])
        odds = math.exp(outputs[action] - most)
        child["move"], child["visits"], child["proof"], child["children"] = moves[index], 1, 0, 0
        child["mean"], child["doubt"] = (
            scratch.shares[leaf.seat] * (1 - _CAUTION * (1 - odds)),
            odds / sharing[action] + _LEAST_ODDS,
        )
        if index == win:
            child["mean"], child["doubt"] = SUREST, _WINNING_ODDS
        everyone += child["doubt"]
    for index in range(count):
        sharing[action_of(rules, state, moves[index])] = 0
        tree.nodes[first + index]["doubt"] /= everyone  # Here it is the prior over the visits.
    parent = tree.nodes[tree.path[leaf.length, 0]]
    parent["first"], parent["children"], tree.used[0] = first, count, first + count
