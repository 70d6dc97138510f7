"""Random numbers that are the same compiled and uncompiled (SplitMix64)."""

import secrets
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.jit.constant import compiled_as
from sparring.util.settings import read_value, require

Stream = NDArray[np.uint64]

_ALL_BITS, _SIGN_BIT = 0xFFFFFFFFFFFFFFFF, 1 << 63
_STEP = 0x9E3779B97F4A7C15


@compiled_as(np.uint64)
def unsigned(number: Any) -> int:
    """The low 64 bits of a whole number."""
    return int(number) & _ALL_BITS


@compiled_as(np.int64)
def signed(number: Any) -> int:
    """A number of any width as an ordinary whole number, which NumPy's narrow types would let overflow."""
    return int(number)


@compiled_as(np.int64)
def wrapped(number: Any) -> int:
    """The low 64 bits of a whole number, with the highest as its sign, as compiled code holds a set of bits."""
    return (int(number) + _SIGN_BIT & _ALL_BITS) - _SIGN_BIT


def mix(number: int) -> int:
    """Scramble 64 bits, one to one."""
    bits = unsigned(number)
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _ALL_BITS
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _ALL_BITS
    return bits ^ bits >> 31


def combine(key: int, number: int) -> int:
    """A new 64-bit key from a key and a number. It also derives one seed from another."""
    return mix(mix(unsigned(key) + _STEP) ^ unsigned(number))


def seed_or_new(seed: int | None) -> int:
    """The user's seed, or else a new one that is short enough to type again."""
    if seed is None:
        return secrets.randbelow(1_000_000_000)
    seed = int(read_value("seed", seed, int))
    require("seed", seed, -(2**63), _ALL_BITS)
    return seed


def stream(seed: int) -> Stream:
    """A new sequence of random numbers. The array is its whole state."""
    return np.array([mix(seed)], np.uint64)


def uniform(source: Stream) -> float:
    """The next number, in [0, 1)."""
    source[0] = state = unsigned(source[0]) + _STEP & _ALL_BITS
    return signed(mix(state) >> 11) * 2.0**-53


def below(source: Stream, count: int) -> int:
    """The next whole number in [0, count)."""
    return int(uniform(source) * count)
