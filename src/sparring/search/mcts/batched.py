"""PUCT that stops at its leaves, so that a Python function can value many at once.

`gather` descends in each tree, and `resolve` takes the leaves' priors and values. Several descents in one tree are
kept apart by virtual loss. A node's `visits` count those descents too, and one more for its first-play urgency.
Values are scores, rescaled by each seat's range, or in a game for points by the values seen so far.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.observation import Bits, write_features
from sparring.core.random import signed
from sparring.core.rules import CHANCE, OVER, Moves, Rules, State, list_moves
from sparring.core.steps import NOT_FOUND, action_of, copy_state, find_win
from sparring.jit.intrinsics import borrowed
from sparring.search.mcts import tree as plain
from sparring.search.mcts.neural import take_win
from sparring.search.mcts.puct import ANY, Evaluator, Leaf, descend
from sparring.search.mcts.tree import Tree, attach, set_child
from sparring.search.mcts.uct import best_child, prove

Reals = NDArray[np.float64]

_FIELDS = [(name, plain.NODE[name]) for name in plain.NODE.names or ()]
NODE = np.dtype([*_FIELDS, ("total", np.float64), ("prior", np.float32), ("pending", np.int32)], align=True)
ROOT = np.dtype([("left", np.int64), ("seat", np.int64)])  # `left` counts the simulations.
SLOT = np.dtype([(name, np.int64) for name in ("tree", "length", "seat", "in_tree")])

_ENDLESS = 1 << 40
_FPU_REDUCTION = 0.1  # How far below its parent a new child starts, in a range of 1.
_WINNING_PRIOR = 100.0
_VISITS_A_LEAF = 4  # A young tree has fewer leaves under way, since each of its values steers the rest.


class Forest(NamedTuple):
    """The arrays of many `Tree`s, with a slot for each leaf that waits for its values."""

    roots: NDArray[np.void]  # (trees,)
    root_states: State  # (trees, size)
    root_values: Reals  # (trees, seats): the sums over all simulations.
    noise: Reals  # (trees, max_moves): to mix into the priors of the root's moves, once they add up to one.
    nodes: NDArray[np.void]  # (trees, nodes)
    used: NDArray[np.int64]  # (trees, 1)
    bounds: Reals  # (trees, seats, 2)
    rngs: NDArray[np.uint64]  # (trees, 1)
    slots: NDArray[np.void]  # (slots,)
    paths: NDArray[np.int64]  # (slots, MAX_PATH + 1, 2)
    states: State  # (slots, 2, size): the leaf, and a scratch state.
    moves: Moves
    scores: Reals  # (seats,)
    sharing: NDArray[np.int64]  # (actions,)
    features: NDArray[np.int64]
    offsets: NDArray[np.int64]


class PausingEvaluator(Evaluator):
    def enter(self, rules: Rules, model: Forest, tree: Tree, node: int, leaf: Leaf) -> bool:
        if not leaf.in_tree:
            return False
        return tree.nodes[node]["children"] > 0 or (node > 0 and take_win(rules, tree, node, leaf.seat))

    def select(self, model: Forest, tree: Tree, node: int, exploration: float) -> int:
        spread = 0.0
        for seat in range(len(tree.bounds)):
            spread = max(spread, tree.bounds[seat, 1] - tree.bounds[seat, 0])
        return best_child(tree, node, exploration * spread * math.sqrt(tree.nodes[node]["visits"]))


def tree_of(forest: Forest, index: int, slot: int) -> Tree:
    own = forest.nodes[index], forest.used[index], forest.bounds[index]
    return Tree(own[0], own[1], own[2], forest.paths[slot], forest.states[slot], forest.moves, forest.rngs[index])


def plant(rules: Rules, forest: Forest, index: int) -> None:
    """Leave only an unvisited root."""
    nodes = forest.nodes[index]
    for node in range(forest.used[index, 0]):
        nodes[node]["total"], nodes[node]["prior"], nodes[node]["pending"] = 0.0, 0.0, 0
    nodes[0]["visits"] = nodes[0]["children"] = nodes[0]["proof"] = 0
    forest.used[index, 0] = 1
    for seat in range(rules.seats):
        forest.root_values[index, seat] = 0.0
        forest.bounds[index, seat, 0] = 0.0 if rules._shares_point else math.inf
        forest.bounds[index, seat, 1] = 1.0 if rules._shares_point else -math.inf


def gather(
    rules: Rules, evaluator: Evaluator, forest: Forest, trees: int, each: int, c: float, full: bool, new: bool
) -> int:
    """Find up to `each` leaves in each tree, and return how many. With `full`, every move of a root gets a value."""
    forest, count = borrowed(forest), 0
    for index in range(trees):
        if new:
            plant(rules, forest, index)
        root, nodes = forest.roots[index], forest.nodes[index]
        last = count + min(each, 1 + nodes[0]["visits"] // _VISITS_A_LEAF)
        while count < last:
            tree = tree_of(forest, index, count)
            first = untried(tree) if full else ANY
            if root["left"] <= 0 and first == ANY:
                break
            leaf = descend(rules, evaluator, forest, tree, forest.root_states[index], first, _ENDLESS, c)
            if leaf.length == NOT_FOUND:
                root["left"] = 0
                break
            if leaf.seat != OVER and leaf.in_tree and nodes[tree.path[leaf.length, 0]]["pending"]:
                break
            root["left"] -= 1
            visit(tree, leaf.length)
            if leaf.seat != OVER:
                slot = forest.slots[count]
                slot["tree"], slot["length"] = index, leaf.length
                slot["seat"], slot["in_tree"] = leaf.seat, leaf.in_tree
                count += 1
                continue
            for seat in range(rules.seats):
                forest.scores[seat] = rules.score(tree.states[0], seat)
            backup(rules, tree, leaf.length, forest.scores, forest.root_values[index])
            if leaf.in_tree and prove(rules, tree, leaf.length) and not full:
                root["left"] = 0
    return count


def untried(tree: Tree) -> int:
    for index in range(tree.nodes[0]["first"], tree.nodes[0]["first"] + tree.nodes[0]["children"]):
        if tree.nodes[index]["visits"] == 1:
            return index
    return ANY


def describe(rules: Rules, forest: Forest, states: State, observations: Bits, masks: NDArray[np.bool_]) -> None:
    """Write a row for each leaf. The arrays are all zeros."""
    forest, states, observations, masks = borrowed(forest), borrowed(states), borrowed(observations), borrowed(masks)
    for slot in range(len(states)):
        state, seat = states[slot], signed(forest.slots[slot]["seat"])
        copy_state(rules, forest.states[slot, 0], state)
        write_features(rules, state, seat, forest.offsets, forest.features, observations[slot])
        for index in range(list_moves(rules, state, forest.moves)):
            masks[slot, action_of(rules, state, forest.moves[index])] = True


def resolve(rules: Rules, forest: Forest, priors: Reals, values: Reals, noise: float) -> None:
    """Expand each leaf by its `priors` (leaves, actions), and back up its `values` (leaves, seats)."""
    forest, priors, values = borrowed(forest), borrowed(priors), borrowed(values)
    for place in range(len(values)):
        slot = forest.slots[place]
        index, length = signed(slot["tree"]), signed(slot["length"])
        tree = tree_of(forest, index, place)
        backup(rules, tree, length, values[place], forest.root_values[index])
        if slot["in_tree"] and tree.used[0] + rules.max_moves <= tree.nodes.size:
            seat = signed(slot["seat"])
            expand(rules, forest, tree, tree.path[length, 0], seat, priors[place], values[place, seat])
            if length == 0:
                prepare_root(rules, tree, seat, forest.noise[index], noise)


def expand(rules: Rules, forest: Forest, tree: Tree, node: int, seat: int, priors: Reals, value: float) -> None:
    """Moves of one action split its prior. If no legal move has any, all get the same."""
    state, moves, first, sharing = tree.states[0], tree.moves, tree.used[0], forest.sharing
    count, total = list_moves(rules, state, moves), 0.0
    urgency = value - _FPU_REDUCTION * (tree.bounds[seat, 1] - tree.bounds[seat, 0])
    for index in range(count):
        action = action_of(rules, state, moves[index])
        total += 0.0 if sharing[action] else priors[action]
        sharing[action] += 1
    for index in range(count):
        action = action_of(rules, state, moves[index])
        prior = priors[action] / sharing[action] / total if total > 0 else 1 / count
        set_child(tree, first + index, moves[index], 1, urgency, prior)
        tree.nodes[first + index]["prior"] = prior
    for index in range(count):
        sharing[action_of(rules, state, moves[index])] = 0
    attach(tree, node, count)


def prepare_root(rules: Rules, tree: Tree, seat: int, draws: Reals, noise: float) -> None:
    """Add the noise, and put a win at once first. `tree.moves` still has the root's moves."""
    first, count, total = signed(tree.nodes[0]["first"]), signed(tree.nodes[0]["children"]), 1e-300
    win = find_win(rules, tree.states[0], seat, tree.moves, count, tree.states[1]) if rules._sudden else NOT_FOUND
    for index in range(count):
        total += draws[index]
    for index in range(count):
        child = tree.nodes[first + index]
        prior = _WINNING_PRIOR if index == win else (1 - noise) * child["prior"] + noise * draws[index] / total
        child["prior"] = child["bonus"] = prior


