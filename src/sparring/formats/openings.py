"""Files of positions for matches to start from: one a line, in JSON, or as games in their own format."""

import json
import re
from collections.abc import Iterator, Sequence

from sparring.core.position import Game, Position
from sparring.formats.game_files import GameFormat, Replayed
from sparring.formats.titles import passes_as_title, reads
from sparring.util.errors import FileError, PositionError
from sparring.util.language import mark, tr
from sparring.util.text_file import TextFile

_JSON = re.compile(r'^[ \t]*(?:\{\s*"|\[\s*["\[{])', re.MULTILINE)
_KEYS = ("fen", "position", "moves")  # In an object that describes one opening.

Named = list[tuple[str, str | Position]]


def read_openings(file: TextFile, game: Game, formats: Sequence[GameFormat]) -> list[Position]:
    text, whole = file.text(), None
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        if _JSON.search(text):
            raise FileError(tr("{file} is not valid JSON: {error}. Mend that place.", file=file, error=error)) from None
    if isinstance(whole, list | dict):
        found = dict.fromkeys(_in_json(whole, game, set(_names(whole)), top=True))
        named: Named = [(tr("opening {number}", number=number), one) for number, one in enumerate(found, 1)]
    elif own := next((one for one in formats if one.suffix and one.recognises(file, game)), None):
        named = _ends_of(file, own.read(file, game))
    else:
        lines = enumerate(map(str.strip, text.split("\n")), 1)
        named = [
            (tr("line {number}", number=number), line) for number, line in lines if line and not line.startswith("#")
        ]
        if len(named) > 1 and passes_as_title(str(named[0][1]), game, file.path):
            del named[0]
    if not named:
        raise FileError(
            tr("{file} has no openings. Write one position, or one list of moves, on each line.", file=file)
        )
    return as_openings([(f"{file}, {place}", one) for place, one in named], game)


def as_openings(named: Sequence[tuple[str, str | Position]], game: Game) -> list[Position]:
    """Unfinished positions of the game. Each comes with a name for errors to use."""
    found = []
    for name, given in named:
        try:
            position = given if isinstance(given, Position) else game.parse(given)
        except PositionError as error:
            raise PositionError(f"{name}: {error}") from None
        if position.over or position.game != game:
            raise PositionError(
                tr(
                    mark("{name} is a finished game. Remove it.")
                    if position.over
                    else mark("{name} is of another game. Remove it."),
                    name=name,
                )
            )
        found.append(position)
    return found


def _ends_of(file: TextFile, games: Iterator[Replayed]) -> Named:
    """Where each game's moves lead."""
    named: Named = []
    for number, one in enumerate(games, 1):
        if one.error or one.final is None:
            raise PositionError(f"{one.place(file, number)}: {one.error}")
        named.append((tr("game {number}", number=number), one.final))
    return named


def _in_json(thing: object, game: Game, names: set[str], *, top: bool = False) -> Iterator[str | Position]:
    """A text that is one of the `names` only points to an opening."""
    if isinstance(thing, dict):
        fields = {key.lower(): value for key, value in thing.items()}
        if not any(isinstance(fields.get(key), str | list) for key in _KEYS):
            for part in thing.values():
                yield from _in_json(part, game, names)
        elif start := fields.get("fen") or fields.get("position"):
            yield str(start)
        else:
            yield from _in_json(fields.get("moves", ""), game, set())
    elif not isinstance(thing, list):
        yield from [] if str(thing) in names and not reads(str(thing), game) else [str(thing)]
    elif _is_moves(thing, game, top=top):
        yield ", ".join(map(str, thing))
    else:
        for part in thing:
            yield from _in_json(part, game, names)


def _is_moves(items: list[object], game: Game, *, top: bool) -> bool:
    """Whether a list is the moves of one opening, and not several openings. The outermost is those if it can be."""
    texts = [str(item) for item in items if isinstance(item, str | int)]
    if not texts or len(texts) < len(items) or (top and all(reads(text, game) for text in texts)):
        return False
    opens = [bool(game.start()._fitting(text)) for text in texts]
    return opens[0] and not any(reads(text, game) for text, single in zip(texts, opens, strict=True) if not single)


def _names(thing: object) -> Iterator[str]:
    """The keys that stand for openings."""
    if isinstance(thing, dict):
        yield from thing
        for part in thing.values():
            yield from _names(part)
