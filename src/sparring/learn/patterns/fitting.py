"""Fits the pattern evaluation to samples by stochastic gradient descent, each in a random one of its symmetries.

The loss is the cross-entropy of the value or, in a game with margins, its squared error. Tables of the same shape also
share one that learns what a pattern is worth anywhere. The engine's rows have that folded in.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import Stream, below, signed, unsigned
from sparring.evaluation.patterns import (
    BIAS,
    HEAD_ROWS,
    LINEAR,
    SCALE,
    SQUARED,
    Index,
    Indices,
    Layout,
    Weights,
    read_out,
    table_sizes,
)
from sparring.jit.constant import Constant
from sparring.jit.intrinsics import prefetch
from sparring.jit.simd import Floats, Lanes, if_positive, load, store, total, zeros
from sparring.learn.patterns.quantise import quantise
from sparring.util.memory import aligned

_HEAD_ALPHA = 0.03  # As a part of alpha. Many samples move these weights.
_TUPLES_AT_FULL_RATE = 16  # With more, each learns more slowly, since all of them correct the same error.
_SHAPE_ALPHA = 4.0  # A shared table's rate is this over the number of tuples that read it, and at most one.
_LARGEST_ERROR = 0.75  # Beyond this the loss of a margin grows only linearly (Huber).
_LARGEST_GAIN = 2.0  # A step moves the logit by at most so many times the error, as in normalised LMS.
_OPPOSITE = 0.7
_BATCH = 32  # Samples are fetched so many at a time, so that their cache misses overlap.


class Features(Constant):
    """How many a sample has, which settles its type."""

    count: int


class Trainable(NamedTuple):
    rows: Floats  # (rows, width): the engine's, and then the shared tables.
    output: Floats
    lookup: Index
    shared: Indices  # (tuples,): how far each one's shared table lies beyond its own, or 0.
    rates: Floats  # (tuples,): of the shared tables.
    turns: Indices  # (symmetries, features)
    read: Indices  # (tuples,): scratch.
    batch: NDArray[np.int64]


def new_trainable(layout: Layout, weights: Weights, turns: Indices) -> Trainable:
    sizes, starts, width = table_sizes(layout), weights.lookup.starts, weights.rows.shape[1]
    shapes: dict[object, list[int]] = {}
    for table in range(len(sizes)):
        readers = np.flatnonzero(layout.tables == table).tolist()
        features = layout.features_of(readers[0])
        shape = (*(features - features[0]), *layout.codes[features].ravel()) if len(features) > 1 else table
        shapes.setdefault(shape, []).extend(readers)
    shared, rates, end = np.zeros(len(starts), np.int32), np.zeros(len(starts), np.float32), sum(sizes)
    for readers in (readers for readers in shapes.values() if len(set(layout.tables[readers])) > 1):
        shared[readers], rates[readers] = end - starts[readers], min(_SHAPE_ALPHA / len(readers), 1)
        end += sizes[layout.tables[readers[0]]]
    rows, output = aligned((end, width), np.float32), aligned(weights.output.shape, np.float32)
    rows[: sum(sizes)], output[:] = weights.rows / SCALE, weights.output
    return Trainable(rows, output, weights.lookup, shared, rates, turns, starts.copy(), np.zeros(_BATCH, np.int64))


def randomise(output: Floats, seed: int, *, turned: bool) -> None:
    """Lanes that began alike would stay alike.

    Features that are not `turned` to the mover's view mean about the opposite to the other seat, so its head begins so.
    """
    rng, width = np.random.default_rng(seed % 2**64), output.shape[2]
    head, other = rng.normal(0, 0.5 / math.sqrt(width), (2, *output.shape[1:]))
    output[0::2], output[1::2] = head, head if turned else math.sqrt(1 - _OPPOSITE**2) * other - _OPPOSITE * head
    output[:, BIAS] = rng.normal(0, 0.3, width)


def publish(layout: Layout, trainable: Trainable, weights: Weights) -> None:
    tables = dict(zip(trainable.lookup.starts.tolist(), zip(layout.tables, trainable.shared, strict=True), strict=True))
    sizes, rows = table_sizes(layout), trainable.rows[: len(weights.rows)] * SCALE
    for start, (table, shared) in tables.items():
        if shared:
            rows[start : start + sizes[table]] += trainable.rows[start + shared :][: sizes[table]] * SCALE
    shrunk = quantise(rows, weights.rows)
    weights.output[:] = trainable.output * [1 / shrunk, shrunk, shrunk**2]


def fit(
    lanes: Lanes,
    _: Features,
    net: Trainable,
    samples: NDArray[np.void],
    steps: int,
    alpha: float,
    margins: bool,
    rng: Stream,
) -> float:
    """Learn from so many samples, drawn at random. Returns their mean squared error."""
    errors = 0.0
    for step in range(steps):
        if step % _BATCH == 0:
            for place in range(_BATCH):
                net.batch[place] = below(rng, samples.size)
                prefetch(samples, net.batch[place])
        sample = samples[net.batch[step % _BATCH]]
        head = 2 * _list_rows(net, sample, below(rng, len(net.turns))) + signed(sample["seat"])
        errors += _learn(lanes, net, head, sample["score"], alpha, margins) ** 2
    return errors / max(steps, 1)


def _list_rows(net: Trainable, sample: np.void, turn: int) -> int:
    """Returns the stage."""
    lookup, filled = net.lookup, 0
    for index in range(unsigned(net.read.size)):
        net.read[index] = lookup.starts[index]
    for feature in range(net.turns.shape[1]):
        value = unsigned(sample["features"][unsigned(net.turns[unsigned(turn), unsigned(feature)])])
        if value:
            filled += feature < lookup.stages.size - 1
            for one in range(unsigned(lookup.first[unsigned(feature)]), unsigned(lookup.first[unsigned(feature + 1)])):
                net.read[unsigned(lookup.members[one])] += lookup.steps[one, value]
    return signed(lookup.stages[filled])


def _learn(lanes: Lanes, net: Trainable, head: int, value: float, alpha: float, margins: bool) -> float:
    sums, first = zeros(lanes), HEAD_ROWS * head
    for index in range(unsigned(net.read.size)):
        sums += load(lanes, net.rows, net.read[index])
        if net.shared[index]:
            sums += load(lanes, net.rows, net.read[index] + net.shared[index])
    rate = min(_TUPLES_AT_FULL_RATE / net.read.size, 1.0)
    logit = read_out(lanes, net.output, head, sums)
    error = value - (0.5 + logit / 4 if margins else 1 / (1 + math.exp(-logit)))
    bias, linear = load(lanes, net.output, first + BIAS), load(lanes, net.output, first + LINEAR)
    squared, sums = load(lanes, net.output, first + SQUARED), sums + bias
    positive = if_positive(sums, sums, 0.0)
    slope = linear + squared * positive * 2.0
    squares = positive * positive
    gain = rate * net.read.size * total(slope * slope) + _HEAD_ALPHA * total(sums * sums + squares * squares)
    step = min(alpha, _LARGEST_GAIN / (gain + 1e-9)) * min(max(error, -_LARGEST_ERROR), _LARGEST_ERROR)
    store(net.output, first + BIAS, bias + slope * (step * _HEAD_ALPHA))
    store(net.output, first + LINEAR, linear + sums * (step * _HEAD_ALPHA))
    store(net.output, first + SQUARED, squared + squares * (step * _HEAD_ALPHA))
    change = slope * (step * rate)
    for index in range(unsigned(net.read.size)):
        row = signed(net.read[index])
        store(net.rows, row, load(lanes, net.rows, row) + change)
        if net.shared[index]:
            row += signed(net.shared[index])
            store(net.rows, row, load(lanes, net.rows, row) + change * net.rates[index])
    return error
