"""The transposition table. An entry is one word, so threads share the table without locks.

An entry keeps 23 bits of its key, so a probe may find another position's. An exact search cannot allow that: it uses
`verified` buckets, which also have each entry's whole key.
"""

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import signed, unsigned
from sparring.util.memory import aligned

Entries = NDArray[np.int64]

LOWER, UPPER = 1, 2  # Which bound on the true score an entry holds. Both together mean that it is exact.
MISSING = 0
TAG = 0xFFF  # An entry keeps so much of its move.
AGES = 8
_BUCKET, _WORDS_A_PAGE = 4, 512
_PLIES_AN_AGE = 8  # An entry loses this much of its worth with each move of the game.
_BOUND, _AGE, _DEPTH, _SCORE, _CHECK = 12, 14, 17, 24, 40
_OFFSET = 1 << 15


def new_entries(size: int) -> Entries:
    """Its pages are written now, so that the first search does not wait for them."""
    entries = aligned((1 << max(size // 8, 2 * _BUCKET).bit_length() - 1,), np.int64)
    entries[::_WORDS_A_PAGE] = MISSING
    return entries


def bucket_of(entries: Entries, key: int, verified: bool) -> int:
    return key & entries.size - (2 * _BUCKET if verified else _BUCKET)


def probe(entries: Entries, key: int, verified: bool) -> int:
    """The entry of a key of 63 bits, or `MISSING`."""
    found, first = MISSING, bucket_of(entries, key, verified)
    for place in range(first, first + _BUCKET):
        entry = signed(entries[unsigned(place)])
        fits = (
            signed(entries[unsigned(place + _BUCKET)]) ^ entry == key if verified else entry >> _CHECK == key >> _CHECK
        )
        found = entry if fits else found
    return found


def entry_of(key: int, tag: int, score: int, depth: int, bound: int, age: int) -> int:
    return key >> _CHECK << _CHECK | score + _OFFSET << _SCORE | depth << _DEPTH | age << _AGE | bound << _BOUND | tag


def store(entries: Entries, key: int, entry: int, verified: bool) -> None:
    """Replace the position's own entry, or else the one that stands for the least recent work."""
    first, chosen, least = bucket_of(entries, key, verified), 0, _OFFSET
    for place in range(_BUCKET):
        old = signed(entries[unsigned(first + place)])
        ages = (entry >> _AGE) - (old >> _AGE) & AGES - 1
        worth = -_OFFSET if old >> _CHECK == key >> _CHECK else depth_in(old) - _PLIES_AN_AGE * ages
        chosen, least = (place, worth) if worth < least else (chosen, least)
    entries[unsigned(first + chosen)] = entry
    if verified:
        entries[unsigned(first + chosen + _BUCKET)] = key ^ entry


def score_in(entry: int) -> int:
    return (entry >> _SCORE & 0xFFFF) - _OFFSET


def depth_in(entry: int) -> int:
    return entry >> _DEPTH & 127


def bound_in(entry: int) -> int:
    return entry >> _BOUND & 3
