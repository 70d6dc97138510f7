"""The dark squares as bits of a padded bitboard, and their names.

A spare bit follows every other rank, so that a step is always the same shift, and a step over the side of the board
lands on no square. The steps are 5 and 6 on 10x10, which takes 55 bits, and 4 and 5 on 8x8:

    8      32    33    34    35
    7   27    28    29    30
    6      23    24    25    26
    5   18    19    20    21
    4      14    15    16    17
    3    9    10    11    12
    2       5     6     7     8
    1    0     1     2     3
         a  b  c  d  e  f  g  h
"""

import re
import string
from collections.abc import Iterator

from sparring.jit.constant import Constant
from sparring.jit.intrinsics import reversed_bits
from sparring.util.language import tr


class Squares(Constant):
    """Those of a board with so many ranks."""

    size: int

    @property
    def large(self) -> bool:
        return self.size > 8

    @property
    def count(self) -> int:
        return self.size**2 // 2

    @property
    def bits(self) -> int:
        return self.count + self.size // 2

    @property
    def men(self) -> int:
        """Each side's, at the start."""
        return (self.count - self.size) // 2

    @property
    def left(self) -> int:
        """A step up the board. Its negative leads down."""
        return self.size // 2

    @property
    def right(self) -> int:
        return self.left + 1

    @property
    def ways(self) -> tuple[int, ...]:
        return self.left, self.right, -self.left, -self.right

    @property
    def places(self) -> dict[int, tuple[int, int]]:
        """Each square's rank and file, from 0."""
        dark = ((rank, file) for rank in range(self.size) for file in range(rank % 2, self.size, 2))
        return {((self.size + 1) * rank + file) // 2: (rank, file) for rank, file in dark}

    @property
    def ranks(self) -> tuple[int, ...]:
        return tuple(sum(1 << at for at, place in self.places.items() if place[0] == rank) for rank in range(self.size))

    @property
    def dark(self) -> int:
        return sum(self.ranks)

    @property
    def bottom(self) -> int:
        return self.ranks[0]

    @property
    def top(self) -> int:
        return self.ranks[-1]

    @property
    def long_diagonal(self) -> int:
        return sum(1 << square for square, (rank, file) in self.places.items() if rank == file)

    def turned(self, bits: int) -> int:
        """The squares as the other side sees them."""
        return reversed_bits(bits, self.bits)

    def way_between(self, origin: int, target: int) -> int:
        """The step that leads from one square to another, or 0 if no diagonal joins them."""
        up, across = (to - at for at, to in zip(self.places[origin], self.places[target], strict=True))
        return (target - origin) // abs(up) if abs(up) == abs(across) != 0 else 0

    def between(self, origin: int, target: int) -> int:
        """The squares that a piece passes on its way along a diagonal."""
        way = self.way_between(origin, target)
        return sum(1 << square for square in range(origin + way, target, way)) if way else 0

    # Names

    @property
    def files(self) -> tuple[str, ...]:
        return tuple(string.ascii_lowercase[: self.size])

    @property
    def names(self) -> dict[int, str]:
        return {square: f"{self.files[file]}{rank + 1}" for square, (rank, file) in self.places.items()}

    @property
    def numbered(self) -> tuple[int, ...]:
        """As PDN numbers them: from the top left, row by row."""
        return tuple(sorted(self.places, key=lambda square: (-self.places[square][0], square)))

    @property
    def numbers(self) -> dict[int, int]:
        return {square: number for number, square in enumerate(self.numbered, 1)}

    @property
    def _by_name(self) -> dict[str, int]:
        return {name: square for square, name in self.names.items()}

    def named(self, name: str) -> int | None:
        """The dark square with this lower-case name or PDN number, if there is one."""
        if name.isdecimal():
            return self.numbered[int(name) - 1] if len(name) < 4 and 1 <= int(name) <= self.count else None
        return self._by_name.get(name)

    def why_none(self, name: str) -> str:
        if name[:1] in self.files and re.fullmatch("[1-9]0?", name[1:]) and int(name[1:]) <= self.size:
            return tr("{square} is a light square", square=name)
        return tr("{square} is off the {size}x{size} board", square=name, size=self.size)


SMALL, LARGE = Squares(8), Squares(10)


def squares_of(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def step(bits: int, way: int) -> int:
    """Each square moved one step. The caller masks off what leaves the board."""
    return bits << way if way > 0 else bits >> -way


def slide(bits: int, way: int, empty: int) -> int:
    """The squares, and the empty ones up to seven steps from them in one direction (a Kogge-Stone fill)."""
    bits |= step(bits, way) & empty
    empty &= step(empty, way)
    bits |= step(bits, 2 * way) & empty
    empty &= step(empty, 2 * way)
    return bits | step(bits, 4 * way) & empty
