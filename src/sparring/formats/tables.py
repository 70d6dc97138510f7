"""Rows as a CSV file."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from sparring.formats.atomic import replacing


def write_rows(path: Path, rows: Iterable[Iterable[object]]) -> None:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    with replacing(path) as file:
        file.write(text.getvalue().encode(errors="replace"))
