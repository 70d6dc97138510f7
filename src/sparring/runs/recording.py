"""Adds games to a file as they are played: in the game's own format if the file asks for it, else as a record."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from sparring.arena.contest import Recorder
from sparring.catalog.games import in_full
from sparring.core.position import Game
from sparring.formats import outputs, records
from sparring.formats.game_files import Played
from sparring.formats.records import Record
from sparring.games.registry import file_formats


@contextlib.contextmanager
def recording(path: Path | None, game: Game, *, from_opening: bool) -> Iterator[Recorder | None]:
    if path is None:
        yield None
    elif own := next((one for one in file_formats() if one.records(path, game, from_opening=from_opening)), None):
        with outputs.appending(path, own.kind, own.gap) as write:
            yield lambda played: write(own.text_of(played))
    else:
        with outputs.appending(path, outputs.Kind.RECORD) as write:
            yield lambda played: write(f"{records.line_of(_as_record(played))}\n")


def _as_record(played: Played) -> Record:
    start, scores = played.start, list(played.scores or ())
    text = None if start == start.game.start() else str(start)
    return Record(
        in_full(start.game), list(map(str, played.moves)), list(played.seats), text, scores or None, played.forfeit
    )
