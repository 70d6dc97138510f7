"""The search tree of MCTS, and the reuse of a subtree from one move to the next."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import Stream, signed, stream
from sparring.core.rules import OVER, Moves, Rules, State, new_moves
from sparring.core.steps import copy_state, new_states, play_into, used_size
from sparring.jit.intrinsics import borrowed
from sparring.util.memory import aligned

NODE = np.dtype(
    [
        ("move", np.int64),
        ("visits", np.int64),
        ("mean", np.float64),  # Of the final scores of the seat that made the move.
        ("bonus", np.float32),  # Its own factor of the exploration term, which the search keeps. Zero once proven.
        ("proof", np.int32),  # If the mean is exact, how many moves are left in the game, this one included.
        ("first", np.int32),  # The children lie together from here, always after their parent.
        ("children", np.int32),
    ],
    align=True,
)
MAX_PATH = 1024
_REUSE_PLIES = 12


class Tree(NamedTuple):
    """One thread's tree and scratch space. The root is node 0."""

    nodes: NDArray[np.void]
    used: NDArray[np.int64]
    bounds: NDArray[np.float64]  # (seats, 2): each seat's lowest and highest score, by which values are rescaled.
    path: NDArray[np.int64]  # (MAX_PATH + 1, 2): each node of this simulation, and the seat that chose it.
    states: State
    moves: Moves
    rng: Stream


def new_tree(rules: Rules, nodes: int, node: np.dtype[np.void] = NODE) -> Tree:
    return Tree(
        nodes=aligned((max(nodes, rules.max_moves + 1),), node),
        used=np.zeros(1, np.int64),
        bounds=np.zeros((rules.seats, 2)),
        path=np.zeros((MAX_PATH + 1, 2), np.int64),
        states=new_states(rules, _REUSE_PLIES + 2),
        moves=new_moves(rules)[0],
        rng=stream(0),
    )


def clear(rules: Rules, tree: Tree) -> None:
    """Leave only an unvisited root."""
    tree.nodes[0] = 0
    tree.used[0] = 1
    tree.bounds[:] = (0, 1) if rules._shares_point else (math.inf, -math.inf)


def set_child(tree: Tree, index: int, move: int, visits: int, mean: float, bonus: float) -> None:
    """Write a new node, unproven and without children."""
    child = tree.nodes[index]
    child["move"], child["visits"], child["mean"], child["bonus"] = move, visits, mean, bonus
    child["proof"] = child["children"] = 0


def attach(tree: Tree, node: int, count: int) -> None:
    """Make the first `count` unused nodes the children of `node`."""
    tree.nodes[node]["first"], tree.nodes[node]["children"] = tree.used[0], count
    tree.used[0] += count


def reuse_subtree(rules: Rules, tree: Tree, old: State, move: int, new: State) -> bool:
    """Make the root the node for `new`, if that follows from `move` in the old root's position."""
    tree, old, new = borrowed(tree), borrowed(old), borrowed(new)
    node = find(rules, tree, old, move, new)
    if node:
        compact(tree, node)
    return node > 0


def find(rules: Rules, tree: Tree, old: State, move: int, new: State) -> int:
    """The node for `new`, or 0. It lies no further down than the same seat's next choice."""
    nodes, states, path = tree.nodes, tree.states, tree.path
    copy_state(rules, old, states[0])
    seat, level = rules.turn(old), 0
    path[0, 0] = path[0, 1] = 0  # At each level, the node and how many of its children were tried.
    while level >= 0:
        parent = nodes[path[level, 0]]
        if path[level, 1] == parent["children"]:
            level -= 1
            continue
        node = signed(parent["first"] + path[level, 1])
        path[level, 1] += 1
        if nodes[node]["children"] == 0 or (level == 0 and nodes[node]["move"] != move):
            continue
        play_into(rules, states[level], nodes[node]["move"], states[level + 1])
        if same(rules, states[level + 1], new):
            return node
        turn = rules.turn(states[level + 1])
        if level < _REUSE_PLIES and turn != OVER and (turn != seat or nodes[node]["children"] == 1):
            level += 1
            path[level, 0], path[level, 1] = node, 0
    return 0


def same(rules: Rules, one: State, other: State) -> bool:
    differences = 0
    for index in range(used_size(rules, one)):
        differences += signed(one[index] != other[index])
    return differences == 0


def compact(tree: Tree, root: int) -> None:
    """Slide a subtree to the front. Children follow their parent, so one sweep overwrites nothing that it needs."""
    nodes, end = tree.nodes, tree.used[0]
    parents = np.zeros(end, np.int32)  # At the first of each family that is kept, one more than its parent's new place.
    nodes[0] = nodes[root]
    parents[nodes[0]["first"]] = used = 1
    for first in range(root + 1, end):
        if parents[first]:
            parent = nodes[parents[first] - 1]
            parent["first"] = used
            for index in range(first, first + parent["children"]):
                nodes[used] = nodes[index]
                used += 1
                if nodes[index]["children"]:
                    parents[nodes[index]["first"]] = used
    tree.used[0] = used
