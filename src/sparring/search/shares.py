"""What the learned searches have in common: a value is each seat's share of one point."""

import math

import numpy as np
from numpy.typing import NDArray

from sparring.core.randomness import signed
from sparring.core.rules import CHANCE, Rules, State
from sparring.search.tree import Tree

SUREST = 0.999  # Only the end of the game is certain.
_PATIENCE = 0.08  # The most that putting the end off is worth.
_CERTAINTY = 8  # A share to this power is near 1 only if it is all but certain.


def hedged(rules: Rules, share: float) -> float:
    return SUREST * share + (1 - SUREST) / rules.seats


def worth(rules: Rules, shares: NDArray[np.float64], seat: int) -> float:
    """The seat's share. Among several where one move can win, a seat that has lost also likes to put the end off.

    So it still blocks, the next seat above all, as people and `mcts` do, and the others can foresee that.
    """
    if rules.seats < 3 or not rules._sudden:
        return float(shares[seat])
    doubt = 1.0
    for later in range(1, rules.seats):
        doubt -= shares[seat + later - (rules.seats if seat + later >= rules.seats else 0)] ** _CERTAINTY / later
    return float(shares[seat] + _PATIENCE * (1 - shares[seat]) ** _CERTAINTY * doubt)


def share_out(rules: Rules, final: State, out: NDArray[np.float64]) -> None:
    """A finished game as shares of one point. In a game for points, the most points win it."""
    most, leaders = -math.inf, 0
    for seat in range(rules.seats):
        out[seat] = rules.score(final, seat)
        most, leaders = max(most, out[seat]), 1 if out[seat] > most else leaders + signed(out[seat] == most)
    for seat in range(0 if rules._shares_point else rules.seats):
        out[seat] = 1 / leaders if out[seat] == most else 0.0


def back_up(rules: Rules, tree: Tree, shares: NDArray[np.float64], length: int) -> None:
    """Add a leaf's shares to each node on the path. A node's doubt falls as one over its visits."""
    for step in range(length + 1):
        node, seat = tree.nodes[tree.path[step, 0]], tree.path[step, 1]
        node["visits"] += 1
        if step and seat != CHANCE and not node["proof"]:
            node["mean"] += (worth(rules, shares, seat) - node["mean"]) / node["visits"]
            node["doubt"] *= node["visits"] / (node["visits"] + 1)
