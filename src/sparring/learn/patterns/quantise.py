"""Turns the floats of training into the engine's int8s."""

import numpy as np
from numpy.typing import NDArray

from sparring.jit.simd import Floats

_LARGEST_ENTRY = 127


def quantise(rows: Floats, target: NDArray[np.int8]) -> Floats:
    """Round the rows, which this spoils, into the target. Returns the factor by which each lane was shrunk to fit.

    The caller makes up for it in the read-out. Clipping would be worse, since the largest rows are often the commonest.
    """
    shrunk: Floats = np.maximum(np.maximum(rows.max(axis=0), -rows.min(axis=0)) / _LARGEST_ENTRY, 1)
    rows /= shrunk
    target[:] = np.rint(rows, out=rows)
    return shrunk
