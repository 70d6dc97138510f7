"""The agents that have become this computer's `best`, each for one game with its settings."""

import contextlib
import contextvars
import functools
import hashlib
import logging
import os
from collections.abc import Iterator
from pathlib import Path

from sparring.catalog.games import in_full
from sparring.catalog.learners import open_for
from sparring.core.position import Game
from sparring.formats.agent_file import SUFFIX, AgentFile
from sparring.learn.learner import LearnerKind
from sparring.util.errors import FileError
from sparring.util.language import tr
from sparring.util.paths import data_folder

_warn_once = functools.cache(logging.getLogger("sparring").warning)
_elsewhere = contextvars.ContextVar[Path | None]("elsewhere", default=None)


def adopted_path(game: Game) -> Path:
    """Where one is kept. Its name tells apart the settings, and games of the same name in different files."""
    digest = hashlib.sha256(os.fsencode(in_full(game))).hexdigest()[:12]
    return data_folder() / "best" / f"{''.join(filter(str.isalnum, game.name))[:40]}-{digest}{SUFFIX}"


def adopted_at(game: Game) -> int | None:
    """When the present one was adopted, for those who keep agents that `best` has made."""
    return path.stat().st_mtime_ns if os.path.isfile(path := adopted_path(game)) else None


@contextlib.contextmanager
def adopted_from(path: Path) -> Iterator[None]:
    """Look there, and not in the data folder. A cluster's worker must play the `best` of the computer that asks."""
    token = _elsewhere.set(path)
    try:
        yield
    finally:
        _elsewhere.reset(token)


def open_adopted(game: Game) -> tuple[AgentFile, LearnerKind] | None:
    """One that no longer suits the game is set aside. Its file stays, so undoing a change of the rules restores it."""
    if not os.path.isfile(path := _elsewhere.get() or adopted_path(game)):
        return None
    try:
        return open_for(game, path)
    except FileError as error:
        _warn_once("%s", tr("The adopted agent is set aside. {cause}", cause=error))
        return None
