"""Text as people type it, and text files as their editors save them."""

import codecs
import unicodedata
from itertools import pairwise
from pathlib import Path

from sparring.core.errors import FileError

_CYRILLIC = "\u0430\u0432\u044c\u0441\u0435\u043d\u0456\u0458\u043a\u043c\u043e\u0440\u0455\u0442\u0445\u0443"
_SIGNS = "\u00d7\u2010\u2011\u2012\u2013\u2014\u2212"  # The times sign, and every dash.
_LOOKALIKES = str.maketrans(_CYRILLIC + _SIGNS, "abbcehijkmopstxy" + "x------")
_INVISIBLE = dict.fromkeys((0xFEFF, 0x200B))
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def tidy(text: str) -> str:
    """Text without byte-order marks, odd spaces or full-width characters."""
    return " ".join(unicodedata.normalize("NFKC", str(text)).translate(_INVISIBLE).split())


def latin(text: str) -> str:
    """Lower-case text, with Cyrillic letters and dashes turned into the Latin ones that they look like."""
    return text.lower().translate(_LOOKALIKES)


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        cause = "it is a folder" if path.is_dir() else (error.strerror or str(error)).lower()
        raise FileError(f"Cannot read {path}: {cause}. Check the path.") from error


def decode(data: bytes) -> str:
    """A file's text with plain line ends. It may be Unicode of any kind, or in a Russian or Western code page."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8-sig")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text = data.decode(_code_page(data) if encoding == "utf-8-sig" else encoding, errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _code_page(data: bytes) -> str:
    """Russian words are whole runs of high bytes, while Western accents stand alone."""
    letters = [byte >= 0xC0 for byte in data]
    paired = sum(one and other for one, other in pairwise(letters))
    return "cp1251" if 2 * paired >= sum(letters) else "cp1252"
