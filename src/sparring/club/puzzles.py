"""The puzzles that a club can set: those that are shipped, and those that it has mined and kept."""

import json
from collections.abc import Iterable

from sparring.core.position import Game
from sparring.study.library.entry import names_of
from sparring.study.puzzles.files import shipped
from sparring.study.puzzles.puzzle import Puzzle
from sparring.table.history import History


def keep_puzzles(history: History, game: Game, puzzles: Iterable[Puzzle]) -> int:
    """How many are new. Their sources are left out, since those may name pupils."""
    known = {one.position for one in shipped(game)}
    rows = [
        (names_of(game)[1], one.position, stored(one._replace(source="")))
        for one in puzzles
        if one.position not in known
    ]
    with history.db.changing() as db:
        return max(0, db.executemany("INSERT OR IGNORE INTO puzzles VALUES (?, ?, ?)", rows).rowcount)


def kept_puzzles(history: History, game: Game) -> list[Puzzle]:
    rows = history.db.rows("SELECT puzzle FROM puzzles WHERE game = :game ORDER BY rowid", game=names_of(game)[1])
    return [restored(text) for (text,) in rows]


def all_puzzles(history: History, game: Game) -> list[Puzzle]:
    return [*shipped(game), *kept_puzzles(history, game)]


def stored(puzzle: Puzzle) -> str:
    return json.dumps(puzzle.as_fields())


def restored(text: str) -> Puzzle:
    return Puzzle(**json.loads(text))
