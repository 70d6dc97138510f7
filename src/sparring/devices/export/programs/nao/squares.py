"""The dark squares as bits of a padded bitboard, on which a diagonal step is always a shift by 4 or by 5.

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

BITS = 36
WAYS = 4, 5, -4, -5
PLACES = {(9 * rank + file) // 2: (rank, file) for rank in range(8) for file in range(rank % 2, 8, 2)}
NUMBERED = sorted(PLACES, key=lambda square: (-PLACES[square][0], square))  # From the top left, row by row.
RANKS = [sum(1 << square for square in PLACES if PLACES[square][0] == rank) for rank in range(8)]
DARK = sum(RANKS)
LONG_DIAGONAL = sum(1 << square for square, (rank, file) in PLACES.items() if rank == file)


def _ray(square, way):
    return [square + way] + _ray(square + way, way) if square + way in PLACES else []


RAYS = {square: {way: _ray(square, way) for way in WAYS} for square in PLACES}


def count(bits):
    return bin(bits).count("1")


def squares_of(bits):
    found = []
    while bits:
        lowest = bits & -bits
        found.append(lowest.bit_length() - 1)
        bits ^= lowest
    return found


def bits_of(squares):
    return sum(1 << square for square in squares)


def turned(square):
    """As the other side sees it."""
    return BITS - 1 - square
