"""Alpha-beta for any game, with a hash table. One seat, the hero, raises its score and all others lower it.

For two players that is minimax, and for more it is paranoid search. Chance's moves are averaged. The line being
searched is kept in arrays rather than in recursive calls, so that the search can pause.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.kernels import compiled
from sparring.core.memory import aligned
from sparring.core.position import Game
from sparring.core.randomness import combine, signed, unsigned
from sparring.core.rules import CHANCE, OVER, Rules, State
from sparring.core.steps import full_key, guess, list_moves, mover, new_moves, new_states, play_into
from sparring.core.vectors import borrowed
from sparring.search.limits import Budget
from sparring.search.probing import (
    DONE,
    EVERYTHING,
    NEW,
    PAUSED,
    TO_THE_END,
    TOO_DEEP,
    OutOfRoom,
    Verdict,
    Window,
    levels_for,
)

AT_LEAST, AT_MOST = 1, 2  # What a slot's value says of the true one. Both together mean that it is that.
KINDS_OF_MOVE = 4096
_TIE_BREAK = 1e-4
_FIRST_SLOTS = 1 << 14
_GROWTH = 16

SLOT = np.dtype(
    [
        ("key", np.uint64),
        ("future", np.float64),  # The hero's score still to come.
        ("move", np.int64),
        ("age", np.uint32),
        ("depth", np.uint8),  # TO_THE_END if no guess went into the value.
        ("bound", np.uint8),
        ("work", np.uint16),  # The root of the count of positions searched.
    ],
    align=True,
)
FRAME = np.dtype(
    [
        *((name, np.float64) for name in ("alpha", "beta", "floor", "ceiling", "value", "odds")),
        *((name, np.int64) for name in ("seat", "depth", "count", "next", "move", "guessed", "began")),
        ("key", np.uint64),
    ],
    align=True,
)
PROGRESS = np.dtype(
    [(name, np.int64) for name in ("level", "hero", "age", "positions", "stored", "rolled", "counts_plies")]
)


class Search(NamedTuple):
    """One thread's table and stack. The table's slots go in pairs: one keeps costly results, the other new ones."""

    slots: NDArray[np.void]
    progress: NDArray[np.void]
    frames: NDArray[np.void]
    states: State
    moves: NDArray[np.int64]
    promise: NDArray[np.float64]  # Of each listed move. The most promising is tried first.
    refuted: NDArray[np.float64]  # For either side and each kind of move, how much search its cut-offs were worth.


class AlphaBeta:
    """Runs the search within a budget. With `grows`, its table starts small and grows to `memory` as it fills.

    With `counts_plies`, every move costs depth, and a result holds only at its own depth, so that a win that is found
    ends within so many plies.
    """

    def __init__(self, game: Game, memory: int, *, grows: bool, counts_plies: bool = False) -> None:
        rules, levels = game._rules, levels_for(game._rules)
        self._most_slots = 1 << max(memory // SLOT.itemsize, 2).bit_length() - 1
        self._search = Search(
            slots=aligned((min(_FIRST_SLOTS, self._most_slots) if grows else self._most_slots,), SLOT),
            progress=np.zeros(1, PROGRESS),
            frames=np.zeros(levels, FRAME),
            states=new_states(rules, levels),
            moves=new_moves(rules, levels),
            promise=np.zeros((levels, rules.max_moves)),
            refuted=np.zeros((2, KINDS_OF_MOVE)),
        )
        self._run = compiled(search_on, rules, purpose=f"alpha-beta search for {game}")
        self._ranges = rules._ranges.tolist()
        self._search.progress[0]["counts_plies"] = counts_plies
        self.forget()

    @property
    def stored(self) -> int:
        return int(self._search.progress[0]["stored"])

    @property
    def met_chance(self) -> bool:
        return bool(self._search.progress[0]["rolled"])

    def prepare(self) -> None:
        self._run.prepare(self._search, 0)

    def forget(self) -> None:
        self._search.progress[0]["age"] += 1
        self._search.refuted[:] = 0

    def probe(self, state: State, hero: int, depth: int, budget: Budget, window: Window = EVERYTHING) -> Verdict | None:
        root, progress = self._search.frames[0], self._search.progress[0]
        low, high = self._ranges[hero]
        root["alpha"], root["beta"], root["depth"], root["next"] = max(low, window[0]), min(high, window[1]), depth, NEW
        progress["level"], progress["hero"], self._search.states[0] = 0, hero, state
        while size := budget.take():
            status, done = self._run(self._search, size)
            budget.spend(done)
            if status == DONE:
                return Verdict(float(root["value"]), int(root["move"]), not root["guessed"])
            if status == TOO_DEEP:
                raise OutOfRoom(status)
            if 2 * self.stored > self._search.slots.size < self._most_slots:
                slots = min(_GROWTH * self._search.slots.size, self._most_slots)
                self._search = self._search._replace(slots=aligned((slots,), SLOT))  # Refilling it costs little.
        return None


def search_on(rules: Rules, search: Search, positions: int) -> tuple[int, int]:
    """Search some more positions, and return the status and how many. Once `DONE`, frame 0 has the result."""
    search = borrowed(search)
    progress, done = search.progress[0], 0
    while True:
        level = progress["level"]
        frame = search.frames[level]
        known = False
        if frame["next"] == NEW:
            if done == positions:
                return PAUSED, done
            if level + 1 == search.frames.size and frame["depth"] == TO_THE_END:
                return TOO_DEEP, done
            done += 1
            progress["positions"] += 1
            known = enter(rules, search, level)
        if not known and frame["next"] < frame["count"] and frame["alpha"] < frame["beta"]:
            descend(rules, search, level)
            progress["level"] += 1
            continue
        if not known:
            store(rules, search, level)
        if level == 0:
            return DONE, done
        report(rules, search, level - 1)
        progress["level"] -= 1


def enter(rules: Rules, search: Search, level: int) -> bool:
    """Value a new position if it is finished, at the horizon, or known. Otherwise list its moves."""
    frame, state, hero = search.frames[level], search.states[level], signed(search.progress[0]["hero"])
    frame["seat"] = seat = mover(rules, state)
    frame["guessed"] = seat != OVER and (frame["depth"] == 0 or level + 1 == search.frames.size)
    if seat == OVER or frame["guessed"]:
        frame["value"] = guess(rules, state, hero) if frame["guessed"] else float(rules.score(state, hero))
        return True
    frame["key"] = full_key(rules, state)
    if search.progress[0]["counts_plies"]:
        frame["key"] = combine(frame["key"], frame["depth"])
    slot = search.slots[find(search, frame["key"])]
    met = slot["key"] == frame["key"] and slot["age"] == search.progress[0]["age"]
    if met and level and slot["depth"] >= frame["depth"]:
        value = rules.score(state, hero) + slot["future"]
        least = value if slot["bound"] & AT_LEAST else rules._ranges[hero, 0]
        most = value if slot["bound"] & AT_MOST else rules._ranges[hero, 1]
        if least == most or least >= frame["beta"] or most <= frame["alpha"]:
            frame["value"], frame["guessed"] = value, slot["depth"] != TO_THE_END
            return True
    frame["count"], frame["next"] = list_moves(rules, state, search.moves[level]), 0
    frame["began"], frame["odds"] = search.progress[0]["positions"], 0.0
    if seat == CHANCE:  # An average needs each value in full.
        search.progress[0]["rolled"] = True
        frame["alpha"], frame["beta"] = rules._ranges[hero, 0], rules._ranges[hero, 1]
    else:
        rate_moves(rules, search, level, met, slot["move"])
    frame["floor"], frame["ceiling"] = frame["alpha"], frame["beta"]
    frame["value"] = 0.0 if seat == CHANCE else -math.inf if seat == hero else math.inf
    return False


def rate_moves(rules: Rules, search: Search, level: int, met: bool, favourite: int) -> None:
    """First the move that was best here before, then by the game's estimate, then by cut-offs elsewhere."""
    frame, hero, child = search.frames[level], signed(search.progress[0]["hero"]), search.states[level + 1]
    side = signed(frame["seat"] == hero)
    for index in range(frame["count"]):
        move, promise = search.moves[level, index], 0.0
        if frame["depth"] > 1:
            play_into(rules, search.states[level], move, child)
            ended = rules.turn(child) == OVER
            promise = float(rules.score(child, hero)) if ended else guess(rules, child, hero)
            if ended and promise == rules._ranges[hero, side]:
                search.moves[level, 0], frame["count"] = move, 1
                return
        refuted = search.refuted[side, move % KINDS_OF_MOVE]
        promise = (promise if side else -promise) + _TIE_BREAK * refuted / (refuted + search.progress[0]["positions"])
        search.promise[level, index] = math.inf if met and move == favourite else promise


