"""Keeps tablebases in the data folder. A file is a table's entries and then their checksum."""

import contextlib
import logging
import threading
from collections.abc import Callable
from pathlib import Path

import numpy as np
import xxhash
from numpy.typing import NDArray

from sparring.games.draughts.tablebase.index import MOST_PIECES, NONE, Tablebase, length_for
from sparring.games.draughts.tablebase.retrograde import build, memory_for
from sparring.games.draughts.variants import Variant
from sparring.util.atomic import cannot_write, check_writable, replacing
from sparring.util.errors import FileError, os_cause
from sparring.util.language import mark, tr
from sparring.util.memory import check_budget
from sparring.util.paths import data_folder

UNASKED = 4
_CHECKSUM = 16
_log = logging.getLogger("sparring")
_opened: dict[tuple[Variant, int], Tablebase] = {}
_lock = threading.Lock()


def path_of(variant: Variant, pieces: int) -> Path:
    return data_folder() / "endgames" / f"{variant.name}-{pieces}.table"


def largest_kept(variant: Variant) -> int:
    """In pieces. Those that are quickly built count as kept."""
    return MOST_PIECES if path_of(variant, MOST_PIECES).is_file() else UNASKED


def tablebase_for(variant: Variant, pieces: int | None) -> Tablebase:
    """The tables for so many pieces, built if need be. With None, the largest that are kept or are quickly built."""
    if pieces == 0 or variant.huffing:
        return NONE
    with _lock:
        pieces = largest_kept(variant) if pieces is None else pieces
        if (variant, pieces) not in _opened:
            _opened[variant, pieces] = Tablebase(pieces, _kept_or_new(variant, pieces))
        return _opened[variant, pieces]


def _kept_or_new(variant: Variant, pieces: int) -> NDArray[np.uint8]:
    if (kept := load(variant, pieces)) is not None:
        return kept
    if path_of(variant, pieces).is_file():
        notice = mark(
            "Building the {variant} tablebases for up to {pieces} pieces, again, since their file is damaged."
        )
    else:
        notice = mark("Building the {variant} tablebases for up to {pieces} pieces, once.")
    _log.warning("%s", tr(notice, variant=tr(variant.name.capitalize()), pieces=pieces))
    told = 0

    def tell(done: float) -> None:
        nonlocal told
        if int(4 * done) > told:
            told = int(4 * done)
            _log.warning("%s", tr("Tablebases: {percent}%", percent=25 * told))

    check_budget(memory_for(variant.squares, pieces))
    entries = build(variant, pieces, tell)
    try:
        _save(_prepared(variant, pieces), entries)
    except FileError as error:
        _log.warning("%s %s", error, tr("Until then, the tables are built anew each time."))
    return entries


def load(variant: Variant, pieces: int) -> NDArray[np.uint8] | None:
    """The entries that are kept, if they are whole."""
    with contextlib.suppress(OSError, ValueError):
        whole = np.memmap(path_of(variant, pieces), np.uint8, "c").view(np.ndarray)
        entries = whole[:-_CHECKSUM]
        fits = entries.size == length_for(variant.squares, pieces)
        if fits and xxhash.xxh3_128_digest(entries.data) == whole[-_CHECKSUM:].tobytes():
            return entries
    return None


def make(variant: Variant, pieces: int, on_progress: Callable[[float], None]) -> NDArray[np.uint8]:
    """Build the tables and keep them, or say at once why that cannot be done."""
    check_budget(memory_for(variant.squares, pieces))
    path = _prepared(variant, pieces)
    _save(path, entries := build(variant, pieces, on_progress))
    return entries


def _prepared(variant: Variant, pieces: int) -> Path:
    path = path_of(variant, pieces)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(path, os_cause(error)) from error
    check_writable(path, length_for(variant.squares, pieces))
    return path


def _save(path: Path, entries: NDArray[np.uint8]) -> None:
    with replacing(path) as file:
        file.write(entries.data)
        file.write(xxhash.xxh3_128_digest(entries.data))
