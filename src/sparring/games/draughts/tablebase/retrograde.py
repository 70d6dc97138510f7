"""Works out the tablebases backwards from the positions in which a side has no move."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import signed, unsigned
from sparring.core.rules import Moves
from sparring.games.draughts.moves import (
    AS_KING,
    MAX_MOVES,
    Board,
    after,
    capturers,
    empty_on,
    moves_given,
    origin_of,
)
from sparring.games.draughts.squares import Squares
from sparring.games.draughts.tablebase.index import (
    DRAWN,
    LONGEST,
    Material,
    Tablebase,
    is_win,
    kept_materials,
    length_for,
    look_up,
    materials,
    place_of,
    rooms,
    size_of,
    table_of,
)
from sparring.games.draughts.variants import BLACK, WHITE, Variant
from sparring.jit.intrinsics import lowest_bit
from sparring.jit.kernels import compiled
from sparring.util import stopping
from sparring.util.errors import SparringError

_SLICE = 1 << 18
_ROOM = MAX_MOVES + 1
_PURPOSE = "the tablebases' builder"


class _Group(NamedTuple):
    """One material: where it and its opposite start in the work, and the sets of squares for each kind of piece."""

    start: int
    opposite: int
    men: NDArray[np.int64]
    kings: NDArray[np.int64]
    their_men: NDArray[np.int64]
    their_kings: NDArray[np.int64]


class _Work(NamedTuple):
    """On one material and its opposite, with the other side to move. A step leads from each to the other."""

    finished: Tablebase
    entries: NDArray[np.uint8]
    open: NDArray[np.uint8]  # For each position, how many moves are not yet known to lose. Zero once it is settled.
    slowest: NDArray[np.uint8]  # Its entry if all of them do.
    moves: Moves  # Two lists.


def memory_for(squares: Squares, pieces: int) -> int:
    return length_for(squares, pieces) + 6 * max(size_of(squares, material) for material in materials(pieces))


def build(variant: Variant, pieces: int, on_progress: Callable[[float], None]) -> NDArray[np.uint8]:
    """The entries of all the tables up to so many pieces."""
    squares, done = variant.squares, 0
    tablebase = Tablebase(pieces, np.zeros(length_for(squares, pieces), np.uint8))
    for material in materials(pieces):
        if material <= (opposite := material[2:] + material[:2]):
            for one, entries in _solve(variant, tablebase, sorted({material, opposite})).items():
                done += entries.size
                if one in kept_materials(squares, pieces):
                    table_of(squares, tablebase.entries, one)[:] = entries
            on_progress(done / sum(size_of(squares, one) for one in materials(pieces)))
    return tablebase.entries


def _solve(variant: Variant, finished: Tablebase, pair: list[Material]) -> dict[Material, NDArray[np.uint8]]:
    size, kernel = size_of(variant.squares, pair[0]), compiled(work_on, variant, purpose=_PURPOSE, allocates=False)
    entries, still_open, slowest = np.zeros((3, len(pair) * size), np.uint8)
    work = _Work(finished, entries, still_open, slowest, np.zeros(2 * _ROOM, np.int64))
    starts = range(0, entries.size, size)
    groups = [_group(variant.squares, *one) for one in zip(pair, starts, reversed(starts), strict=True)]
    entry = last = 0
    while entry <= last:
        for group, first in itertools.product(groups, range(0, size, _SLICE)):
            stopping.check()
            last = max(last, kernel(work, group, entry, first, min(first + _SLICE, size)))
        if last >= LONGEST:
            raise SparringError(f"An ending with {sum(pair[0])} pieces is too long for a table. Use fewer pieces.")
        entry += 1
    return dict(zip(pair, entries.reshape(-1, size), strict=True))


def _group(squares: Squares, material: Material, start: int, opposite: int) -> _Group:
    bits = [1 << square for square in sorted(squares.places)]
    sets = [
        sorted(map(sum, itertools.combinations(bits[:room], count)))
        for count, room in zip(material, rooms(squares), strict=True)
    ]
    theirs = [[*map(squares.turned, one)] for one in sets[2:]]
    return _Group(start, opposite, *(np.array(one, np.int64) for one in (*sets[:2], *theirs)))


def work_on(variant: Variant, work: _Work, group: _Group, entry: int, first: int, end: int) -> int:
    """With `entry` 0, size the positions up. Otherwise pass on the news of those that have this entry.

    Returns the largest entry that was written.
    """
    largest = 0
    for index in range(first, end):
        if work.entries[unsigned(group.start + index)] != entry:
            continue
        rest, their_kings = index // group.their_kings.size, group.their_kings[index % group.their_kings.size]
        rest, their_men = rest // group.their_men.size, group.their_men[rest % group.their_men.size]
        men, kings = group.men[rest // group.kings.size], group.kings[rest % group.kings.size]
        if men + kings + their_men + their_kings != men | kings | their_men | their_kings:
            continue
        board = Board(signed(men | kings), signed(their_men | their_kings), signed(kings | their_kings), WHITE)
        if entry == DRAWN:
            largest = max(largest, _size_up(variant, work, board, group.start + index))
        else:
            work.open[group.start + index] = 0
            largest = max(largest, _pass_on(variant, work, board, entry, group.opposite))
    return largest


def _size_up(variant: Variant, work: _Work, board: Board, index: int) -> int:
    """Captures and crownings lead to finished tables. The other moves are counted, to be heard from later."""
    starters = capturers(variant, board)
    count = moves_given(variant, board, starters, work.moves)
    steps, draws, quickest, slowest = 0, 0, LONGEST + 1, 1
    for move in work.moves[:count]:
        if not starters and (move & AS_KING == 0 or board.kings >> origin_of(move) & 1):
            steps += 1
        else:
            entry = look_up(variant, work.finished, after(variant, board, signed(move)), work.moves[_ROOM:])
            if entry == DRAWN:
                draws = 1
            elif is_win(variant, entry):
                slowest = max(slowest, entry + 1)
            else:
                quickest = min(quickest, entry + 1)
    wins = quickest <= LONGEST
    work.open[index], work.slowest[index] = steps + (draws or wins) if steps else 0, slowest
    work.entries[index] = written = quickest if wins else DRAWN if steps or draws else slowest
    return written


def _pass_on(variant: Variant, work: _Work, board: Board, entry: int, opposite: int) -> int:
    """Tell each position from which one of Black's steps leads here."""
    largest, pieces, empty = 0, board.theirs, empty_on(variant, board)
    while pieces:
        square = lowest_bit(pieces)
        pieces &= pieces - 1
        king = board.kings >> square & 1
        for way in variant.squares.ways:
            origin = square + way if king or way > 0 else -1
            while origin >= 0 and empty >> origin & 1:
                both = 1 << origin | 1 << square
                before = Board(board.theirs ^ both, board.mine, board.kings ^ both * king, BLACK)
                largest = max(largest, _tell(variant, work, opposite + place_of(variant.squares, before), entry))
                origin = origin + way if king and variant.flying else -1
    return largest


def _tell(variant: Variant, work: _Work, index: int, entry: int) -> int:
    if not work.open[index]:
        return 0
    if is_win(variant, entry):
        work.open[index] -= 1
        if not work.open[index]:
            work.entries[index] = max(entry + 1, work.slowest[index])
    else:
        work.open[index] = 0
        work.entries[index] = min(entry + 1, work.entries[index] if work.entries[index] else LONGEST)
    return signed(work.entries[index])
