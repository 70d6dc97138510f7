"""Puts games into one of the library's two databases."""

import dataclasses
import json
import sqlite3
import time
import zlib
from collections.abc import Mapping

from sparring.catalog.games import with_settings
from sparring.core.position import Game
from sparring.formats import records
from sparring.study.library import index
from sparring.study.library.entry import Entry, entry_of, searchable
from sparring.study.two_seats import has_two_seats
from sparring.table.history import History, StoredSitting, setup_text
from sparring.table.real_game import player_names

SAME = """SELECT id, noted FROM games WHERE digest = :digest AND (round = :round OR '' IN (round, :round))
    AND (substr(date, 1, length(:date)) = :date OR substr(:date, 1, length(date)) = date)"""
_GAME_COLUMNS = Entry._fields[:8]


def identity(entry: Entry) -> dict[str, object]:
    """What `SAME` takes."""
    return {"digest": entry.digest, "round": entry.round, "date": entry.date}


def insert(db: sqlite3.Connection, entry: Entry, more: Mapping[str, object] | None = None) -> int:
    """Without its positions. `more` has further columns."""
    columns, values = [*_GAME_COLUMNS, *(more or {})], [*entry[:8], *(more or {}).values()]
    query = f"INSERT INTO games ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
    number = db.execute(query, values).lastrowid or 0
    db.execute("INSERT INTO texts VALUES (?, ?, ?, ?, ?)", (number, *entry[8:12]))
    return number


def add_notes(db: sqlite3.Connection, number: int, entry: Entry) -> None:
    db.execute("UPDATE games SET noted = 1 WHERE id = ?", (number,))
    db.execute("UPDATE texts SET suffix = ?, text = ? WHERE id = ?", (entry.suffix, entry.text, number))


def remove_name(db: sqlite3.Connection, name: str) -> None:
    """From the analyses of this player's games, whoever saved them."""
    query = "SELECT id, heading, text FROM games JOIN texts USING (id) WHERE owner IS NOT NULL AND instr(players, ?)"
    for number, stored, packed in db.execute(query, (searchable(name),)).fetchall():
        heading, text = json.loads(stored), zlib.decompress(packed).decode()
        own = [one for one in heading["players"] if one and searchable(one) == searchable(name)]
        for written in own:
            text = text.replace(written, "?").replace(json.dumps(written, ensure_ascii=False), '"?"')
        heading["players"] = ["" if one in own else one for one in heading["players"]]
        db.execute("UPDATE games SET players = ? WHERE id = ?", ("|".join(map(searchable, heading["players"])), number))
        changed = json.dumps(heading), zlib.compress(text.encode()), number
        db.execute("UPDATE texts SET heading = ?, text = ? WHERE id = ?", changed)


def add_played(history: History, game: Game) -> None:
    """Add the games of this name that have been finished here since the last time."""
    fresh = """scores IS NOT NULL AND plies AND instr(lower(setting), :name)
        AND NOT EXISTS (SELECT 1 FROM games WHERE sitting = sittings.id)"""
    found = history.where(fresh, name=f'"game": "{game.name}' if game._named is None else "")
    entries = [(record, entry) for record in found if (entry := _played(history, record, game))]
    if not entries:
        return
    unchanged = (
        "SELECT 1 FROM sittings WHERE id = :id AND setting = :text EXCEPT SELECT 1 FROM games WHERE sitting = :id"
    )
    with history.db.changing() as db:
        for record, entry in entries:
            if db.execute(unchanged, {"id": record.id, "text": setup_text(record.setup)}).fetchone():
                index.add(db, [(insert(db, entry, {"sitting": record.id}), entry)])


def _played(history: History, record: StoredSitting, like: Game) -> Entry | None:
    setup, result = record.setup, record.result
    if not ((game := with_settings(like, setup.game)) and has_two_seats(game)):
        return None
    moves, why = [ply.move for ply in history.plies(record.id)], result.verdict.reason if result.verdict else None
    written = records.Record(
        None,
        moves,
        player_names(setup),
        setup.start,
        list(result.scores or ()),
        why or ("counted" if result.dead else None),
    )
    tags = {"Event": "Sparring", "Date": time.strftime("%Y.%m.%d", time.localtime(setup.began))}
    found = dataclasses.replace(records.replayed(0, written, game), tags=tags)
    return None if found.error else entry_of(found)
