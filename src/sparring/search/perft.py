"""Counts the lines of play of a given length, to compare rules with published figures."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Position
from sparring.core.random import signed, unsigned
from sparring.core.rules import Rules, State, new_moves
from sparring.core.steps import new_states, play_into
from sparring.jit.intrinsics import borrowed
from sparring.jit.kernels import compiled
from sparring.search.limits import MAX_DEPTH, Budget
from sparring.search.minimax.depth_first import NEW
from sparring.util.settings import require


class Stack(NamedTuple):
    level: NDArray[np.int64]  # Negative once the count is done.
    left: NDArray[np.int64]  # At each level, how many moves are still to be tried.
    states: State
    moves: NDArray[np.int64]


def perft(position: Position, depth: int) -> int:
    """How many sequences of `depth` moves there are, chance's included."""
    require("depth", depth, 0, MAX_DEPTH)
    if depth == 0:
        return 1
    rules = position.game.rules
    stack = Stack(np.zeros(1, np.int64), np.full(depth, NEW), new_states(rules, depth), new_moves(rules, depth))
    stack.states[0] = position._state
    kernel = compiled(count_on, rules, purpose=f"perft for {position.game}")
    kernel.prepare(stack, 0)
    total, budget = 0, Budget()
    while stack.level[0] >= 0:
        total += int(kernel(stack, steps := budget.take()))
        budget.spend(steps)
    return total


def count_on(rules: Rules, stack: Stack, steps: int) -> int:
    stack = borrowed(stack)
    total, level, last = 0, signed(stack.level[0]), stack.left.size - 1
    for _ in range(steps):
        at = unsigned(level)
        if stack.left[at] == NEW:
            count = rules._moves_if_any(stack.states[at], stack.moves[at])
            if not count:
                total += rules._ends_are_leaves
            elif level == last:
                total += count
            elif level == last - 1:
                total += _leaves(rules, stack, level, count)
            stack.left[at] = count if level < last - 1 else 0
        if stack.left[at]:
            stack.left[at] -= 1
            play_into(
                rules, stack.states[at], stack.moves[at, unsigned(stack.left[at])], stack.states[unsigned(level + 1)]
            )
            level += 1
            stack.left[unsigned(level)] = NEW
        else:
            level -= 1
            if level < 0:
                break
    stack.level[0] = level
    return total


def _leaves(rules: Rules, stack: Stack, level: int, count: int) -> int:
    """The lines of two moves. Nearly all of the work is here, so it keeps clear of the stack."""
    at, below, total = unsigned(level), unsigned(level + 1), 0
    state, moves, reached, replies = stack.states[at], stack.moves[at], stack.states[below], stack.moves[below]
    for index in range(count):
        play_into(rules, state, moves[index], reached)
        total += rules._moves_if_any(reached, replies) or rules._ends_are_leaves
    return total
