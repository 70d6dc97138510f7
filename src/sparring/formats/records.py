"""Records of games of any kind: one JSON object a line. A line of plain moves is read as a game too."""

import contextlib
import dataclasses
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from sparring.core.errors import FileError
from sparring.core.text_file import TextFile

FORMAT = 1
_SIGN_OF_JSON = re.compile(r'[{}]|":')
_SGF = re.compile(r"\s*\(\s*;\s*[A-Z]+\[")
_TYPOGRAPHY = str.maketrans("\u00a0\u202f\u201c\u201d", '  ""')  # What a word processor makes of spaces and quotes.
_MOVE_NUMBER = re.compile(r"(?<!\S)\d+\.+(?!\d)")


@dataclass(frozen=True)
class Record:
    """`game` has every setting. `start` is None for the opening, and `scores` for a game that was left unfinished.

    `forfeit` says why a game has scores although its moves do not end it.
    """

    game: str | None
    moves: list[str] | str
    seats: list[str] | None = None
    start: str | None = None
    scores: list[float] | None = None
    forfeit: str | None = None


def line_of(record: Record) -> str:
    fields = {name: value for name, value in dataclasses.asdict(record).items() if value or name != "forfeit"}
    return json.dumps({"format": FORMAT, **fields})


def read(file: TextFile) -> Iterator[tuple[int, Record | str]]:
    """Each game with its line's number. In place of one that cannot be read comes the reason."""
    text = file.text()
    if "\0" in text:
        raise FileError(f"{file} is not text, so it is no record of games. Make one with `sparring match --record`.")
    if _SGF.match(text):
        raise FileError(f"{file} is SGF, which Sparring does not read. List the moves on a line: e5 c7 g7")
    with contextlib.suppress(ValueError, RecursionError):  # An editor may have spread the JSON over many lines.
        whole = json.loads(text)
        if isinstance(whole, list | dict):
            yield from enumerate(map(_from_json, whole if isinstance(whole, list) else [whole]), 1)
            return
    lines = [line.strip() for line in text.split("\n")]
    first_json = next((number for number, line in enumerate(lines, 1) if line.startswith("{")), 0)
    for number, line in enumerate(lines, 1):
        is_title = number < first_json and not _SIGN_OF_JSON.search(line)
        if line and not is_title and not line.startswith(("#", "//", "```")):
            yield number, _from_line(line) if first_json else Record(None, _MOVE_NUMBER.sub(" ", line))


def _from_line(line: str) -> Record | str:
    for text in (line, line.translate(_TYPOGRAPHY)):
        with contextlib.suppress(ValueError, RecursionError):
            return _from_json(json.loads(text.removesuffix(",")))
    return "The line is damaged or cut short. Mend or remove it."


def _from_json(given: object) -> Record | str:
    fields = {key.lower(): value for key, value in given.items()} if isinstance(given, dict) else {}
    if isinstance(version := fields.get("format"), int) and version > FORMAT:
        return f"The game has format {version}, from a newer version of Sparring. Upgrade to read it."
    if not isinstance(fields.get("moves"), list | str):
        return "This is not a game, since it lists no moves. Mend or remove it."
    game, moves, seats, start, scores, forfeit = (fields.get(field.name) for field in dataclasses.fields(Record))
    texts = all(isinstance(text, str | None) for text in (game, start, forfeit))
    numbers = scores is None or (isinstance(scores, list) and all(isinstance(score, int | float) for score in scores))
    if not (texts and numbers and isinstance(seats, list | None)):
        return "Its game, seats, start or scores are damaged. Mend or remove it."
    moves = list(map(str, moves)) if isinstance(moves, list) else str(moves)
    return Record(game, moves, seats and list(map(str, seats)), start, scores, forfeit)
