"""Counts what the endgame tables hold."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.games.draughts.variants import Variant
from sparring.search.draughts.endgames import KING_SQUARES, MAN_SQUARES, STARTS, Material, is_win, materials, size_of

_HOME = KING_SQUARES - MAN_SQUARES  # On its own back rank, a man can meet none of the other side's.


class Tally(NamedTuple):
    """Positions by their result for the side to move, and the most plies that each result takes."""

    win: int
    draw: int
    loss: int
    longest_win: int | None
    longest_loss: int | None


def count(variant: Variant, entries: NDArray[np.uint8], pieces: int) -> dict[Material, Tally]:
    found = {}
    for material in materials(pieces):
        counts = np.bincount(entries[STARTS[material] :][: size_of(material)]).tolist()
        wins, losses = (
            {entry - 1: many for entry, many in enumerate(counts) if entry and many and is_win(variant, entry) == won}
            for won in (True, False)
        )
        win, loss = sum(wins.values()), sum(losses.values())
        found[material] = Tally(
            win, _placements(*material) - win - loss, loss, max(wins, default=None), max(losses, default=None)
        )
    return found


def _placements(men: int, kings: int, their_men: int, their_kings: int) -> int:
    of_men = sum(
        math.comb(_HOME, home)
        * math.comb(MAN_SQUARES - _HOME, men - home)
        * math.comb(MAN_SQUARES - men + home, their_men)
        for home in range(men + 1)
    )
    free = KING_SQUARES - men - their_men
    return of_men * math.comb(free, kings) * math.comb(free - kings, their_kings)


def describe(men: int, kings: int) -> str:
    words = f"{kings} king{'s' * (kings > 1)}", f"{men} {'men' if men > 1 else 'man'}"
    return ", ".join(word for word, many in zip(words, (kings, men), strict=True) if many)
