"""The one history: every sitting, in SQLite, written after every move."""

import contextlib
import dataclasses
import json
import secrets
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from sparring.core.errors import FileError
from sparring.core.home import data_folder
from sparring.core.language import tr
from sparring.table.sitting import Ended, Event, Moved, Undone, Verdict

FORMAT = 1
_SCHEMA = (
    """CREATE TABLE sittings (
        id TEXT PRIMARY KEY, owner TEXT NOT NULL, touched REAL NOT NULL, setting TEXT NOT NULL,
        plies INTEGER NOT NULL DEFAULT 0, scores TEXT, reason TEXT, loser INTEGER)""",
    "CREATE INDEX sittings_by_time ON sittings (touched)",
    """CREATE TABLE moves (
        sitting TEXT NOT NULL REFERENCES sittings ON DELETE CASCADE, ply INTEGER NOT NULL,
        move TEXT NOT NULL, note TEXT NOT NULL, clock REAL, PRIMARY KEY (sitting, ply)) WITHOUT ROWID""",
    "CREATE TABLE documents (kind TEXT NOT NULL, id TEXT NOT NULL, content TEXT NOT NULL, PRIMARY KEY (kind, id))",
    f"PRAGMA user_version = {FORMAT}",
)
_SITTING = "SELECT id, owner, touched, setting, plies, scores, reason, loser FROM sittings"
_SEEN_BY = "(?1 IS NULL OR owner = ?1 OR instr(setting, '\"holder\": \"' || ?1 || '\"'))"


def new_id() -> str:
    return secrets.token_hex(6)


@dataclass(frozen=True)
class Seat:
    """Who sits somewhere. A guest's seat has an `invitation`, and a `holder` once that has been taken up."""

    agent: str
    name: str = ""
    invitation: str | None = None
    holder: str | None = None


@dataclass(frozen=True)
class Setting:
    """How a sitting was set up. `start` is None for the opening, and `clock` has the seconds and the increment."""

    game: str
    seats: Sequence[Seat]
    seed: int
    start: str | None = None
    clock: Sequence[float] | None = None
    place: str = "terminal"
    began: float = field(default_factory=time.time)


class Record(NamedTuple):
    """A stored sitting. It has no scores while it is unfinished."""

    id: str
    owner: str
    touched: float
    setting: Setting
    plies: int = 0
    scores: tuple[float, ...] | None = None
    verdict: Verdict | None = None


class Ply(NamedTuple):
    """`clock` is the mover's time after the move."""

    move: str
    note: str
    clock: float | None


