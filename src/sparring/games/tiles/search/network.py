"""An n-tuple network: a board's value is the sum of one weight for each placement of each tuple."""

import itertools
import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.jit.constant import Constant
from sparring.jit.intrinsics import prefetch

Weights = NDArray[np.float32]
Indices = NDArray[np.uint32]
Cells = tuple[int, ...]

MAX_TUPLE = 8
MAX_TUPLES = 16
FINE_BITS = 2
FINE = 1 << FINE_BITS
RUN_BITS = 3
RUN = 1 << RUN_BITS  # The ranks of a tuple's own cell that lie side by side: half a cache line.
PAGE_BITS = 10
PAGE = 1 << PAGE_BITS  # Weights in a page of memory.
BLOCK = 4 * PAGE  # A hashed table of pairs is a whole number of these.
MAX_WEIGHTS = 2**32 - BLOCK


class Pair(NamedTuple):
    """One or two tuples, given by their LUTs, that have every cell but their `own` in `common`."""

    luts: tuple[int, ...]
    common: Cells
    own: Cells


class Network(Constant):
    """The shape of a network. Each tuple has one lookup table (LUT), which all its `symmetries` share.

    With a `radix`, a multiple of 4, every pattern of ranks below it has a weight of its own, and higher ranks
    count as the highest. With radix 0, patterns are hashed into however many weights there are.
    """

    tuples: tuple[Cells, ...]
    symmetries: tuple[Cells, ...]
    radix: int
    paired: bool = False  # Tuples that differ in one cell keep their weights in the same cache lines.
    downgrade: int = 0  # The rank from which tiles are seen with the gaps between their ranks closed.
    spacing: int = 1  # The least difference of ranks that keeps two different tiles from merging.
    stages: tuple[int, ...] = ()  # The ranks whose first tile begins a stage, which has a table of its own.
    folds: int = 1  # How many times its first size a hashed table has grown to.

    @property
    def pairs(self) -> list[Pair]:
        """Each tuple with the first later one that it can share lines with, or else alone."""
        found, left = [], dict(enumerate(self.tuples))
        while left:
            cells = left.pop(lut := min(left))
            pair = Pair((lut,), cells[:-1], cells[-1:])
            for other, theirs in left.items():
                if len(theirs) == len(cells) and len(own := set(cells) - set(theirs)) == 1:
                    common = tuple(cell for cell in cells if cell in theirs)
                    pair = Pair((lut, other), common, (*own, *set(theirs) - set(cells)))
                    del left[other]
                    break
            found.append(pair)
        return found

    @property
    def features(self) -> list[tuple[int, Cells]]:
        """Each placement, as its LUT and its cells. Where tuples are paired, the second of each pair comes last."""
        order = list(range(len(self.tuples)))
        if self.paired:
            order = [lut for member in (0, 1) for pair in self.pairs for lut in pair.luts[member:][:1]]
        return [(lut, tuple(image[cell] for cell in self.tuples[lut])) for lut in order for image in self.symmetries]

    @property
    def count(self) -> int:
        """Weights read for one board."""
        return len(self.features)

    @property
    def offsets(self) -> list[int]:
        """Without hashing: where each LUT starts, or each pair's, and where the last one ends."""
        sizes = [self.radix ** len(cells) for cells in self.tuples]
        if self.paired:
            ranks = math.ceil(self.radix / RUN) * RUN
            sizes = [self.radix ** len(pair.common) * len(pair.own) * ranks for pair in self.pairs]
        return [0, *itertools.accumulate(math.ceil(size / PAGE) * PAGE for size in sizes)]

    @property
    def tables(self) -> int:
        """One for each stage."""
        return len(self.stages) + 1

    def store_lut(self, lut: int, values: NDArray[Any], weights: Weights) -> None:
        """Without hashing or pairs: set a LUT's weights from an array that has an axis for each cell's rank."""
        by_rank = self._by_rank(lut, weights)
        by_rank[...] = values.reshape(by_rank.shape)

    def read_lut(self, lut: int, weights: Weights) -> Weights:
        """The reverse."""
        return self._by_rank(lut, weights).reshape((self.radix,) * len(self.tuples[lut]))

    def _by_rank(self, lut: int, weights: Weights) -> Weights:
        """A view of a LUT with two axes for each cell: its rank's coarse part, and its low bits."""
        cells = len(self.tuples[lut])
        stored = weights[self.offsets[lut] :][: self.radix**cells].reshape(
            (self.radix // FINE,) * cells + (FINE,) * cells
        )
        return stored.transpose([axis for cell in range(cells) for axis in (cell, cells + cell)])


def prefetch_weights(network: Network, weights: Weights, indices: Indices) -> None:
    """Start bringing a board's weights into the cache."""
    for feature in range(network.count):
        prefetch(weights, indices[feature])


def total(network: Network, weights: Weights, indices: Indices) -> np.float32:
    """The value of the board whose weights lie at `indices`."""
    first = second = third = fourth = np.float32(-0.0)  # Four sums, so that no addition waits for the last.
    for feature in range(0, network.count - 3, 4):
        first += weights[indices[feature]]
        second += weights[indices[feature + 1]]
        third += weights[indices[feature + 2]]
        fourth += weights[indices[feature + 3]]
    for feature in range(network.count // 4 * 4, network.count):
        first += weights[indices[feature]]
    return (first + second) + (third + fourth)
