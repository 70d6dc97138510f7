"""What is said at a real table, and how it is pronounced."""

import re

from sparring.core.position import Move, Position
from sparring.core.rules import CHANCE
from sparring.games.registry import profile_of
from sparring.table.status import seat_name
from sparring.util.language import capital, tr

_LETTERS = "abcdefghjklmnopqrst"
_SQUARE = r"[a-t]\d\d?"
_ROUTE = re.compile(rf"\b{_SQUARE}(?:[-:]{_SQUARE})*\b|(?<![\w-])\d\d?(?:-\d\d?|(?:x\d\d?)+)(?![\w-])")


def on_a_move(position: Position, move: Move, *, own: bool) -> str:
    """With `own`, an agent has chosen it, and someone has to make it on the board."""
    seat = capital(seat_name(position.game, position.turn))
    shown = position.game._shown(move)
    said = (
        tr("My move is {move}.", move=shown)
        if own and position.turn != CHANCE
        else tr("{seat} played {move}.", seat=seat, move=shown)
    )
    return " ".join([said, *profile_of(position.game).instructions(position, move, own=own)])


def pronounced(text: str) -> str:
    """The text for a speech engine, which would read 11-15 as a subtraction and a1 as an article and a number."""

    def square(name: str) -> str:
        if name.isdecimal():
            return name
        letters = dict(zip(_LETTERS, tr("A B C D E F G H J K L M N O P Q R S T").split(), strict=True))
        return tr("{letter}{number}", letter=letters.get(name[0], name[0]), number=name[1:])

    def route(found: re.Match[str]) -> str:
        first, *rest = map(square, re.split("[-:x]", found[0]))
        if not rest:
            return first
        if "-" not in found[0]:
            return tr("{origin} captures to {targets}", origin=first, targets=tr(", then ").join(rest))
        return tr("{origin} to {target}", origin=first, target=rest[-1])

    return re.sub(r"[:@]", ",", _ROUTE.sub(route, text))