def visit(tree: Tree, length: int) -> None:
    """Count a descent on its path, as a loss until its value is known."""
    for step in range(length + 1):
        node = tree.nodes[tree.path[step, 0]]
        node["visits"] += 1
        node["pending"] += 1
        if step and tree.path[step, 1] != CHANCE:
            refresh(node, tree.bounds[tree.path[step, 1], 0])


def backup(rules: Rules, tree: Tree, length: int, values: Reals, sums: Reals) -> None:
    for seat in range(rules.seats):
        sums[seat] += values[seat]
        tree.bounds[seat, 0] = min(tree.bounds[seat, 0], values[seat])
        tree.bounds[seat, 1] = max(tree.bounds[seat, 1], values[seat])
    for step in range(length + 1):
        node, seat = tree.nodes[tree.path[step, 0]], tree.path[step, 1]
        node["pending"] -= 1
        if step and seat != CHANCE:
            node["total"] += values[seat]
            refresh(node, tree.bounds[seat, 0])


def refresh(node: np.void, loss: float) -> None:
    if not node["proof"]:
        node["mean"] = (node["total"] + node["pending"] * loss) / (node["visits"] - 1)
        node["bonus"] = node["prior"] / node["visits"]


def conclude(rules: Rules, forest: Forest, weights: Reals, moves: Moves, actions: Moves) -> None:
    """For each tree, list the root's `moves` with their `actions`, and weigh them. Each is (trees, max_moves).

    A move weighs its visits. A proven one is visited no more, so it takes all the weight or none.
    """
    forest, weights, moves, actions = borrowed(forest), borrowed(weights), borrowed(moves), borrowed(actions)
    for index in range(len(weights)):
        nodes = forest.nodes[index]
        first, count = signed(nodes[0]["first"]), signed(nodes[0]["children"])
        proven, visited = NOT_FOUND, NOT_FOUND
        for child in range(first, first + count):
            moves[index, child - first] = nodes[child]["move"]
            actions[index, child - first] = action_of(rules, forest.root_states[index], nodes[child]["move"])
            if nodes[child]["proof"]:
                proven = child if proven == NOT_FOUND or is_better(rules, forest, index, child, proven) else proven
            elif visited == NOT_FOUND or nodes[child]["visits"] > nodes[visited]["visits"]:
                visited = child
        low = rules._ranges[forest.roots[index]["seat"], 0]
        settled = proven != NOT_FOUND and (
            visited == NOT_FOUND or (nodes[proven]["mean"] >= nodes[visited]["mean"] and nodes[proven]["mean"] > low)
        )
        for child in range(first, first + count):
            node = nodes[child]
            if settled:
                weights[index, child - first] = node["proof"] and not is_better(rules, forest, index, proven, child)
            elif not node["proof"]:  # The prior parts equals, and is all there is after one simulation.
                weights[index, child - first] = node["visits"] - 1 + 1e-3 * node["prior"] + 1e-12


def is_better(rules: Rules, forest: Forest, index: int, child: int, other: int) -> bool:
    """Of two proven moves. A win comes as soon, and a loss as late, as can be."""
    one, two = forest.nodes[index, child], forest.nodes[index, other]
    if one["mean"] != two["mean"]:
        return bool(one["mean"] > two["mean"])
    seat = forest.roots[index]["seat"]
    if one["mean"] >= rules._ranges[seat, 1]:
        return bool(one["proof"] < two["proof"])
    return bool(one["mean"] <= rules._ranges[seat, 0] and one["proof"] > two["proof"])
