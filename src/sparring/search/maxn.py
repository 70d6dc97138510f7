"""Max^n search (Luckhardt and Irani, 1986) for any game, with a table of every position met.

Each seat picks the move that is best for itself, and chance's moves are averaged. A seat takes a win at once, and of
other equal moves picks the one that makes the game longest. The table holds the scores still to come, so positions
that differ only in the points already made share an entry.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.kernels import compiled
from sparring.core.memory import aligned
from sparring.core.position import Game
from sparring.core.randomness import combine, signed, unsigned
from sparring.core.rules import CHANCE, OVER, Rules, State
from sparring.core.steps import (
    NOT_FOUND,
    find_win,
    full_key,
    guess,
    list_moves,
    mover,
    new_moves,
    new_states,
    play_into,
)
from sparring.core.vectors import borrowed
from sparring.search.limits import Budget
from sparring.search.probing import (
    DONE,
    EVERYTHING,
    NEW,
    PAUSED,
    TABLE_FULL,
    TO_THE_END,
    TOO_DEEP,
    OutOfRoom,
    Verdict,
    Window,
    levels_for,
)

MAX_LOAD = 0.75
_FIRST_SLOTS = 1 << 12
_GROWTH = 4
_SLOTS_A_SLICE = 1 << 17

FRAME = np.dtype(
    [
        ("key", np.uint64),
        *((name, np.int64) for name in ("seat", "depth", "count", "next", "move", "plies", "guessed")),
        ("odds", np.float64),
    ],
    align=True,
)


class Table(NamedTuple):
    """Open addressing. A slot's key is zero while it is free."""

    slots: NDArray[np.void]
    used: NDArray[np.int64]


class Stack(NamedTuple):
    """The line being searched, kept here rather than in recursive calls so that the search can pause."""

    level: NDArray[np.int64]
    rolled: NDArray[np.bool_]  # Whether a move of chance's has been met.
    frames: NDArray[np.void]
    states: State
    moves: NDArray[np.int64]
    values: NDArray[np.float64]  # For each level, each seat's final score so far.


class MaxN:
    """Runs the search within a budget. When its table is as large as it may be, a search to a depth goes on without."""

    def __init__(self, game: Game, memory: int) -> None:
        rules, levels = game._rules, levels_for(game._rules)
        fields = [
            ("key", np.uint64),
            ("plies", np.int32),
            ("guessed", np.int32),
            ("future", np.float64, (rules.seats,)),
        ]
        self._slot = np.dtype(fields, align=True)
        self._affordable = memory // self._slot.itemsize
        self._stack = Stack(
            level=np.zeros(1, np.int64),
            rolled=np.zeros(1, np.bool_),
            frames=np.zeros(levels, FRAME),
            states=new_states(rules, levels),
            moves=new_moves(rules, levels),
            values=np.zeros((levels, rules.seats)),
        )
        self._run = compiled(search_on, rules, purpose=f"max^n search for {game}")
        self._move_slots = compiled(move_slots, rules, purpose=f"the table of positions for {game}")
        self.forget()

    @property
    def stored(self) -> int:
        return int(self._table.used[0])

    @property
    def met_chance(self) -> bool:
        return bool(self._stack.rolled[0])

    @property
    def scores(self) -> list[float]:
        """Every seat's value from the last probe."""
        return [float(value) for value in self._stack.values[0]]

    def prepare(self) -> None:
        self._run.prepare(self._table, self._stack, 0, False)
        self._move_slots.prepare(self._table.slots, self._table)

    def forget(self) -> None:
        self._table, self._full = self._new_table(max(8, min(_FIRST_SLOTS, self._affordable))), False

    def probe(self, state: State, hero: int, depth: int, budget: Budget, window: Window = EVERYTHING) -> Verdict | None:
        stack, root = self._stack, self._stack.frames[0]
        stack.level[0], stack.states[0], root["depth"], root["next"] = 0, state, depth, NEW
        while size := budget.take():
            status, done = self._run(self._table, stack, size, self._full)
            budget.spend(done)
            if status == DONE:
                return Verdict(float(stack.values[0, hero]), int(root["move"]), not root["guessed"])
            if status == TOO_DEEP or (status == TABLE_FULL and not self._grow(budget) and depth == TO_THE_END):
                self._full = False
                raise OutOfRoom(status)
        return None

    def _new_table(self, slots: int) -> Table:
        return Table(aligned((slots,), self._slot), np.zeros(1, np.int64))

    def _grow(self, budget: Budget) -> bool:
        """Move to a larger table, if the memory allows for both at once."""
        old = self._table.slots
        slots = min(_GROWTH * old.size, self._affordable - old.size)
        self._full = slots <= old.size
        if not self._full:
            table = self._new_table(slots)
            for start in range(0, old.size, _SLOTS_A_SLICE):
                if not budget.take():
                    return True
                self._move_slots(old[start : start + _SLOTS_A_SLICE], table)
            self._table = table
        return not self._full


