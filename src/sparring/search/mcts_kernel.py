"""Monte Carlo tree search for any game: UCT (Kocsis and Szepesvari, 2006) with a value for each seat.

Each node keeps the score of the seat that moved into it, so every seat plays for itself (max^n) and nothing
assumes two players or alternating turns. Chance's moves are sampled by their odds.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.randomness import Stream, below, stream, uniform
from sparring.core.rules import CHANCE, OVER, Moves, Rules, State, copy_state
from sparring.core.vectors import borrowed

NODE = np.dtype(
    [
        ("move", np.int64),
        ("visits", np.int64),
        ("total", np.float64),  # Of the final scores of the seat that made the move.
        ("first", np.int32),  # The children lie together, from here.
        ("children", np.int32),
    ],
    align=True,
)
MAX_PATH = 1024


class Tree(NamedTuple):
    """One thread's tree and scratch space. The root is node 0."""

    nodes: NDArray[np.void]
    used: NDArray[np.int64]
    seen: NDArray[np.float64]  # Each seat's lowest and highest score, by which values are rescaled.
    path: NDArray[np.int64]  # The nodes that this simulation passed, each with the seat that chose it.
    state: State
    moves: Moves
    chance: Stream


def new_tree(rules: Rules, nodes: int) -> Tree:
    return Tree(
        nodes=np.empty(max(nodes, rules.max_moves + 1), NODE),
        used=np.zeros(1, np.int64),
        seen=np.zeros((rules.seats, 2)),
        path=np.zeros((MAX_PATH, 2), np.int64),
        state=rules.start(),
        moves=np.zeros(rules.max_moves + 1, np.int64),
        chance=stream(0),
    )


def clear(rules: Rules, tree: Tree, seed: int) -> None:
    """Leave only an unvisited root."""
    tree.nodes[0] = (0, 0, 0, 0, 0)
    tree.used[0] = 1
    tree.seen[:] = rules.score_range if all(map(math.isfinite, rules.score_range)) else (math.inf, -math.inf)
    tree.chance[:] = stream(seed)


def simulate(rules: Rules, tree: Tree, root: State, sims: int, depth: int, exploration: float) -> None:
    """Run `sims` simulations, each cut off after `depth` decisions."""
    tree, root = borrowed(tree), borrowed(root)
    state, nodes = tree.state, tree.nodes
    for _ in range(sims):
        copy_state(rules, root, state)
        node = length = 0
        remaining = depth
        while length < MAX_PATH and remaining:
            seat = rules.turn(state)
            if seat == OVER or not (nodes[node]["children"] or expand(rules, tree, node)):
                break
            node = sample_child(rules, tree, node) if seat == CHANCE else best_child(tree, node, seat, exploration)
            tree.path[length, 0], tree.path[length, 1] = node, seat
            length += 1
            remaining -= rules.deepens(state)
            rules.play(state, nodes[node]["move"])
            if nodes[node]["visits"] == 0:
                break
        play_out(rules, tree, remaining)
        back_up(rules, tree, length)


def expand(rules: Rules, tree: Tree, node: int) -> bool:
    """Give a node its children, in random order. A full tree stops growing, and goes on refining what it has."""
    count, first = rules.moves(tree.state, tree.moves), tree.used[0]
    if count == 0 or first + count > tree.nodes.size:
        return False
    for index in range(count):
        pick = index + below(tree.chance, count - index)
        child = tree.nodes[first + index]
        child["move"], tree.moves[pick] = tree.moves[pick], tree.moves[index]
        child["visits"] = child["total"] = child["children"] = 0
    tree.nodes[node]["first"], tree.nodes[node]["children"] = first, count
    tree.used[0] += count
    return True


def best_child(tree: Tree, node: int, seat: int, exploration: float) -> int:
    """An unvisited child, or else the one with the highest upper confidence bound."""
    parent = tree.nodes[node]
    first = int(parent["first"])
    spread = max(tree.seen[seat, 1] - tree.seen[seat, 0], 1e-9)
    bonus = exploration * spread * math.sqrt(math.log(parent["visits"] + 1))
    best, highest = first, -math.inf
    for index in range(first, first + parent["children"]):
        child = tree.nodes[index]
        if child["visits"] == 0:
            return index
        bound = child["total"] / child["visits"] + bonus / math.sqrt(child["visits"])
        if bound > highest:
            best, highest = index, bound
    return best


def sample_child(rules: Rules, tree: Tree, node: int) -> int:
    first, count = tree.nodes[node]["first"], tree.nodes[node]["children"]
    for index in range(count):
        tree.moves[index] = tree.nodes[first + index]["move"]
    return int(first) + sample(rules, tree, count)


def sample(rules: Rules, tree: Tree, count: int) -> int:
    """The index of one of chance's moves in `tree.moves`, drawn by its odds."""
    spot = 0.0
    for index in range(count):
        spot += rules.odds(tree.state, tree.moves[index])
    spot *= uniform(tree.chance)
    for index in range(count - 1):
        spot -= rules.odds(tree.state, tree.moves[index])
        if spot < 0:
            return index
    return count - 1


def play_out(rules: Rules, tree: Tree, remaining: int) -> None:
    """Play at random to the end of the game, or for `remaining` decisions."""
    state = tree.state
    for _ in range(rules.max_plies):
        seat = rules.turn(state)
        count = rules.moves(state, tree.moves) if remaining and seat != OVER else 0
        if count == 0:
            return
        remaining -= rules.deepens(state)
        rules.play(state, tree.moves[sample(rules, tree, count) if seat == CHANCE else below(tree.chance, count)])


def back_up(rules: Rules, tree: Tree, length: int) -> None:
    tree.nodes[0]["visits"] += 1
    for step in range(length):
        tree.nodes[tree.path[step, 0]]["visits"] += 1
    for seat in range(rules.seats):
        score = rules.score(tree.state, seat)
        tree.seen[seat, 0], tree.seen[seat, 1] = min(tree.seen[seat, 0], score), max(tree.seen[seat, 1], score)
        for step in range(length):
            if tree.path[step, 1] == seat:
                tree.nodes[tree.path[step, 0]]["total"] += score
