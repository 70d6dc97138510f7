"""Exact values for any game, by depth-first search with a table of every position met.

Each seat picks the move that is best for itself, and chance's moves are averaged. The table holds the scores
still to come, so positions that differ only in the points already made share an entry.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.memory import aligned
from sparring.core.randomness import combine, mix, unsigned
from sparring.core.rules import CHANCE, OVER, Rules, State, copy_state
from sparring.core.vectors import borrowed

SOLVED, PAUSED, TABLE_FULL, TOO_DEEP = range(4)
MAX_LOAD = 0.75
MAX_LEVELS = 4096
NEW = -1

FRAME = np.dtype(
    [("key", np.uint64), ("seat", np.int64), ("count", np.int64), ("next", np.int64), ("odds", np.float64)], align=True
)


class Table(NamedTuple):
    """Open addressing. A slot is a key, zero if the slot is free, and then each seat's future score."""

    slots: NDArray[np.void]
    used: NDArray[np.int64]


class Stack(NamedTuple):
    """The line being searched, kept here rather than in recursive calls so that the search can pause."""

    level: NDArray[np.int64]
    frames: NDArray[np.void]
    states: State
    moves: NDArray[np.int64]
    values: NDArray[np.float64]  # For each level, each seat's final score so far.


def slot_type(rules: Rules) -> np.dtype[np.void]:
    return np.dtype([("key", np.uint64), ("future", np.float64, (rules.seats,))], align=True)


def new_table(rules: Rules, slots: int) -> Table:
    return Table(aligned((slots,), slot_type(rules)), np.zeros(1, np.int64))


def new_stack(rules: Rules) -> Stack:
    levels = min(rules.max_plies, MAX_LEVELS) + 2
    return Stack(
        level=np.zeros(1, np.int64),
        frames=np.zeros(levels, FRAME),
        states=np.zeros((levels, rules.size), rules.dtype),
        moves=np.zeros((levels, rules.max_moves + 1), np.int64),
        values=np.zeros((levels, rules.seats)),
    )


def solve(rules: Rules, table: Table, stack: Stack, steps: int) -> int:
    """Search on for some steps. Once it returns SOLVED, `stack.values[0]` holds the root's final scores."""
    table, stack = borrowed(table), borrowed(stack)
    for _ in range(steps):
        level = stack.level[0]
        frame, state, value = stack.frames[level], stack.states[level], stack.values[level]
        if frame["next"] == NEW and recall(rules, table, stack, level):
            pass
        elif frame["next"] < frame["count"]:
            if level + 1 == stack.frames.size:
                return TOO_DEEP
            copy_state(rules, state, stack.states[level + 1])
            rules.play(stack.states[level + 1], stack.moves[level, frame["next"]])
            stack.frames[level + 1]["next"] = NEW
            stack.level[0] += 1
            continue
        elif table.used[0] >= MAX_LOAD * table.slots.size:
            return TABLE_FULL
        else:
            slot = table.slots[find(table, frame["key"])]
            table.used[0] += slot["key"] == 0
            slot["key"] = frame["key"]
            for seat in range(rules.seats):
                value[seat] /= frame["odds"]
                slot["future"][seat] = value[seat] - rules.score(state, seat)
        if level == 0:
            return SOLVED
        report(rules, stack, level - 1)
        stack.level[0] -= 1
    return PAUSED


def recall(rules: Rules, table: Table, stack: Stack, level: int) -> bool:
    """Value a new position if it is finished or known. Otherwise list its moves."""
    frame, state, value = stack.frames[level], stack.states[level], stack.values[level]
    key = rules.key(state)
    board = rules.size - rules.history_size
    for index in range(board, board + rules.history_used(state)):  # A result may depend on the history.
        key = combine(key, state[index])
    frame["key"] = key = max(mix(key), unsigned(1))
    slot = table.slots[find(table, key)]
    frame["seat"] = OVER if slot["key"] else rules.turn(state)
    if frame["seat"] == OVER:
        for seat in range(rules.seats):
            value[seat] = rules.score(state, seat) + slot["future"][seat]
        return True
    frame["count"], frame["next"] = rules.moves(state, stack.moves[level]), 0
    frame["odds"] = 0.0 if frame["seat"] == CHANCE else 1.0
    for seat in range(rules.seats):
        value[seat] = 0.0
    return False


def report(rules: Rules, stack: Stack, level: int) -> None:
    """Fold a child's value into its parent's."""
    frame, value, child = stack.frames[level], stack.values[level], stack.values[level + 1]
    if frame["seat"] == CHANCE:
        odds = rules.odds(stack.states[level], stack.moves[level, frame["next"]])
        frame["odds"] += odds
        for seat in range(rules.seats):
            value[seat] += odds * child[seat]
    elif frame["next"] == 0 or child[frame["seat"]] > value[frame["seat"]]:
        for seat in range(rules.seats):
            value[seat] = child[seat]
    frame["next"] += 1


def find(table: Table, key: int) -> int:
    """The slot that holds the key, or the free one where it belongs."""
    index = int(np.int64(key % unsigned(table.slots.size)))
    while table.slots[index]["key"] != 0 and table.slots[index]["key"] != key:
        index = index + 1 if index + 1 < table.slots.size else 0
    return index


def move_slots(rules: Rules, slots: NDArray[np.void], table: Table) -> None:
    """Put some slots of a smaller table into a larger one."""
    for index in range(slots.size):
        if slots[index]["key"]:
            table.slots[find(table, slots[index]["key"])] = slots[index]
            table.used[0] += 1
