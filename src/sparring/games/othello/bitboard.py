"""Othello for two in compiled code: the mover's discs and the other side's, with four directions to a vector."""

from collections.abc import Callable

from sparring.core.random import wrapped
from sparring.jit.intrinsics import Vector, bit_count, vectorised, where

CELLS = 64
ALL = -1
_STEPS = 1, 8, 9, 7
_INNER = 0x7E7E7E7E7E7E7E7E
_MAY_BE_TRAPPED = (
    _INNER,
    ALL,
    _INNER,
    _INNER,
)  # A run that crosses the files cannot have a disc on the first or the last.
_QUADRANTS = 0x0F0F0F0F, 0xF0F0F0F0, 0x0F0F0F0F << 32, (0xF0F0F0F0 << 32) - (1 << 64)
SOLVED_AT_ONCE = 6  # With so few empty cells, plain alpha-beta is quicker than any ordering.

Solver = Callable[[int, int, int, int], int]


def _runs(start: Vector, theirs: Vector) -> tuple[Vector, Vector]:
    """In each direction and its opposite, the unbroken runs of their discs that begin beside `start` (Kogge-Stone)."""
    start, prey, doubled = start.pick([0] * 4), theirs.pick([0] * 4) & _MAY_BE_TRAPPED, [2 * step for step in _STEPS]
    up, down = prey & start << _STEPS, prey & start >> _STEPS
    up, down = up | prey & up << _STEPS, down | prey & down >> _STEPS
    pairs_up = prey & prey << _STEPS
    pairs_down = pairs_up >> _STEPS
    for _ in range(2):
        up, down = up | pairs_up & up << doubled, down | pairs_down & down >> doubled
    return up, down


def _united(lanes: Vector) -> Vector:
    halves = lanes.pick([0, 1]) | lanes.pick([2, 3])
    return halves.pick([0]) | halves.pick([1])


@vectorised
def open_cells(mine: Vector, theirs: Vector) -> Vector:
    up, down = _runs(mine, theirs)
    return _united(up << _STEPS | down >> _STEPS) & ((mine | theirs) ^ ALL)


@vectorised
def flips(mine: Vector, theirs: Vector, placed: Vector) -> Vector:
    up, down = _runs(placed, theirs)
    return _united(where((up << _STEPS & mine).differs(0), up, 0) | where((down >> _STEPS & mine).differs(0), down, 0))


def final_margin(mine: int, theirs: int) -> int:
    """The empty cells go to the winner."""
    lead, empty = bit_count(mine) - bit_count(theirs), CELLS - bit_count(mine | theirs)
    return lead + empty if lead > 0 else lead - empty if lead < 0 else 0


def odd_regions(empty: int) -> int:
    """The empty cells of the quadrants that have an odd number of them, where the mover may get the last move."""
    cells = 0
    for quadrant in _QUADRANTS:
        cells |= quadrant & -(bit_count(empty & quadrant) & 1)
    return cells & empty


def _with_last_cell(mine: int, theirs: int, alpha: int, beta: int) -> int:
    cell, lead = ~(mine | theirs), bit_count(mine) - bit_count(theirs)
    turned = flips(mine, theirs, cell)
    if turned:
        return lead + 1 + 2 * bit_count(turned)
    turned = flips(theirs, mine, cell)
    return lead - 1 - 2 * bit_count(turned) if turned else final_margin(mine, theirs)


def _one_more(solve_rest: Solver, by_parity: bool) -> Solver:
    """Compiled code cannot call itself, so each count of empty cells has a function of its own."""

    def solve(mine: int, theirs: int, alpha: int, beta: int) -> int:
        empty, sign = ~(mine | theirs), 1
        first = odd_regions(empty) if by_parity else empty
        for _ in range(2):  # The second time after a pass.
            best, left = -CELLS - 1, empty & open_cells(mine, theirs) if by_parity else empty
            while left and best < beta:
                cell = left & first if left & first else left
                cell &= wrapped(-cell)
                left ^= cell
                turned = flips(mine, theirs, cell)
                if turned:
                    best = max(best, -solve_rest(theirs ^ turned, mine ^ turned ^ cell, -beta, -max(alpha, best)))
            if best >= -CELLS:
                return sign * best
            mine, theirs, alpha, beta, sign = theirs, mine, -beta, -alpha, -1
        return final_margin(mine, theirs)

    return solve


def _solver_for(empties: int) -> Solver:
    return _one_more(_solver_for(empties - 1), empties > 2) if empties > 1 else _with_last_cell


# The margin under best play, or a bound on it outside the window, with `SOLVED_AT_ONCE` empty cells or fewer.
solve_last_cells = _solver_for(SOLVED_AT_ONCE)
