"""The expectimax kernel: slides are maximised, and drops are averaged, or minimised by an evil.

Each level of the search is a batch: the boards that the drops on one afterstate can make. The levels are kept
in arrays rather than in recursive calls, so that a deep search can pause for the clock and for Ctrl-C.

A line of drops may be only so unlikely. Its surprise is counted in whole numbers, so that an afterstate's value
depends on nothing but the depth and the surprise still allowed, and the transposition table stays exact.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import combine, unsigned
from sparring.games.tiles.layout import SLIDES
from sparring.games.tiles.rules import Tiles
from sparring.games.tiles.search.batch import Batch, evaluate, expand, new_batch
from sparring.games.tiles.search.network import Network, Weights
from sparring.games.tiles.search.placers import ANYWHERE, MAX_DROPS, afterstate_value, list_drops
from sparring.games.tiles.slides import board_half, empty_cells
from sparring.jit.intrinsics import bit_count
from sparring.util.memory import aligned

NEW = -1

NO_CUTOFF = -1
_STEPS_A_BIT = 2

LEVEL = np.dtype(
    [
        ("boards", np.int64),
        ("next", np.int64),
        ("end", np.int64),
        ("allowed", np.int64),  # The surprise left before this level's drop, or NO_CUTOFF.
        ("key", np.uint64),
    ],
    align=True,
)
ENTRY = np.dtype([("key", np.uint64), ("value", np.float32)], align=True)
TASK = np.dtype(
    [
        ("depth", np.int64),  # Slides to look ahead, the roots' own included.
        ("placer", np.int64),
        ("part", np.int64),  # This thread takes every `parts`-th slide of the roots, from this one.
        ("parts", np.int64),
        ("allowed", np.int64),  # The surprise of the least likely line that is followed, or NO_CUTOFF.
        ("tight", np.int64),  # A root with fewer empty cells than this is searched one slide deeper.
        ("reach", np.int64),  # The depth with that slide.
        ("level", np.int64),
        ("leaves", np.int64),  # Afterstates that the network has valued.
    ],
    align=True,
)


class Search(NamedTuple):
    """One thread's search. Level `n` owns the batch's boards from `n * MAX_DROPS`; level 0 holds the roots."""

    task: NDArray[np.void]
    levels: NDArray[np.void]
    batch: Batch
    tt: NDArray[np.void]  # The transposition table: afterstates' values by board, depth and placer. May be empty.


def surprise(odds: float) -> int:
    return int(0.5 - _STEPS_A_BIT * math.log2(odds))


def new_search(network: Network, depth: int, tt_bytes: int) -> Search:
    """Room for searches of up to `depth` slides."""
    return Search(
        task=aligned((1,), TASK),
        levels=aligned((depth + 1,), LEVEL),
        batch=new_batch(network, (depth + 1) * MAX_DROPS),
        tt=aligned((tt_bytes // ENTRY.itemsize,), ENTRY),
    )


def restart(search: Search, roots: int) -> None:
    """Begin again, with the first `roots` boards of the batch."""
    search.task[0]["level"] = search.task[0]["leaves"] = 0
    search.levels[0]["boards"], search.levels[0]["next"] = roots, NEW


def look_ahead(rules: Tiles, network: Network, weights: Weights, search: Search, steps: int) -> bool:
    """Search on for some steps. Once it returns True, the batch holds the values of the roots' slides."""
    task, batch = search.task[0], search.batch
    for _ in range(steps):
        level = task["level"]
        here, first = search.levels[level], level * MAX_DROPS
        if here["next"] == NEW:
            here["next"] = first * SLIDES + (task["part"] if level == 0 else 0)
            here["end"] = expand(rules, batch, first, here["boards"])
            if level == 0:
                task["reach"] = task["depth"] + (bit_count(empty_cells(rules, batch.boards[0])) < task["tight"])
            if level + 1 == task["reach"] or is_cut(rules, search, level, 0):
                evaluate(network, weights, batch, first * SLIDES, here["end"])
                task["leaves"] += here["end"] - first * SLIDES
                here["next"] = here["end"]
        if here["next"] < here["end"]:
            item = batch.legal[here["next"]]
            if is_cut(rules, search, level, item // SLIDES % 2):
                evaluate(network, weights, batch, here["next"], here["next"] + 1)
                task["leaves"] += 1
                here["next"] += 1
            else:
                descend(rules, search, level)
        elif level == 0:
            return True
        else:
            value = np.float32(afterstate_value(rules, task["placer"], batch, first, here["boards"]))
            if search.tt.size:
                entry = search.tt[here["key"] % unsigned(search.tt.size)]
                entry["key"], entry["value"] = here["key"], value
            backup(search, level - 1, value)
    return False


def allowed_after(rules: Tiles, search: Search, level: int, rare: int) -> int:
    """The surprise left once the level's common or `rare` tile has dropped. Only chance's cell is a surprise."""
    task, here = search.task[0], search.levels[level]
    if level == 0 or task["allowed"] == NO_CUTOFF:
        return int(task["allowed"])
    cells = here["boards"] // 2 if task["placer"] == ANYWHERE else 1
    return int(here["allowed"] - surprise((1 - rules.common_share if rare else rules.common_share) / cells))


def is_cut(rules: Tiles, search: Search, level: int, rare: int) -> bool:
    """Whether the slides after such a drop are left to the network."""
    return bool(search.task[0]["allowed"] != NO_CUTOFF and allowed_after(rules, search, level, rare) < 0)


def descend(rules: Tiles, search: Search, level: int) -> None:
    """Take up the level's next slide: find its afterstate in `tt`, or open a level for it."""
    task, batch, below = search.task[0], search.batch, search.levels[level + 1]
    item = batch.legal[search.levels[level]["next"]]
    board, below["allowed"] = batch.after[item], allowed_after(rules, search, level, item // SLIDES % 2)
    if search.tt.size:
        context = (below["allowed"] << 32) + (task["reach"] - level) * SLIDES + task["placer"]
        below["key"] = combine(combine(combine(0, context), board_half(board)), board_half(board[8:]))
        entry = search.tt[below["key"] % unsigned(search.tt.size)]
        if entry["key"] == below["key"]:
            backup(search, level, entry["value"])
            return
    below["boards"], below["next"] = list_drops(rules, task["placer"], board, batch, (level + 1) * MAX_DROPS), NEW
    task["level"] = level + 1


def backup(search: Search, level: int, value: np.float32) -> None:
    """Record the value after the level's current slide, and move on."""
    here, batch = search.levels[level], search.batch
    item = batch.legal[here["next"]]
    batch.q[item] = batch.rewards[item] + value
    here["next"] += search.task[0]["parts"] if level == 0 else 1
    search.task[0]["level"] = level
