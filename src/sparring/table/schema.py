"""The tables of the history and of the library's file, version by version."""

from sparring.table.database import Schema
from sparring.util.language import mark

_SITTINGS = (
    """CREATE TABLE sittings (
        id TEXT PRIMARY KEY, owner TEXT NOT NULL, touched REAL NOT NULL, setting TEXT NOT NULL,
        plies INTEGER NOT NULL DEFAULT 0, scores TEXT, reason TEXT, loser INTEGER)""",
    "CREATE INDEX sittings_by_time ON sittings (touched)",
    """CREATE TABLE moves (
        sitting TEXT NOT NULL REFERENCES sittings ON DELETE CASCADE, ply INTEGER NOT NULL,
        move TEXT NOT NULL, note TEXT NOT NULL, clock REAL, PRIMARY KEY (sitting, ply)) WITHOUT ROWID""",
    """CREATE TABLE documents (
        kind TEXT NOT NULL, id TEXT NOT NULL, revision INTEGER NOT NULL, content TEXT NOT NULL,
        PRIMARY KEY (kind, id))""",
)
_GAMES = (
    """CREATE TABLE games (
        id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, digest BLOB NOT NULL, date TEXT NOT NULL,
        round TEXT NOT NULL, players TEXT NOT NULL, event TEXT NOT NULL, share REAL, noted INTEGER NOT NULL)""",
    "CREATE INDEX games_by_digest ON games (digest, date, round)",
    """CREATE TABLE texts (
        id INTEGER PRIMARY KEY REFERENCES games ON DELETE CASCADE, game TEXT NOT NULL, heading TEXT NOT NULL,
        suffix TEXT NOT NULL, text BLOB NOT NULL)""",
    """CREATE TABLE positions (
        shard INTEGER NOT NULL, batch INTEGER NOT NULL REFERENCES games ON DELETE CASCADE, entries BLOB NOT NULL)""",
    "CREATE INDEX positions_by_shard ON positions (shard)",
)
_OWN_GAMES = (
    "ALTER TABLE games ADD sitting TEXT REFERENCES sittings ON DELETE CASCADE",
    "ALTER TABLE games ADD owner TEXT",
    "ALTER TABLE games ADD twin INTEGER NOT NULL DEFAULT 0",
    "CREATE UNIQUE INDEX games_by_sitting ON games (sitting)",
    "CREATE INDEX positions_by_batch ON positions (batch)",
)
_CLUB = (
    """CREATE TABLE pupils (
        id TEXT PRIMARY KEY, name TEXT NOT NULL, class TEXT NOT NULL, code TEXT NOT NULL UNIQUE)""",
    """CREATE TABLE sign_ins (
        token TEXT PRIMARY KEY, pupil TEXT NOT NULL REFERENCES pupils ON DELETE CASCADE, expires REAL NOT NULL)""",
    """CREATE TABLE reviews (
        sitting TEXT NOT NULL REFERENCES sittings ON DELETE CASCADE,
        pupil TEXT NOT NULL REFERENCES pupils ON DELETE CASCADE,
        touched REAL NOT NULL, mistakes TEXT NOT NULL, PRIMARY KEY (sitting, pupil))""",
    "CREATE TABLE puzzles (game TEXT NOT NULL, position TEXT NOT NULL, puzzle TEXT NOT NULL, UNIQUE (game, position))",
    """CREATE TABLE attempts (
        id INTEGER PRIMARY KEY AUTOINCREMENT, person TEXT NOT NULL, game TEXT NOT NULL, position TEXT NOT NULL,
        puzzle TEXT NOT NULL, purpose TEXT NOT NULL, streak INTEGER NOT NULL DEFAULT 0, ply INTEGER NOT NULL DEFAULT 0,
        hints INTEGER NOT NULL DEFAULT 0, missed INTEGER NOT NULL DEFAULT 0, done REAL, due REAL, rated REAL,
        rating REAL, deviation REAL)""",
    "CREATE INDEX attempts_by_person ON attempts (person, game)",
)

HISTORY = Schema(
    int.from_bytes(b"Spar"),
    (_SITTINGS, (*_GAMES, *_OWN_GAMES, *_CLUB)),
    mark(
        "The history in {path} is damaged: {cause}. Put a copy of it in its place, or move it away to start a new one."
    ),
    mark("Cannot use the history in {path}: {cause}."),
)
LIBRARY = Schema(
    int.from_bytes(b"SpLi"),
    (_GAMES,),
    mark("The library in {path} is damaged: {cause}. Delete that file, and add your files of games again."),
    mark("Cannot use the library in {path}: {cause}."),
)
