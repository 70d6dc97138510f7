"""Where a board's weights lie.

A table is far larger than the cache, so a board's value costs what its trips to memory do. Each rank is split into
a coarse part and its two low bits. The low bits choose the place within a page, so boards that differ by a few small
tiles share pages. Paired tuples also share cache lines, which halves the trips.
"""

import functools
import operator
from collections.abc import Sequence

import numpy as np

from sparring.games.tiles.layout import MAX_RANK
from sparring.games.tiles.search.network import (
    FINE,
    FINE_BITS,
    MAX_TUPLE,
    PAGE,
    PAGE_BITS,
    RUN,
    RUN_BITS,
    Cells,
    Network,
)
from sparring.games.tiles.slides import BOARD
from sparring.jit.intrinsics import ZERO, Memory, Vector, vectorised, where

_HASH_FACTORS = (0x9E3779B1, 0x85EBCA77, 0xC2B2AE3D, 0x27D4EB2F)  # Large odd numbers with well-mixed bits.


@vectorised
def locate(network: Network, board: Memory, size: Vector, indices: Memory) -> None:
    """Write the index of each of the board's weights, in an array of `size` weights."""
    tiles, top = board.load(BOARD), (network.radix or MAX_RANK + 1) - 1
    ranks = downgraded(network, tiles) if network.downgrade else tiles
    ranks = where(ranks < top, ranks, top)
    table = size // network.tables
    stage = sum(((tiles > rank - 1).bits().differs(0).astype(np.uint64) for rank in network.stages), size.like(0))
    start, fold = (stage * table).astype(np.uint32), table // network.folds
    if not network.paired:
        indices.store(_apart(network, ranks, fold) + start)
        return
    found = [_together(network, number, ranks, fold) for number in range(len(network.pairs))]
    for row, places in enumerate(places for member in (0, 1) for pair in found for places in pair[member:][:1]):
        indices.after(row * len(places)).store(places + start)


def downgraded(network: Network, ranks: Vector) -> Vector:
    """Tile downgrading (Guei, Chen and Wu, 2021), applied to every board, in learning as in play.

    A large tile falls by one rank for each missing rank between it and `downgrade`. So 8192, 1024 and 256 are seen
    as 512, 256 and 128 are, and what is learned early in a game serves late in it.
    """
    own = ranks.astype(np.uint32).like(1) << ranks.astype(np.uint32)
    present = own
    while len(present) > 1:
        half = len(present) // 2
        present = present.pick(range(half)) | present.pick(range(half, 2 * half))
    needed = functools.reduce(operator.or_, (present << step for step in range(network.spacing)))
    needed |= (1 << network.downgrade) - 1
    return ((own - 1) & needed).bit_counts().astype(np.uint8)


def _apart(network: Network, ranks: Vector, size: Vector) -> Vector:
    """Every placement's index, where each tuple has lines of its own."""
    luts, placements = zip(*network.features, strict=True)
    coarse, fine = _numbers(network, ranks, placements)
    if network.radix:
        blocks = [FINE ** len(cells) for cells in placements]
        return coarse * blocks + fine + [network.offsets[lut] for lut in luts]
    longest = max(map(len, network.tuples))
    page = (coarse << max(0, longest * FINE_BITS - PAGE_BITS)) + (fine >> PAGE_BITS)
    return _hashed(network, page, luts, size) ^ fine & PAGE - 1


def _together(network: Network, number: int, ranks: Vector, size: Vector) -> list[Vector]:
    """The indices of each tuple of a pair. The common cells choose a line, and its own cell a place in the line."""
    pair = network.pairs[number]
    images, width = network.symmetries, RUN * len(pair.own)
    coarse, fine = _numbers(network, ranks, [[image[cell] for cell in pair.common] for image in images])
    within, span = fine * width, FINE ** len(pair.common) * width
    owns = [ranks.pick([image[cell] for image in images]).astype(np.uint32) for cell in pair.own]
    if network.radix:
        line, far = coarse * span + within + network.offsets[number], network.radix ** len(pair.common) * width
        return [line + (own >> RUN_BITS) * far + (own & RUN - 1) + member * RUN for member, own in enumerate(owns)]
    page = coarse * max(1, span // PAGE) + (within >> PAGE_BITS)
    line = _hashed(network, page, [number] * len(images), size) ^ within & PAGE - 1
    return [line ^ (own >> RUN_BITS << PAGE_BITS) ^ own & RUN - 1 ^ member * RUN for member, own in enumerate(owns)]


def _hashed(network: Network, page: Vector, salts: Sequence[int], size: Vector) -> Vector:
    """An index below `size`, in one of the table's folds. Growth copies the first fold, and so changes no value."""
    page = page * _HASH_FACTORS[0] + [(salt + 1) * _HASH_FACTORS[1] % 2**32 for salt in salts]
    page = (page ^ page >> 15) * _HASH_FACTORS[2]
    start = (page.astype(np.uint64) * size >> 32).astype(np.uint32)
    if network.folds == 1:
        return start
    return start + (page * _HASH_FACTORS[3] >> 16 & network.folds - 1) * size.astype(np.uint32)


def _numbers(network: Network, ranks: Vector, placements: Sequence[Cells | list[int]]) -> tuple[Vector, Vector]:
    """Each placement's coarse parts read as the digits of a number, the first being the highest; then its low bits."""
    padded = [(*[ZERO] * MAX_TUPLE, *cells)[-MAX_TUPLE:] for cells in placements]

    def number(digits: Vector, base: int) -> Vector:
        halves = []
        for half in (slice(0, 4), slice(4, 8)):
            if all(cells[half][:3] == (ZERO,) * 3 for cells in padded):
                halves.append(digits.pick([cells[half][3] for cells in padded]).astype(np.uint32))
                continue
            quads = digits.pick([cell for cells in padded for cell in cells[half]])
            # One multiplication adds each low byte, times the base, to its high byte.
            pairs = quads.view(np.uint16) * ((base << 8) + 1) >> 8
            halves.append(pairs.view(np.uint32) * ((base**2 << 16) + 1) >> 16)
        return halves[0] * base**4 + halves[1]

    return number(ranks >> FINE_BITS, (network.radix or MAX_RANK + 1) // FINE), number(ranks & FINE - 1, FINE)
