"""The library. Games from files have a database of their own. People's own games stay in the history."""

import itertools
import json
import random
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.catalog.games import with_settings
from sparring.core.position import Position
from sparring.formats.game_files import Replayed
from sparring.study.library import index, storing
from sparring.study.library.entry import Entry, entry_of, reopened
from sparring.study.library.query import Query
from sparring.study.replay import FindGame
from sparring.table.database import Database
from sparring.table.history import SEEN_BY, History
from sparring.table.schema import LIBRARY
from sparring.util.errors import SettingError, SparringError
from sparring.util.language import tr

_OWN = "h"  # Before the number of a game in the history.
_BATCH = 2000
_VISIBLE = f"(:person IS NULL OR owner = :person OR sitting IN (SELECT id FROM sittings WHERE {SEEN_BY}))"
_ORIGINS = {None: "NOT twin", "played": "sitting IS NOT NULL", "saved": "owner IS NOT NULL"}

Numbers = NDArray[np.int64]


class Missing(SettingError):
    def __init__(self) -> None:
        super().__init__(tr("The library has no such game. Search for it again."))


@dataclass
class Report:
    """What has become of the games that were to be added. It is true at any moment, also after Ctrl-C."""

    added: int = 0
    duplicates: int = 0
    errors: list[str] = field(default_factory=list)


class Opened(NamedTuple):
    """`saved` is the id of the person's own analysis, if that is what has been opened."""

    heading: dict[str, Any]
    game: Replayed
    saved: str | None


