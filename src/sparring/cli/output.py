"""What commands print. With `--json`, standard output is one object, and all else goes to standard error.

Every command prints through here, so no control character in a file, a name or a program's answer reaches the terminal.
"""

from __future__ import annotations

import contextlib
import json
import logging
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TextIO

from sparring.util.language import tr, trn
from sparring.util.printable import one_line, printable
from sparring.util.units import write_number

if TYPE_CHECKING:
    from rich.console import Console

FAILED, MISTAKE, INTERRUPTED = 1, 2, 130

_TILES_SHOWN = 4


@dataclass
class _Run:
    as_json: bool = False
    answered: bool = False
    stdout: TextIO | None = None


_run = _Run()


@contextlib.contextmanager
def command(*, as_json: bool) -> Iterator[None]:
    """One command's output. With JSON, whatever a user's game or agent prints goes to standard error."""
    _run.as_json, _run.answered, _run.stdout = as_json, False, sys.stdout
    try:
        with contextlib.redirect_stdout(sys.stderr if as_json else sys.stdout):
            yield
    finally:
        _run.as_json, _run.stdout = False, None


def console(*, stderr: bool = False) -> Console:
    """Where boards and progress bars go."""
    from sparring.cli.console import PlainConsole

    return PlainConsole(stderr=stderr)


def say(text: str) -> None:
    """Print for people, without wrapping."""
    print(printable(text), flush=True)


def note(text: str) -> None:
    """Print a notice or a warning, on standard error."""
    print(printable(text), file=sys.stderr, flush=True)


def picture(drawn: str) -> None:
    """Print what Sparring itself has drawn with escape codes, such as a QR code."""
    print(drawn, flush=True)


def say_wrapped(label: str, words: str) -> None:
    """Print a long line. On a terminal it is broken between words."""
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    say(textwrap.fill(words, width, initial_indent=label, subsequent_indent="  ", break_long_words=False))


def answer(result: Mapping[str, object]) -> bool:
    """Give the command's result. Returns True if that was done, as JSON, and False if it is for people."""
    _run.answered = True
    if _run.as_json:
        print(json.dumps(result, default=str), file=_run.stdout, flush=True)
    return _run.as_json


class Listing:
    """A JSON object with one list, written an entry at a time. Its `error` is the first that any entry had."""

    def __init__(self, key: str) -> None:
        self._opening, self.begun = f"{{{json.dumps(key)}: [", False
        self.error: str | None = None

    def add(self, entry: Mapping[str, object], error: str | None) -> bool:
        """Returns True if that was done, as JSON, and False if the entry is for people."""
        self.error = self.error or error
        if _run.as_json:
            print((", " if self.begun else self._opening) + json.dumps(entry), end="", file=_run.stdout)
            self.begun = _run.answered = True
        return _run.as_json


@contextlib.contextmanager
def listing(key: str) -> Iterator[Listing]:
    """For a result too long to hold. The object is closed whatever happens."""
    entries = Listing(key)
    try:
        yield entries
    except BaseException as error:
        entries.error = str(error) or "Stopped by Ctrl-C."
        raise
    finally:
        if entries.begun:
            print(f'], "error": {json.dumps(entries.error)}}}' if entries.error else "]}", file=_run.stdout, flush=True)


def fail(message: str) -> None:
    line = " ".join(message.splitlines())
    note(tr("Error: {message}", message=line))
    if not _run.answered:
        answer({"error": line})


def note_backup(spare: object) -> None:
    if spare:
        note(tr("The file that was there is kept as {path}", path=spare))


def interrupted() -> None:
    if not _run.answered and not answer({"error": "Stopped by Ctrl-C."}):
        note(tr("Stopped."))


class Notices(logging.Handler):
    """Prints the engine's notes, such as what is being compiled, above any progress bar."""

    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


def columns(
    headings: Sequence[str], rows: Iterable[Sequence[str]], *, numbers_from: int = 1, numbers_to: int = sys.maxsize
) -> None:
    """Columns of plain text, never cut short. Those from `numbers_from` up to `numbers_to` are aligned to the right."""
    lines = [[*map(one_line, line)] for line in (headings, *rows)]
    widths = [max(len(line[column]) for line in lines) for column in range(len(headings))]
    for line in lines:
        cells = (
            cell.rjust(width) if numbers_from <= column < numbers_to else cell.ljust(width)
            for column, (cell, width) in enumerate(zip(line, widths, strict=True))
        )
        say("  ".join(cells).rstrip())


def number(value: float, digits: int = 3) -> str:
    """A score, with decimals only where they matter."""
    return write_number(value, ".0f" if abs(value) >= 10_000 or value == int(value) else f".{digits}f")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def games(count: int) -> str:
    return trn("{number} game", "{number} games", count, number=write_number(count))


def duration(seconds: float) -> str:
    return tr("{number:.1f} s", number=seconds) if seconds < 120 else tr("{number:.1f} min", number=seconds / 60)


def tile_shares(reached: Mapping[int, float], most: int = _TILES_SHOWN) -> str:
    """The largest tiles, with the share of games that reached each."""
    return "  ".join(f"{tile}: {share:.1%}" for tile, share in list(reached.items())[-most:])


def settings(values: Mapping[str, object]) -> str:
    from sparring.util.settings import write_value

    return " ".join(f"{key}={write_value(value)}" for key, value in values.items())
