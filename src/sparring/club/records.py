"""All that is stored about one person: giving it to a pupil, exporting it, and erasing it."""

import dataclasses
import json
import sqlite3
import zlib
from collections import defaultdict
from typing import Any

from sparring.club.practice import Practice
from sparring.club.report import report
from sparring.club.roster import FORMER_NAMES, PUPIL, Pupil
from sparring.club.standings import standings
from sparring.club.tournament import KIND, all_tournaments
from sparring.study.library.storing import remove_name
from sparring.table.autosave import OWNER
from sparring.table.history import SEEN_BY, History, new_id
from sparring.util.errors import SettingError
from sparring.util.language import tr

_LESSONS = "FROM documents WHERE kind = 'lesson' AND json_extract(content, '$.owner') = :person"
_SITTINGS = f"SELECT id, owner, setting FROM sittings WHERE {SEEN_BY}"
_ERASED = "erased-"


def browsers(history: History) -> list[dict[str, Any]]:
    """Those that have games, boxes or puzzles of their own, with the names typed there. The latest is first."""
    found = defaultdict[str, dict[str, Any]](
        lambda: {"names": [], "games": 0, "boxes": 0, "puzzles": 0, "touched": None}
    )
    for record in history.where("TRUE"):
        seats = [
            (seat.holder or record.owner, seat.name)
            for seat in record.setup.seats
            if _is_visitors(seat.agent, seat.holder, record.owner)
        ]
        for person, name in dict(reversed(seats)).items():
            found[person]["names"].append(name)
            found[person] |= {"games": found[person]["games"] + 1, "touched": record.touched}
    for lesson in history.documents("lesson").values():
        if not lesson.get("teachers"):
            found[lesson["owner"]]["names"].append(lesson["plan"]["name"])
            found[lesson["owner"]]["boxes"] += 1
    for person, count in history.db.rows("SELECT person, count(*) FROM attempts WHERE done GROUP BY person"):
        found[person]["puzzles"] = count
    strangers = {person: one for person, one in found.items() if not person.startswith((PUPIL, OWNER, _ERASED))}
    listed = [
        one | {"id": person, "names": [*filter(None, dict.fromkeys(one["names"]))]} for person, one in strangers.items()
    ]
    return sorted(listed, key=lambda one: -(one["touched"] or 0))


def _is_visitors(agent: str, holder: str | None, owner: str) -> bool:
    return owner != OWNER if agent == "human" else holder is not None


def give(history: History, browser: str, pupil: Pupil) -> list[str]:
    """Make all of a browser's the pupil's. Returns the sittings that have changed."""
    if browser not in (one["id"] for one in browsers(history)):
        raise SettingError(tr("Nothing is stored for this browser. Choose one from the list."))
    values, changed = {"person": browser, "pupil": pupil.id, "name": pupil.name}, []
    with history.db.changing() as db:
        for sitting, owner, text in db.execute(_SITTINGS, values).fetchall():
            held = _seats_of(browser, owner, setting := json.loads(text))
            for seat in held:
                seat |= {"holder": pupil.id, "name": pupil.name if seat is held[0] else seat["name"]}
            changed.append(_reseat(db, sitting, pupil.id if owner == browser else owner, setting))
        renamed = "revision = revision + 1, content = json_set(content, '$.owner', :pupil, '$.plan.name', :name)"
        db.execute(
            f"UPDATE documents SET {renamed} WHERE rowid IN (SELECT rowid {_LESSONS})",
            values,
        )
        db.execute("UPDATE attempts SET person = :pupil WHERE person = :person", values)
        db.execute("UPDATE games SET owner = :pupil WHERE owner = :person", values)
    return changed


def _seats_of(person: str, owner: str, setting: dict[str, Any]) -> list[dict[str, Any]]:
    return [seat for seat in setting["seats"] if person == (seat["holder"] or (seat["agent"] == "human" and owner))]


