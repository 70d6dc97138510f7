"""Writes the opening book, a position at a time, the likeliest first."""

import heapq
import itertools
import math

from sparring.core.position import Position
from sparring.search.pvs.board import SearchBoard
from sparring.search.pvs.book import Book
from sparring.search.pvs.engine import Engine

NODES = 1_000_000  # For one position.
_MARGIN = 0.02  # A move that gives away more of the point than this is left out.
_BEST_WEIGHT = 100
_STRAY = 0.03  # How likely an opponent is to play a given move that is not in the book.


class BookWriter:
    def __init__(self, start: Position, engine: Engine, board: SearchBoard, book: Book) -> None:
        self._engine, self._board, self._book = engine, board, book
        self._order = itertools.count()
        self._waiting = [(-1.0, next(self._order), start)]
        self._seen = set[tuple[int, ...]]()

    def add_one(self) -> None:
        while self._waiting:
            unlikely, _, position = heapq.heappop(self._waiting)
            if not position.over and (key := self._board.book_key(position)) not in self._seen:
                self._seen.add(key)
                self._add(position, key, unlikely)
                return

    def _add(self, position: Position, key: tuple[int, ...], unlikely: float) -> None:
        weights = {move._code: 1 for move in position.moves()}
        if len(weights) > 1:
            ranked = self._engine.analyse(position)
            losses = {move._code: (ranked[0].value - value) / _MARGIN for move, value in ranked}
            weights = {code: round(_BEST_WEIGHT * math.exp(-2 * loss)) for code, loss in losses.items() if loss <= 1}
            self._book[key] = weights
        for move in position.moves():
            odds = weights[move._code] / sum(weights.values()) if move._code in weights else _STRAY
            heapq.heappush(self._waiting, (unlikely * odds, next(self._order), position.play(move)))
