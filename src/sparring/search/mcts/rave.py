"""Tree search with rapid action value estimation (Gelly and Silver, 2011), and priors as in PUCT.

A move's value starts as that of all the simulations in which its seat was the first to make it, at any later time (all
moves as first, or AMAF), and goes over to that of its own simulations as they come in. The tree ends at chance.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import below, signed, unsigned
from sparring.core.rules import OVER, Moves, Rules, State
from sparring.jit.intrinsics import borrowed
from sparring.jit.simd import Floats
from sparring.search.mcts.simulator import NOBODY, Firsts, Simulator, Values
from sparring.search.mcts.tree import MAX_PATH, NODE, Tree, attach, reuse_subtree, set_child

_OWN_FIELDS = [
    ("action", np.int32),
    ("amaf_visits", np.float32),
    ("amaf_mean", np.float32),
    ("outlook", np.float32),  # The mean value of the seat that moves next.
]
RAVE_NODE = np.dtype([*NODE.descr, *_OWN_FIELDS], align=True)
PARAMS = np.dtype([(name, np.float64) for name in ("equivalence", "variance")])
_FIRST_WEIGHT = (
    10.0  # Before AMAF knows a move, it counts as if so many simulations had gone a little worse than usual.
)
_FIRST_LOSS = 0.1  # That little, in spreads.
_VARIANCE_MEMORY, _LEAST_SPREAD = 256, 0.01
_FAIR_SHARE = 0.3  # An analysis spreads this part of its simulations evenly over the moves.


class Work(NamedTuple):
    """One thread's arrays, besides its tree."""

    arrays: Any  # The simulator's.
    legal: Moves  # The root's moves, after their count.
    logits: Floats
    firsts: Firsts
    values: Values
    params: NDArray[np.void]  # (1,). The variance is that of the root's recent values.


def simulate(
    rules: Rules,
    simulator: Simulator,
    tree: Tree,
    _: State,
    sims: int,
    depth: int,
    exploration: float,
    work: Work,
    thorough: bool,
) -> int:
    """Run `sims` simulations, in a tree no deeper than `depth`. Exploration scales with the values' spread."""
    tree, work = borrowed(tree), borrowed(work)
    nodes, arrays, params = tree.nodes, work.arrays, work.params[0]
    if nodes[0]["children"] != work.legal[0]:  # A node that has become the root may have had a move too many.
        nodes[0]["visits"], nodes[0]["outlook"], tree.used[0] = 0, 0, 1
        simulator.restart(rules, arrays)
        for index in range(work.legal[0]):
            tree.moves[index] = work.legal[1 + index]
        _expand(rules, simulator, tree, work, 0, signed(work.legal[0]))
    for _sim in range(sims):
        simulator.restart(rules, arrays)
        node = length = tree.path[0, 0] = 0
        seat, spread = simulator.turn(rules, arrays), max(2 * math.sqrt(params["variance"]), _LEAST_SPREAD)
        while seat >= 0 and length < min(depth, MAX_PATH):
            if not nodes[node]["children"]:
                if nodes[node]["visits"] < simulator.expands_after or tree.used[0] + work.logits.size > nodes.size:
                    break
                _expand(rules, simulator, tree, work, node, simulator.list_moves(rules, arrays, tree.moves))
            neglected = _neglected(tree) if thorough and not node else 0
            node = neglected if neglected else _select(tree, node, params["equivalence"], exploration, spread)
            length += 1
            tree.path[length, 0], tree.path[length, 1] = node, seat
            simulator.play(rules, arrays, signed(nodes[node]["move"]))
            seat = simulator.turn(rules, arrays)
        for action in range(work.firsts.size):
            work.firsts[action] = NOBODY
        if seat == OVER:
            simulator.final_scores(rules, arrays, work.values)
            nodes[node]["proof"] = 1
        else:
            simulator.play_out(rules, arrays, tree.moves, tree.rng, work.firsts, work.values)
        _backup(tree, work, length, seat)
    return sims


