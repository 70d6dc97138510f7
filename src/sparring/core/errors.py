"""The error family. Every message names the cause and the remedy."""

import difflib
from collections.abc import Iterable
from typing import Any


class SparringError(Exception):
    """A mistake that the user can put right. If it broke off a match, `result` has the games that finished."""

    result: Any = None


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


class GameError(SparringError):
    """A user's game does not load, or breaks the contract."""


class UnsolvedError(SparringError):
    """The solver ran out of time or memory before it had an exact answer."""


def unknown(kind: str, name: str, valid: Iterable[str]) -> SettingError:
    """The error for a name that does not exist, with the nearest names that do."""
    names = list(valid)
    if not names:
        return SettingError(f"Unknown {kind} {name!r}. There are none to choose from, so leave it out.")
    shuffled = [other for other in names if sorted(other) == sorted(name.lower())]
    nearest = shuffled or difflib.get_close_matches(name.lower(), names, n=2, cutoff=0.5)
    guess = f" Did you mean {' or '.join(nearest)}?" if nearest else ""
    return SettingError(f"Unknown {kind} {name!r}.{guess} Choose from: {', '.join(names)}.")
