"""Which games reach a position: an inverted index, in segments.

A tree with a row for each position would be rewritten all over by every batch of games. Here a batch only appends: for
each shard of the keys, one array of its postings. A search reads one shard of every batch.
"""

import functools
import sqlite3
from collections.abc import Sequence

import numpy as np
import xxhash
from numpy.typing import NDArray

from sparring.core.position import Move, Position
from sparring.core.random import unsigned
from sparring.study.library.entry import Entry, names_of
from sparring.table.database import Database

POSTING = np.dtype([("key", "<u8"), ("game", "<u4"), ("move", "<u4"), ("halves", "i1")])  # Of the first seat's point.
Postings = NDArray[np.void]
UNKNOWN = -1
_SHARD_BITS = 10
_MOVES = 4_294_967_291  # A prime that a move's number is reduced by. It stands itself for the end of a game.


def add(db: sqlite3.Connection, games: Sequence[tuple[int, Entry]]) -> None:
    """As one batch, which goes if its first game does. A game that repeats a position counts once."""
    if not games:
        return
    lengths, traces = [len(one.trace) for _, one in games], np.concatenate([one.trace for _, one in games])
    postings = np.empty(len(traces), POSTING)
    postings["key"] = traces[:, 0] ^ np.repeat(np.array([_salt(one.kind) for _, one in games], np.uint64), lengths)
    postings["game"], postings["move"] = np.repeat([number for number, _ in games], lengths), traces[:, 1] % _MOVES
    postings["move"][np.cumsum(lengths) - 1] = _MOVES
    postings["halves"] = np.repeat(
        [UNKNOWN if one.share is None else round(2 * one.share) for _, one in games], lengths
    )
    postings = postings[np.argsort(postings["key"], kind="stable")]
    postings = postings[np.r_[True, (np.diff(postings["key"]) != 0) | (np.diff(postings["game"]) != 0)]]
    shards, starts = np.unique(postings["key"] >> 64 - _SHARD_BITS, return_index=True)
    parts = zip(shards.tolist(), np.split(postings, starts[1:]), strict=True)
    db.executemany(
        "INSERT INTO positions VALUES (?, ?, ?)", ((shard, games[0][0], one.tobytes()) for shard, one in parts)
    )


def look_up(db: Database, position: Position) -> Postings:
    key = unsigned(position.game.rules.key(position._state)) ^ _salt(names_of(position.game)[0])
    rows = db.rows("SELECT entries FROM positions WHERE shard = :shard", shard=key >> 64 - _SHARD_BITS)
    postings = np.frombuffer(b"".join(entries for (entries,) in rows), POSTING)
    found: Postings = postings[postings["key"] == key]
    return found


def number_of(move: Move) -> int:
    return unsigned(move._code) % _MOVES


@functools.lru_cache(64)
def _salt(kind: str) -> int:
    return xxhash.xxh3_64_intdigest(kind.encode(errors="replace"))
