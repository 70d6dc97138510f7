"""Fits the pattern tables to samples by gradient descent on the cross-entropy of their scores.

Each man also has a row for its square alone. It learns from every position that has the man, and so gives a sound
value to patterns that were seldom seen. The engine's tables have these rows folded in.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.lanes import Floats, if_positive, load, store, zeros
from sparring.core.memory import aligned
from sparring.core.randomness import Stream, below, signed
from sparring.core.vectors import lowest_bit, prefetch
from sparring.games.draughts.moves import Board
from sparring.games.draughts.squares import BITS
from sparring.search.draughts import patterns
from sparring.search.draughts.patterns import FIRST_PATTERN, MATERIAL_ROWS, SCALE, STAGES, Shape, Tables

_MOST_READ = 64
_LARGEST_ENTRY = 127
_OUTPUT_ALPHA, _SQUARE_ALPHA = 0.03, 0.25  # As parts of alpha. Nearly every sample moves these weights.
_BATCH = 32  # Samples are fetched so many at a time, so that their cache misses overlap.


class Weights(NamedTuple):
    rows: Floats  # The engine's, then one for a man of either side on each square.
    output: Floats
    shares: NDArray[np.int64]
    read: NDArray[np.int64]
    batch: NDArray[np.int64]


def new_weights(shape: Shape, earlier: Tables | None, seed: int) -> Weights:
    rows = aligned((shape.rows + 2 * BITS, shape.width), np.float32)
    output = aligned((STAGES, 2, shape.width), np.float32)
    if earlier:
        rows[: shape.rows], output[:] = earlier.rows / SCALE, earlier.output
    else:  # Lanes that began alike would stay alike.
        chance = np.random.default_rng(seed % 2**64)
        rows[shape.rows :] = chance.normal(0, 0.1, (2 * BITS, shape.width))
        rows[MATERIAL_ROWS:FIRST_PATTERN] = chance.normal(0, 0.1, (2 * BITS, shape.width))
        output[:] = chance.normal(0, 0.5 / math.sqrt(shape.width), (2, shape.width))
    return Weights(rows, output, patterns.shares_for(shape), np.zeros(_MOST_READ, np.int64), np.zeros(_BATCH, np.int64))


def publish(shape: Shape, weights: Weights, tables: Tables) -> None:
    """Bring the engine's tables up to date. A man's own row is shared out among the windows that hold its square."""
    covers = np.bincount(np.concatenate(shape.squares), minlength=BITS)
    alone = weights.rows[shape.rows :].reshape(2, BITS, -1) / np.maximum(covers, 1).astype(np.float32)[:, None]
    _write(tables.rows[:FIRST_PATTERN], weights.rows[:FIRST_PATTERN].copy())
    for window, squares in enumerate(shape.squares):
        folded = np.zeros((1, shape.width), np.float32)
        for square in squares:
            folded = np.concatenate([folded, folded + alone[0, square], folded + alone[1, square]])
        own = slice(FIRST_PATTERN + window * shape.patterns, FIRST_PATTERN + (window + 1) * shape.patterns)
        folded += weights.rows[own]
        _write(tables.rows[own], folded)
    tables.output[:] = weights.output


def _write(target: NDArray[np.int8], rows: Floats) -> None:
    rows *= SCALE
    target[:] = np.rint(np.clip(rows, -_LARGEST_ENTRY, _LARGEST_ENTRY, out=rows), out=rows)


def fit(shape: Shape, weights: Weights, samples: NDArray[np.void], steps: int, alpha: float, chance: Stream) -> float:
    """Learn from so many samples, drawn at random. Returns their mean squared error."""
    errors = 0.0
    for step in range(steps):
        if step % _BATCH == 0:
            for place in range(_BATCH):
                weights.batch[place] = below(chance, samples.size)
                prefetch(samples, weights.batch[place])
        sample = samples[weights.batch[step % _BATCH]]
        board = Board(
            signed(sample["mine"]), signed(sample["theirs"]), signed(sample["kings"]), signed(sample["colour"])
        )
        errors += _learn(shape, weights, board, sample["score"], alpha) ** 2
    return errors / max(steps, 1)


def _list_rows(shape: Shape, weights: Weights, board: Board) -> int:
    read, count, pieces = weights.read, 1 + shape.count, board.mine | board.theirs
    read[0] = patterns.material_row(board)
    for word in range(shape.words):
        packed = patterns.indices(shape, weights.shares, board, word)
        for window in patterns.windows_in(shape, word):
            read[1 + window] = patterns.pattern_row(shape, packed, window)
    while pieces:
        square = lowest_bit(pieces)
        pieces &= pieces - 1
        read[count] = (MATERIAL_ROWS if board.kings >> square & 1 else shape.rows) + patterns.seen_square(board, square)
        count += 1
    return count


def _learn(shape: Shape, weights: Weights, board: Board, score: float, alpha: float) -> float:
    lanes, stage, count = shape.lanes, patterns.stage_of(board), _list_rows(shape, weights, board)
    sums = zeros(lanes)
    for index in range(count):
        sums += load(lanes, weights.rows, weights.read[index])
    error = score - 1 / (1 + math.exp(-patterns.read_out(lanes, weights.output, stage, sums)))
    linear, squared = load(lanes, weights.output, 2 * stage), load(lanes, weights.output, 2 * stage + 1)
    positive = if_positive(sums, sums, 0.0)
    store(weights.output, 2 * stage, linear + sums * (error * alpha * _OUTPUT_ALPHA))
    store(weights.output, 2 * stage + 1, squared + positive * positive * (error * alpha * _OUTPUT_ALPHA))
    change = (linear + squared * positive * 2.0) * (error * alpha)
    for index in range(count):
        row = weights.read[index]
        store(
            weights.rows,
            row,
            load(lanes, weights.rows, row) + change * (1.0 if index <= shape.count else _SQUARE_ALPHA),
        )
    return error
