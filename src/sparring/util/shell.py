"""Command lines as this system's shell reads them. On Windows, a backslash belongs to a path and escapes nothing."""

import glob
import re
import shlex
import sys
from collections.abc import Iterable

_WINDOWS = sys.platform == "win32"
_PLAIN_ON_WINDOWS = re.compile(r"[\w+=:,./\\-]+")


def quote(word: str) -> str:
    """A word to be pasted into a command. Windows' cmd knows only double quotes."""
    if not _WINDOWS:
        return shlex.quote(word)
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # Only before a quote do backslashes escape, so there they are doubled.
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'


def join(words: Iterable[str]) -> str:
    return " ".join(map(quote, words))


def split(command: str) -> list[str]:
    """Either kind of quote holds a word together. An unclosed one raises `ValueError`."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", "" if _WINDOWS else "\\"
    return list(words)


def expanded(arguments: list[str]) -> list[str]:
    """With the files that each `*` or `?` stands for, which Windows' shells leave to the program to find."""
    return [word for argument in arguments for word in _matches(argument) or [argument]] if _WINDOWS else arguments


def _matches(argument: str) -> list[str]:
    return sorted(glob.glob(argument.replace("[", "[[]"))) if "*" in argument or "?" in argument else []