class History:
    """Any thread may use it, and several processes may share its file."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or data_folder() / "history.sqlite"
        self._lock = threading.Lock()
        with self._explaining():
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.touch(0o600)  # It holds a classroom's secrets.
            self._base = sqlite3.connect(self.path, timeout=10, isolation_level=None, check_same_thread=False)
        try:
            self._set_up()
        except BaseException:
            self._base.close()
            raise

    def _set_up(self) -> None:
        with self._explaining():
            for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON"):
                self._base.execute(f"PRAGMA {pragma}")
        with self._changing() as base:
            version = base.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT:
                raise FileError(f"{self.path} comes from a newer version of Sparring. Upgrade to open it.")
            for statement in () if version else _SCHEMA:
                base.execute(statement)

    def close(self) -> None:
        with self._lock:
            self._base.close()

    def open(self, setting: Setting, owner: str) -> Record:
        record = Record(new_id(), owner, time.time(), setting)
        with self._changing() as base:
            base.execute(
                "INSERT INTO sittings (id, owner, touched, setting) VALUES (?, ?, ?, ?)", (*record[:3], _text(setting))
            )
        return record

    def reseat(self, sitting: str, setting: Setting) -> None:
        with self._changing() as base:
            base.execute("UPDATE sittings SET setting = ? WHERE id = ?", (_text(setting), sitting))

    def journal(self, record: Record, clock: Callable[[], float | None] = lambda: None) -> Callable[[Event], None]:
        """What a sitting must tell before anything is shown. `clock` gives the mover's time."""
        plies = record.plies

        def write(event: Event) -> None:
            nonlocal plies
            now = plies + isinstance(event, Moved) - (event.plies if isinstance(event, Undone) else 0)
            verdict = event.verdict if isinstance(event, Ended) else None
            scores = verdict.scores if verdict else event.position.scores if event.position.over else None
            ending = scores and json.dumps(scores), *(verdict[:2] if verdict else (None, None))
            with self._changing() as base:
                if not base.execute(
                    "UPDATE sittings SET touched = ?, plies = ?, scores = ?, reason = ?, loser = ? "
                    "WHERE id = ? AND plies = ? AND reason IS NULL",
                    (time.time(), now, *ending, record.id, plies),
                ).rowcount:
                    raise Outdated(tr("This game was changed or deleted elsewhere. Open it again."))
                base.execute("DELETE FROM moves WHERE sitting = ? AND ply >= ?", (record.id, now))
                if isinstance(event, Moved):
                    row = record.id, plies, str(event.move), event.note, clock()
                    base.execute("INSERT INTO moves VALUES (?, ?, ?, ?, ?)", row)
            plies = now

        return write

    def find(self, sitting: str) -> Record | None:
        return next(map(_record, self._rows(f"{_SITTING} WHERE id = ?", sitting)), None)

    def plies(self, sitting: str) -> list[Ply]:
        rows = self._rows("SELECT move, note, clock FROM moves WHERE sitting = ? ORDER BY ply", sitting)
        return list(map(Ply._make, rows))

    def latest(self, person: str | None, count: int, skip: int = 0) -> list[Record]:
        """The sittings that a person owns or has a seat in, or with None everyone's."""
        query = f"{_SITTING} WHERE {_SEEN_BY} ORDER BY touched DESC LIMIT ?2 OFFSET ?3"
        return list(map(_record, self._rows(query, person, count, skip)))

    def unfinished(self, owner: str | None, since: float) -> int:
        query = "SELECT count(*) FROM sittings WHERE touched > ?2 AND scores IS NULL AND (?1 IS NULL OR owner = ?1)"
        return int(self._rows(query, owner, since)[0][0])

    def delete(self, sitting: str) -> None:
        with self._changing() as base:
            base.execute("DELETE FROM sittings WHERE id = ?", (sitting,))

    def documents(self, kind: str) -> dict[str, Any]:
        """What else is kept between runs, such as a pupil's matchboxes, as JSON and in the order of its arrival."""
        rows = self._rows("SELECT id, content FROM documents WHERE kind = ? ORDER BY rowid", kind)
        return {name: json.loads(content) for name, content in rows}

    def keep(self, kind: str, name: str, content: object) -> None:
        """With None, the document is removed."""
        with self._changing() as base:
            if content is None:
                base.execute("DELETE FROM documents WHERE kind = ? AND id = ?", (kind, name))
            else:
                query = "INSERT INTO documents VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET content = ?3"
                base.execute(query, (kind, name, json.dumps(content)))

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._lock, self._explaining():
            return self._base.execute(query, values).fetchall()

    @contextlib.contextmanager
    def _changing(self) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explaining(), self._base:
            self._base.execute("BEGIN IMMEDIATE")
            yield self._base

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            cause = getattr(error, "strerror", None) or error
            raise Unwritable(
                tr(
                    "Cannot use the history in {path}: {cause}. "
                    "Free some disk space, move that file away, or set SPARRING_HOME to another folder.",
                    path=self.path,
                    cause=cause,
                )
            ) from error


class Unwritable(FileError):
    """The history's file cannot be used."""


class Outdated(FileError):
    """Another process has changed a sitting."""


def _text(setting: Setting) -> str:
    return json.dumps(dataclasses.asdict(setting))


def _record(row: Sequence[Any]) -> Record:
    name, owner, touched, text, plies, scores, reason, loser = row
    given = json.loads(text)
    setting = Setting(**given | {"seats": [Seat(**seat) for seat in given["seats"]]})
    scores = scores and tuple(json.loads(scores))
    return Record(name, owner, touched, setting, plies, scores, reason and Verdict(reason, loser, scores))
