"""Pools the changes that several copies have made to one array of weights."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.kernels import always_compiled
from sparring.core.lanes import Floats
from sparring.core.vectors import lowest_bit

Marks = NDArray[np.int64]
_WORD = 64
_OVERSHOOT = 1.25  # Of a change that all copies made. Less wastes their games; more makes the weights swing.


class Patch(NamedTuple):
    """A value for each weight whose bit is set in `marks`. In a large table, a round changes few."""

    marks: Marks
    values: Floats


def prepare() -> None:
    """Compile."""
    one = np.ones(1, np.float32)
    merge(one, [changed(one, one)])


def changed(weights: Floats, before: Floats) -> Patch:
    """The weights that differ from before."""
    marks = np.zeros(-(-weights.size // _WORD), np.int64)
    _compare(weights.reshape(-1), before.reshape(-1), marks)
    return _read(weights, marks)


def whole(weights: Floats) -> Patch:
    bits = np.zeros(-(-weights.size // _WORD) * _WORD, bool)
    bits[: weights.size] = True
    return Patch(np.packbits(bits, bitorder="little").view(np.int64), weights.flatten())


def apply(weights: Floats, patch: Patch) -> None:
    _copy(weights.reshape(-1), patch.marks, patch.values, True)


def merge(weights: Floats, patches: Sequence[Patch], *, last: bool = False) -> Patch:
    """Move each weight by its copies' changes, and return the result for them.

    A change that only one copy made counts in full. Where several have changed a weight, they have mostly learned the
    same thing, so their sum would overshoot. The `last` merge takes their mean, since no later round corrects it.
    """
    marks, starts = np.stack([patch.marks for patch in patches]), np.cumsum([0, *(one.values.size for one in patches)])
    values = np.concatenate([patch.values for patch in patches])
    _pool(weights.reshape(-1), marks, values, starts, 1.0 if last else _OVERSHOOT)
    return _read(weights, np.bitwise_or.reduce(marks))


def _read(weights: Floats, marks: Marks) -> Patch:
    values = np.empty(int(np.bitwise_count(marks.view(np.uint64)).sum()), np.float32)
    _copy(weights.reshape(-1), marks, values, False)
    return Patch(marks, values)


@always_compiled("the merging of weights")
def _compare(weights: Floats, before: Floats, marks: Marks) -> None:
    whole_words = weights.size // _WORD
    for word in range(whole_words):
        bits = np.int64(0)
        for bit in range(_WORD):
            place = np.uint64(word * _WORD + bit)
            bits |= np.int64(weights[place] != before[place]) << bit
        marks[word] = bits
    for last in range(whole_words * _WORD, weights.size):
        marks[whole_words] |= np.int64(weights[last] != before[last]) << last % _WORD


@always_compiled("the merging of weights")
def _copy(weights: Floats, marks: Marks, values: Floats, into_weights: bool) -> None:
    at = 0
    for word in range(marks.size):
        bits = marks[word]
        while bits:
            if into_weights:
                weights[word * _WORD + lowest_bit(bits)] = values[at]
            else:
                values[at] = weights[word * _WORD + lowest_bit(bits)]
            at += 1
            bits ^= 1 << lowest_bit(bits)


@always_compiled("the merging of weights")
def _pool(weights: Floats, marks: Marks, values: Floats, starts: NDArray[np.int64], overshoot: float) -> None:
    sums, counts = np.zeros(_WORD, np.float32), np.zeros(_WORD, np.int64)
    for word in range(marks.shape[1]):
        touched = 0
        for copy in range(marks.shape[0]):
            bits = marks[copy, word]
            touched |= bits
            while bits:
                bit = lowest_bit(bits)
                sums[bit] += values[starts[copy]] - weights[word * _WORD + bit]
                counts[bit] += 1
                starts[copy] += 1
                bits ^= 1 << bit
        while touched:
            bit = lowest_bit(touched)
            weights[word * _WORD + bit] += sums[bit] * min(1.0, overshoot / counts[bit])
            sums[bit], counts[bit] = 0, 0
            touched ^= 1 << bit
