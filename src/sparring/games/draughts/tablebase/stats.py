"""Counts what the tablebases hold."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.games.draughts.squares import Squares
from sparring.games.draughts.tablebase import files
from sparring.games.draughts.tablebase.index import MOST_PIECES, Material, is_win, kept_materials, rooms, table_of
from sparring.games.draughts.variants import Variant
from sparring.games.profile import TablebaseReport
from sparring.util.settings import require

_SLICE = 1 << 22  # Counting widens each entry to eight bytes.


class Stats(NamedTuple):
    """Positions by their result for the side to move, and the most plies that each result takes."""

    win: int
    draw: int
    loss: int
    longest_win: int | None
    longest_loss: int | None


def count(variant: Variant, entries: NDArray[np.uint8], pieces: int) -> dict[Material, Stats]:
    found = {}
    for material in kept_materials(variant.squares, pieces):
        table = table_of(variant.squares, entries, material)
        parts = [np.bincount(table[first:][:_SLICE], minlength=256) for first in range(0, table.size, _SLICE)]
        counts = np.sum(parts, axis=0).tolist()
        wins, losses = (
            {entry - 1: many for entry, many in enumerate(counts) if entry and many and is_win(variant, entry) == won}
            for won in (True, False)
        )
        win, loss = sum(wins.values()), sum(losses.values())
        found[material] = Stats(
            win,
            _placements(variant.squares, *material) - win - loss,
            loss,
            max(wins, default=None),
            max(losses, default=None),
        )
    return found


def _placements(squares: Squares, men: int, kings: int, their_men: int, their_kings: int) -> int:
    room, back = rooms(squares)[0], squares.size // 2  # On its own back rank, a man can meet none of the other side's.
    of_men = sum(
        math.comb(back, home) * math.comb(room - back, men - home) * math.comb(room - men + home, their_men)
        for home in range(men + 1)
    )
    free = squares.count - men - their_men
    return of_men * math.comb(free, kings) * math.comb(free - kings, their_kings)


def describe(men: int, kings: int) -> str:
    words = f"{kings} king{'s' * (kings > 1)}", f"{men} {'men' if men > 1 else 'man'}"
    return ", ".join(word for word, many in zip(words, (kings, men), strict=True) if many)


def report(variant: Variant, pieces: int, progress: Callable[[float], None]) -> TablebaseReport:
    require("--pieces", pieces, 2, MOST_PIECES)
    began, kept = time.perf_counter(), files.load(variant, pieces)
    entries = files.make(variant, pieces, progress) if kept is None else kept
    seconds, counts = time.perf_counter() - began, count(variant, entries, pieces)
    classes = {"".join(map(str, material)): stats._asdict() for material, stats in counts.items()}
    rows = [
        [
            describe(*material[:2]),
            describe(*material[2:]),
            *(f"{one:,}" for one in stats[:3]),
            str(stats.longest_win or "-"),
        ]
        for material, stats in counts.items()
    ]
    headings = ["To move", "Against", "Won", "Drawn", "Lost", "Longest win, in plies"]
    return TablebaseReport(files.path_of(variant, pieces), entries.size, kept is None, seconds, classes, headings, rows)
