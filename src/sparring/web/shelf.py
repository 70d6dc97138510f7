"""The games that the app offers. A request chooses among them by name, and can reach no other."""

import dataclasses
import functools
import logging
import re
import threading
import typing
from collections.abc import Sequence
from pathlib import Path

from sparring.catalog import own_games
from sparring.catalog.games import GAMES, check_settings_form, load_game
from sparring.core.errors import GameError, SettingError, unknown
from sparring.core.language import tr
from sparring.core.position import Game
from sparring.core.settings import join_name, split_name
from sparring.core.user_code import is_python_file
from sparring.web import limits
from sparring.web.labels import in_labels

_FIRST = ("connect-four", "draughts", "2584", "tic-tac-toe", "othello", "sticks")


class Shelf:
    """The user's own files come first. Their games are checked only when an agent needs them."""

    def __init__(self, files: Sequence[str]) -> None:
        self.games: dict[str, Game] = {}
        self._used: set[Game] = set()
        self._checking = threading.Lock()
        for file in files:
            if not is_python_file(split_name(file)[0]):
                raise SettingError(f"{file} is not a .py file. Name only files of your own; the other games are there.")
            game = load_game(file)
            stem = re.sub(r"\W+", "-", Path(split_name(file)[0]).stem.lower())
            while stem in self.games or stem in GAMES:
                stem += "-own"
            self.games[stem] = game
        for name in dict.fromkeys([*_FIRST, *GAMES, *own_games.installed()]):
            try:
                self.games.setdefault(name, load_game(name))
            except GameError as error:
                logging.getLogger("sparring").warning("%s", error)
        self.find = functools.lru_cache(256)(self._find)

    def _find(self, text: str) -> Game:
        name, given = split_name(text)
        if name.lower() not in self.games:
            if is_python_file(name):
                raise SettingError(
                    tr("A request cannot name a file. Choose one of the games that Sparring was started with.")
                )
            check_settings_form(name, self.games)
            raise unknown("game", name[:80], self.games)
        base = self.games[name.lower()]
        if free := given.keys() & (base.settings.keys() - choosable(base).keys()):
            raise SettingError(tr("{name} cannot be set from here. Leave it out.", name=min(free)))
        preset = {key: value for key, value in base.settings.items() if key in split_name(str(base))[1]}
        if unheard_of := given.keys() - base.settings.keys():
            raise unknown("setting", min(unheard_of), base.settings, owner=name)
        try:
            return dataclasses.replace(base, _rules=own_games.configured(type(base._rules), name, preset | given))
        except SettingError as error:
            raise in_labels(error, base.settings) from error

    def name_of(self, game: Game) -> str:
        """What a request calls this game."""
        name = next(name for name, one in self.games.items() if _same_source(one, game))
        keys = {*split_name(str(game))[1], *split_name(str(self.games[name]))[1]} & choosable(game).keys()
        return join_name(name, {key: value for key, value in game.settings.items() if key in keys})

    def recorded(self, text: str) -> Game:
        """The game of a stored sitting or agent. No file is run for it."""
        source, given = split_name(text)
        for name, game in self.games.items():
            if source == str(game._file or name):
                return dataclasses.replace(game, _rules=own_games.configured(type(game._rules), name, given))
        raise SettingError(
            tr("This game is from {file}. Start Sparring with that file to open it.", file=Path(source).name)
        )

    def admit(self, game: Game, teacher: bool) -> None:
        """Note that this game may be compiled."""
        if not teacher and game not in self._used and len(self._used) >= limits.SETTINGS_FOR_PUPILS:
            raise limits.too_many(tr("The class has tried too many different settings. Choose the usual ones."))
        self._used.add(game)

    def vetted(self, game: Game) -> Game:
        if type(game._rules) in GAMES.values():
            return game
        with self._checking:
            return own_games.vetted(game)


def choosable(game: Game) -> dict[str, object]:
    """The type of each setting that a request may give. Free text is left out, since a game might read it as a path."""
    hints = typing.get_type_hints(type(game._rules))
    kinds = {key: hints[key] for key in game.settings}
    kinds = {
        key: typing.get_args(kind)[0] if type(None) in typing.get_args(kind) else kind for key, kind in kinds.items()
    }
    return {
        key: kind
        for key, kind in kinds.items()
        if kind in (int, float, bool) or typing.get_origin(kind) is typing.Literal
    }


def _same_source(one: Game, other: Game) -> bool:
    return type(one._rules) is type(other._rules) and one._named == other._named
