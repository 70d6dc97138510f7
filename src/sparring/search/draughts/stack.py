"""One thread's search as arrays. The line being searched is a stack of frames, so that the search can pause."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.randomness import signed
from sparring.core.rules import Moves, State
from sparring.games.draughts.draws import king_plies
from sparring.games.draughts.moves import MAX_MOVES, Board, removed_by
from sparring.games.draughts.squares import BITS
from sparring.games.draughts.state import CLOCK, TRAIL, board_in
from sparring.search.draughts.endgames import Endgames
from sparring.search.draughts.memory import Entries
from sparring.search.draughts.patterns import Tables
from sparring.search.draughts.scores import INFINITE

LEVELS = 192
DEEPEST = 100
ROOM = MAX_MOVES + 1  # For one level's moves.
DONE = -1
NEW = 0  # The stage of a frame that has not been entered.
KINDS_OF_MOVE, SURROUNDINGS = 8 * BITS, 256
_LONGEST_TRAIL = 128

_FRAME = (
    *Board._fields,
    *("clock", "key", "ply", "depth", "stage"),
    *("alpha", "beta", "floor"),  # The floor is what alpha was at first.
    *("best", "best_move", "hint", "barred", "before"),  # `barred` is left out, and `before` led here.
    *("count", "tried", "extension", "bar", "forced"),
)
FRAME = np.dtype([(name, np.int64) for name in _FRAME])
_PROGRESS = (
    *("level", "nodes", "age", "known"),  # `known` counts the game's own moves on the trail.
    *("passed", "window", "deepest", "depth", "score", "move"),  # The last three are the result so far.
)
PROGRESS = np.dtype([(name, np.int64) for name in _PROGRESS])


class Search(NamedTuple):
    progress: NDArray[np.void]
    frames: NDArray[np.void]
    moves: Moves
    promise: NDArray[np.int32]  # Of each listed move.
    history: NDArray[np.int16]
    trail: NDArray[np.int64]
    entries: Entries
    tables: Tables
    endgames: Endgames


def new_search(entries: Entries, tables: Tables, endgames: Endgames) -> Search:
    lists = np.zeros(LEVELS * ROOM, np.int64), np.zeros(LEVELS * ROOM, np.int32)
    history = np.zeros((2 + KINDS_OF_MOVE + SURROUNDINGS) * KINDS_OF_MOVE, np.int16)
    records, trail = (np.zeros(1, PROGRESS), np.zeros(LEVELS, FRAME)), np.zeros(_LONGEST_TRAIL + LEVELS, np.int64)
    return Search(*records, *lists, history, trail, entries, tables, endgames)


def board_of(frame: np.void) -> Board:
    return Board(signed(frame["mine"]), signed(frame["theirs"]), signed(frame["kings"]), signed(frame["colour"]))


def place(frame: np.void, board: Board, clock: int, ply: int) -> None:
    frame["mine"], frame["theirs"], frame["kings"], frame["colour"] = board
    frame["clock"], frame["ply"], frame["barred"] = clock, ply, 0


def ask(frame: np.void, depth: int, alpha: int, beta: int) -> None:
    frame["depth"], frame["alpha"], frame["beta"], frame["stage"] = depth, alpha, beta, NEW


def begin(search: Search, state: State, count: int, shallowest: int, deepest: int) -> None:
    """Set up a search among the first `count` of `search.moves`, which deepens from one depth to the other."""
    progress, root, clock = search.progress[0], search.frames[0], signed(state[CLOCK])
    progress["level"], progress["known"], progress["deepest"] = 0, king_plies(clock), deepest
    progress["depth"], progress["score"], progress["move"], progress["nodes"] = 0, 0, search.moves[0], 0
    for ply in range(king_plies(clock)):
        search.trail[ply] = state[TRAIL + ply]
    place(root, board_in(state), clock, 0)
    root["count"], root["before"], root["forced"] = count, 0, removed_by(signed(search.moves[0]))
    ask(root, shallowest, -INFINITE, INFINITE)
