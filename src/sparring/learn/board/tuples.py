"""Draws a network's tuples from a game's geometry, and finds which of their patterns are the same."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sparring.core.errors import SettingError
from sparring.core.geometry import Geometry
from sparring.core.position import Game
from sparring.core.rules import Rules
from sparring.learn.sizing import size_up
from sparring.search.valued.network import UNUSED, Indices

Cells = tuple[int, ...]

_MOST_PATTERNS = 20_000_000
_LARGEST_BLOCK, _LARGEST_PAIR, _MOST_PAIRS = 1024, 4096, 400
_HIGHEST_CAP = 1023
_HEADROOM = 1.25  # Over the highest value that random games reached, for a feature with no declared range.


class Layout(NamedTuple):
    tuples: Indices  # A row of features for each, padded with UNUSED.
    caps: Indices
    rows: Indices


def lay_out(game: Game, shapes: str, length: int, symmetric: bool) -> Layout:
    """On a board, each placing of a shape is read twice: once for where it lies, and once for what it is anywhere."""
    rules, board = game._rules, _board_of(game._rules)
    area, ranges = board.rows * board.cols if board else 0, np.array(rules.feature_ranges)
    caps = ranges - 1
    if type(rules).feature_ranges is Rules.feature_ranges:
        caps = np.minimum(caps, np.ceil(_HEADROOM * size_up(game).highest))
        caps[:area] = len(board.looks) - 1 if board else 0
    turns = [symmetry.features for symmetry in rules.symmetries[: None if symmetric else 1]]
    caps = np.minimum(np.max([caps[list(turn)] for turn in turns], axis=0), _HIGHEST_CAP).astype(np.int32)
    placed = list(_placings(board, shapes, length, int(caps[:area].max()) + 1)) if board else []
    covered = {cell for cells in placed for cell in cells}
    loose = [feature for feature in range(caps.size) if feature not in covered and caps[feature]]
    pairs = (pair for pair in itertools.combinations(loose, 2) if _patterns(caps, pair) <= _LARGEST_PAIR)
    fixed = [*placed, *((feature,) for feature in loose or [0]), *itertools.islice(pairs, _MOST_PAIRS)]
    readings = [(cells, None) for cells in fixed] + [(cells, board) for cells in placed]
    if sum(_patterns(caps, cells) for cells, _ in readings) > _MOST_PATTERNS:
        raise SettingError(f"Tuples of length {length} have too many patterns in {game}. Give a smaller length.")
    tuples = np.full((len(readings), max(len(cells) for cells in fixed)), UNUSED, np.int32)
    for row, (cells, _) in zip(tuples, readings, strict=True):
        row[: len(cells)] = cells
    return Layout(tuples, caps, _share_rows(readings, caps, turns))


def _board_of(rules: Rules) -> Geometry | None:
    """The geometry, if the first features are its cells."""
    board = rules.geometry
    if board is None or len(rules.feature_ranges) < board.rows * board.cols:
        return None
    if type(rules).features is Rules.features:
        return board if type(rules).cells is Rules.cells else None
    return board if len(set(rules.feature_ranges[: board.rows * board.cols])) == 1 and min(board[:2]) > 1 else None


def _patterns(caps: Indices, cells: Cells) -> int:
    return math.prod(int(caps[cell]) + 1 for cell in cells)


def _placings(board: Geometry, shapes: str, length: int, kinds: int) -> Iterator[Cells]:
    forms = []
    if "lines" in shapes:
        ways = [(0, 1), (1, 0), (1, -1), *[(1, 1)] * (board.shape == "square")]
        forms += [[(down * far, right * far) for far in range(min(length, max(board[:2])))] for down, right in ways]
    if "blocks" in shapes:
        sides = {(2, 3), (3, 2)} if kinds**6 <= _LARGEST_BLOCK else {(2, 2)}
        forms += [list(itertools.product(range(rows), range(cols))) for rows, cols in sorted(sides)]
    for form, cell in itertools.product(forms, range(board.rows * board.cols)):
        if -1 not in (cells := tuple(board.step(cell, *step) for step in form)):
            yield cells


def _share_rows(readings: Sequence[tuple[Cells, Geometry | None]], caps: Indices, turns: Sequence[Cells]) -> Indices:
    """Each reading is turned to its least image, and slid to the corner if it comes with a board."""
    bases: dict[object, int] = {}
    found, total = [], 0
    for cells, board in readings:
        images = [_places([turn[cell] for cell in cells], board) for turn in turns]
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
