"""The lines of the 2584 course's arena shell, and its numbers for moves."""

import re
from typing import NamedTuple

from sparring.core.position import Game, Move, Position
from sparring.games.tiles.layout import CHOICE, DROPS, MAX_RANK, PENDING, RANK_STEP, SLIDES
from sparring.games.tiles.rules import Tiles
from sparring.util.text_input import tidy

ROLES = ("play", "evil")
NO_MOVE = 0xFFFFFFFF
_LINE = re.compile(
    r"match (?P<match>\S{1,200}) (?:open (?P<player>[^\s:]+):(?P<evil>\S+)|(?P<close>close)(?: .*)?"
    r"|(?P<role>play|evil) (?:(?P<ready>ready)|move (?:0x)?(?P<code>[0-9a-f]{1,8})"
    r"|(?P<take>take) turn(?: ?, ?drop (?P<tile>[0-9]{1,9}))?))",
    re.IGNORECASE | re.ASCII,
)


class Line(NamedTuple):
    """`verb` is open, close, ready, move or take. `number` is a move's code, or the tile to drop."""

    match: str
    verb: str
    seat: int
    number: int | None
    names: tuple[str, str]


def suits(game: Game) -> bool:
    """Whether the course's numbers fit the game, which must be a tile game on 4x4."""
    return isinstance(game.rules, Tiles) and game.rules.area == RANK_STEP


def read_line(text: str) -> Line | None:
    if not (found := _LINE.fullmatch(tidy(text))):
        return None
    verb = next((verb for verb in ("close", "ready", "take") if found[verb]), "move" if found["code"] else "open")
    number = int(found["code"], 16) if found["code"] else int(found["tile"]) if found["tile"] else None
    seat = ROLES.index((found["role"] or ROLES[0]).lower())
    return Line(found["match"], verb, seat, number, (found["player"], found["evil"]))


def move_line(match: str, seat: int, code: int) -> str:
    return f"match {match} {ROLES[seat]} move {code:x}"


def is_whole(move: Move) -> bool:
    """Whether the course has a number for it, which is then its own. Half a drop has none."""
    return move._code < CHOICE


def moves_for(position: Position, code: int) -> list[Move] | None:
    """The one or two moves that make this slide or drop, or None if it is not legal."""
    legal = {move._code: move for move in position.moves()}
    if code < CHOICE and code in legal:
        return [legal[code]]
    rank, cell = divmod(code, RANK_STEP)
    if code >= SLIDES and rank <= MAX_RANK and position._state[DROPS] and not position._state[PENDING]:
        half = legal.get(CHOICE + (1 + cell if getattr(position.game.rules, "blind", False) else rank))
        if half and (rest := moves_for(position.play(half), code)):
            return [half, *rest]
    return None
