"""Plays a file's games again, whatever its format."""

import itertools
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from sparring.catalog.games import find_recorded_game
from sparring.core.position import Game
from sparring.formats import records
from sparring.formats.game_files import Replayed
from sparring.formats.records import Record
from sparring.formats.titles import passes_as_title
from sparring.games.registry import file_formats
from sparring.util.errors import FileError, SparringError
from sparring.util.language import tr
from sparring.util.text_file import TextFile

FindGame = Callable[[str], Game]


def replay(file: TextFile, game: Game | None, find: FindGame | None = None) -> Iterator[Replayed]:
    """Each game of a file, under `game`'s rules if they are given. A bad game does not stop the others.

    `find` gives the game that a record names. By default that may be a file beside the record.
    """
    find = find or partial(find_recorded_game, folder=file.path.parent)
    own = next((one for one in file_formats() if one.recognises(file, game)), None)
    return own.read(file, game) if own else _of_record(file, game, find)


def _of_record(file: TextFile, game: Game | None, find: FindGame) -> Iterator[Replayed]:
    path = file.path
    games: dict[str, Game | SparringError] = {}
    found = records.read(file)
    first = list(itertools.islice(found, 2))
    if not first:
        raise FileError(tr("{path} has no games. Make a record with `sparring match --record`.", path=path))
    if game and len(first) > 1 and _is_title(first[0][1], game, path):
        del first[0]
    for line, record in itertools.chain(first, found):
        if isinstance(record, str):
            yield Replayed(line, record)
            continue
        if game is None and record.game is None:
            raise FileError(tr("{path} does not say which game it is a record of. Name it with --game.", path=path))
        name = record.game or ""
        if game is None and name not in games:
            try:
                games[name] = find(name)
            except SparringError as error:
                games[name] = error
        yield records.replayed(line, record, game or games[name])


def _is_title(record: Record | str, game: Game, path: Path) -> bool:
    if isinstance(record, str) or not isinstance(record.moves, str) or record != Record(None, record.moves):
        return False
    return passes_as_title(record.moves, game, path)
