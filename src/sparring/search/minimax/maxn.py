"""Max^n search (Luckhardt and Irani, 1986) for any game, with a transposition table of every position met.

Each seat picks the move that is best for itself, and chance's moves are averaged. A seat takes a win at once, and of
other equal moves picks the one that makes the game longest. An entry holds the scores still to come, so positions that
differ only in the points already made share one. `search.own` (levels, seats) has each seat's value at each level.
"""

import math

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Game
from sparring.core.random import combine, signed, unsigned
from sparring.core.rules import CHANCE, OVER, Rules, list_moves
from sparring.core.steps import NOT_FOUND, find_win, full_key, guess
from sparring.jit.kernels import compiled
from sparring.search.limits import Budget
from sparring.search.minimax.depth_first import (
    TO_THE_END,
    TT_FULL,
    Algorithm,
    DepthFirst,
    OutOfRoom,
    Search,
    levels_for,
)
from sparring.util.memory import aligned

MAX_LOAD = 0.75
_FIRST_ENTRIES = 1 << 12
_GROWTH = 4
_ENTRIES_A_SLICE = 1 << 17


class MaxN(DepthFirst):
    """Once its transposition table is full and as large as it may be, a search to a depth stores nothing more."""

    def __init__(self, game: Game, memory: int) -> None:
        fields = [("key", np.uint64), ("plies", np.int32), ("estimated", np.int32), ("future", float, (game.seats,))]
        self._entry = np.dtype(fields, align=True)
        self._affordable = memory // self._entry.itemsize
        self._rehash = compiled(rehash, game.rules, purpose=f"the table of positions for {game}")
        values = np.zeros((levels_for(game.rules), game.seats))
        super().__init__(game, "max^n", MaxNSteps(), np.zeros(0, self._entry), values)

    @property
    def scores(self) -> list[float]:
        """Every seat's value from the last search."""
        return [float(value) for value in self._search.own[0]]

    def prepare(self) -> None:
        super().prepare()
        self._rehash.prepare(self._search.tt, self._search.tt)

    def clear(self) -> None:
        self._search = self._search._replace(tt=aligned((max(8, min(_FIRST_ENTRIES, self._affordable)),), self._entry))
        self._progress["stored"] = self._progress["tt_full"] = 0

    def _make_room(self, status: int, depth: int, budget: Budget) -> None:
        if status != TT_FULL:
            return
        old = self._search.tt
        entries = min(_GROWTH * old.size, self._affordable - old.size)  # Both must fit at once.
        if entries > old.size:
            tt = aligned((entries,), self._entry)
            for start in range(0, old.size, _ENTRIES_A_SLICE):
                if not budget.take():
                    return
                self._rehash(old[start : start + _ENTRIES_A_SLICE], tt)
            self._search = self._search._replace(tt=tt)
        elif depth == TO_THE_END:
            raise OutOfRoom(status)
        else:
            self._progress["tt_full"] = True


class MaxNSteps(Algorithm):
    def enter(self, rules: Rules, search: Search, level: int, leaf: bool) -> bool:
        frame, state, value, moves = search.frames[level], search.states[level], search.own[level], search.moves[level]
        turn, frame["plies"] = signed(frame["seat"]), 0
        if leaf:
            for seat in range(rules.seats):
                value[seat] = float(rules.score(state, seat)) if turn == OVER else guess(rules, state, seat)
            frame["value"] = value[search.progress[0]["maximiser"]]
            return True
        frame["key"] = max(combine(full_key(rules, state), frame["depth"]), unsigned(1))
        entry = search.tt[probe(search.tt, frame["key"])]
        if entry["key"] and level:
            frame["plies"], frame["estimated"] = entry["plies"], entry["estimated"]
            for seat in range(rules.seats):
                value[seat] = rules.score(state, seat) + entry["future"][seat]
            return True
        frame["count"], frame["next"] = list_moves(rules, state, moves), 0
        frame["alpha"], frame["beta"], frame["odds"] = -math.inf, math.inf, 0.0 if turn == CHANCE else 1.0
        search.progress[0]["met_chance"] |= turn == CHANCE
        if rules._sudden and turn != CHANCE and frame["depth"] > 1:
            win = find_win(rules, state, turn, moves, frame["count"], search.states[level + 1])
            if win != NOT_FOUND:
                moves[0], frame["count"] = moves[win], 1
        for seat in range(rules.seats):
            value[seat] = 0.0
        return False

    def backup(self, rules: Rules, search: Search, level: int) -> None:
        frame, value = search.frames[level], search.own[level]
        below, child = search.frames[level + 1], search.own[level + 1]
        move, turn, plies = search.moves[level, frame["next"]], frame["seat"], 1 + below["plies"]
        frame["next"] += 1
        frame["estimated"] |= below["estimated"]
        if turn == CHANCE:
            odds = rules.odds(search.states[level], signed(move))
            frame["odds"], frame["plies"] = frame["odds"] + odds, max(frame["plies"], plies)
            for seat in range(rules.seats):
                value[seat] += odds * child[seat]
        elif frame["next"] == 1 or child[turn] > value[turn] or (child[turn] == value[turn] and plies > frame["plies"]):
            frame["move"], frame["plies"] = move, plies
            for seat in range(rules.seats):
                value[seat] = child[seat]
            if value[turn] >= rules._ranges[turn, 1]:  # Immediate pruning.
                frame["count"], frame["estimated"] = 0, below["estimated"]

    def store(self, rules: Rules, search: Search, level: int) -> bool:
        frame, value, progress = search.frames[level], search.own[level], search.progress[0]
        if not progress["tt_full"] and progress["stored"] >= MAX_LOAD * search.tt.size:
            return False
        for seat in range(rules.seats):
            value[seat] /= frame["odds"]
        frame["value"] = value[progress["maximiser"]]
        if not progress["tt_full"]:
            entry = search.tt[probe(search.tt, frame["key"])]
            progress["stored"] += entry["key"] == 0
            entry["key"], entry["plies"], entry["estimated"] = frame["key"], frame["plies"], frame["estimated"]
            for seat in range(rules.seats):
                entry["future"][seat] = value[seat] - rules.score(search.states[level], seat)
        return True


def probe(tt: NDArray[np.void], key: int) -> int:
    """By linear probing, the entry that holds the key, or the free one where it belongs. A free entry's key is zero."""
    index = signed(key % unsigned(tt.size))
    while tt[index]["key"] != 0 and tt[index]["key"] != key:
        index = index + 1 if index + 1 < tt.size else 0
    return index


def rehash(rules: Rules, entries: NDArray[np.void], tt: NDArray[np.void]) -> None:
    """Put some entries of a smaller transposition table into a larger one."""
    for index in range(entries.size):
        if entries[index]["key"]:
            tt[probe(tt, entries[index]["key"])] = entries[index]
