"""Text as people type it, and what to say of a file that cannot be read."""

import contextlib
import difflib
import functools
import re
import unicodedata
from pathlib import Path

from sparring.util.errors import FileError, os_cause
from sparring.util.language import tr

_CYRILLIC = "\u0430\u0432\u044c\u0441\u0435\u043d\u0456\u0458\u043a\u043c\u043e\u0440\u0455\u0442\u0445\u0443"
_SIGNS = "\u00d7\u2010\u2011\u2012\u2013\u2014\u2212"  # The times sign, and every dash.
_LOOKALIKES = str.maketrans(_CYRILLIC + _SIGNS, "abbcehijkmopstxy" + "x------")
_INVISIBLE = dict.fromkeys((0xFEFF, 0x200B))
_ACCENTS = re.compile("[\u0300-\u036f]")


def tidy(text: str) -> str:
    """Text without byte-order marks, odd spaces or full-width characters."""
    return " ".join(unicodedata.normalize("NFKC", str(text)).translate(_INVISIBLE).split())


def latin(text: str) -> str:
    """Lower-case text, with Cyrillic letters and dashes turned into the Latin ones that they look like."""
    return text.lower().translate(_LOOKALIKES)


@functools.lru_cache(1 << 12)
def folded(text: str) -> str:
    """A name's words for comparing: without case, accents or punctuation, and with look-alike letters made one."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_INVISIBLE)
    return " ".join(re.findall(r"[^\W_]+", latin(bare)))


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from error


def unreadable(path: Path, error: OSError) -> FileError:
    cause = tr("it is a folder") if path.is_dir() else os_cause(error).lower()
    return FileError(
        tr(
            "Cannot read {path}: {cause}. {remedy}",
            path=path,
            cause=cause,
            remedy=file_meant(path) or tr("Check the path."),
        )
    )


def file_meant(path: Path) -> str:
    """For a missing file, a question that names a like one beside it, such as Notepad's `game.pdn.txt`."""
    with contextlib.suppress(OSError, ValueError):
        names = [] if path.exists() else [other.name for other in path.parent.iterdir()]
        longer = sorted(name for name in names if name.startswith(f"{path.name}."))
        if near := longer or difflib.get_close_matches(path.name, names, n=1, cutoff=0.9):
            return tr("Did you mean {names}?", names=path.with_name(near[0]))
    return ""
