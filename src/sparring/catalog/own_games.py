"""Games that are not built in: a user's file or class, or one from an installed package.

Each is checked before kernels first rely on it. A mark named after a digest of the rules remembers that.
"""

from __future__ import annotations

import dataclasses
import inspect
import logging
import os
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING

from sparring.catalog import marks, trust
from sparring.core.position import Game
from sparring.core.rules import Rules
from sparring.jit.digest import digest
from sparring.util.errors import FileError, GameError, SettingError, SparringError
from sparring.util.language import tr
from sparring.util.settings import build
from sparring.util.user_code import blame, cause, defined_in, run_file

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINTS = "sparring.games"

_CHECK_SECONDS = 0.6
_COMPANIONS_NAMED = 5
_log = logging.getLogger("sparring")


def from_file(name: str, path: Path, settings: Mapping[str, object]) -> Game:
    if not path.exists():
        raise FileError(tr("The game file {name} does not exist. Check the path.", name=name))
    game = _defined(name, path, settings, alone=False)
    trust.note_run(path)
    return game


def from_record(name: str, folder: Path, settings: Mapping[str, object]) -> Game:
    """The game that a file in `folder` names. Opening a file never runs code that the user has not run before."""
    short = PureWindowsPath(name).name
    places = [path for path in (Path(name), folder / short, Path(short)) if os.path.isfile(path)]
    if known := next(filter(None, map(trust.known_copy, places)), None):
        return checked(_defined(str(known), known, settings, alone=not trust.companions(known)))
    if others := [other.name for path in places[:1] for other in trust.companions(path)]:
        raise FileError(
            tr(
                "This game is from {file}, which uses {others}. They were never run here as they are now. "
                "If you trust them all, name the game with --game.",
                file=short,
                others=", ".join(others[:_COMPANIONS_NAMED]),
            )
        )
    raise FileError(
        tr("This game is from {file}, which is not here or was never run here. Name it with --game.", file=short)
    )


def _defined(name: str, path: Path, settings: Mapping[str, object], *, alone: bool) -> Game:
    found = defined_in(run_file(path, GameError, alone=alone), lambda kind: issubclass(kind, Rules))
    if len(found) != 1:
        names = " and ".join(kind.__name__ for kind in found)
        several = f"several games, {names}. Keep one, or start the others' names with an underscore"
        raise GameError(f"{name} defines {several if found else 'no game. Write a subclass of sparring.Rules in it'}.")
    return Game(configured(found[0], name, settings), name, path.resolve())


def installed() -> dict[str, EntryPoint]:
    from importlib.metadata import entry_points

    return {point.name.lower(): point for point in entry_points(group=ENTRY_POINTS)}


def from_package(point: EntryPoint) -> type[Rules]:
    try:
        kind = point.load()
    except Exception as error:
        raise GameError(
            f"The installed game {point.name} does not load: {cause(error)}. Reinstall or remove its package."
        ) from error
    if not (isinstance(kind, type) and issubclass(kind, Rules)):
        raise GameError(
            f"The installed game {point.name} is no subclass of sparring.Rules. Mend its entry point, {point.value}."
        )
    return kind


def configured(kind: type[Rules], name: str, settings: Mapping[str, object]) -> Rules:
    """The rules with these settings. A `ValueError` from the game's `__post_init__` refuses them."""
    if inspect.isabstract(kind):
        missing = ", ".join(f"{method}()" for method in sorted(kind.__abstractmethods__))
        raise GameError(f"{name}: {kind.__name__} lacks {missing}. A game needs start, turn, moves, play and score.")
    for field in dataclasses.fields(kind):
        if field.default is dataclasses.MISSING:
            raise GameError(
                f"{name}: the setting {field.name} has no plain default. Write it like {field.name}: int = 3."
            )
    for key in settings.keys() - {field.name for field in dataclasses.fields(kind)}:
        if isinstance(value := vars(kind).get(key), int | float | str):
            raise SettingError(
                f"{key} is not a setting of {name}. To make it one, write {key}: {type(value).__name__} = {value!r}."
            )
    try:
        return build(kind, name, settings)
    except SparringError:
        raise
    except (ValueError, AssertionError) as error:
        raise SettingError(
            f"{name} refuses these settings ({blame(error)}): {str(error) or 'choose others'}"
        ) from error
    except Exception as error:
        raise GameError(
            f"{blame(error) or name}: {cause(error)}. Settings are frozen, so work out all else in a property."
        ) from error


def checked(game: Game) -> Game:
    """The game, once it is known to be safe to compile."""
    if not marks.exists(digest(game.rules)):
        from sparring.contract.check import check_safety
        from sparring.contract.violation import Violation

        _log.warning("Checking %s, which is new or has changed.", game)
        try:
            check_safety(game, _CHECK_SECONDS)
        except Violation as violation:
            raise GameError(str(violation)) from violation.__cause__
        remember(game, safe=True)
    return game


def remember(game: Game, *, safe: bool) -> None:
    """Note a check's verdict. A longer check may find what a shorter one missed."""
    (marks.make if safe else marks.remove)(digest(game.rules))
