"""The hash table. An entry is one word, so threads share the table without locks."""

import numpy as np
from numpy.typing import NDArray

from sparring.core.memory import aligned
from sparring.core.randomness import mix, signed, unsigned
from sparring.games.draughts.draws import plies_left
from sparring.games.draughts.moves import Board
from sparring.games.draughts.squares import BITS
from sparring.games.draughts.variants import Variant

Entries = NDArray[np.int64]

AT_LEAST, AT_MOST = 1, 2  # What an entry's score says of the true one. Both together mean that it is that.
MISSING = 0
HINT = 0xFFF  # An entry keeps only the origin and target of its move.
AGES = 8
_BUCKET = 4
_PLIES_A_MOVE = 8  # An entry loses this much of its worth with each move of the game.
_BOUND, _AGE, _DEPTH, _SCORE, _CHECK = 12, 14, 17, 24, 40
_OFFSET = 1 << 15
_CLOCK_IN_KEY = 16
_ODD = (0x1E3779B97F4A7C15, 0x42B2AE3D27D4EB4F, 0x165667B19E3779F9)


def new_entries(size: int) -> Entries:
    return aligned((1 << max(size // 8, _BUCKET).bit_length() - 1,), np.int64)


def key_of(variant: Variant, board: Board, clock: int) -> int:
    """63 bits. Near a draw by the counters, the plies that are left are part of the position."""
    urgency = max(0, _CLOCK_IN_KEY - plies_left(variant, clock, board)) if clock else 0
    rest = unsigned(board.kings | (2 * urgency + board.colour) << BITS) * unsigned(_ODD[2])
    pieces = unsigned(board.mine) * unsigned(_ODD[0]) + unsigned(board.theirs) * unsigned(_ODD[1])
    return signed(mix(pieces + rest) >> unsigned(1))


def bucket_of(entries: Entries, key: int) -> int:
    return key & entries.size - _BUCKET


def recall(entries: Entries, key: int) -> int:
    found, first = MISSING, bucket_of(entries, key)
    for place in range(_BUCKET):
        entry = signed(entries[unsigned(first + place)])
        found = entry if entry >> _CHECK == key >> _CHECK else found
    return found


def entry_of(key: int, move: int, score: int, depth: int, bound: int, age: int) -> int:
    return (
        key >> _CHECK << _CHECK
        | score + _OFFSET << _SCORE
        | depth << _DEPTH
        | age << _AGE
        | bound << _BOUND
        | move & HINT
    )


def keep(entries: Entries, key: int, entry: int) -> None:
    """Replace the position's own entry, or else the one that stands for the least recent work."""
    first, chosen, least = bucket_of(entries, key), 0, _OFFSET
    for place in range(_BUCKET):
        old = signed(entries[unsigned(first + place)])
        moves_ago = (entry >> _AGE) - (old >> _AGE) & AGES - 1
        worth = -_OFFSET if old >> _CHECK == key >> _CHECK else depth_in(old) - _PLIES_A_MOVE * moves_ago
        chosen, least = (place, worth) if worth < least else (chosen, least)
    entries[unsigned(first + chosen)] = entry


def score_in(entry: int) -> int:
    return (entry >> _SCORE & 0xFFFF) - _OFFSET


def depth_in(entry: int) -> int:
    return entry >> _DEPTH & 127


def bound_in(entry: int) -> int:
    return entry >> _BOUND & 3
