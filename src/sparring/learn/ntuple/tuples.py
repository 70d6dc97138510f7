"""Draws a network's tuples from a game's geometry, and shares weights between their symmetric patterns."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sparring.core.geometry import Geometry
from sparring.core.position import Game
from sparring.evaluation.ntuple import UNUSED, Indices, number_patterns
from sparring.jit.simd import Floats
from sparring.learn.sizing import board_of, feature_caps, size_up
from sparring.learn.stretches import stretches
from sparring.util.errors import SettingError

Cells = tuple[int, ...]
Reading = tuple[Cells, Geometry | None]  # With a board, its weights are shared between all its translations.

_MOST_PATTERNS = 20_000_000
_LARGEST_BLOCK, _LARGEST_PAIR, _MOST_PAIRS = 4096, 4096, 400
_BLOCKS = ((2, 3), (2, 2))
_SHORTEST_LINE = 4
_SAMPLE = 1000  # Positions that set the rows' rates.


class Layout(NamedTuple):
    tuples: Indices  # (tuples, length): the features of each, padded with UNUSED.
    caps: Indices
    rows: Indices


def lay_out(game: Game, shapes: str, length: int, symmetric: bool) -> Layout:
    """On a board, each placing of a shape is read twice: once for where it lies, and once for what it is anywhere."""
    rules, board, caps = game.rules, board_of(game.rules), feature_caps(game)
    area = board.rows * board.cols if board else 0
    derived = tuple(range(caps.size, caps.size + len(rules._derived_ranges)))
    symmetries = [(*symmetry.features, *derived) for symmetry in rules.symmetries[: None if symmetric else 1]]
    shortest = int(getattr(rules, "k", _SHORTEST_LINE))
    placed = list(stretches(board, length, shortest)) if board and "lines" in shapes else []
    placed += _blocks(board, int(caps[:area].max()) + 1) if board and "blocks" in shapes else []
    covered = {cell for cells in placed for cell in cells}
    loose = [feature for feature in range(caps.size) if feature not in covered and caps[feature]]
    pairs = (pair for pair in itertools.combinations(loose, 2) if _patterns(caps, pair) <= _LARGEST_PAIR)
    fixed = [*placed, *((feature,) for feature in loose or [0]), *itertools.islice(pairs, _MOST_PAIRS)]
    fixed += [derived, *((feature,) for feature in derived)] if derived else []
    caps = np.array([*caps, *(values - 1 for values in rules._derived_ranges)], np.int32)
    readings = [(cells, None) for cells in fixed] + [(cells, board) for cells in placed]
    if sum(_patterns(caps, cells) for cells, _ in readings) > _MOST_PATTERNS:
        raise SettingError(f"Tuples of length {length} have too many patterns in {game}. Give a smaller length.")
    tuples = np.full((len(readings), max(len(cells) for cells in fixed)), UNUSED, np.int32)
    for row, (cells, _) in zip(tuples, readings, strict=True):
        row[: len(cells)] = cells
    return Layout(tuples, caps, _share_rows(readings, caps, symmetries))


def row_rates(game: Game, layout: Layout) -> Floats:
    """Each row's share of the learning rate: one over how often a position that reads it does so, in random games.

    The row for an empty line anywhere is read dozens of times, and would otherwise swing far more than the rest.
    """
    tuples, caps, rows = layout
    starts, strides = number_patterns(tuples, caps)
    reads, squares = np.ones((2, rows.max() + 1))
    sample = size_up(game).features[:_SAMPLE]
    for features in np.clip(np.pad(sample, ((0, 0), (0, caps.size - sample.shape[1]))), 0, caps):
        read, times = np.unique(rows[starts[:-1] + (features[tuples] * strides).sum(axis=1)], return_counts=True)
        reads[read] += times
        squares[read] += times**2
    return np.array(reads / squares, np.float32)


def _patterns(caps: Indices, cells: Cells) -> int:
    return math.prod(int(caps[cell]) + 1 for cell in cells)


def _blocks(board: Geometry, kinds: int) -> Iterator[Cells]:
    sides = next((sides for sides in _BLOCKS if kinds ** math.prod(sides) <= _LARGEST_BLOCK), _BLOCKS[-1])
    for (rows, cols), cell in itertools.product(sorted({sides, sides[::-1]}), range(board.rows * board.cols)):
        if -1 not in (cells := tuple(board.step(cell, *step) for step in np.ndindex(rows, cols))):
            yield cells


def _share_rows(readings: Sequence[Reading], caps: Indices, symmetries: Sequence[Cells]) -> Indices:
    """The row of each pattern. A reading is turned to its canonical image, and slid to the corner if it has a board."""
    bases: dict[object, int] = {}
    found, total = [], 0
    for cells, board in readings:
        images = [_places([image_of[cell] for cell in cells], board) for image_of in symmetries]
        least, sizes = min(map(sorted, images)), [int(caps[cell]) + 1 for cell in cells]
        digits = np.unravel_index(np.arange(math.prod(sizes)), sizes, order="F")
        orders = [sorted(range(len(cells)), key=image.__getitem__) for image in images if sorted(image) == least]
        ways = [np.ravel_multi_index([digits[at] for at in order], [sizes[at] for at in order]) for order in orders]
        distinct, rows = np.unique(np.min(ways, axis=0), return_inverse=True)
        if (name := (board is None, *least)) not in bases:
            bases[name], total = total, total + distinct.size
        found.append(bases[name] + rows)
    return np.concatenate(found).astype(np.int32)


def _places(cells: list[int], board: Geometry | None) -> list[tuple[int, int]]:
    if board is None:
        return [(0, cell) for cell in cells]
    top, left = divmod(min(cells), board.cols)
    return [(cell // board.cols - top, cell % board.cols - left) for cell in cells]