class Library:
    def __init__(self, history: History) -> None:
        self._history, self._own = history, history.db

    @cached_property
    def _files(self) -> Database:
        return Database(self._history.path.with_name("library.sqlite"), LIBRARY)

    def close(self) -> None:
        if "_files" in vars(self):
            self._files.close()

    def add(self, name: str, games: Iterable[Replayed], report: Report, on_game: Callable[[Replayed], None]) -> None:
        """A batch is added whole or not at all, so an import that was cut off can simply be run again."""
        entries = self._entries(name, games, report, on_game)
        while batch := list(itertools.islice(entries, _BATCH)):
            played = {digest for (digest,) in self._own.rows("SELECT digest FROM games WHERE sitting IS NOT NULL")}
            fresh = [
                one
                for one in batch
                if one.digest not in played or not self._own.rows(storing.SAME, **storing.identity(one))
            ]
            added: list[tuple[int, Entry]] = []
            with self._files.changing() as db:
                for entry in fresh:
                    if (same := db.execute(storing.SAME, storing.identity(entry)).fetchone()) is None:
                        added.append((storing.insert(db, entry), entry))
                    elif entry.noted and not same[1]:
                        storing.add_notes(db, same[0], entry)
                index.add(db, added)
            report.added, report.duplicates = report.added + len(added), report.duplicates + len(batch) - len(added)

    def _entries(
        self, name: str, games: Iterable[Replayed], report: Report, on_game: Callable[[Replayed], None]
    ) -> Iterator[Entry]:
        seen = set[str]()
        for number, game in enumerate(games, 1):
            on_game(game)
            try:
                if game.error or not game.final:
                    raise SettingError(game.error)
                entry = entry_of(game)
            except SparringError as error:
                who = " - ".join(filter(None, game.seats or ()))
                place = game.place(name, number)
                report.errors.append(f"{place}{f' ({who})' if who else ''}: {error}")
                continue
            if entry.kind not in seen:
                seen.add(entry.kind)
                storing.add_played(self._history, game.final.game)
            yield entry

    def save(self, game: Replayed, owner: str, person: str | None, earlier: str | None) -> str:
        """An analysed game, in place of the owner's `earlier` version. One that is here already counts once."""
        assert game.final is not None
        entry = entry_of(game)
        storing.add_played(self._history, game.final.game)
        same = storing.identity(entry) | {"owner": owner, "person": person}
        twin = bool(self._files.rows(storing.SAME, **same))
        with self._own.changing() as db:
            replaced = f"""DELETE FROM games WHERE owner = :owner
                AND (:own || id = :earlier OR id IN (SELECT id FROM ({storing.SAME})))"""
            db.execute(replaced, same | {"own": _OWN, "earlier": earlier})
            twin = twin or bool(db.execute(f"{storing.SAME} AND NOT twin AND {_VISIBLE}", same).fetchone())
            number = storing.insert(db, entry, {"owner": owner, "twin": twin})
            index.add(db, [(number, entry)])
        return f"{_OWN}{number}"

    def delete(self, name: str, person: str | None) -> None:
        """Only an analysis. A game that was played here goes with its table."""
        db, number = self._place(name)
        query = f"DELETE FROM games WHERE id = :id AND owner IS NOT NULL AND {_VISIBLE}"
        with self._own.changing() as connection:
            if db is not self._own or not connection.execute(query, {"id": number, "person": person}).rowcount:
                raise Missing

    def find(self, query: Query, skip: int, count: int) -> dict[str, Any]:
        """People's own games come first, the latest first, and then the others as they were added."""
        position = query.position or query.game.start()
        (own, of_own), (filed, of_filed) = self._matching(query, position)
        games = self._headings(self._own, own[::-1][skip : skip + count])
        games += self._headings(self._files, filed[max(0, skip - len(own)) :][: count - len(games)])
        return {
            "count": len(own) + len(filed),
            "games": games,
            "moves": _moves(position, np.concatenate([of_own, of_filed])),
        }

    def shuffled(self, query: Query, chance: random.Random) -> Iterator[Replayed]:
        (own, _), (filed, _) = self._matching(query, query.position or query.game.start())
        names = [*(f"{_OWN}{number}" for number in own), *map(str, filed)]
        for name in chance.sample(names, len(names)):
            yield self.open(name, lambda text: with_settings(query.game, text) or query.game, query.person).game

    def _matching(self, query: Query, position: Position) -> list[tuple[Numbers, index.Postings]]:
        """For the history and for the files: the games that are asked for, and their postings at the position."""
        condition, values = query.as_sql()
        storing.add_played(self._history, query.game)
        own = f"{condition} AND {_VISIBLE} AND {_ORIGINS.get(query.origin, 'FALSE')}"
        found = []
        for db, where in ((self._own, own), (self._files, condition if query.origin in (None, "files") else "FALSE")):
            postings = index.look_up(db, position)
            if where != condition or query.by_tags or not query.position:
                ((listed,),) = db.rows(
                    f"SELECT json_group_array(id) FROM games WHERE {where}", **values, person=query.person
                )
                numbers = np.array(json.loads(listed), np.int64)
                postings = postings[np.isin(postings["game"], numbers)]
            found.append((np.sort(postings["game"].astype(np.int64) if query.position else numbers), postings))
        return found

    def _headings(self, db: Database, numbers: Numbers) -> list[dict[str, Any]]:
        own = db is self._own
        query = f"""SELECT id, heading, noted, {"iif(owner IS NULL, 'played', 'saved')" if own else "'files'"}
            FROM games JOIN texts USING (id) WHERE id IN (SELECT value FROM json_each(:numbers))"""
        rows = sorted(db.rows(query, numbers=json.dumps(numbers.tolist())), reverse=own)
        return [
            {"id": f"{_OWN * own}{number}", **json.loads(heading), "noted": bool(noted), "origin": origin}
            for number, heading, noted, origin in rows
        ]

    def open(self, name: str, find: FindGame, person: str | None, owner: str | None = None) -> Opened:
        """If the `owner` has saved an analysis of the game, it is that."""
        db, number = self._place(name)
        visible = _VISIBLE if db is self._own else "TRUE"
        rows = db.rows(f"SELECT digest, date, round FROM games WHERE id = :id AND {visible}", id=number, person=person)
        if not rows:
            raise Missing
        same = dict(zip(("digest", "date", "round"), rows[0], strict=True))
        others = db is self._own and self._own.rows(
            "SELECT 1 FROM games WHERE id = :id AND owner != :owner", id=number, owner=owner
        )
        if saved := [] if others else self._own.rows(f"{storing.SAME} AND owner = :owner", **same, owner=owner):
            db, number = self._own, saved[0][0]
        ((game, suffix, text),) = db.rows("SELECT game, suffix, text FROM texts WHERE id = :id", id=number)
        (heading,) = self._headings(db, np.array([number]))
        return Opened(heading, reopened(find(game), suffix, text), heading["id"] if saved else None)

    def _place(self, name: str) -> tuple[Database, int]:
        if not (found := re.fullmatch(f"({_OWN}?)([0-9]{{1,10}})", name.strip().lower())):
            raise Missing
        return self._own if found[1] else self._files, int(found[2])


def _moves(position: Position, postings: index.Postings) -> list[dict[str, Any]]:
    """The opening explorer's rows, the commonest first. `score` is the mover's, over the games that have a result."""
    numbers, halves, rows = postings["move"].copy(), postings["halves"].copy(), []
    for move in position.moves():
        if (played := halves[numbers == index.number_of(move)]).size:
            losses, draws, wins = np.bincount(played[played != index.UNKNOWN], minlength=3).tolist()[
                :: -1 if position.turn else 1
            ]
            score = (wins + draws / 2) / decided if (decided := wins + draws + losses) else None
            rows.append(
                {
                    "move": str(move),
                    "games": played.size,
                    "score": score,
                    "wins": wins,
                    "draws": draws,
                    "losses": losses,
                }
            )
    return sorted(rows, key=lambda row: -row["games"])
