"""A position as a network sees it: each feature one-hot, and then an entry for each action."""

import functools

import numpy as np
from numpy.typing import NDArray

from sparring.core.rules import Rules, State

Bits = NDArray[np.int8]


def width_of(rules: Rules) -> int:
    """Of a mask. It takes two actions to choose between moves that share one."""
    return max(rules.actions, 2)


@functools.lru_cache
def _starts(ranges: tuple[int, ...]) -> NDArray[np.int64]:
    return np.cumsum([0, *ranges], dtype=np.int64)


def offsets_of(rules: Rules) -> NDArray[np.int64]:
    """(features + 1,): where each feature's entries begin, and then those of the actions."""
    return _starts(tuple(rules.feature_ranges))


def size_of(rules: Rules) -> int:
    return int(offsets_of(rules)[-1]) + width_of(rules)


def write_features(
    rules: Rules, state: State, seat: int, offsets: NDArray[np.int64], features: NDArray[np.int64], out: Bits
) -> None:
    """Set the ones in `out` (size,), which is all zeros. `features` is scratch space."""
    rules._observed_features(state, seat, features)
    for feature in range(features.size):
        out[min(offsets[feature] + max(features[feature], 0), offsets[feature + 1] - 1)] = 1


def observation(rules: Rules, state: State, seat: int) -> Bits:
    offsets, out = offsets_of(rules), np.zeros(size_of(rules), np.int8)
    rules._observed_features(state, seat, features := np.zeros(len(offsets) - 1, np.int64))
    out[np.clip(offsets[:-1] + features, offsets[:-1], offsets[1:] - 1)] = 1
    return out
