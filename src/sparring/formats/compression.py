"""Arrays compressed without loss: the first byte of every number, then the second and so on, through zlib.

High bytes are much alike, so they compress far better apart from the low ones.
"""

import math
import zlib
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from sparring.util.memory import aligned, check_budget

_LARGEST_RATIO = 1032  # Of zlib.
_TRIAL = 1 << 18  # Bytes, on which the strategies are tried.


def compress(array: NDArray[Any]) -> NDArray[np.uint8]:
    planes = np.ascontiguousarray(array).reshape(-1).view(np.uint8).reshape(-1, array.itemsize).T.ravel()
    # Looking for repeats pays in a table with equal rows. In noise it only takes long, and makes the codes worse.
    trial = np.concatenate([part[: _TRIAL // 16] for part in np.array_split(planes, 16)])
    strategy = min(zlib.Z_RLE, zlib.Z_DEFAULT_STRATEGY, key=lambda one: len(_deflated(trial, one)))
    return np.frombuffer(_deflated(planes, strategy), np.uint8)


def _deflated(data: NDArray[np.uint8], strategy: int) -> bytes:
    deflater = zlib.compressobj(strategy=strategy)
    return deflater.compress(data.data) + deflater.flush()


def expand(data: bytes, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Raises ValueError unless `data` holds exactly such an array."""
    width = np.dtype(dtype).itemsize
    if min(shape, default=0) < 0 or (size := width * math.prod(shape)) > _LARGEST_RATIO * len(data):
        raise ValueError("an impossible shape")
    check_budget(2 * size)
    try:
        planes = np.frombuffer(zlib.decompressobj().decompress(data, size + 1), np.uint8).reshape(width, size // width)
    except zlib.error as error:
        raise ValueError("not compressed data") from error
    array = aligned(shape, dtype)
    for place, plane in enumerate(planes):
        array.reshape(-1).view(np.uint8)[place::width] = plane
    return array
