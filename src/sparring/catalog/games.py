"""Names and files to games."""

import os
import re
from collections.abc import Container
from pathlib import Path

from sparring.catalog import own_games
from sparring.core.errors import SettingError, unknown
from sparring.core.language import tr
from sparring.core.position import Game
from sparring.core.rules import Rules
from sparring.core.settings import build, join_name, split_name
from sparring.core.typed import latin
from sparring.core.user_code import SUFFIX, is_python_file
from sparring.formats.atomic import user_path
from sparring.games.connect_four import ConnectFour
from sparring.games.draughts.rules import Draughts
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
    "draughts": Draughts,
}


GameLike = str | os.PathLike[str] | Game | Rules | type[Rules]


def find_game(game: GameLike) -> Game:
    """The game with this name, in this file or with these rules. One that is not built in is checked first."""
    if isinstance(game, Game):
        return game
    found = load_game(game)
    return found if type(found._rules) in GAMES.values() else own_games.vetted(found)


def load_game(game: GameLike) -> Game:
    """The same without the check, so it is not yet safe to compile."""
    if isinstance(game, Game | Rules):
        return game if isinstance(game, Game) else Game(game)
    if isinstance(game, type) and issubclass(game, Rules):
        return Game(own_games.configured(game, game.__name__, {}))
    name, settings = split_name(os.fspath(game) if isinstance(game, os.PathLike) else str(game))
    if kind := GAMES.get(latin(name)):
        return Game(build(kind, name, settings))
    if is_python_file(name):
        return own_games.from_file(name, user_path(name), settings)
    if point := (installed := own_games.installed()).get(name.lower()):
        return Game(own_games.configured(own_games.from_package(point), name, settings), name.lower())
    check_settings_form(name, {*GAMES, *installed})
    if name.lower().endswith(".pdn"):
        raise SettingError(
            tr(
                "{name} is a file of games. Run `sparring replay` on it, or `sparring analyse draughts --pdn`.",
                name=name,
            )
        )
    if os.path.isfile(f"{name}{SUFFIX}"):
        raise SettingError(tr("Unknown game {name!r}. For the file, write {name}{suffix}.", name=name, suffix=SUFFIX))
    if name.lower() in ("checkers", "шашки"):
        raise SettingError(tr("Unknown game {name!r}. Write draughts, or draughts:variant=english.", name=name))
    raise unknown("game", name, [*GAMES, *installed])


def find_recorded_game(text: str, folder: Path) -> Game:
    """The game that a file in `folder` names."""
    name, settings = split_name(text)
    return own_games.from_record(name, folder, settings) if is_python_file(name) else find_game(text)


def in_full(game: Game) -> str:
    """The game's name with every setting, so that a later change of a default cannot change its meaning."""
    settings = {key: value for key, value in game.settings.items() if isinstance(value, int | float | str)}
    return join_name(str(game._file or game._named or game.name), settings)


def check_settings_form(text: str, names: Container[str]) -> None:
    """Explain settings that stand alone, or that follow a known name in the wrong form."""
    name, colon, _ = text.partition(":")
    if colon and (name.lower() in names or is_python_file(name)):
        example = in_full(load_game(name)) if name.lower() in GAMES else ""
        raise SettingError(
            tr(
                "The settings of {name} cannot be read. Write one colon, then key=value, as in {example}.",
                name=name,
                example=example if ":" in example else f"{name}:key=value,key=value",
            )
        )
    if re.fullmatch(r"\w+=[\w,=]*", text):
        raise SettingError(
            tr("{text} is a setting, not a name. Join it to its game or agent with a colon: NAME:{text}", text=text)
        )
