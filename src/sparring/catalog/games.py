"""Names to games."""

import re
from collections.abc import Container

from sparring.core.errors import SettingError, unknown
from sparring.core.position import Game
from sparring.core.rules import Rules
from sparring.core.settings import build, split_name
from sparring.games.connect_four import ConnectFour
from sparring.games.four_in_a_row import FourInARow
from sparring.games.go import Go
from sparring.games.hexapawn import Hexapawn
from sparring.games.othello import Othello
from sparring.games.sticks import Sticks
from sparring.games.tic_tac_toe import TicTacToe
from sparring.games.tiles.rules import Game2048, Game2584

GAMES: dict[str, type[Rules]] = {
    "sticks": Sticks,
    "hexapawn": Hexapawn,
    "tic-tac-toe": TicTacToe,
    "connect-four": ConnectFour,
    "four-in-a-row": FourInARow,
    "othello": Othello,
    "go": Go,
    "2584": Game2584,
    "2048": Game2048,
}


def find_game(game: str | Game) -> Game:
    """The game with this name and these settings."""
    if isinstance(game, Game):
        return game
    name, settings = split_name(str(game))
    if name.lower() not in GAMES:
        check_settings_form(name, GAMES)
        raise unknown("game", name, GAMES)
    return Game(build(GAMES[name.lower()], name, settings))


def check_settings_form(text: str, names: Container[str]) -> None:
    """Explain settings that stand alone, or that follow a known name in the wrong form."""
    name, colon, _ = text.partition(":")
    if colon and name.lower() in names:
        raise SettingError(f"The settings of {name} cannot be read. Write one colon, then key=value,key=value.")
    if re.fullmatch(r"\w+=[\w,=]*", text):
        raise SettingError(f"{text} is a setting, not a name. Join it to its game or agent with a colon: NAME:{text}")
