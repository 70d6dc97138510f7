"""Rows as a CSV file."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path

from sparring.formats import outputs

# What a spreadsheet takes for a formula, a number, a date or a truth value.
_MISREAD = re.compile(r"\s*([=+\-@].*|\d[\d\s.,:/%e+-]*|true|false)", re.IGNORECASE | re.DOTALL)


def write_rows(path: Path, rows: Iterable[Iterable[object]]) -> None:
    outputs.write(path, outputs.Kind.RESULTS, as_csv(rows))


def as_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """Text stays text in a spreadsheet. Excel needs a byte-order mark for any letters beyond ASCII."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_kept_as_text, row) for row in rows)
    content = text.getvalue()
    return content.encode("ascii" if content.isascii() else "utf-8-sig", errors="replace")


def _kept_as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _MISREAD.fullmatch(cell) else cell
