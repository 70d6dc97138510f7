"""The games that the app offers. A request chooses among them by name, and can reach no other."""

import dataclasses
import functools
import re
import threading
import typing
from collections.abc import Sequence
from pathlib import Path

from sparring.catalog import own_games
from sparring.catalog.games import check_settings_form, load_game, load_games, with_settings
from sparring.core.position import Game
from sparring.games.registry import GAMES, is_built_in, profile_class
from sparring.util.errors import SettingError, unknown
from sparring.util.language import tr
from sparring.util.settings import join_name, split_name
from sparring.util.user_code import is_python_file
from sparring.web import limits
from sparring.web.labels import in_labels


class OfferedGames:
    """The user's own files come first. Their games are checked only when an agent needs them."""

    def __init__(self, files: Sequence[str]) -> None:
        self.named: dict[str, Game] = {}
        self._used: set[Game] = set()
        self._checking = threading.Lock()
        for file in files:
            if not is_python_file(split_name(file)[0]):
                raise SettingError(
                    tr("{file} is not a .py file. Name only files of your own; the other games are there.", file=file)
                )
            game = load_game(file)
            stem = re.sub(r"\W+", "-", Path(split_name(file)[0]).stem.lower())
            while stem in self.named or stem in GAMES:
                stem += "-own"
            self.named[stem] = game
        for name, game in load_games(sorted(GAMES, key=lambda name: profile_class(name).featured)).items():
            self.named.setdefault(name, game)
        self.find = functools.lru_cache(256)(self._find)

    def _find(self, text: str) -> Game:
        name, given = split_name(text)
        if name.lower() not in self.named:
            if is_python_file(name):
                raise SettingError(
                    tr("A request cannot name a file. Choose one of the games that Sparring was started with.")
                )
            check_settings_form(name, self.named)
            raise unknown("game", name[:80], self.named)
        base = self.named[name.lower()]
        if free := given.keys() & (base.settings.keys() - choosable(base).keys()):
            raise SettingError(tr("{name} cannot be set from here. Leave it out.", name=min(free)))
        preset = {key: value for key, value in base.settings.items() if key in split_name(str(base))[1]}
        if unheard_of := given.keys() - base.settings.keys():
            raise unknown("setting", min(unheard_of), base.settings, owner=name)
        try:
            return dataclasses.replace(base, rules=own_games.configured(type(base.rules), name, preset | given))
        except SettingError as error:
            raise in_labels(error, base) from error

    def name_of(self, game: Game) -> str:
        """What a request calls this game."""
        name = next(name for name, one in self.named.items() if _same_source(one, game))
        keys = {*split_name(str(game))[1], *split_name(str(self.named[name]))[1]} & choosable(game).keys()
        return join_name(name, {key: value for key, value in game.settings.items() if key in keys})

    def recorded(self, text: str) -> Game:
        """The game of a stored sitting or agent. No file is run for it."""
        if found := next(filter(None, (with_settings(game, text) for game in self.named.values())), None):
            return found
        raise SettingError(
            tr(
                "This game is from {file}. Start Sparring with that file to open it.",
                file=Path(split_name(text)[0]).name,
            )
        )

    def offered_as(self, recorded: str) -> str | None:
        """What a request calls a stored game, or None if it is not here."""
        try:
            return self.name_of(self.recorded(recorded))
        except SettingError:
            return None

    def admit(self, game: Game, teacher: bool) -> None:
        """Note that this game may be compiled."""
        if not teacher and game not in self._used and len(self._used) >= limits.SETTINGS_FOR_PUPILS:
            raise limits.too_many(tr("The class has tried too many different settings. Choose the usual ones."))
        self._used.add(game)

    def checked(self, game: Game) -> Game:
        if is_built_in(game):
            return game
        with self._checking:
            return own_games.checked(game)


def choosable(game: Game) -> dict[str, object]:
    """The type of each setting that a request may give. Free text is left out, since a game might read it as a path."""
    hints = typing.get_type_hints(type(game.rules))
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
    return type(one.rules) is type(other.rules) and one._named == other._named
