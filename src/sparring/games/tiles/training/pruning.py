"""Fits a large network into a small file, by dropping the weights that matter least and rounding the rest.

The file has a bit for each weight, which says whether it is kept, and then the kept ones as 16-bit steps away from the
weight that all began at. Both are compressed by zlib.
"""

import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.games.tiles.layout import SLIDES
from sparring.games.tiles.rules import Tiles
from sparring.games.tiles.search.batch import ILLEGAL
from sparring.games.tiles.search.network import Network, Weights
from sparring.games.tiles.training import kernel
from sparring.games.tiles.training.updates import Config, Parameters
from sparring.jit.kernels import compiled
from sparring.learn.quantisation import CHUNK
from sparring.util.memory import aligned

ARRAYS = {"kept": np.uint8, "steps": np.uint8, "scale": np.float32}
_STEPS_IN_A_WEIGHT = 48  # Of typical size. Finer steps would crowd out more than they are worth.
_READS_A_BYTE, _MOST_SLIDES = 4, 40_000_000  # Slides played to see which weights are read.
_BITS_A_WEIGHT = 12  # A first guess.
_SAMPLE = 1 << 20


def pack(rules: Tiles, network: Network, weights: Weights, start: float, placer: int, size: int) -> dict[str, Any]:
    """Arrays of up to `size` bytes. Dropping a weight costs its reads times its squared distance from `start`."""
    worth = _reads(rules, network, weights, placer, min(_READS_A_BYTE * size, 4 * weights.size, _MOST_SLIDES))
    for part, own in zip(_chunks(worth), _chunks(weights), strict=True):
        part += 0.5  # One that was not read may be read yet.
        part *= np.square(own - np.float32(start))
    sample = np.sort(worth[np.random.default_rng(0).integers(worth.size, size=_SAMPLE)])[::-1]
    count, refined = 8 * size / _BITS_A_WEIGHT, False
    while True:
        least = sample[min(int(count / worth.size * _SAMPLE), _SAMPLE - 1)] if count >= 1 else np.inf
        arrays = _arrays(weights, worth, least, start)
        used = sum(array.nbytes for array in arrays.values())
        if count < 1 or (used <= size and (refined or not least)):
            return arrays
        count, refined = count * min(size / used, 2) * 0.995, True


def _arrays(weights: Weights, worth: Weights, least: float, start: float) -> dict[str, NDArray[Any]]:
    bits = np.concatenate([np.packbits(part > least) for part in _chunks(worth)])
    kept = np.concatenate([own[part > least] for part, own in zip(_chunks(worth), _chunks(weights), strict=True)])
    kept -= np.float32(start)
    sizes = np.abs(kept) if kept.size else np.zeros(1)
    scale = max(float(sizes.mean()) / _STEPS_IN_A_WEIGHT, float(sizes.max()) / np.iinfo(np.int16).max, 1e-6)
    planes = np.rint(kept / scale).astype("<i2").view(np.uint8).reshape(-1, 2).T  # The high bytes are much alike.
    return {"kept": _squeezed(bits), "steps": _squeezed(planes), "scale": np.array([scale], np.float32)}


def _squeezed(data: NDArray[np.uint8]) -> NDArray[np.uint8]:
    squeezer = zlib.compressobj(strategy=zlib.Z_RLE)
    return np.frombuffer(squeezer.compress(data.tobytes()) + squeezer.flush(), np.uint8)


def unpack(arrays: Mapping[str, NDArray[Any]], start: float, weights: Weights) -> None:
    """Fill in `weights`. Raises ValueError for arrays that do not fit it."""
    bits = _expanded(arrays["kept"], weights.size // 8)
    low, high = _expanded(arrays["steps"], 2 * int(np.bitwise_count(bits).sum())).reshape(2, -1)
    (scale,), done = arrays["scale"], 0
    for first, own in enumerate(_chunks(weights)):
        places = np.flatnonzero(np.unpackbits(bits[first * CHUNK // 8 :][: CHUNK // 8]).view(bool))
        these = slice(done, done + places.size)
        own.fill(start)
        with np.errstate(all="ignore"):
            own[places] = (high[these].astype(np.int16) << 8 | low[these]) * scale + np.float32(start)
        done += places.size


def _expanded(data: NDArray[np.uint8], size: int) -> NDArray[np.uint8]:
    try:
        found = zlib.decompressobj().decompress(data.data, size + 1)
    except zlib.error as error:
        raise ValueError("not compressed data") from error
    if len(found) != size:
        raise ValueError("the wrong length")
    return np.frombuffer(found, np.uint8)


def _chunks(array: Weights) -> list[Weights]:
    return [array[first : first + CHUNK] for first in range(0, array.size, CHUNK)]


def _reads(rules: Tiles, network: Network, weights: Weights, placer: int, slides: int) -> Weights:
    """How often each weight is read in so many slides of the network's own play."""
    (config, params, lanes), reads = (
        kernel.without_learning(network, weights, placer),
        aligned(weights.shape, np.float32),
    )
    count = compiled(count_reads, rules.without_evil, network, purpose="the pruning of a network", allocates=False)
    for _ in range(slides // lanes.scores.size + 1):
        count(config, params, lanes, reads)
    return reads


def count_reads(
    rules: Tiles, network: Network, config: Config, params: Parameters, lanes: kernel.Lanes, out: Weights
) -> None:
    for _ in range(kernel.WATCHED_ROUNDS):
        kernel.learn(rules, network, config, params, lanes, 1)
        for item in range(lanes.state.size * SLIDES):
            if lanes.batch.q[item] > ILLEGAL:
                for feature in range(network.count):
                    out[lanes.batch.indices[item, feature]] += 1
