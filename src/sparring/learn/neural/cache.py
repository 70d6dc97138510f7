"""The network's recent outputs. A search meets much of the last one's tree again, and every game the same openings."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import combine, signed, unsigned
from sparring.evaluation.neural import Activations, Net, forward
from sparring.jit.simd import Floats

_MOST_ENTRIES, _MOST_OUTPUTS = 1 << 14, 1 << 19


class Cache(NamedTuple):
    """The weights keep changing, so an entry lasts only for as many lookups as there are entries."""

    keys: NDArray[np.int64]  # (entries,)
    expiries: NDArray[np.int64]  # (entries,)
    outputs: Floats  # (entries, outputs)
    lookups: NDArray[np.int64]  # (1,)


def new_cache(net: Net) -> Cache:
    outputs = int(net.sizes[0]["outputs"])
    entries = min(_MOST_ENTRIES, 1 + _MOST_OUTPUTS // outputs)
    keys, expiries = np.zeros((2, entries), np.int64)
    return Cache(keys, expiries, np.zeros((entries, outputs), np.float32), np.zeros(1, np.int64))


def cached_forward(net: Net, cache: Cache, activations: Activations, weight_set: int) -> None:
    key = weight_set
    for index in range(activations.features.size):
        key = signed(combine(key, activations.features[index]))
    entry = signed(unsigned(key) % unsigned(cache.keys.size))
    cache.lookups[0] += 1
    if cache.keys[entry] != key or cache.expiries[entry] < cache.lookups[0]:
        forward(net, Activations(activations.features, activations.units, cache.outputs[entry]), weight_set)
        cache.keys[entry], cache.expiries[entry] = key, cache.lookups[0] + cache.keys.size
    for index in range(activations.outputs.size):
        activations.outputs[index] = cache.outputs[entry, index]
