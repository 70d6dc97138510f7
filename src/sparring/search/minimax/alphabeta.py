"""Fail-soft alpha-beta for any game, with a two-tier transposition table and the history heuristic.

One seat, the maximiser, raises its score and all others lower it. For two players that is minimax, and for more it is
paranoid search. Chance's moves are averaged, as in expectiminimax.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Game
from sparring.core.random import combine, signed, unsigned
from sparring.core.rules import CHANCE, OVER, Rules, list_moves
from sparring.core.steps import full_key, guess, play_into
from sparring.search.limits import Budget
from sparring.search.minimax.depth_first import TO_THE_END, Algorithm, DepthFirst, Search, levels_for
from sparring.util.memory import aligned

LOWER_BOUND, UPPER_BOUND = 1, 2  # Both together mark an exact value.
HISTORY_SIZE = 4096
_TIE_BREAK = 1e-4
_FIRST_ENTRIES = 1 << 14
_GROWTH = 16

# Entries go in pairs: the first keeps the result of the larger subtree, and the second is always replaced.
ENTRY = np.dtype(
    [
        ("key", np.uint64),
        ("future", np.float64),  # The maximiser's score still to come.
        ("move", np.int64),
        ("age", np.uint32),
        ("depth", np.uint8),  # TO_THE_END if no estimate went into the value.
        ("bound", np.uint8),
        ("work", np.uint16),  # The square root of the subtree's size.
    ],
    align=True,
)


class Ordering(NamedTuple):
    priority: NDArray[np.float64]  # (levels, max_moves): the highest is tried first.
    history: NDArray[np.float64]  # (2, HISTORY_SIZE): by side and move, the size of the subtrees that it cut off.


class AlphaBeta(DepthFirst):
    """With `grows`, the transposition table starts small and grows to `memory` as it fills.

    With `counts_plies`, every move costs depth, and a result holds only at its own depth, so that a win that is found
    ends within so many plies.
    """

    def __init__(self, game: Game, memory: int, *, grows: bool = False, counts_plies: bool = False) -> None:
        self._most_entries = 1 << max(memory // ENTRY.itemsize, 2).bit_length() - 1
        tt = aligned((min(_FIRST_ENTRIES, self._most_entries) if grows else self._most_entries,), ENTRY)
        ordering = Ordering(np.zeros((levels_for(game.rules), game.rules.max_moves)), np.zeros((2, HISTORY_SIZE)))
        super().__init__(game, "alpha-beta", AlphaBetaSteps(), tt, ordering)
        self._progress["counts_plies"] = counts_plies

    def clear(self) -> None:
        self._progress["age"] += 1
        self._search.own.history[:] = 0

    def _make_room(self, status: int, depth: int, budget: Budget) -> None:
        if 2 * self.stored > self._search.tt.size < self._most_entries:
            entries = min(_GROWTH * self._search.tt.size, self._most_entries)
            self._search = self._search._replace(tt=aligned((entries,), ENTRY))  # Refilling it costs little.


class AlphaBetaSteps(Algorithm):
    def enter(self, rules: Rules, search: Search, level: int, leaf: bool) -> bool:
        frame, state, progress = search.frames[level], search.states[level], search.progress[0]
        seat, maximiser = frame["seat"], signed(progress["maximiser"])
        if leaf:
            frame["value"] = float(rules.score(state, maximiser)) if seat == OVER else guess(rules, state, maximiser)
            return True
        frame["key"] = full_key(rules, state)
        if progress["counts_plies"]:
            frame["key"] = combine(frame["key"], frame["depth"])
        entry = search.tt[probe(search, frame["key"])]
        hit = entry["key"] == frame["key"] and entry["age"] == progress["age"]
        if hit and level and entry["depth"] >= frame["depth"]:
            value = rules.score(state, maximiser) + entry["future"]
            least = value if entry["bound"] & LOWER_BOUND else rules._ranges[maximiser, 0]
            most = value if entry["bound"] & UPPER_BOUND else rules._ranges[maximiser, 1]
            if least == most or least >= frame["beta"] or most <= frame["alpha"]:
                frame["value"], frame["estimated"] = value, entry["depth"] != TO_THE_END
                return True
        frame["count"], frame["next"] = list_moves(rules, state, search.moves[level]), 0
        frame["began"], frame["odds"] = progress["nodes"], 0.0
        if seat == CHANCE:  # An average needs each value in full.
            progress["met_chance"] = True
            frame["alpha"], frame["beta"] = rules._ranges[maximiser, 0], rules._ranges[maximiser, 1]
        else:
            score_moves(rules, search, level, hit, entry["move"])
        frame["floor"], frame["ceiling"] = frame["alpha"], frame["beta"]
        frame["value"] = 0.0 if seat == CHANCE else -math.inf if seat == maximiser else math.inf
        return False

    def order(self, search: Search, level: int) -> None:
        frame, moves, priority = search.frames[level], search.moves[level], search.own.priority[level]
        pick = turn = frame["next"]
        for index in range(turn + 1, 0 if frame["seat"] == CHANCE else frame["count"]):
            pick = index if priority[index] > priority[pick] else pick
        moves[turn], moves[pick], priority[pick] = moves[pick], moves[turn], priority[turn]

    def backup(self, rules: Rules, search: Search, level: int) -> None:
        frame, child, progress = search.frames[level], search.frames[level + 1], search.progress[0]
        move, value, raises = search.moves[level, frame["next"]], child["value"], frame["seat"] == progress["maximiser"]
        frame["next"] += 1
        frame["estimated"] |= child["estimated"]
        if frame["seat"] == CHANCE:
            odds = rules.odds(search.states[level], signed(move))
            frame["value"], frame["odds"] = frame["value"] + odds * value, frame["odds"] + odds
        elif frame["next"] == 1 or (value > frame["value"] if raises else value < frame["value"]):
            frame["value"], frame["move"] = value, move
            frame["alpha"] = max(frame["alpha"], value) if raises else frame["alpha"]
            frame["beta"] = frame["beta"] if raises else min(frame["beta"], value)
            if frame["alpha"] >= frame["beta"]:
                frame["estimated"] = child["estimated"]
                search.own.history[signed(raises), move % HISTORY_SIZE] += progress["nodes"] - frame["began"]

    def store(self, rules: Rules, search: Search, level: int) -> bool:
        frame, progress, maximiser = search.frames[level], search.progress[0], signed(search.progress[0]["maximiser"])
        value = frame["value"] = frame["value"] / frame["odds"] if frame["seat"] == CHANCE else frame["value"]
        low, high = rules._ranges[maximiser, 0], rules._ranges[maximiser, 1]
        if high - low < math.inf and not low < value < high:  # No estimate reaches the ends of the range.
            frame["estimated"] = False
        work, index = min(math.sqrt(progress["nodes"] - frame["began"]), 60_000.0), probe(search, frame["key"])
        first = search.tt[index & ~1]
        entry = first if first["age"] != progress["age"] or work >= first["work"] else search.tt[index]
        entry["key"], entry["age"], entry["move"], entry["work"] = frame["key"], progress["age"], frame["move"], work
        entry["future"] = value - rules.score(search.states[level], maximiser)
        entry["depth"] = frame["depth"] if frame["estimated"] else TO_THE_END
        entry["bound"] = LOWER_BOUND * (value > frame["floor"]) + UPPER_BOUND * (value < frame["ceiling"])
        progress["stored"] += 1
        return True


def score_moves(rules: Rules, search: Search, level: int, hit: bool, tt_move: int) -> None:
    """Move ordering: first the transposition table's move, then by static evaluation, then by the history heuristic."""
    frame, maximiser, child = search.frames[level], signed(search.progress[0]["maximiser"]), search.states[level + 1]
    side = signed(frame["seat"] == maximiser)
    for index in range(frame["count"]):
        move, value = search.moves[level, index], 0.0
        if frame["depth"] > 1:
            play_into(rules, search.states[level], move, child)
            ended = rules.turn(child) == OVER
            value = float(rules.score(child, maximiser)) if ended else guess(rules, child, maximiser)
            if ended and value == rules._ranges[maximiser, side]:
                search.moves[level, 0], frame["count"] = move, 1
                return
        history = search.own.history[side, move % HISTORY_SIZE]
        priority = (value if side else -value) + _TIE_BREAK * history / (history + search.progress[0]["nodes"])
        search.own.priority[level, index] = math.inf if hit and move == tt_move else priority


def probe(search: Search, key: int) -> int:
    """The first entry of the key's pair if it holds that key, and otherwise the second."""
    index = signed(key & unsigned(search.tt.size - 2))
    first = search.tt[index]
    return index if first["key"] == key and first["age"] == search.progress[0]["age"] else index + 1
