"""A failure of the contract, with the file and line to look at."""

import contextlib
import inspect
import re
from collections.abc import Iterator
from dataclasses import FrozenInstanceError

import numpy as np

from sparring.core.rules import Rules, State
from sparring.util.user_code import Place, blame, cause

_ENTRIES_SHOWN = 70


class Violation(Exception):
    def __init__(self, file: str, line: int, problem: str) -> None:
        super().__init__(f"{Place(file, line)}: {problem}")
        self.file, self.line, self.problem = file, line, problem


def violation(rules: Rules, member: str, problem: str, state: State | None = None) -> Violation:
    """A violation at the game's own definition of a member, or at its class if it has none."""
    return Violation(*locate(rules, member), problem + showing(state))


def locate(rules: Rules, member: str) -> tuple[str, int]:
    own = [kind for kind in type(rules).__mro__ if issubclass(kind, Rules) and kind is not Rules]
    owner = next((kind for kind in own if member in vars(kind)), own[0])
    found = vars(owner).get(member)
    if code := getattr(getattr(found, "func", found), "__code__", None):
        return code.co_filename, code.co_firstlineno
    try:
        lines, first = inspect.getsourcelines(owner)
    except (OSError, TypeError):
        return locate(rules, "start") if member != "start" else (type(rules).__name__, 1)
    named = (at for at, line in enumerate(lines) if re.match(rf"[\w\s,=]*\b{member}\b[\w\s,:]*=", line))
    return inspect.getfile(owner), first + (next(named, 0) if member in vars(owner) else 0)


def showing(state: State | None) -> str:
    if state is None:
        return ""
    more = " ..." * (state.size > _ENTRIES_SHOWN)
    return f" The state was [{' '.join(map(str, state[:_ENTRIES_SHOWN].tolist()))}{more}]."


@contextlib.contextmanager
def watching(rules: Rules, member: str, state: State | None = None) -> Iterator[None]:
    """Turn whatever the rules raise into a violation at the line that raised it. Overflow raises too."""
    try:
        with np.errstate(all="raise", under="ignore"):
            yield
    except Violation:
        raise
    except Exception as error:
        raise Violation(*(blame(error) or locate(rules, member)), _describe(error, member) + showing(state)) from error


def _describe(error: Exception, member: str) -> str:
    text = cause(error)
    if isinstance(error, OverflowError) or "overflow encountered" in text:
        return f"Overflow ({text}). Give the array in start() a wider dtype, such as np.int64."
    if "only integers" in text or "indices must be integers" in text:
        return "An index is not a whole number. Divide with // rather than /."
    if isinstance(error, FrozenInstanceError):
        return f"The rules cannot change while a game runs ({error}). Keep that in the state."
    if isinstance(error, IndexError):
        return f"An index is out of bounds ({text}). Test the index first."
    if "read-only" in text:
        return f"{member}() changes the state. Only play() may, so work on a copy."
    return f"{text}. Mend that line."
