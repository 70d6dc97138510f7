"""Fits the pattern tables to samples by gradient descent on the cross-entropy of their scores.

Each man also has a row for its square alone. It learns from every position that has the man, and so gives a sound
value to patterns that were seldom seen. The engine's tables have these rows folded in.
A row learns more slowly the more often it has been read, much as in AdaGrad.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import Stream, below, signed
from sparring.games.draughts import evaluation
from sparring.games.draughts.evaluation import SCALE, STAGES, Shape, Tables
from sparring.games.draughts.moves import Board
from sparring.jit.intrinsics import lowest_bit, prefetch
from sparring.jit.simd import Floats, if_positive, load, store, zeros
from sparring.learn.patterns.quantise import quantise
from sparring.util.memory import aligned

_MOST_READ = 64
_OUTPUT_ALPHA = 0.03  # As a part of alpha. Nearly every sample moves these weights.
_FIRST_READS, _USUAL_READS = 100, 100_000  # A row that has been read the usual number of times learns at alpha.
_BATCH = 32  # Samples are fetched so many at a time, so that their cache misses overlap.


class Weights(NamedTuple):
    rows: Floats  # The engine's, then one for a man of either side on each square.
    output: Floats
    shares: NDArray[np.int64]
    reads: NDArray[np.int64]  # Of each row, so far.
    read: NDArray[np.int64]
    batch: NDArray[np.int64]


def new_weights(shape: Shape, earlier: Tables | None, seed: int) -> Weights:
    rows = aligned((shape.rows + 2 * shape.squares.bits, shape.width), np.float32)
    output = aligned((STAGES, 2, shape.width), np.float32)
    if earlier:
        rows[: shape.rows], output[:] = earlier.rows / SCALE, earlier.output
    else:  # Lanes that began alike would stay alike.
        rng = np.random.default_rng(seed % 2**64)
        rows[shape.rows :] = rng.normal(0, 0.1, (2 * shape.squares.bits, shape.width))
        rows[shape.first_king : shape.first_pattern] = rng.normal(0, 0.1, (2 * shape.squares.bits, shape.width))
        output[:] = rng.normal(0, 0.5 / math.sqrt(shape.width), (2, shape.width))
    reads = np.full(len(rows), _USUAL_READS if earlier else _FIRST_READS, np.int64)
    scratch = np.zeros(_MOST_READ, np.int64), np.zeros(_BATCH, np.int64)
    return Weights(rows, output, evaluation.shares_for(shape), reads, *scratch)


def publish(shape: Shape, weights: Weights, tables: Tables) -> None:
    """Bring the engine's tables up to date. A man's own row is shared out among the windows that hold its square."""
    covers = np.bincount(np.concatenate(shape.windows), minlength=shape.squares.bits)
    alone = (
        weights.rows[shape.rows :].reshape(2, shape.squares.bits, -1)
        / np.maximum(covers, 1).astype(np.float32)[:, None]
    )
    rows = weights.rows[: shape.rows].copy()
    for window, squares in enumerate(shape.windows):
        folded = np.zeros((1, shape.width), np.float32)
        for square in squares:
            folded = np.concatenate([folded, folded + alone[0, square], folded + alone[1, square]])
        rows[shape.first_pattern + window * shape.patterns :][: shape.patterns] += folded
    rows *= SCALE
    shrunk = quantise(rows, tables.rows)
    tables.output[:] = weights.output * [shrunk, shrunk**2]


def fit(shape: Shape, weights: Weights, samples: NDArray[np.void], steps: int, alpha: float, rng: Stream) -> float:
    """Learn from so many samples, drawn at random. Returns their mean squared error."""
    errors = 0.0
    for step in range(steps):
        if step % _BATCH == 0:
            for place in range(_BATCH):
                weights.batch[place] = below(rng, samples.size)
                prefetch(samples, weights.batch[place])
        sample = samples[weights.batch[step % _BATCH]]
        board = Board(
            signed(sample["mine"]), signed(sample["theirs"]), signed(sample["kings"]), signed(sample["colour"])
        )
        errors += _learn(shape, weights, board, sample["score"], alpha) ** 2
    return errors / max(steps, 1)


def _list_rows(shape: Shape, weights: Weights, board: Board) -> int:
    read, count, pieces = weights.read, 1 + shape.count, board.mine | board.theirs
    read[0] = evaluation.material_row(shape, board)
    for band in range(len(shape.bands)):
        packed = evaluation.indices(shape, weights.shares, board, band)
        for place in range(shape.across):
            read[1 + band * shape.across + place] = evaluation.pattern_row(shape, packed, band, place)
    if shape.squares.large and board.kings:
        read[count], read[count + 1] = evaluation.mobility_rows(shape, board)
        count += 2
    while pieces:
        square = lowest_bit(pieces)
        pieces &= pieces - 1
        first = shape.first_king if board.kings >> square & 1 else shape.rows
        read[count] = first + evaluation.seen_square(shape, board, square)
        count += 1
    return count


def _learn(shape: Shape, weights: Weights, board: Board, score: float, alpha: float) -> float:
    lanes, stage, count = shape.lanes, evaluation.stage_of(shape, board), _list_rows(shape, weights, board)
    sums = zeros(lanes)
    for index in range(count):
        sums += load(lanes, weights.rows, weights.read[index])
    error = score - 1 / (1 + math.exp(-evaluation.read_out(lanes, weights.output, stage, sums)))
    linear, squared = load(lanes, weights.output, 2 * stage), load(lanes, weights.output, 2 * stage + 1)
    positive = if_positive(sums, sums, 0.0)
    store(weights.output, 2 * stage, linear + sums * (error * alpha * _OUTPUT_ALPHA))
    store(weights.output, 2 * stage + 1, squared + positive * positive * (error * alpha * _OUTPUT_ALPHA))
    change = (linear + squared * positive * 2.0) * (error * alpha)
    for index in range(count):
        row = weights.read[index]
        weights.reads[row] += 1
        rate = math.sqrt(math.sqrt(np.float32(_USUAL_READS) / np.float32(weights.reads[row])))
        store(weights.rows, row, load(lanes, weights.rows, row) + change * rate)
    return error
