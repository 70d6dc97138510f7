"""The options of an environment's `reset`."""

from collections.abc import Mapping
from typing import Any

from sparring.core.position import Game, Position
from sparring.util.errors import PositionError, SettingError, unknown

POSITION = "position"


def checked(options: Mapping[str, Any] | None, *known: str) -> Mapping[str, Any]:
    if not isinstance(options, Mapping | None):
        raise SettingError(f'{options!r} is no dictionary of options. Give one such as {{"{POSITION}": TEXT}}.')
    for key in options or ():
        if key not in (POSITION, *known):
            raise unknown("option", str(key), (POSITION, *known))
    return options or {}


def start_of(game: Game, given: object) -> Position | None:
    """The position to start from, or None for the opening."""
    start = game.parse(given) if isinstance(given, str) else given
    if start is None:
        return None
    if not isinstance(start, Position):
        raise PositionError(f"{given!r} is not a position. Give a Position, or its text.")
    if start.game != game:
        raise PositionError(f"That position is of {start.game}. Give one of {game}.")
    if start.over:
        raise PositionError(f"The game is over in {start}. Start from an unfinished position.")
    return start
