"""Move ordering: the transposition table's move, and then by the board's priority and the history heuristic."""

import numpy as np

from sparring.core.random import signed, unsigned
from sparring.core.rules import Rules
from sparring.search.pvs.board import SearchBoard
from sparring.search.pvs.stack import Search

HISTORY_BITS = 13  # A move's history in one slot stays within so many.
_MOST_CREDIT = 2000


def first_of(rules: Rules, frame: np.void) -> int:
    """Where the frame's list of moves begins."""
    return signed(frame["level"]) * (rules.max_moves + 1)


def pick(rules: Rules, board: SearchBoard, search: Search, frame: np.void) -> tuple[int, int]:
    """The best of a frame's untried moves, and its priority. They are rated only if the first is not enough."""
    moves, priorities = search.moves, search.priorities
    first, end = unsigned(first_of(rules, frame) + frame["tried"]), unsigned(first_of(rules, frame) + frame["count"])
    best = first
    if frame["tried"] == 0 and frame["tt_move"]:
        for index in range(first, end):
            best = index if board.tag(signed(moves[index])) == frame["tt_move"] else best
    elif frame["count"] > 1:
        if frame["tried"] == (frame["tt_move"] != 0):
            for index in range(first, end):
                priority = board.priority(rules, frame, signed(moves[index]))
                for slot in board.history_slots(search, frame, signed(moves[index])):
                    priority += signed(search.history[unsigned(slot)])
                priorities[index] = priority
        for index in range(first, end):
            best = index if priorities[index] > priorities[best] else best
    moves[first], moves[best] = moves[best], moves[first]
    priorities[first], priorities[best] = priorities[best], priorities[first]
    frame["tried"] += 1
    return signed(moves[first]), signed(priorities[first])


def update_history(rules: Rules, board: SearchBoard, search: Search, frame: np.void) -> None:
    """Credit a frame's best move, and debit the others tried. A large history grows less, so none can overflow."""
    amount = min(24 * signed(frame["depth"]) * (signed(frame["depth"]) + 4), _MOST_CREDIT)
    for index in range(frame["tried"]):
        for slot in board.history_slots(search, frame, signed(search.moves[unsigned(first_of(rules, frame) + index)])):
            history = signed(search.history[unsigned(slot)])
            change = amount if index == frame["best_index"] else -amount
            search.history[unsigned(slot)] = history + change - (history * amount >> HISTORY_BITS)
