"""The straight runs of a board's cells, from which learners make tuples."""

import itertools
from collections.abc import Iterator

from sparring.core.geometry import Geometry


def stretches(board: Geometry, length: int, shortest: int) -> Iterator[tuple[int, ...]]:
    """Every stretch of `length` cells in a line, and the whole of each shorter line that has `shortest` or more.

    On a board of points the lines are its own, however short.
    """
    if board.lines:
        for line in (tuple(dict.fromkeys(line)) for line in board.lines):
            yield from (line[start : start + length] for start in range(max(len(line) - length, 0) + 1))
        return
    ways = [(0, 1), (1, 0), (1, -1), *[(1, 1)] * (board.shape != "hex")]
    for (down, right), cell in itertools.product(ways, range(board.rows * board.cols)):
        steps = (board.step(cell, down * far, right * far) for far in range(length))
        cells = tuple(itertools.takewhile(lambda reached: reached >= 0, steps))
        if len(cells) == length or (len(cells) >= shortest and board.step(cell, -down, -right) < 0):
            yield cells
