"""One thread's search as arrays. The line being searched is a stack of frames, so that the search can pause."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.rules import Moves, State
from sparring.search.pvs.tt import AGES, Entries

LEVELS = 192
DEEPEST = 100
DONE, START = -1, -2  # In place of a level.
NEW = 0  # The stage of a frame that has not been entered.
NO_MOVE = -1  # In place of an index.

FRAME_FIELDS = (
    *("level", "key", "ply", "depth", "stage"),
    *("alpha", "beta", "first_alpha", "best", "best_index", "singular_beta"),
    *("last_move", "again"),  # The move that led here, and whether its seat moves again.
    *("tt_move", "excluded"),  # Tags of moves: the one to try first, and the one that a singular search leaves out.
    *("count", "tried", "extension"),
    "forcing",  # Not zero if the moves must be followed past the horizon, as captures are.
)
_PROGRESS = (
    *("level", "returned", "nodes", "age", "window", "deepest"),
    "tt_move",  # The tag that the transposition table had for the root.
    *("depth", "score", "move"),  # The result so far.
)
PROGRESS = np.dtype([(name, np.int64) for name in _PROGRESS])


class Search(NamedTuple):
    progress: NDArray[np.void]  # (1,)
    frames: NDArray[np.void]  # (LEVELS,), with the board's own fields too.
    root: State
    moves: Moves  # (LEVELS * (max_moves + 1),), and some to spare.
    priorities: NDArray[np.int32]  # Of each listed move.
    history: NDArray[np.int16]
    entries: Entries
    margins: NDArray[np.int64]  # (3,), as in `pruning`.
    board: Any  # The board's own arrays.
    evaluation: Any  # The evaluator's.


def call(frame: np.void, depth: int, alpha: int, beta: int) -> None:
    """Have a frame search its position."""
    frame["depth"], frame["alpha"], frame["beta"], frame["stage"] = depth, alpha, beta, NEW


def begin(search: Search, count: int, shallowest: int, deepest: int, alpha: int, beta: int) -> None:
    """Set up a search of `search.root` among the first `count` of `search.moves`, from one depth to the other."""
    progress, root = search.progress[0], search.frames[0]
    progress["level"], progress["deepest"], root["count"] = START, deepest, count
    progress["depth"], progress["score"], progress["move"], progress["nodes"] = 0, 0, search.moves[0], 0
    call(root, shallowest, alpha, beta)


def grow_older(search: Search) -> None:
    """Mark what is in the transposition table as belonging to an earlier move of the game."""
    search.progress[0]["age"] = (search.progress[0]["age"] + 1) % AGES
