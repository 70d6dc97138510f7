"""Names and files to games."""

import dataclasses
import logging
import os
import re
from collections.abc import Container, Iterable
from pathlib import Path

from sparring.arena.outside.bridge import Bridge
from sparring.catalog import own_games
from sparring.core.position import Game
from sparring.core.rules import Rules
from sparring.games.registry import GAMES, is_built_in, profile_class, profile_of, profiles
from sparring.util.errors import GameError, SettingError, unknown
from sparring.util.language import tr
from sparring.util.paths import user_path
from sparring.util.settings import build, join_name, split_name
from sparring.util.text_input import latin
from sparring.util.user_code import SUFFIX, is_python_file

GameLike = str | os.PathLike[str] | Game | Rules | type[Rules]


def find_game(game: GameLike) -> Game:
    """The game with this name, in this file or with these rules. One that is not built in is checked first."""
    if isinstance(game, Game):
        return game
    found = load_game(game)
    return found if is_built_in(found) else own_games.checked(found)


def load_game(game: GameLike) -> Game:
    """The same without the check, so it is not yet safe to compile."""
    if isinstance(game, Game | Rules):
        return game if isinstance(game, Game) else Game(game)
    if isinstance(game, type) and issubclass(game, Rules):
        return Game(own_games.configured(game, game.__name__, {}))
    name, settings = split_name(os.fspath(game) if isinstance(game, os.PathLike) else str(game))
    if latin(name) in GAMES:
        return Game(build(profile_class(latin(name)).rules_class, name, settings))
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
    if known := next((profile for profile in profiles().values() if name.lower() in profile.other_names), None):
        raise SettingError(tr(known.other_names[name.lower()], name=name))
    raise unknown("game", name, [*GAMES, *installed])


def load_games(built_in: Iterable[str]) -> dict[str, Game]:
    """These games and then the installed ones, by name. One that does not load is left out, with a warning."""
    found = {}
    for name in dict.fromkeys([*built_in, *own_games.installed()]):
        try:
            found[name] = load_game(name)
        except GameError as error:
            logging.getLogger("sparring").warning("%s", error)
    return found


def find_recorded_game(text: str, folder: Path) -> Game:
    """The game that a file in `folder` names."""
    name, settings = split_name(text)
    return own_games.from_record(name, folder, settings) if is_python_file(name) else find_game(text)


def in_full(game: Game) -> str:
    """The game's name with every setting, so that a later change of a default cannot change its meaning."""
    settings = {key: value for key, value in game.settings.items() if isinstance(value, int | float | str)}
    return join_name(str(game._file or game._named or game.name), settings)


def in_short(recorded: str) -> str:
    """What `in_full` wrote, without the settings that a built-in game has anyway."""
    return str(load_game(recorded)) if split_name(recorded)[0] in GAMES else recorded


def with_settings(game: Game, recorded: str) -> Game | None:
    """The game that `in_full` wrote, if it is this one with any settings. No file is run for it."""
    source, given = split_name(recorded)
    if source != str(game._file or game._named or game.name):
        return None
    return dataclasses.replace(game, rules=own_games.configured(type(game.rules), game.name, given))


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


def bridge_for(game: Game) -> Bridge:
    """The way to the same game in OpenSpiel."""
    if bridge := profile_of(game).openspiel():
        return bridge
    shared = ", ".join(profile.in_openspiel for profile in profiles().values() if profile.in_openspiel)
    raise SettingError(f"OpenSpiel has no {game}. Both have {shared}.")
