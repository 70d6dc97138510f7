"""What the learned searches have in common: a value is each seat's share of one point."""

import math

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import signed
from sparring.core.rules import Rules, State

SUREST = 0.999  # Only the end of the game is certain.
_PATIENCE = 0.08  # The most that putting the end off is worth.
_CERTAINTY = 8  # A share to this power is near 1 only if it is all but certain.


def smoothed(rules: Rules, share: float) -> float:
    """Label smoothing."""
    return SUREST * share + (1 - SUREST) / rules.seats


def utility(rules: Rules, shares: NDArray[np.float64], seat: int) -> float:
    """The seat's share. Among several where one move can win, a seat that has lost also likes to put the end off.

    So it still blocks, the next seat above all, as people and `mcts` do, and the others can foresee that.
    """
    if rules.seats < 3 or not rules._sudden:
        return float(shares[seat])
    undecided = 1.0
    for later in range(1, rules.seats):
        undecided -= shares[seat + later - (rules.seats if seat + later >= rules.seats else 0)] ** _CERTAINTY / later
    return float(shares[seat] + _PATIENCE * (1 - shares[seat]) ** _CERTAINTY * undecided)


def final_shares(rules: Rules, final: State, out: NDArray[np.float64]) -> None:
    """Write a finished game to `out` (seats,) as shares of one point. In a game for points, the most points win it."""
    most, leaders = -math.inf, 0
    for seat in range(rules.seats):
        out[seat] = rules.score(final, seat)
        most, leaders = max(most, out[seat]), 1 if out[seat] > most else leaders + signed(out[seat] == most)
    for seat in range(0 if rules._shares_point else rules.seats):
        out[seat] = 1 / leaders if out[seat] == most else 0.0
