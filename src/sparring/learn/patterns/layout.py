"""Draws the patterns from a game's geometry, and from the values that its features take in random games."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from sparring.core.geometry import Geometry
from sparring.core.random import Stream, stream
from sparring.core.rules import OVER, Moves, Rules, State, new_moves
from sparring.core.steps import copy_state, mover
from sparring.evaluation.patterns import UNUSED, Indices, Layout
from sparring.jit.kernels import compiled
from sparring.learn.sizing import board_of
from sparring.learn.stretches import stretches

Cells = tuple[int, ...]
VALUES = 256  # A feature's higher values count as the highest.
_PLIES = 30_000
_MOST_DIGITS = 32  # A tuple of several features tells so many values of each apart.
_RARITY = 0.25  # Values share the digits by this power of their frequency.
_LARGEST_TABLE, _MOST_ROWS = 3**6 * 2, 1 << 19
_WINDOWS = (5, 5), (3, 5), (3, 4), (3, 3), (2, 3), (2, 2)  # The first that is small enough is used.
_SHORTEST_LINE, _MOST_PAIRS, _STAGES = 4, 120, 12


def survey(rules: Rules, states: State, moves: Moves, features: NDArray[np.int64], seen: Indices, rng: Stream) -> float:
    """Fill `seen` (positions, features) from random games. Returns the root mean square of their margins."""
    state, squares, games = states[1], 0.0, 0
    for position in range(len(seen)):
        rules.features(state, mover(rules, state), features)
        for feature in range(features.size):
            seen[position, feature] = min(max(features[feature], 0), VALUES - 1)
        rules.play(state, rules._random_move(state, moves, rng))
        if mover(rules, state) == OVER:
            squares, games = squares + rules.final_margin(state, 0) ** 2, games + 1
            copy_state(rules, states[0], state)
    return math.sqrt(squares / max(games, 1))


def sample_of(rules: Rules) -> tuple[Indices, float]:
    count = len(rules.feature_ranges)
    seen = np.zeros((_PLIES, count), np.int32)
    kernel = compiled(survey, rules, purpose=f"random games of {rules.name}")
    return seen, kernel(np.array([rules.start()] * 2), new_moves(rules)[0], np.zeros(count, np.int64), seen, stream(0))


def lay_out(rules: Rules, seen: Indices) -> Layout:
    """Windows and lines on a board, pairs or runs of the other features, and each feature alone."""
    turns, board = [one.features for one in rules.symmetries], board_of(rules)
    seen = np.concatenate([seen[: _PLIES // len(turns), list(turn)] for turn in turns])
    declared = type(rules).feature_ranges is not Rules.feature_ranges
    values = min(max(rules.feature_ranges) if declared else len(board.looks) if board else 0, VALUES)
    values = min(max(values, 2 * int(seen.max()) + 1 if not (declared or board) else int(seen.max()) + 1), VALUES)
    codes = np.array([_codes(column, values) for column in seen.T], np.int32)
    radices, area = codes.max(axis=1) + 1, board.rows * board.cols if board else 0
    placed = _on_board(board, radices, int(getattr(rules, "k", _SHORTEST_LINE))) if board else []
    loose = [feature for feature in range(area, len(codes)) if radices[feature] > 1]
    alone = [(feature,) for feature in range(len(codes))]
    filled = np.count_nonzero(seen[:, : area or len(codes)], axis=1)
    stages = np.interp(np.arange((area or len(codes)) + 1), (filled.min(), filled.max() + 1), (0, _STAGES - 1))
    return with_images([*placed, *_joined(loose, radices), *alone], turns, codes, stages.astype(np.int32))


def with_images(tuples: Iterable[Cells], turns: Sequence[Cells], codes: Indices, stages: Indices) -> Layout:
    """The tuples with their mirror images, which share a table. A feature alone keeps its own, and so its place."""
    found: dict[frozenset[int], tuple[Cells, int]] = {}
    for cells in tuples:
        if frozenset(cells) not in found:
            table = 1 + max((table for _, table in found.values()), default=-1)
            for image in (tuple(turn[cell] for cell in cells) for turn in turns[: None if len(cells) > 1 else 1]):
                found.setdefault(frozenset(image), (image, table))
    padded = np.array(list(itertools.zip_longest(*(cells for cells, _ in found.values()), fillvalue=UNUSED)), np.int32)
    return Layout(padded.T.copy(), np.array([table for _, table in found.values()], np.int32), codes, stages)


def _codes(column: Indices, values: int) -> Indices:
    """A digit for each value that was seen, or for a run of rare ones. Any other counts as the next below it."""
    weights = np.bincount(column, minlength=values) ** _RARITY
    seen = np.flatnonzero(weights)
    if len(seen) > _MOST_DIGITS:
        steps = (np.cumsum(weights) - weights)[seen] * _MOST_DIGITS // weights.sum()
        seen = seen[np.unique(steps, return_index=True)[1]]
    return np.maximum(np.searchsorted(seen, np.arange(values), side="right") - 1, 0).astype(np.int32)


def _size(radices: Indices, cells: Cells) -> int:
    return math.prod(int(radices[cell]) for cell in cells)


def _on_board(board: Geometry, radices: Indices, shortest: int) -> list[Cells]:
    """The largest windows and the longest lines whose tables stay small, without the cells that never change."""
    found: list[Cells] = []
    for shapes in (
        [_windows(board, *sides) for sides in _WINDOWS],
        [stretches(board, n, shortest) for n in range(8, 2, -1)],
    ):
        for shape in shapes:
            placed = {tuple(cell for cell in cells if radices[cell] > 1) for cells in shape}
            sizes = [_size(radices, cells) for cells in placed]
            if sizes and max(sizes) <= _LARGEST_TABLE and sum(sizes) <= _MOST_ROWS:
                found += sorted(placed)
                break
    return [cells for cells in found if len(cells) > 1 and not any(set(cells) < set(other) for other in found)]


def _windows(board: Geometry, high: int, wide: int) -> Iterator[Cells]:
    for (rows, cols), cell in itertools.product(sorted({(high, wide), (wide, high)}), range(board.rows * board.cols)):
        if -1 not in (cells := tuple(board.step(cell, *step) for step in np.ndindex(rows, cols))):
            yield cells


def _joined(features: list[int], radices: Indices) -> Iterator[Cells]:
    """Every pair of a few features. Of many, overlapping runs of neighbours."""
    if math.comb(len(features), 2) <= _MOST_PAIRS:
        yield from itertools.combinations(features, 2)
        return
    for start in range(0, len(features) - 1, 2):
        runs = (tuple(features[start:end]) for end in range(min(start + 12, len(features)), start + 1, -1))
        yield next(run for run in runs if _size(radices, run) <= _LARGEST_TABLE)
