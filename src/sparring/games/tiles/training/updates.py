"""Moves a board's weights towards a target: by plain TD or by temporal coherence, with weight promotion."""

import functools
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.games.tiles.search.network import Indices, Network, Weights
from sparring.jit.intrinsics import Memory, Vector, vectorised, where

TINY = np.float32(1e-20)  # Gives a weight with no errors yet a coherence of 1.
_SIDE_BY_SIDE = 8


class Config(NamedTuple):
    """How to learn. The return looks `steps` slides ahead, and each later error counts `decay` times less."""

    rate: float
    coherence: bool
    steps: int
    decay: float
    restarts: int
    placer: int
    carousel: int = 0
    promotion: bool = False


class Parameters(NamedTuple):
    """What is learned. Threads may share it, without locks (Hogwild)."""

    weights: Weights
    errors: NDArray[np.float32]  # For temporal coherence: each weight's sum of errors, then of their sizes.


def update(
    network: Network, config: Config, params: Parameters, indices: Indices, error: np.float32, shares: Weights
) -> None:
    """Move a board's value towards its target."""
    step = np.float32(config.rate / network.count) * error
    if config.coherence:
        weigh_errors(network, params.errors, indices, error, shares)
        for feature in range(network.count):
            move_weight(network, config, params.weights, indices[feature], step * shares[feature])
    else:
        for feature in range(network.count):
            move_weight(network, config, params.weights, indices[feature], step)


@vectorised
def weigh_errors(network: Network, errors: Memory, indices: Memory, error: Vector, shares: Memory) -> None:
    """Write each weight's share of a full step, and add the error to its sums.

    Under temporal coherence (Beal and Smith, 1999) a weight moves only as far as its past errors agreed in sign.
    That share is capped at 1, since another thread may have written one of its two sums and not yet the other.
    """
    added = error.join(abs(error))
    for first in range(0, network.count, _SIDE_BY_SIDE):
        found = []
        for feature in range(first, min(first + _SIDE_BY_SIDE, network.count)):
            sums = errors.after(indices.after(feature).load(1).astype(np.uint64) * 2)
            found.append(sums.load(2))
            sums.store(found[-1] + added)
        both = functools.reduce(lambda one, other: one.join(other), found)
        signed, size = (abs(both.pick(range(half, len(both), 2))) + TINY for half in (0, 1))
        shares.after(first).store(signed / where(size > signed, size, signed))


def move_weight(network: Network, config: Config, weights: Weights, place: np.uint32, step: np.float32) -> None:
    """With weight promotion (Jaskowski, 2018), the later stages' weights follow until they have moved by themselves."""
    old = weights[place]
    weights[place] = old + step
    if network.tables > 1 and config.promotion:
        table = weights.size // network.tables
        for later in range(np.int64(place) + table, weights.size, table):
            if weights[later] != old:
                break
            weights[later] = old + step
