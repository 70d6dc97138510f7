"""Weights in an agent file. An n-tuple network's are in full, or if `compact` quantised to 16 bits with one scale."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

CHUNK = 1 << 20  # Weights converted at a time, so that a large network needs no second copy.
_DROPPED_BITS = 13  # Of a float32's 24, which leaves as many as a float16 has.


def rounded(weights: NDArray[np.float32]) -> NDArray[np.float32]:
    """With the precision of 16-bit floats and the range of 32-bit ones, so that they compress to under half."""
    bits = weights.view(np.uint32) + np.uint32(1 << _DROPPED_BITS - 1)
    return np.where(np.isfinite(weights), (bits >> _DROPPED_BITS << _DROPPED_BITS).view(np.float32), weights)


def weight_arrays(
    weights: NDArray[np.float32], errors: NDArray[np.float32], compact: bool, step: float = 0.0
) -> dict[str, NDArray[Any]]:
    """`errors` are temporal coherence's sums, or empty. Quantised weights lie at least `step` apart."""
    if not compact:
        return {"weights": weights} | ({"errors": errors} if errors.size else {})
    scale = max(max(float(weights.max()), -float(weights.min()), 1e-6) / np.iinfo(np.int16).max, step)
    flat, steps = weights.reshape(-1), np.empty(weights.size, np.int16)
    for start in range(0, steps.size, CHUNK):
        steps[start : start + CHUNK] = np.rint(flat[start : start + CHUNK] / scale)
    return {"weights": steps.reshape(weights.shape), "scale": np.array([scale], np.float32)}


def weight_types(weights: tuple[int, ...], errors: tuple[int, ...] | None, compact: bool) -> dict[str, object]:
    """The type and shape of each of `weight_arrays`, for weights and errors of these shapes."""
    if compact:
        return {"weights": (np.int16, weights), "scale": (np.float32, (1,))}
    return {"weights": (np.float32, weights), **({"errors": (np.float32, errors)} if errors else {})}
