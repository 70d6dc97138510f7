"""Works out the endgame tables backwards from the positions in which a side has no move."""

import itertools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core import stopping
from sparring.core.errors import SparringError
from sparring.core.kernels import compiled
from sparring.core.randomness import signed
from sparring.core.rules import Moves
from sparring.core.vectors import lowest_bit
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
from sparring.games.draughts.squares import PLACES, WAYS, turned
from sparring.games.draughts.variants import BLACK, WHITE, Variant
from sparring.search.draughts.endgames import (
    DRAWN,
    KING_SQUARES,
    MAN_SQUARES,
    STARTS,
    Material,
    index_of,
    is_win,
    length_for,
    look_up,
    materials,
    size_of,
)

_SLICE = 1 << 18
_LONGEST = 255


class _Group(NamedTuple):
    """One material, with its table's start and the sets of squares that each kind of piece can stand on."""

    start: int
    men: NDArray[np.int64]
    kings: NDArray[np.int64]
    their_men: NDArray[np.int64]
    their_kings: NDArray[np.int64]


class _Work(NamedTuple):
    entries: NDArray[np.uint8]
    open: NDArray[np.uint8]  # For each position, how many moves are not yet known to lose. Zero once it is settled.
    slowest: NDArray[np.uint8]  # Its entry if all of them do.
    moves: Moves


def build(variant: Variant, pieces: int, on_progress: Callable[[float], None]) -> NDArray[np.uint8]:
    """The entries of all the tables up to so many pieces."""
    length, done = length_for(pieces), 0
    entries, still_open, slowest = (np.zeros(length, np.uint8) for _ in range(3))
    work = _Work(entries, still_open, slowest, np.zeros(MAX_MOVES + 1, np.int64))
    kernel = compiled(work_on, variant, purpose="the endgame tables' builder", allocates=False)
    for material in materials(pieces):
        swapped = material[2:] + material[:2]
        if material > swapped:
            continue
        pair = [(_group(one), size_of(one)) for one in {material, swapped}]  # A step leads from each to the other.
        entry = last = 0
        while entry <= last:
            for group, size in pair:
                for first in range(0, size, _SLICE):
                    stopping.check()
                    last = max(last, kernel(work, group, entry, first, min(first + _SLICE, size)))
            if last >= _LONGEST:
                raise SparringError(f"An ending with {sum(material)} pieces is too long for a table. Use fewer pieces.")
            entry += 1
        done += sum(size for _, size in pair)
        on_progress(done / length)
    return work.entries


def _group(material: Material) -> _Group:
    sets = [
        np.array(sorted(map(sum, itertools.combinations([1 << square for square in sorted(PLACES)[:room]], count))))
        for count, room in zip(material, (MAN_SQUARES, KING_SQUARES) * 2, strict=True)
    ]
    theirs = [np.array([turned(squares) for squares in one.tolist()]) for one in sets[2:]]
    return _Group(int(STARTS[material]), *(one.astype(np.int64) for one in (*sets[:2], *theirs)))


def work_on(variant: Variant, work: _Work, group: _Group, entry: int, first: int, end: int) -> int:
    """With `entry` 0, size the positions up. Otherwise pass on the news of those that have this entry.

    Returns the largest entry that was written.
    """
    largest = 0
    for index in range(first, end):
        if work.entries[group.start + index] != entry:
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
            largest = max(largest, _pass_on(variant, work, board, entry))
    return largest


def _size_up(variant: Variant, work: _Work, board: Board, index: int) -> int:
    """Captures and crownings lead to finished tables. The other moves are counted, to be heard from later."""
    starters = capturers(variant, board)
    count = moves_given(variant, board, starters, work.moves)
    steps, draws, quickest, slowest = 0, 0, _LONGEST + 1, 1
    for move in work.moves[:count]:
        if not starters and (move & AS_KING == 0 or board.kings >> origin_of(move) & 1):
            steps += 1
        else:
            entry = look_up(work.entries, after(board, signed(move)))
            if entry == DRAWN:
                draws = 1
            elif is_win(variant, entry):
                slowest = max(slowest, entry + 1)
            else:
                quickest = min(quickest, entry + 1)
    wins = quickest <= _LONGEST
    work.open[index], work.slowest[index] = steps + (draws or wins) if steps else 0, slowest
    work.entries[index] = written = quickest if wins else DRAWN if steps or draws else slowest
    return written


def _pass_on(variant: Variant, work: _Work, board: Board, entry: int) -> int:
    """Tell each position from which one of Black's steps leads here."""
    largest, pieces, empty = 0, board.theirs, empty_on(board)
    while pieces:
        square = lowest_bit(pieces)
        pieces &= pieces - 1
        king = board.kings >> square & 1
        for way in WAYS:
            origin = square + way if king or way > 0 else -1
            while origin >= 0 and empty >> origin & 1:
                both = 1 << origin | 1 << square
                index = index_of(Board(board.theirs ^ both, board.mine, board.kings ^ both * king, BLACK))
                largest = max(largest, _tell(variant, work, index, entry))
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
        work.entries[index] = min(entry + 1, work.entries[index] if work.entries[index] else _LONGEST)
    return signed(work.entries[index])
