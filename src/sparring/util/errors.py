"""The error family. Every message names the cause and the remedy."""

import difflib
import errno
import logging
from collections.abc import Iterable
from typing import Any

from sparring.util.language import ENGLISH, current, mark, tr
from sparring.util.printable import make_printable, printable

# Errors and warnings quote files and other programs, and end up on a terminal even where no command is running.
logging.getLogger("sparring").addFilter(make_printable)

_UNKNOWN = {
    "game": mark("Unknown game {name!r}."),
    "agent": mark("Unknown agent {name!r}."),
    "learner": mark("Unknown learner {name!r}."),
    "network": mark("Unknown network {name!r}."),
    "setting": mark("Unknown {owner} setting {name!r}."),
    "agent setting": mark("Unknown agent setting {name!r}."),
    "value": mark("Unknown value of {owner} {name!r}."),
}
_UNKNOWN_OTHER = mark("Unknown {kind} {name!r}.")
_OS_CAUSES = {
    errno.ENOENT: mark("No such file or directory"),
    errno.EACCES: mark("Permission denied"),
    errno.EPERM: mark("Operation not permitted"),
    errno.ENOSPC: mark("No space left on device"),
    errno.EDQUOT: mark("Disk quota exceeded"),
    errno.EROFS: mark("Read-only file system"),
    errno.EEXIST: mark("File exists"),
    errno.EISDIR: mark("Is a directory"),
    errno.ENOTDIR: mark("Not a directory"),
    errno.ENOTEMPTY: mark("Directory not empty"),
    errno.ENAMETOOLONG: mark("File name too long"),
    errno.EFBIG: mark("File too large"),
    errno.ELOOP: mark("Too many levels of symbolic links"),
    errno.EMFILE: mark("Too many open files"),
    errno.EBUSY: mark("Device or resource busy"),
    errno.EINVAL: mark("Invalid argument"),
    errno.EIO: mark("Input/output error"),
}


class SparringError(Exception):
    """A mistake that the user can put right. If it broke off a match, `result` has the games that finished."""

    result: Any = None

    def __str__(self) -> str:
        return printable(super().__str__())


class SettingError(SparringError, ValueError):
    """An unknown name, or a setting that cannot be used."""


class PositionError(SparringError, ValueError):
    """Text that describes no position of the game, or a position that does not suit the request."""


class MalformedMoveError(SparringError, ValueError):
    """Text that is not a move in the game's notation."""


class IllegalMoveError(SparringError, ValueError):
    """A well-written move that the rules forbid in this position."""


class AmbiguousMoveError(SparringError, ValueError):
    """Text that fits more than one legal move."""


class FileError(SparringError):
    """A file that cannot be read or written, is damaged, or was made for something else."""


class AgentError(SparringError):
    """An agent raised an exception or chose an illegal move."""


class Forfeit(AgentError):
    """An outside program broke down, and so loses its game. The message says what it did, as in "died"."""


class Resignation(Forfeit):
    """An agent gives the game up. It loses as by a forfeit, but nothing has gone wrong."""


class GameError(SparringError):
    """A user's game does not load, or breaks the contract."""


class ClusterError(SparringError):
    """A cluster cannot be reached, has workers on another version, or was lost."""


class UnsolvedError(SparringError):
    """The solver ran out of time or memory before it had an exact answer."""


def os_cause(error: OSError) -> str:
    """What the operating system says went wrong. The usual troubles with files are put in the current language."""
    known = current() != ENGLISH and _OS_CAUSES.get(error.errno or 0)
    return tr(known) if known else error.strerror or str(error)


def unknown(kind: str, name: str, valid: Iterable[str], *, owner: str = "") -> SettingError:
    """The error for a name that does not exist, with the nearest names that do. A setting or a value has an `owner`."""
    message = _UNKNOWN.get(f"{owner} {kind}") or _UNKNOWN.get(kind, _UNKNOWN_OTHER)
    cause, names = tr(message, kind=kind, name=name, owner=owner), list(valid)
    if not names:
        remedy = tr("There are none to choose from, so leave it out.")
        return SettingError(f"{cause} {remedy}")
    shuffled = [other for other in names if sorted(other) == sorted(name.lower())]
    nearest = shuffled or difflib.get_close_matches(name.lower(), names, n=2, cutoff=0.5)
    guess = [tr("Did you mean {names}?", names=tr(" or ").join(nearest))] if nearest else []
    return SettingError(" ".join([cause, *guess, tr("Choose from: {names}.", names=", ".join(names))]))
