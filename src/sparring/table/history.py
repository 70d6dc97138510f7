"""The one history: every sitting, written after every move, and whatever else is kept between runs."""

import dataclasses
import json
import math
import secrets
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from sparring.catalog.games import in_full
from sparring.core.position import Game, Position
from sparring.table.database import Database
from sparring.table.results import Departure, Result, Verdict
from sparring.table.schema import HISTORY
from sparring.table.sitting import Ended, Event, Left, Moved, Undone
from sparring.util.errors import FileError
from sparring.util.language import tr
from sparring.util.paths import data_folder

# A document of the kind `sitting` has the rest of a result, where there is more to it.
_SITTING = """SELECT id, owner, touched, setting, plies, scores, reason, loser,
    (SELECT content FROM documents WHERE kind = 'sitting' AND documents.id = sittings.id) FROM sittings"""
# Looking for the text first spares parsing nearly every setting.
SEEN_BY = """(:person IS NULL OR owner = :person OR instr(setting, :person) AND EXISTS (
    SELECT 1 FROM json_each(setting, '$.seats') WHERE json_extract(value, '$.holder') = :person))"""


def new_id() -> str:
    return secrets.token_hex(6)


@dataclass(frozen=True)
class Seat:
    """Who sits somewhere. A guest's seat has an `invitation`. `holder` is the browser or pupil that took it."""

    agent: str
    name: str = ""
    invitation: str | None = None
    holder: str | None = None


@dataclass(frozen=True)
class Setup:
    """How a sitting was set up. `start` is None for the opening, and `clock` has the seconds and the increment."""

    game: str
    seats: Sequence[Seat]
    seed: int
    start: str | None = None
    clock: Sequence[float] | None = None
    place: str = "terminal"
    began: float = field(default_factory=time.time)

    @classmethod
    def of(cls, start: Position, seats: Sequence[Seat], seed: int, **more: Any) -> "Setup":
        return cls(in_full(start.game), seats, seed, None if start == start.game.start() else str(start), **more)

    def position(self, game: Game) -> Position:
        """The one that the sitting starts from."""
        return game.start() if self.start is None else game.parse(self.start)


class StoredSitting(NamedTuple):
    id: str
    owner: str
    touched: float
    setup: Setup
    plies: int = 0
    result: Result = Result()


class Ply(NamedTuple):
    """`clock` is the mover's time after the move."""

    move: str
    note: str
    clock: float | None


class Document(NamedTuple):
    """JSON that is kept between runs, such as a pupil's matchboxes. Each change raises its `revision`."""

    revision: int
    content: Any


class Outdated(FileError):
    """Another process has changed a sitting or a document."""


