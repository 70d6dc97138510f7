"""Games that are not built in: a user's file or class, or one from an installed package.

Each is checked with bounds checks on before it first runs without them. An empty file in the data folder, named
after a digest of the rules, remembers that.
"""

from __future__ import annotations

import contextlib
import dataclasses
import hashlib
import inspect
import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from sparring.core.digest import digest
from sparring.core.errors import FileError, GameError, SettingError, SparringError
from sparring.core.home import data_folder
from sparring.core.position import Game
from sparring.core.rules import Rules
from sparring.core.settings import build
from sparring.core.typed import read_bytes
from sparring.core.user_code import blame, cause, defined_in, run_file

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINTS = "sparring.games"

_CHECK_SECONDS = 0.6
_marked: set[Path] = set()
_log = logging.getLogger("sparring")


def from_file(name: str, path: Path, settings: Mapping[str, object]) -> Game:
    if not path.exists():
        raise FileError(f"The game file {name} does not exist. Check the path.")
    found = defined_in(run_file(path, GameError), lambda kind: issubclass(kind, Rules))
    if len(found) != 1:
        names = " and ".join(kind.__name__ for kind in found)
        several = f"several games, {names}. Keep one, or start the others' names with an underscore"
        raise GameError(f"{name} defines {several if found else 'no game. Write a subclass of sparring.Rules in it'}.")
    _mark(_file_mark(path))
    return Game(configured(found[0], name, settings), name, path.resolve())


def was_run(path: Path) -> bool:
    """Whether the user has already run this very file as a game."""
    return path.is_file() and _is_marked(_file_mark(path))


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


def vetted(game: Game) -> Game:
    """The game, once it is known to be safe to compile."""
    if not _is_marked(digest(game._rules)):
        from sparring.contract.breach import Breach
        from sparring.contract.check import check_safety

        _log.warning("Checking %s, which is new or has changed.", game)
        try:
            check_safety(game, _CHECK_SECONDS)
        except Breach as breach:
            raise GameError(str(breach)) from breach.__cause__
        remember(game, safe=True)
    return game


def remember(game: Game, *, safe: bool) -> None:
    """Note a check's verdict. A longer check may find what a shorter one missed."""
    if safe:
        _mark(digest(game._rules))
        return
    _marked.discard(path := _path_of(digest(game._rules)))
    with contextlib.suppress(OSError):
        path.unlink()


def _file_mark(path: Path) -> str:
    return hashlib.sha256(read_bytes(path)).hexdigest()


def _path_of(mark: str) -> Path:
    return data_folder() / "checked" / mark


def _is_marked(name: str) -> bool:
    path = _path_of(name)
    return path in _marked or os.path.exists(path)


def _mark(name: str) -> None:
    _marked.add(path := _path_of(name))
    with contextlib.suppress(OSError):  # Without a data folder, each run checks again.
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
