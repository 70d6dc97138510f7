"""A pattern evaluation for any game: an n-tuple network whose entries are rows, as in an NNUE's first layer.

Each tuple of features picks one row of int8s by its pattern. The rows are summed in an accumulator, which is read out
both as it is and squared where it is positive, by the head for the stage of the game and the seat to move.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import signed, unsigned
from sparring.jit.simd import Floats, Lanes, if_positive, load, store, total, widened
from sparring.util.memory import aligned

Indices = NDArray[np.int32]
UNUSED = -1
SCALE = 64  # A row holds each weight times this.
BIAS, LINEAR, SQUARED, HEAD_ROWS = range(4)


class Layout(NamedTuple):
    """Which patterns there are. An agent file keeps these arrays."""

    tuples: Indices  # (tuples, longest): the features of each, padded with UNUSED.
    tables: Indices  # (tuples,): the table of rows that each reads. Mirror images share one.
    codes: Indices  # (features, values): a value's digit in a tuple of several. One alone reads the value itself.
    stages: Indices  # (counted + 1,): the stage, by how many of the first `counted` features are not zero.

    def digits(self, features: Indices) -> Indices:
        """(features, values): what each value of a tuple's features counts as."""
        return self.codes[features] if len(features) > 1 else np.arange(self.codes.shape[1], dtype=np.int32)[None]

    def radices(self, index: int) -> list[int]:
        return [int(top) + 1 for top in self.digits(self.features_of(index)).max(axis=1)]

    def features_of(self, index: int) -> Indices:
        return np.array([feature for feature in self.tuples[index] if feature != UNUSED], np.int32)


class Index(NamedTuple):
    """The layout, arranged for updates: the memberships of each feature in tuples."""

    starts: Indices  # (tuples,): the first row of each one's table.
    first: Indices  # (features + 1,): where each one's memberships begin.
    members: Indices  # (memberships,): the tuple.
    steps: Indices  # (memberships, values): what each value adds to the tuple's row.
    stages: Indices


class Weights(NamedTuple):
    rows: NDArray[np.int8]  # (rows, width)
    output: Floats  # (2 * stages, HEAD_ROWS, width)
    lookup: Index


class Accumulators(NamedTuple):
    """For each seat, the last position that was valued for it. The next is valued by what has changed since."""

    weights: Weights
    features: NDArray[np.int64]  # (features,): of the position to be valued.
    seen: NDArray[np.int64]  # (2, features)
    rows: Indices  # (2, tuples)
    sums: NDArray[np.int16]  # (2, width)
    filled: NDArray[np.int64]  # (2,): how many of the counted features are not zero.


def table_sizes(layout: Layout) -> list[int]:
    sizes = {
        table: int(np.prod(layout.radices(index), dtype=object)) for index, table in enumerate(layout.tables.tolist())
    }
    return [sizes[table] for table in range(len(sizes))]


def index_of(layout: Layout) -> Index:
    memberships: list[tuple[int, int, Indices]] = []
    for index in range(len(layout.tuples)):
        features, strides = layout.features_of(index), np.cumprod([1, *layout.radices(index)])
        memberships += zip(features, [index] * len(features), layout.digits(features) * strides[:-1, None], strict=True)
    owners, members, steps = zip(*sorted(memberships, key=lambda one: one[:2]), strict=True)
    first, starts = np.searchsorted(owners, np.arange(len(layout.codes) + 1)), np.cumsum([0, *table_sizes(layout)])
    return Index(*(np.array(one, np.int32) for one in (starts[layout.tables], first, members, steps, layout.stages)))


def new_weights(layout: Layout, index: Index, width: int) -> Weights:
    output = aligned((2 * (int(layout.stages.max()) + 1), HEAD_ROWS, width), np.float32)
    return Weights(aligned((sum(table_sizes(layout)), width), np.int8), output, index)


def new_accumulators(weights: Weights) -> Accumulators:
    features, starts = np.zeros((3, len(weights.lookup.first) - 1), np.int64), weights.lookup.starts
    sums = aligned((2, weights.rows.shape[1]), np.int16)
    return Accumulators(weights, features[0], features[1:], np.array([starts] * 2), sums, np.zeros(2, np.int64))


def refresh(lanes: Lanes, kept: Accumulators) -> None:
    """Sum both accumulators anew."""
    for seat in range(2):
        sums = load(lanes, kept.weights.rows, kept.rows[seat, 0])
        for index in range(1, kept.rows.shape[1]):
            sums += load(lanes, kept.weights.rows, kept.rows[seat, index])
        store(kept.sums, seat, sums)


def evaluate(lanes: Lanes, kept: Accumulators, seat: int) -> float:
    """The logit of the expected score, for the seat that sees `kept.features`."""
    for feature in range(kept.features.size):
        if kept.features[unsigned(feature)] != kept.seen[unsigned(seat), unsigned(feature)]:
            top = kept.weights.lookup.steps.shape[1] - 1
            update(lanes, kept, seat, feature, min(max(signed(kept.features[unsigned(feature)]), 0), top))
    return value(lanes, kept, seat)


def update(lanes: Lanes, kept: Accumulators, seat: int, feature: int, new: int) -> None:
    """Give a feature a new value in the seat's accumulator."""
    rows, lookup, side = kept.weights.rows, kept.weights.lookup, unsigned(seat)
    sums, old = load(lanes, kept.sums, seat), signed(kept.seen[side, unsigned(feature)])
    kept.seen[side, unsigned(feature)] = new
    if feature < lookup.stages.size - 1:
        kept.filled[side] += signed(new != 0) - signed(old != 0)
    for one in range(unsigned(lookup.first[unsigned(feature)]), unsigned(lookup.first[unsigned(feature + 1)])):
        member = unsigned(lookup.members[one])
        before = signed(kept.rows[side, member])
        after = before + signed(lookup.steps[one, unsigned(new)]) - signed(lookup.steps[one, unsigned(old)])
        kept.rows[side, member] = after
        sums += load(lanes, rows, after) - load(lanes, rows, before)
    store(kept.sums, seat, sums)


def value(lanes: Lanes, kept: Accumulators, seat: int) -> float:
    head = 2 * signed(kept.weights.lookup.stages[unsigned(kept.filled[unsigned(seat)])]) + seat
    return read_out(lanes, kept.weights.output, head, widened(load(lanes, kept.sums, seat)) * (1 / SCALE))


def read_out(lanes: Lanes, output: Floats, head: int, sums: Floats) -> float:
    sums = sums + load(lanes, output, HEAD_ROWS * head + BIAS)
    linear, squared = load(lanes, output, HEAD_ROWS * head + LINEAR), load(lanes, output, HEAD_ROWS * head + SQUARED)
    return total(sums * (linear + squared * if_positive(sums, sums, 0.0)))
