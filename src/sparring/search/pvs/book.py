"""The opening book: for each of its positions, the moves that the engine thinks about equally good."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Move
from sparring.core.random import Stream, below

Book = dict[tuple[int, ...], dict[int, int]]  # By the board's `book_key`, a weight for each move.


def to_array(book: Book, key_length: int) -> NDArray[np.int64]:
    """(moves, key_length + 2): the key, the move and its weight."""
    rows = [(*key, move, weight) for key, moves in book.items() for move, weight in moves.items()]
    return np.array(rows, np.int64).reshape(-1, key_length + 2)


def from_array(rows: NDArray[np.int64]) -> Book:
    book: Book = {}
    for *key, move, weight in rows.tolist():
        book.setdefault(tuple(key), {})[move] = weight
    return book


def draw(weights: dict[int, int], legal: Sequence[Move], rng: Stream) -> Move | None:
    """One of a position's book moves, by weight, if it has any that are legal."""
    moves = {move._code: move for move in legal}
    weights = {code: weight for code, weight in weights.items() if code in moves and weight > 0}
    spot = below(rng, sum(weights.values())) if weights else 0
    for code, weight in weights.items():
        if (spot := spot - weight) < 0:
            return moves[code]
    return None