def reuse(rules: Rules, tree: Tree, old: State, move: int, new: State) -> bool:
    """A kernel of its own, since the nodes are of another type."""
    return reuse_subtree(rules, tree, old, move, new)


def _expand(rules: Rules, simulator: Simulator, tree: Tree, work: Work, node: int, count: int) -> None:
    """Give a node the `count` moves in `tree.moves`, in random order. A child's bonus starts as its prior."""
    moves, logits, first = tree.moves, work.logits, signed(tree.used[0])
    for index in range(count):
        other = index + below(tree.rng, count - index)
        moves[index], moves[other] = moves[other], moves[index]
    simulator.rate(rules, work.arrays, moves, count, logits)
    most, total = logits[0], 0.0
    for index in range(count):
        most = max(most, logits[index])
    for index in range(count):
        logits[index] = math.exp(logits[index] - most)
        total += logits[index]
    for index in range(count):
        set_child(tree, first + index, moves[index], 0, 0.0, logits[index] / total)
        child, action = tree.nodes[first + index], simulator.action(rules, work.arrays, signed(moves[index]))
        child["action"] = action if action >= 0 else work.firsts.size - 1
        child["amaf_visits"] = child["amaf_mean"] = child["outlook"] = 0
    attach(tree, node, count)


def _neglected(tree: Tree) -> int:
    """A move at the root that has had less than its fair share, or 0."""
    first, count = signed(tree.nodes[0]["first"]), signed(tree.nodes[0]["children"])
    for index in range(first, first + count):
        if tree.nodes[index]["visits"] * count <= _FAIR_SHARE * tree.nodes[0]["visits"]:
            return index
    return 0


def _select(tree: Tree, node: int, equivalence: float, exploration: float, spread: float) -> int:
    """However many simulations AMAF has seen, they count for no more than `equivalence` of the move's own."""
    parent = tree.nodes[unsigned(node)]
    scale = exploration * spread * math.sqrt(parent["visits"] + 1)
    first_sum = _FIRST_WEIGHT * (parent["outlook"] - _FIRST_LOSS * spread)
    best, highest = signed(parent["first"]), -math.inf
    for index in range(signed(parent["first"]), signed(parent["first"]) + signed(parent["children"])):
        child = tree.nodes[unsigned(index)]
        seen = child["amaf_visits"] + _FIRST_WEIGHT
        own, amaf = child["visits"] * (equivalence + seen), child["amaf_visits"] * child["amaf_mean"] + first_sum
        value = (own * child["mean"] + equivalence * amaf) / (own + equivalence * seen)
        bound = (child["mean"] if child["proof"] else value) + scale * child["bonus"]
        best, highest = (index, bound) if bound > highest else (best, highest)
    return best


def _backup(tree: Tree, work: Work, length: int, to_move: int) -> None:
    """From the leaf up, so that `firsts` always goes by the moves from the present node on."""
    firsts, seat, root, params = work.firsts, to_move, tree.nodes[0], work.params[0]
    if root["visits"]:
        surprise = (work.values[tree.path[1, 1]] - root["outlook"]) ** 2
        params["variance"] += (surprise - params["variance"]) / _VARIANCE_MEMORY
    for step in range(length, -1, -1):
        node, value = tree.nodes[unsigned(tree.path[step, 0])], np.float32(work.values[max(seat, 0)])
        node["visits"] += 1
        node["outlook"] += (value - node["outlook"]) / node["visits"]
        firsts[firsts.size - 1] = NOBODY
        for index in range(signed(node["first"]), signed(node["first"]) + signed(node["children"]) * (seat >= 0)):
            child = tree.nodes[unsigned(index)]
            hit = np.float32(firsts[unsigned(child["action"])] == seat)
            child["amaf_visits"] += hit
            child["amaf_mean"] += hit * (value - child["amaf_mean"]) / max(child["amaf_visits"], np.float32(1))
        if step:
            firsts[unsigned(node["action"])] = seat = signed(tree.path[step, 1])
            node["mean"] += (work.values[seat] - node["mean"]) / node["visits"]
            node["bonus"] *= node["visits"] / (node["visits"] + 1)
