"""Finds out which piece is whose in a game that does not say, by watching random moves."""

import contextlib
import functools
import random
from collections import Counter

from sparring.core.position import Game
from sparring.core.rules import CHANCE

_MOST_PLIES = 300
_ENOUGH_MOVES = 5


@functools.lru_cache(64)
def own_pieces(game: Game) -> list[int] | None:
    """For each seat, a kind of piece that its moves put down and no other seat's do, as an index into the looks.

    None if the seats share their pieces, as they do seeds, sticks or tiles.
    """
    with contextlib.suppress(Exception):  # A fault in a user's rules is reported when their game is played.
        return _watched(game)
    return None


def _watched(game: Game) -> list[int] | None:
    rules, chance = game.rules, random.Random(0)
    if rules.geometry is None or game.seats == 1:
        return None
    pieces = {kind for kind, look in enumerate(rules.geometry.looks) if look.label.strip()}
    placed = [Counter[int]() for _ in range(game.seats)]
    position = start = game.start()
    for _ in range(0 if start.over or len(pieces) < game.seats else _MOST_PLIES):
        reached = position.play(chance.choice(position.moves()))
        if position.turn != CHANCE:
            changes = zip(rules.cells(position._state), rules.cells(reached._state), strict=True)
            placed[position.turn].update(pieces.intersection(new for old, new in changes if new != old))
        if found := _exclusive(placed):
            return found
        position = start if reached.over else reached
    return None


def _exclusive(placed: list[Counter[int]]) -> list[int] | None:
    """Each seat's commonest piece among those that only it has placed, once all have placed theirs often enough."""
    found = []
    for own in placed:
        alone = [kind for kind, _ in own.most_common() if sum(kind in other for other in placed) == 1]
        if not alone or own[alone[0]] < _ENOUGH_MOVES:
            return None
        found.append(alone[0])
    return found
