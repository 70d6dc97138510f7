"""Reads a class list as a teacher pastes it from a document or a spreadsheet."""

import re
from typing import NamedTuple

from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.util.text_input import tidy

NAME_LENGTH, MOST_NAMES = 60, 1000
_UNSEEN = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NUMBER = re.compile(
    r"(?:(?:no\.?|#)\s*)?\d{1,4}(?:\s*[.):\u2013\u2014-]+\s*|\s+)|[*\u2022\u00b7\u2013\u2014-]\s+", re.IGNORECASE
)
_HEADING = re.compile(
    r"\b(?:class|form|grade|year|group|club|team|school|names?|surname|pupils?|students?|players?|register|roster|draughts|checkers"
    r"|класс\w*|групп\w+|список|кружок|кружка|секция|школа|шашки|фио|ф\.и\.\u043e|имя|фамилия|ученик\w*|учащ\w+|участник\w*)\b|:$",
    re.IGNORECASE,
)
_NO_NAME = re.compile(
    r"[\W\d_]*|\S+@\S+\.\w+|\d\d? ?-?\w|no\.?", re.IGNORECASE
)  # A date, an address, or a class such as 5B.
_HEADING_LINES = 4


class ClassList(NamedTuple):
    """`skipped` has the lines that were taken for a title, headings or labels."""

    names: list[str]
    skipped: list[str]


def one_line(text: str) -> str:
    return tidy(_UNSEEN.sub(" ", text))


def read_class_list(text: str) -> ClassList:
    rows = [row.strip() for row in text.strip("\ufeff").strip().splitlines()]
    if len(rows) == 1 and len(listed := re.split("[,;]", rows[0])) > 2:
        rows = [row.strip() for row in listed]
    filled = [row for row in rows if any(map(str.isalpha, row))]
    if len(filled) > MOST_NAMES + _HEADING_LINES:
        raise SettingError(tr("The list has more than {count} names. Add one class at a time.", count=MOST_NAMES))
    headings = _heading_count(filled, apart=len(rows) > 3 and not rows[1] and all(rows[2:]))
    labels = _labels(filled[headings:])
    names = [*filter(None, (_name_in(row) for row in filled[headings:] if row not in labels))]
    if not names:
        raise SettingError(tr("There are no names in this. Give one on each line."))
    return ClassList([*map(checked_name, names)], [*map(one_line, filled[:headings] + labels)])


def checked_name(text: str) -> str:
    if not 0 < len(name := one_line(text)) <= NAME_LENGTH:
        raise SettingError(
            tr(
                "{name!r} cannot be a name. Give one of 1 to {most} characters.",
                name=name[: 2 * NAME_LENGTH],
                most=NAME_LENGTH,
            )
        )
    return name


def _heading_count(rows: list[str], *, apart: bool) -> int:
    """A heading says so, has a number where the names have none, or stands above numbered names or a blank line."""
    numbered = [bool(re.match(r"\W*\d+\W", one_line(row))) and not _HEADING.search(row) for row in rows]
    plain = 2 * sum(bool(re.search(r"\d", _name_in(row))) for row in rows[1:]) < len(rows) - 1
    for count, row in enumerate(rows[:_HEADING_LINES]):
        above_numbers = not numbered[count] and any(
            re.match(r"\W*0?1\W", one_line(one)) for one in rows[count + 1 :][:_HEADING_LINES]
        )
        says_so = (
            _HEADING.search(row)
            and 2 * sum(bool(_HEADING.search(one)) for one in rows[count + 1 :]) < len(rows) - count
        )
        has_number = plain and not numbered[count] and re.search(r"\d", row) and re.search(r"\d|^$", _name_in(row))
        if not (says_so or above_numbers or (not count and (apart or has_number))):
            return count
    return min(len(rows), _HEADING_LINES)


def _labels(rows: list[str]) -> list[str]:
    """Such as "Girls:" or "Total: 7" among the names. If most rows have a remark after a colon, they are names."""
    found = [row for row in rows if re.match(r"[^\W\d][^:]*:(\s|$)", one_line(row))]
    remarks = [row for row in found if not one_line(row).endswith(":")]
    return found if 2 * len(remarks) <= len(rows) else [row for row in found if row not in remarks]


def _name_in(row: str) -> str:
    """A row's cells that may be part of a name, without its number."""
    cells = (one_line(cell).strip('" ') for cell in re.split(r"[\t;|]|,(?! )", row))
    name = " ".join(cell for cell in cells if not _NO_NAME.fullmatch(cell))
    return name[number.end() :] if (number := _NUMBER.match(name)) else name
