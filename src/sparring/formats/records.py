"""Records of games of any kind: one JSON object a line. A line of plain moves is read as a game too."""

import contextlib
import dataclasses
import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from sparring.core.position import Game, Position
from sparring.formats.game_files import Played, Replayed, Steps
from sparring.util.errors import FileError, SparringError
from sparring.util.language import tr
from sparring.util.text_file import TextFile
from sparring.util.text_input import tidy

FORMAT = 1
_SIGN_OF_JSON = re.compile(r'[{}]|":')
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
        raise FileError(
            tr("{file} is not text, so it is no record of games. Make one with `sparring match --record`.", file=file)
        )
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
    return tr("The line is damaged or cut short. Mend or remove it.")


def _from_json(given: object) -> Record | str:
    fields = {key.lower(): value for key, value in given.items()} if isinstance(given, dict) else {}
    if isinstance(version := fields.get("format"), int) and version > FORMAT:
        return tr(
            "The game has format {version}, from a newer version of Sparring. Upgrade to read it.", version=version
        )
    if not isinstance(fields.get("moves"), list | str):
        return tr("This is not a game, since it lists no moves. Mend or remove it.")
    game, moves, seats, start, scores, forfeit = (fields.get(field.name) for field in dataclasses.fields(Record))
    texts = all(isinstance(text, str | None) for text in (game, start, forfeit))
    numbers = scores is None or (isinstance(scores, list) and all(isinstance(score, int | float) for score in scores))
    if not (texts and numbers and isinstance(seats, list | None)):
        return tr("Its game, seats, start or scores are damaged. Mend or remove it.")
    moves = list(map(str, moves)) if isinstance(moves, list) else str(moves)
    return Record(game, moves, seats and list(map(str, seats)), start, scores, forfeit)


def replayed(line: int, record: Record, game: Game | SparringError) -> Replayed:
    """The record, played again as far as its moves are legal."""
    if isinstance(game, SparringError):
        return Replayed(line, str(game), record.seats)
    try:
        start = final = game.start() if record.start is None else game.parse(record.start)
    except SparringError as error:
        return Replayed(line, tr("The start cannot be read. {error}", error=error), record.seats)
    steps, problem = Steps(), None
    try:
        for text in game.rules._split_moves(tidy(record.moves)) if isinstance(record.moves, str) else record.moves:
            for move in final._with_left_out(text):
                steps.append((final, final.move(move)))
                final = final.play(steps[-1][1])
    except SparringError as error:
        problem = tr("Move {number}: {error}", number=len(steps) + 1, error=error)
    problem = problem or _wrong_scores(record, final)
    scores = None if problem else record.scores or (final.scores if final.over else None)
    played = Played(record.seats or (), start, [move for _, move in steps], scores, record.forfeit)
    return Replayed(
        line, problem, record.seats, final, len(steps), record.forfeit, lambda: steps, None, None if problem else played
    )


def _wrong_scores(record: Record, final: Position) -> str | None:
    if record.scores is None or (record.forfeit and len(record.scores) == final.game.seats):
        return None
    listed = ", ".join(f"{score:g}" for score in record.scores)
    if not final.over:
        return tr(
            "The record gives final scores ({listed}), but its moves do not end the game. Some are missing.",
            listed=listed,
        )
    if len(record.scores) != final.game.seats or not all(map(math.isclose, record.scores, final.scores)):
        return tr(
            "The record's scores ({listed}) are not those that its moves lead to. Check the game's settings.",
            listed=listed,
        )
    return None
