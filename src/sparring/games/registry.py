"""The built-in games. Each is imported when it is first asked for."""

import functools
import pkgutil
from typing import Any

from sparring.core.position import Game
from sparring.formats.game_files import GameFormat, Scoresheets
from sparring.games.profile import Profile

GAMES = {
    "sticks": "sticks:SticksProfile",
    "hexapawn": "hexapawn:HexapawnProfile",
    "tic-tac-toe": "tic_tac_toe:TicTacToeProfile",
    "connect-four": "connect_four.profile:ConnectFourProfile",
    "four-in-a-row": "four_in_a_row:FourInARowProfile",
    "othello": "othello.profile:OthelloProfile",
    "go": "go.profile:GoProfile",
    "2584": "tiles.profile:Profile2584",
    "2048": "tiles.profile:Profile2048",
    "draughts": "draughts.profile:DraughtsProfile",
}


@functools.cache
def profile_class(name: str) -> type[Profile[Any]]:
    found: type[Profile[Any]] = pkgutil.resolve_name(f"sparring.games.{GAMES[name]}")
    return found


def is_built_in(game: Game) -> bool:
    return game.name in GAMES and type(game.rules) is profile_class(game.name).rules_class


def profile_of(game: Game) -> Profile[Any]:
    """A user's own game gets the default profile, even if it has the name of a built-in one."""
    return (profile_class(game.name) if is_built_in(game) else Profile)(game)


def profiles() -> dict[str, Profile[Any]]:
    """That of every built-in game, with its usual settings."""
    return {name: (kind := profile_class(name))(Game(kind.rules_class())) for name in GAMES}


def file_formats() -> list[GameFormat]:
    """Every game's own formats for files of games."""
    return list(dict.fromkeys(one for profile in profiles().values() for one in profile.file_formats))


def scoresheets() -> dict[str, Scoresheets]:
    """The formats with comments and variations, by suffix."""
    return {one.suffix: one for one in file_formats() if isinstance(one, Scoresheets)}
