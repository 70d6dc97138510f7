"""Small files in the data folder that remember what has been checked or run on this computer."""

import contextlib
import os
from pathlib import Path

from sparring.util.paths import data_folder

_made: set[Path] = set()


def _path_of(mark: str) -> Path:
    return data_folder() / "checked" / mark


def exists(mark: str) -> bool:
    path = _path_of(mark)
    return path in _made or os.path.exists(path)


def note_of(mark: str) -> bytes:
    try:
        return _path_of(mark).read_bytes()
    except OSError:
        return b""


def make(mark: str, note: bytes = b"") -> None:
    _made.add(path := _path_of(mark))
    with contextlib.suppress(OSError):  # Without a data folder, each run checks again.
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(note)


def remove(mark: str) -> None:
    _made.discard(path := _path_of(mark))
    with contextlib.suppress(OSError):
        path.unlink()