def _reseat(db: sqlite3.Connection, sitting: str, owner: str, setting: dict[str, Any]) -> str:
    """The library adds the game again, with its new names."""
    db.execute("UPDATE sittings SET owner = ?, setting = ? WHERE id = ?", (owner, json.dumps(setting), sitting))
    db.execute("DELETE FROM games WHERE sitting = ?", (sitting,))
    return sitting


def export(history: History, pupil: Pupil) -> dict[str, Any]:
    """Without the code, and without other pupils' names."""
    games = []
    for record in history.where(SEEN_BY, person=pupil.id):
        setup, result = record.setup, record.result
        seats = [pupil.name if seat.holder == pupil.id else seat.agent for seat in setup.seats]
        facts = {"id": record.id, "game": setup.game, "began": setup.began, "seats": seats, "start": setup.start}
        moves = [ply.move for ply in history.plies(record.id)]
        games.append(
            facts | {"moves": moves, "scores": result.scores, "ending": result.verdict and result.verdict.reason}
        )
    saved = history.db.rows("SELECT game, text FROM games JOIN texts USING (id) WHERE owner = :person", person=pupil.id)
    attempts = Practice(history, pupil.id).attempts()
    return {
        "pupil": pupil.as_fields(),
        "former_names": history.document(FORMER_NAMES, pupil.id).content or [],
        "report": report(history, pupil),
        "games": games,
        "puzzles": [one._asdict() | {"puzzle": one.puzzle.as_fields()} for one in attempts],
        "analyses": [{"game": game, "text": zlib.decompress(text).decode()} for game, text in saved],
        "boxes": [json.loads(text) for (text,) in history.db.rows(f"SELECT content {_LESSONS}", person=pupil.id)],
        "tournaments": [
            {"name": one.name, "game": one.game, "place": row.place, "points": row.points}
            | {"rounds": [{"points": own.points, "played": own.played} for own in row.rounds]}
            for one in all_tournaments(history).values()
            for row in standings(one)
            if one.players[row.player].pupil == pupil.id
        ],
    }


def erase(history: History, pupil: Pupil) -> list[str]:
    """For good. A game or a tournament that someone else played in stays, without the name. Returns the sittings."""
    values, changed = {"person": pupil.id}, []
    tournaments, former = all_tournaments(history), history.document(FORMER_NAMES, pupil.id).content or []
    history.db.vacuum()  # If there is no room for the one that wipes the traces, nothing is erased.
    with history.db.changing() as db:
        for sitting, owner, text in db.execute(_SITTINGS, values).fetchall():
            for seat in _seats_of(pupil.id, owner, setting := json.loads(text)):
                seat |= {"holder": _ERASED + new_id(), "name": ""}
            others = [
                holder for seat in setting["seats"] if (holder := seat["holder"]) and not holder.startswith(_ERASED)
            ]
            changed.append(_reseat(db, sitting, OWNER if owner == pupil.id else owner, setting))
            if not others:
                db.execute("DELETE FROM sittings WHERE id = ?", (sitting,))
                db.execute("DELETE FROM documents WHERE kind = 'sitting' AND id = ?", (sitting,))
        for name, tournament in tournaments.items():
            for at in (at for at, player in enumerate(tournament.players) if player.pupil == pupil.id):
                nobody = json.dumps(
                    dataclasses.asdict(dataclasses.replace(tournament.players[at], name="", pupil=None, withdrawn=True))
                )
                query = """UPDATE documents SET revision = revision + 1, content = json_set(content, ?, json(?))
                    WHERE kind = ? AND id = ?"""
                db.execute(query, (f"$.players[{at}]", nobody, KIND, name))
        db.execute(f"DELETE {_LESSONS}", values)
        others_names = {name for (name,) in db.execute("SELECT name FROM pupils WHERE id != :person", values)}
        for name in (pupil.name, *(one for one in former if one not in others_names)):
            remove_name(db, name)
        db.execute("DELETE FROM documents WHERE kind = ? AND id = ?", (FORMER_NAMES, pupil.id))
        for table, column in (("attempts", "person"), ("games", "owner"), ("pupils", "id")):
            db.execute(f"DELETE FROM {table} WHERE {column} = :person", values)
    history.db.vacuum()
    return changed
