"""The opening book: for each of its positions, the moves that the engine thinks about equally good."""

import numpy as np
from numpy.typing import NDArray

from sparring.core.randomness import Stream, below
from sparring.games.draughts.moves import Board

Book = dict[Board, dict[int, int]]  # Each move has a weight.

COLUMNS = len(Board._fields) + 2


def to_array(book: Book) -> NDArray[np.int64]:
    rows = [(*board, move, weight) for board, moves in book.items() for move, weight in moves.items()]
    return np.array(rows, np.int64).reshape(-1, COLUMNS)


def from_array(rows: NDArray[np.int64]) -> Book:
    book: Book = {}
    for *board, move, weight in rows.tolist():
        book.setdefault(Board(*board), {})[move] = weight
    return book


def draw(book: Book, board: Board, legal: list[int], chance: Stream) -> int | None:
    """One of the position's book moves, by weight, if it has any."""
    weights = {move: weight for move, weight in book.get(board, {}).items() if move in legal and weight > 0}
    spot = below(chance, sum(weights.values())) if weights else 0
    for move, weight in weights.items():
        if (spot := spot - weight) < 0:
            return move
    return None