class History:
    """Any thread may use it, and several processes may share its file."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or data_folder() / "history.sqlite"
        self.db = Database(self.path, HISTORY)

    def close(self) -> None:
        self.db.close()

    def open(self, setup: Setup, owner: str) -> StoredSitting:
        record = StoredSitting(new_id(), owner, time.time(), setup)
        with self.db.changing() as db:
            db.execute(
                "INSERT INTO sittings (id, owner, touched, setting) VALUES (?, ?, ?, ?)",
                (*record[:3], setup_text(setup)),
            )
        return record

    def reseat(self, sitting: str, before: Setup, seats: Sequence[Seat]) -> Setup:
        after = dataclasses.replace(before, seats=seats)
        with self.db.changing() as db:
            stored = db.execute("SELECT setting FROM sittings WHERE id = ?", (sitting,)).fetchone()
            if not stored or json.loads(stored[0]) != json.loads(setup_text(before)):
                raise _changed_game()
            db.execute("UPDATE sittings SET setting = ? WHERE id = ?", (setup_text(after), sitting))
        return after

    def journal(
        self, record: StoredSitting, clock: Callable[[], float | None] = lambda: None
    ) -> Callable[[Event], None]:
        """What a sitting must tell before anything is shown. `clock` gives the mover's time.

        `touched` grows with each change, so it shows another process's change even if that left as many plies.
        """
        plies, touched = record.plies, record.touched

        def write(event: Event) -> None:
            nonlocal plies, touched
            count = plies + isinstance(event, Moved) - (event.plies if isinstance(event, Undone) else 0)
            now = max(time.time(), math.nextafter(touched, math.inf))
            scores, verdict, departures, dead = event.result if isinstance(event, Left | Ended) else Result()
            ending = scores and json.dumps(scores), *(verdict or (None, None))
            with self.db.changing() as db:
                if not db.execute(
                    "UPDATE sittings SET touched = ?, plies = ?, scores = ?, reason = ?, loser = ? "
                    "WHERE id = ? AND touched = ? AND reason IS NULL",
                    (now, count, *ending, record.id, touched),
                ).rowcount:
                    raise _changed_game()
                db.execute("DELETE FROM moves WHERE sitting = ? AND ply >= ?", (record.id, count))
                if isinstance(event, Moved):
                    row = record.id, plies, str(event.move), event.note, clock()
                    db.execute("INSERT INTO moves VALUES (?, ?, ?, ?, ?)", row)
                if departures or dead:
                    more = json.dumps({"departures": [one._asdict() for one in departures], "dead": sorted(dead)})
                    db.execute("INSERT OR REPLACE INTO documents VALUES ('sitting', ?, 1, ?)", (record.id, more))
            plies, touched = count, now

        return write

    def find(self, sitting: str) -> StoredSitting | None:
        return next(map(_record, self.db.rows(f"{_SITTING} WHERE id = :id", id=sitting)), None)

    def plies(self, sitting: str) -> list[Ply]:
        rows = self.db.rows("SELECT move, note, clock FROM moves WHERE sitting = :id ORDER BY ply", id=sitting)
        return list(map(Ply._make, rows))

    def latest(self, person: str | None, count: int, skip: int = 0) -> list[StoredSitting]:
        """The sittings that a person owns or has a seat in, or with None everyone's."""
        query = f"{_SITTING} WHERE {SEEN_BY} ORDER BY touched DESC LIMIT :count OFFSET :skip"
        return list(map(_record, self.db.rows(query, person=person, count=count, skip=skip)))

    def where(self, condition: str, **values: object) -> list[StoredSitting]:
        """Those that meet a condition in SQL, the earliest first."""
        return list(map(_record, self.db.rows(f"{_SITTING} WHERE {condition} ORDER BY touched", **values)))

    def unfinished(self, owner: str | None, since: float) -> int:
        query = "SELECT count(*) FROM sittings WHERE touched > :since AND scores IS NULL AND reason IS NULL"
        return int(self.db.rows(f"{query} AND (:owner IS NULL OR owner = :owner)", owner=owner, since=since)[0][0])

    def seated_agents(self) -> set[str]:
        """The agents that unfinished sittings need."""
        query = """SELECT DISTINCT json_extract(value, '$.agent') FROM sittings, json_each(setting, '$.seats')
            WHERE scores IS NULL AND reason IS NULL"""
        return {agent for (agent,) in self.db.rows(query)}

    def delete(self, sitting: str) -> None:
        with self.db.changing() as db:
            db.execute("DELETE FROM sittings WHERE id = ?", (sitting,))
            db.execute("DELETE FROM documents WHERE kind = 'sitting' AND id = ?", (sitting,))

    def revisions(self, kind: str) -> dict[str, int]:
        """Of each document of a kind, in the order of their arrival."""
        return dict(self.db.rows("SELECT id, revision FROM documents WHERE kind = :kind ORDER BY rowid", kind=kind))

    def document(self, kind: str, name: str) -> Document:
        """One that does not exist has revision 0, and None for its content."""
        query = "SELECT revision, content FROM documents WHERE kind = :kind AND id = :id"
        rows = self.db.rows(query, kind=kind, id=name)
        return Document(rows[0][0], json.loads(rows[0][1])) if rows else Document(0, None)

    def documents(self, kind: str) -> dict[str, Any]:
        """The contents of all of a kind, in the order of their arrival."""
        rows = self.db.rows("SELECT id, content FROM documents WHERE kind = :kind ORDER BY rowid", kind=kind)
        return {name: json.loads(content) for name, content in rows}

    def keep(self, kind: str, name: str, content: object, *, over: int | None = None) -> int:
        """Returns the new revision. With `over`, the document is replaced only if it is still at that revision."""
        key, text = (kind, name), json.dumps(content)
        with self.db.changing() as db:
            stored = db.execute("SELECT revision FROM documents WHERE kind = ? AND id = ?", key).fetchone()
            revision: int = stored[0] if stored else 0
            if over not in (None, revision):
                raise Outdated(tr("Another Sparring has changed this meanwhile. Look at it again."))
            if stored:
                query = "UPDATE documents SET revision = ?, content = ? WHERE kind = ? AND id = ?"
            else:
                query = "INSERT INTO documents (revision, content, kind, id) VALUES (?, ?, ?, ?)"
            db.execute(query, (revision + 1, text, *key))
        return revision + 1

    def discard(self, kind: str, name: str) -> None:
        with self.db.changing() as db:
            db.execute("DELETE FROM documents WHERE kind = ? AND id = ?", (kind, name))


def _changed_game() -> Outdated:
    return Outdated(tr("This game was changed or deleted elsewhere. Open it again."))


def setup_text(setup: Setup) -> str:
    return json.dumps(dataclasses.asdict(setup))


def _record(row: Sequence[Any]) -> StoredSitting:
    name, owner, touched, text, plies, scores, reason, loser, rest = row
    given, more = json.loads(text), json.loads(rest or "{}")
    setup = Setup(**given | {"seats": [Seat(**seat) for seat in given["seats"]]})
    result = Result(
        scores and tuple(json.loads(scores)),
        reason and Verdict(reason, loser),
        tuple(Departure(**one) for one in more.get("departures", ())),
        frozenset(more.get("dead", ())),
    )
    return StoredSitting(name, owner, touched, setup, plies, result)
