"""Works out how a text file is encoded: Unicode of any kind, or a Russian or Western code page.

charset-normalizer gives no answer for a score sheet whose only Cyrillic letters stand in its moves, and it judges a
file whole, so this counts letters itself.
"""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from typing import BinaryIO

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_PIECE = 1 << 16
# The Russian alphabet, with the commonest letters first.
_BY_USE = "оеаинтсрвлкмдпуяыьгзбчйхжшюцщэфъ"
_LIKELIHOODS = {letter: 50 - at for at, letter in enumerate(_BY_USE)} | {letter.upper(): 15 for letter in _BY_USE}
_HIGH = re.compile(rb"[\x80-\xff]")
# Russian words are runs of high bytes, and a square may have one for its letter. Western accents stand alone.
_RUSSIAN_LOOKING = re.compile(rb"[\x80-\xff]{2,}|[\x80-\xff](?=[1-8])")
# KOI8-R is cp1251 with the cases swapped, so only a capitalised word tells it from cp1251 in capitals.
_CAPITALISED_IN_KOI8 = re.compile(rb"(?<![\x80-\xff])[\xe0-\xff][\xc0-\xdf]{3}")
_PLAUSIBLE = re.compile("[\x00-\u024f\u0400-\u045f\u2010-\u2122\ufeff]*")


def decoded(file: BinaryIO) -> Iterator[str]:
    """The file's text in pieces, with plain line ends."""
    held = ""
    for piece in _pieces(file):
        text = held + piece
        held = "\r" if text.endswith("\r") else ""
        yield text.removesuffix(held).replace("\r\n", "\n").replace("\r", "\n")
    yield held.replace("\r", "\n")


def _pieces(file: BinaryIO) -> Iterator[str]:
    data, pages = file.read(_PIECE), _CodePages()
    if wide := wide_encoding(data):
        decoder = codecs.getincrementaldecoder(wide)(errors="replace")
        while data:
            yield decoder.decode(data)
            data = file.read(_PIECE)
        yield decoder.decode(b"", final=True)
    data = data.removeprefix(codecs.BOM_UTF8)
    while data:
        while data[-1] > 0x7F and len(data) < 2 * _PIECE and (more := file.read(1)):  # Keep a character whole.
            data += more
        yield pages.decode(data)
        data = file.read(_PIECE)


def wide_encoding(head: bytes) -> str | None:
    """UTF-16, UTF-32 or None. Without a mark, UTF-16 has a zero in every other byte if it is mostly Latin."""
    zeros = [head[side:400:2].count(0) / max(len(head[side:400:2]), 1) for side in range(2)]
    unmarked = None if min(zeros) > 0.05 or max(zeros) < 0.5 else "utf-16-le" if zeros[1] > zeros[0] else "utf-16-be"
    return next((name for mark, name in _MARKS if head.startswith(mark)), unmarked)


class _CodePages:
    """Files that were joined may differ, so text that is not UTF-8 throughout is judged a line at a time."""

    def __init__(self) -> None:
        self._bytes, self._russian = Counter[int](), 0
        self._pages = {"cp1251", "cp866"}

    def decode(self, data: bytes) -> str:
        try:
            return data.decode()
        except UnicodeDecodeError:
            lines = [(line, _as_utf8(line)) for line in data.splitlines(keepends=True)]
        rest = b" ".join(line for line, text in lines if text is None)
        self._bytes.update(b"".join(_HIGH.findall(rest)))
        self._russian += sum(map(len, _RUSSIAN_LOOKING.findall(rest)))
        self._pages |= {"koi8-r"} if _CAPITALISED_IN_KOI8.search(rest) else set()
        page = max(sorted(self._pages), key=self._fit) if 2 * self._russian >= self._bytes.total() else "cp1252"
        return "".join(line.decode(page, errors="replace") if text is None else text for line, text in lines)

    def _fit(self, page: str) -> int:
        return sum(
            count * _LIKELIHOODS.get(bytes([byte]).decode(page, "replace"), 0) for byte, count in self._bytes.items()
        )


def _as_utf8(line: bytes) -> str | None:
    text = line.decode(errors="replace")
    return text if _PLAUSIBLE.fullmatch(text) else None
