"""The 32 dark squares as bits of a number, and their names.

A spare bit follows ranks 1, 3, 5 and 7, so that a step is always a shift by 4 or 5, and a step over the side of the
board lands on no square:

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

from collections.abc import Iterator

from sparring.core.language import tr

BITS = 36
LEFT, RIGHT = 4, 5  # Steps up the board. Their negatives lead down.
WAYS = (LEFT, RIGHT, -LEFT, -RIGHT)
FILES = "abcdefgh"

PLACES = {(9 * rank + file) // 2: (rank, file) for rank in range(8) for file in range(rank % 2, 8, 2)}
NAMES = {square: f"{FILES[file]}{rank + 1}" for square, (rank, file) in PLACES.items()}
BY_NAME = {name: square for square, name in NAMES.items()}
# As PDN numbers them, from 1 on b8 to 32 on g1.
NUMBERED = tuple(sorted(PLACES, key=lambda square: (-PLACES[square][0], square)))
NUMBERS = {square: number for number, square in enumerate(NUMBERED, 1)}

DARK = sum(1 << square for square in PLACES)
RANKS = tuple(sum(1 << square for square, place in PLACES.items() if place[0] == rank) for rank in range(8))
BOTTOM, TOP = RANKS[0], RANKS[7]
LONG_DIAGONAL = sum(1 << square for square, (rank, file) in PLACES.items() if rank == file)


def squares_of(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1


def listed(bits: int) -> str:
    """The squares' names, as a sentence has them."""
    *rest, last = sorted(NAMES[square] for square in squares_of(bits))
    return tr("{rest} and {last}", rest=", ".join(rest), last=last) if rest else last


def square_named(name: str) -> int | None:
    """The dark square with this lower-case name or PDN number, if there is one."""
    if name.isdecimal():
        return NUMBERED[int(name) - 1] if len(name) < 4 and 1 <= int(name) <= len(NUMBERED) else None
    return BY_NAME.get(name)


def why_no_square(name: str) -> str:
    light = len(name) == 2 and name[0] in FILES and name[1] in "12345678"
    return tr("{square} is a light square", square=name) if light else tr("{square} is off the 8x8 board", square=name)


def way_between(origin: int, target: int) -> int:
    """The step that leads from one square to another, or 0 if no diagonal joins them."""
    up, across = (to - at for at, to in zip(PLACES[origin], PLACES[target], strict=True))
    return (target - origin) // abs(up) if abs(up) == abs(across) != 0 else 0


def between(origin: int, target: int) -> int:
    """The squares that a piece passes on its way along a diagonal."""
    way = way_between(origin, target)
    return sum(1 << square for square in range(origin + way, target, way)) if way else 0


def step(bits: int, way: int) -> int:
    """Each square moved one step. The caller masks off what leaves the board."""
    return bits << way if way > 0 else bits >> -way


def slide(bits: int, way: int, empty: int) -> int:
    """The squares, and the empty ones that a flying king reaches from them in one direction."""
    bits |= step(bits, way) & empty
    empty &= step(empty, way)
    bits |= step(bits, 2 * way) & empty
    empty &= step(empty, 2 * way)
    return bits | step(bits, 4 * way) & empty


def turned(bits: int) -> int:
    """The squares as the other side sees them."""
    bits = (bits & 0x3FFFF) << 18 | bits >> 18
    bits = (bits & 0x007FC01FF) << 9 | bits >> 9 & 0x007FC01FF
    bits = (bits & 0x0381C0E07) << 6 | bits & 0x1C0E07038 | bits >> 6 & 0x0381C0E07
    return (bits & 0x249249249) << 2 | bits & 0x492492492 | bits >> 2 & 0x249249249
