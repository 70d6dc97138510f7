"""The pupils, their codes, and the devices that they have signed in on."""

import hashlib
import itertools
import json
import re
import secrets
import sqlite3
import time
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sparring.club.class_list import ClassList, checked_name, one_line
from sparring.table.history import History, new_id
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.util.text_input import folded, tidy

PUPIL = "pupil-"  # How a pupil's id begins, which stands wherever a browser's may.
FORMER_NAMES = "former-names"  # The kind of document that lists those of one pupil, under the pupil's id.
SIGN_IN_SECONDS = 12 * 3600  # So that a school's computer has forgotten a pupil by the next day.
_DIGITS, _MOST_PUPILS = 9, 5000
_PUPILS = "SELECT id, name, class, code FROM pupils"


class Pupil(NamedTuple):
    id: str
    name: str
    group: str
    code: str

    @property
    def written_code(self) -> str:
        return " ".join(re.findall("...", self.code))

    def as_fields(self) -> dict[str, object]:
        return {"id": self.id, "name": self.name, "class": self.group}


class Roster:
    def __init__(self, history: History) -> None:
        self._db = history.db

    def all(self, group: str | None = None) -> list[Pupil]:
        """By class, and as they were added."""
        found = map(Pupil._make, self._db.rows(f"{_PUPILS} ORDER BY class, rowid"))
        return [pupil for pupil in found if group is None or _plain(pupil.group) == _plain(group)]

    def of_class(self, group: str | None) -> list[Pupil]:
        """The same, but there must be some."""
        if not (found := self.all(group)):
            if groups := ", ".join(filter(None, dict.fromkeys(pupil.group for pupil in self.all()))):
                raise SettingError(tr("There is no class {name!r}. Choose from: {names}.", name=group, names=groups))
            raise SettingError(tr("There are no such pupils yet. Add a class first."))
        return found

    def get(self, pupil: str) -> Pupil | None:
        return next(map(Pupil._make, self._db.rows(f"{_PUPILS} WHERE id = :id", id=one_line(pupil))), None)

    def named(self, text: str, *, whole: bool = False) -> Pupil:
        """By id, by name, or unless the `whole` is needed by some words of a name."""
        pupils, words = self.all(), set(folded(text).split())
        found = [one for one in pupils if text == one.id or _plain(text) == _plain(one.name)]
        near = [one for one in pupils if words and words <= set(folded(one.name).split())]
        if len(found := found or ([] if whole else near)) == 1:
            return found[0]
        if listed := ", ".join(f"{one.name} ({' '.join(filter(None, (one.group, one.id)))})" for one in found or near):
            raise SettingError(f"{text!r} does not name exactly one pupil. Give a whole name or an id: {listed}.")
        raise SettingError(f"There is no pupil {text!r}. `sparring pupils list` shows them all.")

    def with_names(self, entrants: Sequence[Pupil | str], names: Sequence[str]) -> list[Pupil | str]:
        """More entrants for a tournament. A name that just one pupil has is that pupil, and any other a guest."""
        found, pupils = list(entrants), self.all()
        for at, name in enumerate(names):
            fitting = [one for one in pupils if _plain(one.name) == _plain(name)]
            if len(fitting) != 1 or name in names[:at]:
                found.append(name)
            elif fitting[0] not in found:
                found.append(fitting[0])
        return found

    def add(self, names: Sequence[str], group: str) -> tuple[list[Pupil], list[str]]:
        """The new pupils, and the names that the class has already, also of pupils who were renamed since.

        Namesakes in a list are numbered.
        """
        group = checked_name(group) if group.strip() else ""
        added, known, seen = list[Pupil](), list[str](), Counter[str]()
        with self._db.changing() as db:
            pupils = [*map(Pupil._make, db.execute(_PUPILS))]
            group = next((one.group for one in pupils if _plain(one.group) == _plain(group)), group)
            members = [one for one in pupils if one.group == group]
            present, listed = {_plain(one.name) for one in members}, {*map(_plain, names)}
            # Beside a pupil's present name, a former one must be someone else's.
            unlisted = [one for one in members if _plain(one.name) not in listed]
            renamed = {_plain(former): one.name for one in unlisted for former in _former_names(db, one.id)}
            for written in names:
                seen[_plain(written)] += 1
                name = written if (count := seen[_plain(written)]) == 1 else f"{written} ({count})"
                if _plain(name) in present or _plain(name) in renamed:
                    known.append(name if _plain(name) in present else renamed[_plain(name)])
                    continue
                present.add(_plain(name))
                added.append(Pupil(PUPIL + new_id(), name, group, _new_code(db)))
                db.execute("INSERT INTO pupils VALUES (?, ?, ?, ?)", added[-1])
            if len(pupils) + len(added) > _MOST_PUPILS:
                raise SettingError(
                    tr("There is room for {count} pupils. Erase those who have left.", count=_MOST_PUPILS)
                )
        return added, known

    def add_list(self, listed: ClassList, group: str) -> tuple[list[Pupil], list[str]]:
        """The same, into the classes that the list gives, unless a `group` is named for all.

        A pupil who is there already without a class is not added again.
        """
        with self._db.changing() as db:
            pupils = [*map(Pupil._make, db.execute(_PUPILS))]
            classless = {
                _plain(name) for one in pupils if not one.group for name in (one.name, *_former_names(db, one.id))
            }
        classes: dict[str, tuple[str, list[str]]] = {}
        for name, own in zip(listed.names, listed.groups, strict=True):
            chosen = group.strip() or ("" if _plain(name) in classless else own)
            classes.setdefault(_plain(chosen), (chosen, []))[1].append(name)
        results = [self.add(names, chosen) for chosen, names in classes.values()]
        return [one for added, _ in results for one in added], [name for _, known in results for name in known]

    def change(self, pupil: Pupil, name: str | None, group: str | None) -> Pupil:
        group = pupil.group if group is None else checked_name(group) if group.strip() else ""
        before, pupil = pupil.name, pupil._replace(name=pupil.name if name is None else checked_name(name), group=group)
        if any(one.id != pupil.id and _plain(one.name) == _plain(pupil.name) for one in self.all(group)):
            raise SettingError(tr("The class has a pupil of this name already. Add an initial."))
        with self._db.changing() as db:
            db.execute("UPDATE pupils SET name = ?, class = ? WHERE id = ?", (pupil.name, group, pupil.id))
            if pupil.name != before:
                former = [one for one in (*_former_names(db, pupil.id), before) if one != pupil.name]
                query = """INSERT INTO documents (kind, id, revision, content) VALUES (?, ?, 1, ?)
                    ON CONFLICT (kind, id) DO UPDATE SET revision = revision + 1, content = excluded.content"""
                db.execute(query, (FORMER_NAMES, pupil.id, json.dumps(former)))
        return pupil

    def new_code(self, pupil: Pupil) -> Pupil:
        """For a card that was lost. It signs the pupil out everywhere."""
        with self._db.changing() as db:
            pupil = pupil._replace(code=_new_code(db))
            db.execute("UPDATE pupils SET code = ? WHERE id = ?", (pupil.code, pupil.id))
            db.execute("DELETE FROM sign_ins WHERE pupil = ?", (pupil.id,))
        return pupil

    def sign_in(self, code: str) -> tuple[Pupil, str] | None:
        """The pupil, and a token for the device to keep. Only its digest is stored."""
        if not (rows := self._db.rows(f"{_PUPILS} WHERE code = :code", code=re.sub("[^0-9]", "", tidy(code)))):
            return None
        pupil, token, now = Pupil._make(rows[0]), secrets.token_urlsafe(16), time.time()
        with self._db.changing() as db:
            db.execute("DELETE FROM sign_ins WHERE expires < ?", (now,))
            db.execute("INSERT INTO sign_ins VALUES (?, ?, ?)", (_digest(token), pupil.id, now + SIGN_IN_SECONDS))
        return pupil, token

    def signed_in(self, token: str) -> Pupil | None:
        query = f"{_PUPILS} JOIN sign_ins ON pupil = id WHERE token = :token AND expires > :now"
        return next(map(Pupil._make, self._db.rows(query, token=_digest(token), now=time.time())), None)

    def sign_out(self, token: str | None) -> None:
        """With None, everyone."""
        with self._db.changing() as db:
            db.execute(
                "DELETE FROM sign_ins WHERE :token IS NULL OR token = :token",
                {"token": None if token is None else _digest(token)},
            )


def _plain(text: str) -> str:
    return folded(text) or text


def _former_names(db: sqlite3.Connection, pupil: str) -> list[str]:
    row = db.execute("SELECT content FROM documents WHERE kind = ? AND id = ?", (FORMER_NAMES, pupil)).fetchone()
    return list(json.loads(row[0])) if row else []


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _new_code(db: sqlite3.Connection) -> str:
    """Digits, which any keyboard has. None begins with a zero, which a spreadsheet would drop."""
    codes = (str(10 ** (_DIGITS - 1) + secrets.randbelow(9 * 10 ** (_DIGITS - 1))) for _ in itertools.count())
    return next(code for code in codes if not db.execute("SELECT 1 FROM pupils WHERE code = ?", (code,)).fetchone())
