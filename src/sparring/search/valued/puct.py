"""Tree search guided by a network (PUCT). It shares its tree, its solver and its reuse with `mcts`.

In place of a playout, a leaf values all its moves. Each child starts with its own value as one visit, and with a prior
that is the softmax of those values.
"""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.kernels import Kernel, compiled
from sparring.core.lanes import Lanes
from sparring.core.position import Game, Move, Position
from sparring.core.randomness import signed
from sparring.core.rules import CHANCE, OVER, Rules, State
from sparring.core.steps import NOT_FOUND, copy_state, draw_by_odds, list_moves, mover
from sparring.core.vectors import borrowed
from sparring.search.mcts import Branch, Mcts, TreeSettings
from sparring.search.mcts_kernel import best_child, expand, prove, sample_child
from sparring.search.shares import back_up, share_out, worth
from sparring.search.tree import MAX_PATH, Tree
from sparring.search.valued.network import Network, Pad, new_pad, rate_moves
from sparring.search.valued.suspicion import Suspicion

_TEMPERATURE = 0.1


@dataclass(frozen=True)
class PuctSettings(TreeSettings):
    exploration: float = 1.0


class Puct(Mcts):
    """With `depth=1` it plays the move that the network likes best, without a search."""

    def __init__(self, game: Game, network: Network, settings: TreeSettings) -> None:
        self._network, self._leanings, self._by_move = network, np.zeros(game._rules.max_moves), dict[int, float]()
        self._suspicion = Suspicion(game, network) if network.worlds > 1 else None
        super().__init__(game, dataclasses.replace(settings, sims=1, threads=1) if settings.depth == 1 else settings)

    def spawn(self) -> "Puct":
        return Puct(self._game, self._network, self._settings)

    def _kernel(self) -> Kernel[int]:
        return compiled(
            simulate, self._rules, Lanes(self._network.weights.shape[2]), purpose=f"learned search for {self._game}"
        )

    def _extras(self) -> tuple[Any, ...]:
        return self._network, new_pad(self._rules, self._network), self._leanings

    def reset(self, seed: int) -> None:
        super().reset(seed)
        if self._suspicion:
            self._suspicion.forget()

    def observe(self, position: Position, move: Move) -> None:
        if self._suspicion:
            self._suspicion.observe(position, move)

    def _search(self, position: Position, thorough: bool) -> list[Branch]:
        """To choose, it allows for careless seats. An analysis takes them all to play well."""
        self._by_move = self._suspicion.leanings(position) if self._suspicion and not thorough else {}
        self._leanings[:] = 0
        self._leanings[: len(self._by_move)] = list(self._by_move.values())
        return super()._search(position, thorough)

    def _favour(self, branch: Branch) -> tuple[int, float]:
        return branch.visits, branch.mean + self._by_move.get(branch.move, 0)


def simulate(
    rules: Rules,
    lanes: Lanes,
    tree: Tree,
    root: State,
    sims: int,
    depth: int,
    exploration: float,
    network: Network,
    pad: Pad,
    leanings: NDArray[np.float64],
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
                    leaf = rate_moves(rules, lanes, network, pad, state, 0, moves, count, tree.states[1])
                    grows = in_tree and (remaining > 1 or node == 0) and not nodes[node]["children"]
                    if not (grows and sprout(rules, tree, pad, node, seat, count, leaf)):
                        break
                bonus = exploration * math.sqrt(nodes[node]["visits"] + 1)
                node = best_child(tree, node, bonus) if node else best_at_root(tree, bonus, leanings)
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
        back_up(rules, tree, pad.values[leaf], length)
        won = seat == OVER and in_tree and rules._shares_point and prove(rules, tree, length)
        if not thorough and (won or (length == 0 and pad.values[leaf, seat] == 1)):
            return done + 1
    return sims


def best_at_root(tree: Tree, bonus: float, leanings: NDArray[np.float64]) -> int:
    """As `best_child`, with each move's leaning added to its value."""
    best, highest, first = NOT_FOUND, -math.inf, signed(tree.nodes[0]["first"])
    for index in range(tree.nodes[0]["children"]):
        child = tree.nodes[first + index]
        bound = child["mean"] + leanings[index] + bonus * child["doubt"]
        if bound > highest and not child["proof"]:
            best, highest = first + index, bound
    return best


def sprout(rules: Rules, tree: Tree, pad: Pad, node: int, seat: int, count: int, best: int) -> bool:
    """Give a node its rated children. Returns whether it is won at once, and so has only the winning one."""
    first, top, total = tree.used[0], worth(rules, pad.values[best], seat), 0.0
    won = node > 0 and pad.ended[best] and top == 1
    if first + count > tree.nodes.size:
        return False
    size = 1 if won else count
    for index in range(size):
        child, pick = tree.nodes[first + index], best if won else index
        child["move"], child["mean"], child["visits"], child["children"] = (
            tree.moves[pick],
            pad.values[pick, seat] if pad.ended[pick] else worth(rules, pad.values[pick], seat),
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
