"""Reads a class list as a teacher pastes it from a document or a spreadsheet."""

import contextlib
import csv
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
_NAME_HEADING = re.compile(
    r"\b(?:(?:sur)?names?|pupils?|students?|players?|фио|ф\. ?и|имя|фамилия|ученик\w*|учащ\w+|участник\w*)\b",
    re.IGNORECASE,
)
# The likeliest first, since a list may have both a class and a year.
_CLASS_HEADINGS = "class", "класс", "кл", "form", "group", "группа", "grade", "year"
_CLASS = re.compile(r"\d\d? ?-?[^\W\d_]")
_CELL_BORDER = re.compile(r"[\t;|]|,(?! )")
_HEADING_LINES = 4


class ClassList(NamedTuple):
    """`skipped` has the lines that were taken for a title, headings or labels. `groups` has each name's class or ""."""

    names: list[str]
    skipped: list[str]
    groups: list[str]


class _Columns(NamedTuple):
    """A spreadsheet's headings: their line, what parts them, how many they are, and which is the class."""

    line: int
    delimiter: str
    width: int
    group: int | None

    def split(self, row: str) -> tuple[str, str]:
        """The row without its class, and the class."""
        cells = _cells(row, self.delimiter)
        if self.group is None or self.group >= len(cells):
            return row, ""
        group = cells.pop(-1 if self.group == self.width - 1 and cells[-1] else self.group)  # A name may have a comma.
        return "\t".join(cells), one_line(group)


def one_line(text: str) -> str:
    return tidy(_UNSEEN.sub(" ", text))


def read_class_list(text: str) -> ClassList:
    whole = text.strip("\ufeff")
    rows = [row.strip() for row in whole.strip().splitlines()]
    if len(rows) == 1 and len(listed := re.split("[,;]", rows[0])) > 2 and not _guessed_class(rows[0]):
        whole = "\n".join(rows := [row.strip() for row in listed])
    filled = [row for row in whole.splitlines() if any(map(str.isalpha, row))]  # A tab at the start is an empty cell.
    if len(filled) > MOST_NAMES + _HEADING_LINES:
        raise SettingError(tr("The list has more than {count} names. Add one class at a time.", count=MOST_NAMES))
    if (columns := _columns(filled)) and columns.group is not None:
        headings = columns.line + 1
    else:
        headings = _heading_count([*map(str.strip, filled)], apart=len(rows) > 3 and not rows[1] and all(rows[2:]))
    labels = _labels(filled[headings:])
    parts = (
        columns.split(row) if columns else (row, _guessed_class(row)) for row in filled[headings:] if row not in labels
    )
    pupils = [(name, group) for row, group in parts if (name := _name_in(row))]
    if not pupils:
        raise SettingError(tr("There are no names in this. Give one on each line."))
    names, groups = [checked_name(name) for name, _ in pupils], [group and checked_name(group) for _, group in pupils]
    return ClassList(names, [*map(one_line, filled[:headings] + labels)], groups)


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


def _cells(row: str, delimiter: str) -> list[str]:
    with contextlib.suppress(csv.Error):
        return next(csv.reader([row], delimiter=delimiter, skipinitialspace=True))
    return [row]


def _columns(rows: list[str]) -> _Columns | None:
    for line, row in enumerate(rows[:_HEADING_LINES]):
        delimiter = next((one for one in "\t;|," if one in row), None)
        if delimiter and _NAME_HEADING.search(row):
            cells = [one_line(cell).lower().rstrip(".:") for cell in _cells(row, delimiter)]
            group = next((cells.index(one) for one in _CLASS_HEADINGS if one in cells), None)
            if group is not None or not any(_NAME_HEADING.search(one) for one in rows[line + 1 : _HEADING_LINES]):
                return _Columns(line, delimiter, len(cells), group)
    return None


def _guessed_class(row: str) -> str:
    """Without headings, a cell such as 5B."""
    return next(filter(_CLASS.fullmatch, _plain_cells(row)), "")


def _plain_cells(row: str) -> list[str]:
    return [one_line(cell).strip('" ') for cell in _CELL_BORDER.split(row)]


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
    name = " ".join(cell for cell in _plain_cells(row) if not _NO_NAME.fullmatch(cell))
    return name[number.end() :] if (number := _NUMBER.match(name)) else name