def descend(rules: Rules, search: Search, level: int) -> None:
    frame, child, moves, promise = (
        search.frames[level],
        search.frames[level + 1],
        search.moves[level],
        search.promise[level],
    )
    pick = turn = frame["next"]
    for index in range(turn + 1, 0 if frame["seat"] == CHANCE else frame["count"]):
        pick = index if promise[index] > promise[pick] else pick
    moves[turn], moves[pick], promise[pick] = moves[pick], moves[turn], promise[turn]
    play_into(rules, search.states[level], moves[turn], search.states[level + 1])
    child["alpha"], child["beta"], child["next"] = frame["alpha"], frame["beta"], NEW
    costs = search.progress[0]["counts_plies"] != 0 or rules.deepens(search.states[level])
    child["depth"] = frame["depth"] - signed(frame["depth"] != TO_THE_END and costs)


def report(rules: Rules, search: Search, level: int) -> None:
    """Fold a child's value into its parent's."""
    frame, child, progress = search.frames[level], search.frames[level + 1], search.progress[0]
    move, value, raises = search.moves[level, frame["next"]], child["value"], frame["seat"] == progress["hero"]
    frame["next"] += 1
    frame["guessed"] |= child["guessed"]
    if frame["seat"] == CHANCE:
        odds = rules.odds(search.states[level], signed(move))
        frame["value"], frame["odds"] = frame["value"] + odds * value, frame["odds"] + odds
    elif frame["next"] == 1 or (value > frame["value"] if raises else value < frame["value"]):
        frame["value"], frame["move"] = value, move
        frame["alpha"] = max(frame["alpha"], value) if raises else frame["alpha"]
        frame["beta"] = frame["beta"] if raises else min(frame["beta"], value)
        if frame["alpha"] >= frame["beta"]:
            frame["guessed"] = child["guessed"]
            search.refuted[signed(raises), move % KINDS_OF_MOVE] += progress["positions"] - frame["began"]


