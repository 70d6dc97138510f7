"""The self-taught evaluation: pattern tables.

Each window over the men picks a row of weights, as do the count of material and each king's square. The rows are
summed, and the sum is read out by weights that depend on the stage of the game. A row is held as one long integer with
16 bits to a weight, so that one addition adds all of its weights.
"""

import base64
import binascii
import functools
import struct
import zlib

from .settings import FIRST_KING, FIRST_PATTERN, KINGS_TOLD, ROWS, SCALE, SIDE_KINDS, STAGES, WIDTH, WINDOWS
from .squares import BITS, bits_of, count, squares_of, turned

_SIGNS = int("8000" * WIDTH, 16)
_UNPACK = struct.Struct(">%dh" % WIDTH).unpack
_AS_HEX = "%%0%dx" % (4 * WIDTH)


class DamagedWeights(Exception):
    pass


class _Cache(dict):
    def __init__(self, make):
        self._make = make

    def __missing__(self, key):
        value = self[key] = self._make(key)
        return value


class Evaluation(object):
    """The file has a comment line, and then, in base64 of zlib, the output as floats and the rows as signed bytes."""

    def __init__(self, path):
        floats = struct.Struct("<%df" % (2 * STAGES * WIDTH))
        try:
            with open(path, "rb") as file:
                file.readline()
                content = zlib.decompress(base64.b64decode(file.read()))
        except (EnvironmentError, TypeError, zlib.error):
            content = b""
        if len(content) != floats.size + ROWS * WIDTH:
            raise DamagedWeights(path)
        output, self._weights = floats.unpack_from(content), content[floats.size :]
        heads = [output[at : at + WIDTH] for at in range(0, len(output), WIDTH)]
        self._linear = [[weight / SCALE for weight in head] for head in heads[::2]]
        self._squared = [[weight / SCALE**2 for weight in head] for head in heads[1::2]]
        self._rows = _Cache(self._row)
        self._windows = [[self._window(number, colour) for number in range(len(WINDOWS))] for colour in range(2)]

    def _row(self, index):
        lanes = bytearray(2 * WIDTH)
        lanes[1::2] = self._weights[index * WIDTH : (index + 1) * WIDTH]
        unsigned = int(binascii.hexlify(lanes), 16)
        return unsigned - 2 * (unsigned & _SIGNS >> 8)

    def _window(self, number, colour):
        """Its mask over both sides' men, and its rows by what is under the mask."""
        squares = [turned(square) if colour else square for square in WINDOWS[number]]
        first = FIRST_PATTERN + number * 3 ** len(squares)
        return bits_of(squares) * (1 + (1 << BITS)), _Cache(functools.partial(self._pattern_row, first, squares))

    def _pattern_row(self, first, squares, men):
        index = 0
        for square in reversed(squares):
            index = 3 * index + (men >> square & 1) + 2 * (men >> BITS + square & 1)
        return self._rows[first + index]

    def __call__(self, board):
        """The logit of the mover's expected score."""
        mine, theirs, kings, colour = board
        own, other = mine & ~kings, theirs & ~kings
        men, own_men, other_men = own | other << BITS, count(own), count(other)
        total = sum([rows[men & mask] for mask, rows in self._windows[colour]], _SIGNS)
        material = (own_men * SIDE_KINDS + other_men) * KINGS_TOLD
        if kings:
            own_kings, other_kings = count(mine & kings), count(theirs & kings)
            material += min(own_kings, KINGS_TOLD - 1) * SIDE_KINDS + min(other_kings, KINGS_TOLD - 1)
            for square in squares_of(kings):
                total += self._rows[FIRST_KING + (turned(square) if colour else square) + BITS * (theirs >> square & 1)]
            stage = 5 + (own_kings > 0) + 2 * (other_kings > 0) + 3 * (count(mine | theirs) >= 8)
        else:
            stage = min(max(own_men + other_men - 4, 0) // 3, 5)
        sums = _UNPACK(binascii.unhexlify(_AS_HEX % (total + self._rows[material] ^ _SIGNS)))
        terms = zip(sums, self._linear[stage], self._squared[stage])
        return sum([value * (linear + squared * value if value > 0 else linear) for value, linear, squared in terms])
