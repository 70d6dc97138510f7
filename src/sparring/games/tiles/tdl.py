"""The weight files of TDL2048+. A table has a weight for each pattern, whose lowest nibble is the first cell."""

import struct
from collections.abc import Iterable
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from sparring.formats import outputs
from sparring.games.tiles.search.network import Cells
from sparring.util.errors import FileError
from sparring.util.language import tr
from sparring.util.text_input import unreadable

RANKS, LONGEST_TUPLE = 16, 7
_TABLE, _MOST_TABLES = 4, 1024
_FILE, _NAME, _WIDTH, _LENGTH = (struct.Struct(f"<{form}") for form in ("BI", "BIHH", "H", "Q"))


def _refusal(path: Path, cause: str, remedy: str = "") -> FileError:
    remedy = remedy or tr("Use a file that TDL2048+ wrote with -o.")
    return FileError(
        tr("{path} cannot be read as TDL2048+ weights: {cause}. {remedy}", path=path, cause=cause, remedy=remedy)
    )


def read(path: Path) -> list[tuple[Cells, NDArray[Any]]]:
    """Each tuple with its table, which is mapped. The sums of temporal coherence are passed over."""
    try:
        with path.open("rb") as file:
            file.seek(int(file.read(1) == b"w"))  # It writes that first if the name does not end in .w.
            code, count = _unpack(path, file, _FILE)
            if code or not 0 < count <= _MOST_TABLES:
                raise _refusal(path, tr("it does not begin as one"))
            tables = [_table(path, file, number) for number in range(1, count + 1)]
            if file.read(1):
                raise _refusal(path, tr("more follows its last table"))
            return tables
    except OSError as error:
        raise unreadable(path, error) from error


def _unpack(path: Path, file: BinaryIO, form: struct.Struct) -> tuple[int, ...]:
    if len(data := file.read(form.size)) < form.size:
        raise _cut_short(path)
    return form.unpack(data)


def _cut_short(path: Path) -> FileError:
    return _refusal(path, tr("it is cut short"), tr("Copy it again."))


def _table(path: Path, file: BinaryIO, number: int) -> tuple[Cells, NDArray[Any]]:
    code, sign, digits, in_words = _unpack(path, file, _NAME)
    blocks = []
    while code == _TABLE and (width := _unpack(path, file, _WIDTH)[0]):
        (length,) = _unpack(path, file, _LENGTH)
        if file.tell() + width * length > path.stat().st_size:
            raise _cut_short(path)
        blocks.append((file.tell(), width, length))
        file.seek(width * length, 1)
    if not blocks or blocks[0][1] not in (2, 4, 8):
        raise _refusal(path, tr("table {number} is of an unknown kind", number=number))
    start, width, length = blocks[0]
    name = f"{sign:0{min(digits, 16) or max(length.bit_length() // 4, 1)}x}"
    if in_words or len(set(name)) < len(name) or len(name) > LONGEST_TUPLE or length != RANKS ** len(name):
        cause = tr(
            "table {number} is no plain tuple of up to {longest_tuple} cells",
            number=number,
            longest_tuple=LONGEST_TUPLE,
        )
        raise _refusal(path, cause, tr("Networks with stages or other features cannot be imported."))
    return tuple(int(digit, 16) for digit in name), np.memmap(path, f"<f{width}", "r", start, (length,))


def write(path: Path, count: int, tables: Iterable[tuple[Cells, NDArray[Any]]]) -> None:
    with outputs.replacing(path, outputs.Kind.WEIGHTS) as file:
        file.write(_FILE.pack(0, count))
        for cells, values in tables:
            sign = int("".join(f"{cell:x}" for cell in cells), 16)
            file.write(_NAME.pack(_TABLE, sign, len(cells), 0) + _WIDTH.pack(4) + _LENGTH.pack(values.size))
            file.write(values.astype("<f4", copy=False).data)
            file.write(_WIDTH.pack(0))