def store(rules: Rules, search: Search, level: int) -> None:
    frame, progress = search.frames[level], search.progress[0]
    hero = signed(progress["hero"])
    if frame["seat"] == CHANCE:
        frame["value"] /= frame["odds"]
    low, high = rules._ranges[hero, 0], rules._ranges[hero, 1]
    if high - low < math.inf and not low < frame["value"] < high:  # No guess reaches the ends of the range.
        frame["guessed"] = False
    work = min(math.sqrt(progress["positions"] - frame["began"]), 60_000.0)
    index = find(search, frame["key"])
    costly = search.slots[index & ~1]
    slot = costly if costly["age"] != progress["age"] or work >= costly["work"] else search.slots[index]
    slot["key"], slot["age"], slot["move"], slot["work"] = frame["key"], progress["age"], frame["move"], work
    slot["future"] = frame["value"] - rules.score(search.states[level], hero)
    slot["depth"] = frame["depth"] if frame["guessed"] else TO_THE_END
    slot["bound"] = AT_LEAST * (frame["value"] > frame["floor"]) + AT_MOST * (frame["value"] < frame["ceiling"])
    progress["stored"] += 1


def find(search: Search, key: int) -> int:
    """The costly slot of the key's pair if it holds that key, and otherwise the other."""
    index = signed(key & unsigned(search.slots.size - 2))
    costly = search.slots[index]
    return index if costly["key"] == key and costly["age"] == search.progress[0]["age"] else index + 1
