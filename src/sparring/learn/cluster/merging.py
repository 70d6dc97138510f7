"""Pools the changes that several copies have made to one array of weights. They travel as sparse updates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.jit.intrinsics import lowest_bit
from sparring.jit.kernels import always_compiled
from sparring.jit.simd import Floats

Mask = NDArray[np.int64]
_WORD = 64
_OVERSHOOT = 1.25  # Of a change that all copies made. Less wastes their games; more makes the weights swing.


class Patch(NamedTuple):
    """A value for each weight whose bit is set in `mask`. In a large network, a round changes few."""

    mask: Mask
    values: Floats


def prepare() -> None:
    """Compile."""
    one = np.ones(1, np.float32)
    merge(one, [changed(one, one)])


def changed(weights: Floats, before: Floats) -> Patch:
    """The weights that differ from before."""
    mask = np.zeros(-(-weights.size // _WORD), np.int64)
    _compare(weights.reshape(-1), before.reshape(-1), mask)
    return _read(weights, mask)


def whole(weights: Floats) -> Patch:
    bits = np.zeros(-(-weights.size // _WORD) * _WORD, bool)
    bits[: weights.size] = True
    return Patch(np.packbits(bits, bitorder="little").view(np.int64), weights.flatten())


def apply(weights: Floats, patch: Patch) -> None:
    _copy(weights.reshape(-1), patch.mask, patch.values, True)


def merge(weights: Floats, patches: Sequence[Patch], *, last: bool = False) -> Patch:
    """Move each weight by its copies' changes, and return the result for them.

    A change that only one copy made counts in full. Where several have changed a weight, they have mostly learned the
    same thing, so their sum would overshoot. The `last` merge takes their mean, since no later round corrects it.
    """
    mask, starts = np.stack([patch.mask for patch in patches]), np.cumsum([0, *(one.values.size for one in patches)])
    values = np.concatenate([patch.values for patch in patches])
    _pool(weights.reshape(-1), mask, values, starts, 1.0 if last else _OVERSHOOT)
    return _read(weights, np.bitwise_or.reduce(mask))


def _read(weights: Floats, mask: Mask) -> Patch:
    values = np.empty(int(np.bitwise_count(mask.view(np.uint64)).sum()), np.float32)
    _copy(weights.reshape(-1), mask, values, False)
    return Patch(mask, values)


@always_compiled("the merging of weights")
def _compare(weights: Floats, before: Floats, mask: Mask) -> None:
    whole_words = weights.size // _WORD
    for word in range(whole_words):
        bits = np.int64(0)
        for bit in range(_WORD):
            place = np.uint64(word * _WORD + bit)
            bits |= np.int64(weights[place] != before[place]) << bit
        mask[word] = bits
    for last in range(whole_words * _WORD, weights.size):
        mask[whole_words] |= np.int64(weights[last] != before[last]) << last % _WORD


@always_compiled("the merging of weights")
def _copy(weights: Floats, mask: Mask, values: Floats, into_weights: bool) -> None:
    at = 0
    for word in range(mask.size):
        bits = mask[word]
        while bits:
            if into_weights:
                weights[word * _WORD + lowest_bit(bits)] = values[at]
            else:
                values[at] = weights[word * _WORD + lowest_bit(bits)]
            at += 1
            bits ^= 1 << lowest_bit(bits)


@always_compiled("the merging of weights")
def _pool(weights: Floats, mask: Mask, values: Floats, starts: NDArray[np.int64], overshoot: float) -> None:
    sums, counts = np.zeros(_WORD, np.float32), np.zeros(_WORD, np.int64)
    for word in range(mask.shape[1]):
        touched = 0
        for copy in range(mask.shape[0]):
            bits = mask[copy, word]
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
