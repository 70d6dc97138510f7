"""A user's text file, in whatever encoding its editor saved it."""

import codecs
import contextlib
import io
import logging
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.util.text_input import unreadable

_PIECE = 1 << 16
_SAMPLE_LINES, _LONGEST_LINE = 500, 400  # Lines of plain moves would drown the few with names.
# A game has few words to judge by, so the choice is kept small. cp1254 is cp1252 but for six letters: with it in the
# list, chardet does not take a lone dash or a half for KOI8-R.
_LIKELY = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1251", "cp866", "koi8-r", "cp1252", "cp1254"),
)


class TextFile:
    """The file at `path`, in the `encoding` that a user names or else in the likeliest. An upload gives its `data`."""

    def __init__(self, path: Path, encoding: str | None = None, *, data: bytes | None = None) -> None:
        self.path, self._data = path, data
        self._named = None if encoding is None else _codec(encoding)
        self._told: set[str] = set()

    def __str__(self) -> str:
        return str(self.path)

    @cached_property
    def encoding(self) -> str:
        if self._named:
            return self._named
        import chardet

        with self._opened() as file:
            lines = iter(lambda: file.readline(_LONGEST_LINE), b"")
            sample = b"".join(islice((line for line in lines if not line.isascii() or b"\0" in line), _SAMPLE_LINES))
        found = chardet.detect(sample, include_encodings=_LIKELY, compat_names=False)
        return "utf-8" if found["encoding"] in (None, "ascii") or not sample else str(found["encoding"])

    @property
    def guessed_encoding(self) -> str | None:
        """The encoding, if it may be the wrong one: nobody named it, and it is not Unicode."""
        return None if self._named or self.encoding.startswith("utf") else self.encoding

    def declared_as(self, encoding: str) -> "TextFile":
        """The file in the encoding that its text declares, unless a user has named one, or it is sound Unicode."""
        if self._named or not (self.guessed_encoding or "\ufffd" in self.head()):
            return self
        return TextFile(self.path, encoding, data=self._data)

    def head(self) -> str:
        """Enough of the text to tell what kind of file this is."""
        return next(self._decoded())

    def pieces(self) -> Iterator[str]:
        """The text with plain line ends, a piece at a time. There is at least one."""
        if self.guessed_encoding:
            self.tell(
                tr(
                    "{file} is read as {encoding}. If its letters look wrong, name another with --encoding.",
                    file=self,
                    encoding=self.encoding,
                )
            )
        for piece in self._decoded():
            if "\ufffd" in piece:
                self.tell(
                    tr(
                        "Some letters of {file} cannot be read as {encoding}. Name another with --encoding.",
                        file=self,
                        encoding=self.encoding,
                    )
                )
            yield piece

    def line_count(self) -> int:
        """At least 1, to measure progress by."""
        return 1 + sum(piece.count("\n") for piece in self._decoded())

    def text(self) -> str:
        return "".join(self.pieces())

    def _decoded(self) -> Iterator[str]:
        with self._opened() as file, io.TextIOWrapper(file, self.encoding, errors="replace") as text:
            try:
                yield text.read(_PIECE).removeprefix("\ufeff")
                yield from iter(lambda: text.read(_PIECE), "")
            except UnicodeError:
                raise SettingError(
                    tr("{name} is not in {encoding}. Name another encoding.", name=self, encoding=self.encoding)
                ) from None

    @contextlib.contextmanager
    def _opened(self) -> Iterator[BinaryIO]:
        try:
            with self.path.open("rb") if self._data is None else io.BytesIO(self._data) as file:
                yield file
        except OSError as error:
            raise unreadable(self.path, error) from error

    def tell(self, notice: str) -> None:
        """Once, however often the file is read. An upload's owner is not at this terminal."""
        if self._data is None and notice not in self._told:
            self._told.add(notice)
            logging.getLogger("sparring").warning("%s", notice)


def _codec(name: str) -> str:
    try:
        "text".encode(name)  # This refuses codecs such as zip, too.
    except (LookupError, ValueError):
        raise SettingError(
            tr("There is no encoding {name!r}. Name one such as utf-8, cp1251, cp866, koi8-r or cp1252.", name=name)
        ) from None
    return codecs.lookup(name).name
