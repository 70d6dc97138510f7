"""Tree search guided by a network (PUCT). It shares its tree, its solver and its reuse with `mcts`.

In place of a playout, a leaf values all its moves. Each child starts with its own value as one visit, and with a prior
that is the softmax of those values.
"""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any

from sparring.core.kernels import Kernel, compiled
from sparring.core.position import Game
from sparring.core.randomness import signed
from sparring.core.rules import CHANCE, OVER, Rules, State
from sparring.core.steps import NOT_FOUND, copy_state, draw_by_odds, list_moves, mover
from sparring.core.vectors import borrowed
from sparring.search.mcts import Mcts, TreeSettings
from sparring.search.mcts_kernel import best_child, expand, prove, sample_child
from sparring.search.tree import MAX_PATH, Tree
from sparring.search.valued.network import Network, Pad, Shape, new_pad, rate_moves, share_out

_TEMPERATURE = 0.1


@dataclass(frozen=True)
class PuctSettings(TreeSettings):
    exploration: float = 1.0


class Puct(Mcts):
    """With `depth=1` it plays the move that the network likes best, without a search."""

    def __init__(self, game: Game, network: Network, settings: TreeSettings) -> None:
        self._network = network
        super().__init__(game, dataclasses.replace(settings, sims=1, threads=1) if settings.depth == 1 else settings)

    def spawn(self) -> "Puct":
        return Puct(self._game, self._network, self._settings)

    def _kernel(self) -> Kernel[int]:
        return compiled(
            simulate, self._rules, Shape(self._network.weights.shape[2]), purpose=f"learned search for {self._game}"
        )

    def _extras(self) -> tuple[Any, ...]:
        return self._network, new_pad(self._rules, self._network)


def simulate(
    rules: Rules,
    shape: Shape,
    tree: Tree,
    root: State,
    sims: int,
    depth: int,
    exploration: float,
    network: Network,
    pad: Pad,
    thorough: bool,
) -> int:
    """Run up to `sims` simulations that look at most `depth` decisions ahead, and return how many were needed."""
    tree, root, network, pad = borrowed(tree), borrowed(root), borrowed(network), borrowed(pad)
    state, nodes, moves = tree.states[0], tree.nodes, tree.moves
    tree.path[0, 0] = 0
    for done in range(sims):
        copy_state(rules, root, state)
        node = length = 0
        remaining, leaf, in_tree = depth, rules.max_moves, True
        seat = mover(rules, state)
        while seat != OVER:
            in_tree = in_tree and length < MAX_PATH
            if seat == CHANCE:
                in_tree = in_tree and (nodes[node]["children"] > 0 or expand(rules, tree, node, seat))
                if not in_tree:
                    rules.play(
                        state,
                        signed(moves[draw_by_odds(rules, state, moves, list_moves(rules, state, moves), tree.chance)]),
                    )
                    seat = mover(rules, state)
                    continue
                node = sample_child(rules, tree, node)
            else:
                if not (in_tree and remaining > 1 and nodes[node]["children"]):
                    count = list_moves(rules, state, moves)
                    leaf = rate_moves(rules, shape, network, pad, state, seat, moves, count, tree.states[1])
                    grows = in_tree and (remaining > 1 or node == 0) and not nodes[node]["children"]
                    if not (grows and sprout(rules, tree, pad, node, seat, count, leaf)):
                        break
                node = best_child(tree, node, exploration * math.sqrt(nodes[node]["visits"] + 1))
                if node == NOT_FOUND:
                    return done
            length += 1
            tree.path[length, 0], tree.path[length, 1] = node, seat
            remaining -= rules.deepens(state)
            rules.play(state, signed(nodes[node]["move"]))
            seat = mover(rules, state)
        if seat == OVER:
            leaf = rules.max_moves
            share_out(rules, state, pad.values[leaf])
        back_up(tree, pad, leaf, length)
        won = seat == OVER and in_tree and rules._shares_point and prove(rules, tree, length)
        if not thorough and (won or (length == 0 and pad.values[leaf, seat] == 1)):
            return done + 1
    return sims


def sprout(rules: Rules, tree: Tree, pad: Pad, node: int, seat: int, count: int, best: int) -> bool:
    """Give a node its rated children. Returns whether it is won at once, and so has only the winning one."""
    first, top, total = tree.used[0], pad.values[best, seat], 0.0
    won = node > 0 and pad.ended[best] and top == 1
    if first + count > tree.nodes.size:
        return False
    size = 1 if won else count
    for index in range(size):
        child, pick = tree.nodes[first + index], best if won else index
        child["move"], child["mean"], child["visits"], child["children"] = (
            tree.moves[pick],
            pad.values[pick, seat],
            1,
            0,
        )
        child["proof"] = pad.ended[pick] and rules._shares_point
        child["doubt"] = 0.0 if child["proof"] else math.exp((child["mean"] - top) / _TEMPERATURE)
        total += child["doubt"]
    for index in range(size if total else 0):
        tree.nodes[first + index]["doubt"] /= 2 * total  # Here it is the prior over one more than the visits.
    tree.nodes[node]["first"], tree.nodes[node]["children"] = first, size
    tree.used[0] += size
    return bool(won)


def back_up(tree: Tree, pad: Pad, leaf: int, length: int) -> None:
    for step in range(length + 1):
        node, seat = tree.nodes[tree.path[step, 0]], tree.path[step, 1]
        node["visits"] += 1
        if step and seat != CHANCE and not node["proof"]:
            node["mean"] += (pad.values[leaf, seat] - node["mean"]) / node["visits"]
            node["doubt"] *= node["visits"] / (node["visits"] + 1)
