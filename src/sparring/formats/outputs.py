"""The one writer of every file that a user names.

A file is replaced or added to only if it holds the same kind of thing. A command calls `check` before its work, with
the other files that it uses. `replacing` looks again, since the work may have been long.
"""

import contextlib
import filecmp
import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from sparring.formats.kinds import HEAD, Kind, kind_of
from sparring.util import atomic
from sparring.util.errors import FileError, os_cause
from sparring.util.language import mark, tr
from sparring.util.text_file import TextFile

__all__ = [
    "Kind",
    "appending",
    "check",
    "check_apart",
    "make_folder",
    "may_replace",
    "replacing",
    "write",
    "write_keeping",
    "write_private",
    "write_texts",
]

# Under a document's name, these would be handed to a program that calls them damaged.
_DOCUMENTS = {".pdf", ".doc", ".docx", ".odt", ".rtf", ".xls", ".xlsx", ".ods", ".png", ".jpg", ".jpeg"}
_PAGE = ".html", mark("A browser prints that, or saves it as PDF.")
_OPENED_BY_SUFFIX = {
    Kind.PRINTOUT: _PAGE,
    Kind.LABELS: _PAGE,
    Kind.RESULTS: (".csv", mark("Any spreadsheet opens that.")),
}


def check(path: Path | None, kind: Kind, *in_use: Path | None, size: int = 0) -> None:
    """Refuse a file that has no room for `size` bytes, holds another kind of thing, or is one of those `in_use`."""
    if path is None:
        return
    atomic.check_writable(path, size)
    check_apart(path, *in_use)
    _check_kind(path, kind)


def check_apart(path: Path | None, *in_use: Path | None) -> None:
    """Refuse an output that is also an input or another output, by any spelling or link."""
    for other in in_use:
        if path and other and _is_same_file(path, other):
            alias = "" if other == path else tr(" as {other}", other=other)
            raise FileError(
                tr(
                    "Cannot write {path}: it is also in use here{alias}. Give the output a name of its own.",
                    path=path,
                    alias=alias,
                )
            )


@contextlib.contextmanager
def replacing(path: Path, kind: Kind, last_check: Callable[[], None] = lambda: None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path`, with its permissions, unless the block or `last_check` raises."""

    def unchanged() -> None:
        last_check()
        _check_kind(path, kind)

    atomic.check_writable(path)
    unchanged()
    with atomic.replacing(path, unchanged) as file:
        yield file


def write(path: Path, kind: Kind, content: bytes) -> None:
    with replacing(path, kind) as file:
        file.write(content)


def write_private(path: Path, kind: Kind, content: bytes) -> None:
    """For children's records and codes: a new file can be read by its owner alone."""
    check(path, kind)
    if not path.exists():
        path.touch(0o600)
    write(path, kind, content)


@contextlib.contextmanager
def appending(path: Path, kind: Kind, gap: int = 1) -> Iterator[Callable[[str], None]]:
    """Gives a function that adds text at once, and whole or not at all. `gap` line ends part it from what is there."""
    check(path, kind)
    if b"\0" in (head := _head(path)):
        raise FileError(tr("{path} is not in UTF-8. Save it as UTF-8, or choose another name.", path=path))
    encoding = TextFile(path).encoding.removesuffix("-sig") if head else "utf-8"  # No reader could follow a mixture.
    try:
        yield lambda text: atomic.append(path, text.encode(encoding, errors="replace"), gap)
    finally:
        atomic.sync(path)


def may_replace(path: Path, kind: Kind) -> bool:
    return not _other_kind(path, kind)


def _check_kind(path: Path, kind: Kind) -> None:
    if held := _other_kind(path, kind):
        raise FileError(
            tr(
                "Cannot write {kind} to {path}: it holds {held}. Choose another name.",
                kind=tr(kind.value),
                path=path,
                held=tr(held.value),
            )
        )
    if kind in _OPENED_BY_SUFFIX and path.suffix.lower() in _DOCUMENTS:
        suffix, remedy = _OPENED_BY_SUFFIX[kind]
        cause = tr("Cannot write {path} in that format. End its name with {suffix}.", path=path, suffix=suffix)
        raise FileError(f"{cause} {tr(remedy)}")


def _other_kind(path: Path, kind: Kind) -> Kind | None:
    """What the file holds, if that is something of another kind."""
    return None if (held := kind_of(_head(path), path.suffix)) == kind else held


def _head(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            head = file.read(HEAD)
            return head + file.read()[-HEAD:] if head[8:12] == b"WEBP" else head  # Its EXIF comes last.
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise atomic.cannot_write(path, os_cause(error)) from error


def _is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))


def write_texts(path: Path, kind: Kind, texts: Iterable[str], *, backup: bool = False) -> Path | None:
    """The file is replaced only once the new one is whole, so `texts` may be read from it."""
    return write_keeping(path, kind, (text.encode(errors="replace") for text in texts), backup=backup)


def write_keeping(path: Path, kind: Kind, parts: Iterable[bytes], *, backup: bool = True) -> Path | None:
    """With `backup`, a file that was there and differs is kept under another name, which is returned."""
    with replacing(path, kind) as file:
        file.writelines(parts)
        file.flush()
        keep = backup and path.exists() and path.stat().st_size and not filecmp.cmp(path, file.name, shallow=False)
        return atomic.back_up(path) if keep else None


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise atomic.cannot_write(folder, tr("it is not a folder") if folder.is_file() else os_cause(error)) from error
