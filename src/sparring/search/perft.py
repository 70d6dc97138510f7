"""Counts the lines of play of a given length, to compare rules with published figures."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.kernels import compiled
from sparring.core.position import Position
from sparring.core.rules import OVER, Rules, State
from sparring.core.settings import require
from sparring.core.steps import list_moves, new_moves, new_states, play_into
from sparring.core.vectors import borrowed
from sparring.search.limits import MAX_DEPTH, Budget
from sparring.search.probing import NEW


class Walk(NamedTuple):
    level: NDArray[np.int64]  # Negative once the count is done.
    left: NDArray[np.int64]  # At each level, how many moves are still to be tried.
    states: State
    moves: NDArray[np.int64]


def perft(position: Position, depth: int) -> int:
    """How many sequences of `depth` moves there are, chance's included."""
    require("depth", depth, 0, MAX_DEPTH)
    if depth == 0:
        return 1
    rules = position.game._rules
    walk = Walk(np.zeros(1, np.int64), np.full(depth, NEW), new_states(rules, depth), new_moves(rules, depth))
    walk.states[0] = position._state
    kernel = compiled(count_on, rules, purpose=f"perft for {position.game}")
    kernel.prepare(walk, 0)
    total, budget = 0, Budget()
    while walk.level[0] >= 0:
        total += int(kernel(walk, steps := budget.take()))
        budget.spend(steps)
    return total


def count_on(rules: Rules, walk: Walk, steps: int) -> int:
    walk = borrowed(walk)
    total, level, last = 0, walk.level[0], walk.left.size - 1
    for _ in range(steps):
        if walk.left[level] == NEW:
            over = rules.turn(walk.states[level]) == OVER
            count = 0 if over else list_moves(rules, walk.states[level], walk.moves[level])
            total += rules._ends_are_leaves if over else count * (level == last)
            walk.left[level] = 0 if level == last else count
        if walk.left[level]:
            walk.left[level] -= 1
            play_into(rules, walk.states[level], walk.moves[level, walk.left[level]], walk.states[level + 1])
            level += 1
            walk.left[level] = NEW
        else:
            level -= 1
            if level < 0:
                break
    walk.level[0] = level
    return total
