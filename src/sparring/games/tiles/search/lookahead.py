"""The expectimax kernel: slides are maximised, and drops are averaged, or minimised by an evil.

Each level of the search is a batch: the boards that the drops on one afterstate can make. The levels are kept
in arrays rather than in recursive calls, so that a deep search can pause for the clock and for Ctrl-C.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import combine, unsigned
from sparring.games.tiles.layout import SLIDES
from sparring.games.tiles.rules import Tiles
from sparring.games.tiles.search.batch import Batch, evaluate, expand, new_batch
from sparring.games.tiles.search.network import Network, Weights
from sparring.games.tiles.search.placers import MAX_DROPS, afterstate_value, list_drops
from sparring.games.tiles.slides import board_half
from sparring.util.memory import aligned

NEW = -1

LEVEL = np.dtype([("boards", np.int64), ("next", np.int64), ("end", np.int64), ("key", np.uint64)], align=True)
ENTRY = np.dtype([("key", np.uint64), ("value", np.float32)], align=True)
TASK = np.dtype(
    [
        ("depth", np.int64),  # Slides to look ahead, the roots' own included.
        ("placer", np.int64),
        ("part", np.int64),  # This thread takes every `parts`-th slide of the roots, from this one.
        ("parts", np.int64),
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


def new_search(network: Network, depth: int, tt_bytes: int) -> Search:
    """Room for searches of up to `depth` slides."""
    return Search(
        task=aligned((1,), TASK),
        levels=aligned((depth,), LEVEL),
        batch=new_batch(network, depth * MAX_DROPS),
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
            if level + 1 == task["depth"]:
                evaluate(network, weights, batch, first * SLIDES, here["end"])
                task["leaves"] += here["end"] - first * SLIDES
                here["next"] = here["end"]
        if here["next"] < here["end"]:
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


def descend(rules: Tiles, search: Search, level: int) -> None:
    """Take up the level's next slide: find its afterstate in `tt`, or open a level for it."""
    task, batch, below = search.task[0], search.batch, search.levels[level + 1]
    board = batch.after[batch.legal[search.levels[level]["next"]]]
    if search.tt.size:
        context = (task["depth"] - level) * SLIDES + task["placer"]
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
