"""What is said at a real table, and how it is pronounced."""

import re

from sparring.core.language import tr
from sparring.core.position import Move, Position
from sparring.core.rules import CHANCE
from sparring.games.draughts.moves import AS_KING, origin_of
from sparring.games.draughts.notation import victims_of
from sparring.games.draughts.rules import Draughts
from sparring.games.draughts.state import board_in
from sparring.table.status import capital, seat_name

_LETTERS = "abcdefghjklmnopqrst"
_SQUARE = r"[a-t]\d\d?"
_ROUTE = re.compile(rf"\b{_SQUARE}(?:[-:]{_SQUARE})*\b|(?<![\w-])\d\d?(?:-\d\d?|(?:x\d\d?)+)(?![\w-])")


def on_a_move(position: Position, move: Move, *, own: bool) -> str:
    """With `own`, an agent has chosen it, and someone has to make it on the board."""
    rules, seat = position.game._rules, capital(seat_name(position.game, position.turn))
    shown = position.game._shown(move)
    said = [
        tr("My move is {move}.", move=shown)
        if own and position.turn != CHANCE
        else tr("{seat} played {move}.", seat=seat, move=shown)
    ]
    if isinstance(rules, Draughts):
        board, code = board_in(position._state), move._code
        if own and (taken := victims_of(board, code)):
            said.append(tr("Take off {squares}.", squares=", ".join(rules.naming.each(taken))))
        if huffed := rules._narrate(position._state, code):
            said.append(tr("{huffed}, so take it off.", huffed=capital(huffed)))
        elif code & AS_KING and not board.kings >> origin_of(code) & 1:
            said.append(tr("It becomes a king."))
    return " ".join(said)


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