def search_on(rules: Rules, table: Table, stack: Stack, positions: int, full: bool) -> tuple[int, int]:
    """Search some more positions, and return the status and how many. Once `DONE`, level 0 has the result."""
    table, stack, done = borrowed(table), borrowed(stack), 0
    while True:
        level = stack.level[0]
        frame, known = stack.frames[level], False
        if frame["next"] == NEW:
            if done == positions:
                return PAUSED, done
            if level + 1 == stack.frames.size and frame["depth"] == TO_THE_END:
                return TOO_DEEP, done
            done += 1
            known = enter(rules, table, stack, level)
        if not known and frame["next"] < frame["count"]:
            child, state = stack.frames[level + 1], stack.states[level]
            play_into(rules, state, stack.moves[level, frame["next"]], stack.states[level + 1])
            child["depth"] = frame["depth"] - signed(frame["depth"] != TO_THE_END and rules.deepens(state))
            child["next"] = NEW
            stack.level[0] += 1
            continue
        if not known:
            if not full and table.used[0] >= MAX_LOAD * table.slots.size:
                return TABLE_FULL, done
            finish(rules, table, stack, level, full)
        if level == 0:
            return DONE, done
        report(rules, stack, level - 1)
        stack.level[0] -= 1


def enter(rules: Rules, table: Table, stack: Stack, level: int) -> bool:
    """Value a new position if it is finished, at the horizon, or known. Otherwise list its moves."""
    frame, state, value, moves = stack.frames[level], stack.states[level], stack.values[level], stack.moves[level]
    frame["seat"] = turn = mover(rules, state)
    frame["plies"], frame["guessed"] = 0, turn != OVER and (frame["depth"] == 0 or level + 1 == stack.frames.size)
    if turn == OVER or frame["guessed"]:
        for seat in range(rules.seats):
            value[seat] = guess(rules, state, seat) if frame["guessed"] else float(rules.score(state, seat))
        return True
    frame["key"] = max(combine(full_key(rules, state), frame["depth"]), unsigned(1))
    slot = table.slots[find(table, frame["key"])]
    if slot["key"] and level:
        frame["plies"], frame["guessed"] = slot["plies"], slot["guessed"]
        for seat in range(rules.seats):
            value[seat] = rules.score(state, seat) + slot["future"][seat]
        return True
    frame["count"], frame["next"] = list_moves(rules, state, moves), 0
    frame["odds"] = 0.0 if turn == CHANCE else 1.0
    stack.rolled[0] |= turn == CHANCE
    if rules._sudden and turn != CHANCE and frame["depth"] > 1:
        win = find_win(rules, state, turn, moves, frame["count"], stack.states[level + 1])
        if win != NOT_FOUND:
            moves[0], frame["count"] = moves[win], 1
    for seat in range(rules.seats):
        value[seat] = 0.0
    return False


def report(rules: Rules, stack: Stack, level: int) -> None:
    """Fold a child's value into its parent's."""
    frame, below, value, child = (
        stack.frames[level],
        stack.frames[level + 1],
        stack.values[level],
        stack.values[level + 1],
    )
    move, turn, plies = stack.moves[level, frame["next"]], frame["seat"], 1 + below["plies"]
    frame["next"] += 1
    frame["guessed"] |= below["guessed"]
    if turn == CHANCE:
        odds = rules.odds(stack.states[level], signed(move))
        frame["odds"], frame["plies"] = frame["odds"] + odds, max(frame["plies"], plies)
        for seat in range(rules.seats):
            value[seat] += odds * child[seat]
    elif frame["next"] == 1 or child[turn] > value[turn] or (child[turn] == value[turn] and plies > frame["plies"]):
        frame["move"], frame["plies"] = move, plies
        for seat in range(rules.seats):
            value[seat] = child[seat]
        if value[turn] >= rules._ranges[turn, 1]:
            frame["count"], frame["guessed"] = 0, below["guessed"]


def finish(rules: Rules, table: Table, stack: Stack, level: int, full: bool) -> None:
    frame, value = stack.frames[level], stack.values[level]
    for seat in range(rules.seats):
        value[seat] /= frame["odds"]
    if not full:
        slot = table.slots[find(table, frame["key"])]
        table.used[0] += slot["key"] == 0
        slot["key"], slot["plies"], slot["guessed"] = frame["key"], frame["plies"], frame["guessed"]
        for seat in range(rules.seats):
            slot["future"][seat] = value[seat] - rules.score(stack.states[level], seat)


def find(table: Table, key: int) -> int:
    """The slot that holds the key, or the free one where it belongs."""
    index = signed(key % unsigned(table.slots.size))
    while table.slots[index]["key"] != 0 and table.slots[index]["key"] != key:
        index = index + 1 if index + 1 < table.slots.size else 0
    return index


def move_slots(rules: Rules, slots: NDArray[np.void], table: Table) -> None:
    """Put some slots of a smaller table into a larger one."""
    for index in range(slots.size):
        if slots[index]["key"]:
            table.slots[find(table, slots[index]["key"])] = slots[index]
            table.used[0] += 1
