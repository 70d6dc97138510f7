"""An n-tuple network: a board's value is the sum of one weight for each placement of each tuple."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.games.tiles.layout import MAX_RANK
from sparring.games.tiles.slides import BOARD
from sparring.jit.constant import Constant
from sparring.jit.intrinsics import ZERO, Memory, Vector, prefetch, vectorised, where

Weights = NDArray[np.float32]
Indices = NDArray[np.uint32]

MAX_TUPLE = 8
MAX_TUPLES = 16
FINE_BITS = 2
FINE = 1 << FINE_BITS
PAGE_BITS = 10
PAGE = 1 << PAGE_BITS  # Weights in a page of memory.
MAX_WEIGHTS = 2**32 - PAGE

_HASH_FACTORS = (0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D)  # Large odd numbers with well-mixed bits.


class Network(Constant):
    """The shape of a network. Each tuple has one lookup table (LUT), which all its `symmetries` share.

    With a `radix`, a multiple of 4, every pattern of ranks below it has a weight of its own, and higher ranks
    count as the highest. With radix 0, patterns are hashed into however many weights there are.
    """

    tuples: tuple[tuple[int, ...], ...]
    symmetries: tuple[tuple[int, ...], ...]
    radix: int

    @property
    def features(self) -> list[tuple[int, tuple[int, ...]]]:
        """Each placement, as its LUT and its cells."""
        return [
            (lut, tuple(symmetry[cell] for cell in cells))
            for lut, cells in enumerate(self.tuples)
            for symmetry in self.symmetries
        ]

    @property
    def count(self) -> int:
        """Weights read for one board."""
        return len(self.features)

    @property
    def offsets(self) -> list[int]:
        """Without hashing: where each LUT starts, and where the last one ends."""
        sizes = [math.ceil(self.radix ** len(cells) / PAGE) * PAGE for cells in self.tuples]
        return [sum(sizes[:lut]) for lut in range(len(sizes) + 1)]

    def store_lut(self, lut: int, values: NDArray[Any], weights: Weights) -> None:
        """Without hashing: set a LUT's weights from an array that has an axis for each cell's rank."""
        cells = len(self.tuples[lut])
        split = values.reshape((self.radix // FINE, FINE) * cells)
        ordered = split.transpose(*range(0, 2 * cells, 2), *range(1, 2 * cells, 2))
        weights[self.offsets[lut] :][: values.size] = ordered.ravel()


@vectorised
def locate(network: Network, board: Memory, size: Vector, indices: Memory) -> None:
    """Write the index of each of the board's weights, in an array of `size` weights.

    Each rank is split into a coarse part and its two low bits. The low bits choose the place within a page of
    memory, so boards that differ by a few small tiles share pages and cache lines.
    """
    ranks = board.load(BOARD)
    radix = network.radix or MAX_RANK + 1
    ranks = where(ranks < radix, ranks, radix - 1)
    coarse = _number(network, ranks >> FINE_BITS, radix // FINE)
    fine = _number(network, ranks & FINE - 1, FINE)
    luts = [lut for lut, _ in network.features]
    if network.radix:
        blocks = [FINE ** len(cells) for _, cells in network.features]
        indices.store(coarse * blocks + fine + [network.offsets[lut] for lut in luts])
        return
    longest = max(map(len, network.tuples))
    page = ((coarse << max(0, longest * FINE_BITS - PAGE_BITS)) + (fine >> PAGE_BITS)) * _HASH_FACTORS[0]
    page += [(lut + 1) * _HASH_FACTORS[1] % 2**32 for lut in luts]
    page = (page ^ page >> 15) * _HASH_FACTORS[2]
    start = (page.astype(np.uint64) * size >> 32).astype(np.uint32)
    indices.store(start ^ fine & PAGE - 1)


def _number(network: Network, digits: Vector, base: int) -> Vector:
    """Read each placement's cells as the digits of a number, the first being the highest."""
    padded = [(*[ZERO] * MAX_TUPLE, *cells)[-MAX_TUPLE:] for _, cells in network.features]
    halves = []
    for half in (slice(0, 4), slice(4, 8)):
        quads = digits.pick([cell for cells in padded for cell in cells[half]])
        # One multiplication adds each low byte, times the base, to its high byte.
        pairs = quads.view(np.uint16) * ((base << 8) + 1) >> 8
        halves.append(pairs.view(np.uint32) * ((base**2 << 16) + 1) >> 16)
    return halves[0] * base**4 + halves[1]


def prefetch_weights(network: Network, weights: Weights, indices: Indices) -> None:
    """Start bringing a board's weights into the cache."""
    for feature in range(network.count):
        prefetch(weights, indices[feature])


def total(network: Network, weights: Weights, indices: Indices) -> np.float32:
    """The value of the board whose weights lie at `indices`."""
    even = odd = np.float32(0)
    for pair in range(network.count // 2):
        even += weights[indices[2 * pair]]
        odd += weights[indices[2 * pair + 1]]
    if network.count % 2:
        even += weights[indices[network.count - 1]]
    return even + odd
