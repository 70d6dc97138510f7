"""Games of Othello in PGN, as the WTHOR base is passed round: tags, then squares, with the passes left out."""

import dataclasses
import re
from collections.abc import Iterator
from typing import NamedTuple

from sparring.core.position import Game
from sparring.formats.game_files import GameFormat, Replayed, value_of
from sparring.formats.records import Record, replayed
from sparring.games.othello.rules import Othello
from sparring.util.text_file import TextFile
from sparring.util.text_input import latin

_TAG = r'\[[ \t]*(\w+)[ \t]*["\u201c](.*?)["\u201d][ \t]*\]'
_HEADING = r"^(?!.*\b[a-hA-H][1-8])[^\[{(\n]*[^\W\d_]{3}.*"
_TOKEN = re.compile(rf"(?m){_TAG}|(?P<heading>{_HEADING})|\{{[^{{}}]*\}}|[%;].*|\d+ ?\.+|[()]|[^\s(){{}}\[]+")
_NO_MOVE = re.compile(r"[{%;$*].*|\d+ ?\.+", re.DOTALL)
_RESULT = re.compile(r"[\d/\u00bd]+[-:][\d/\u00bd]+")
# Othello opens on one of four squares, and chess never so with the second move that follows here.
_OPENS = re.compile(r"^[ \t]*(?:1 ?\. *)?(?:f5 *(?:d6|f6|f4)|e6 *(?:f4|f6|d6)|d3 *(?:c5|c3|e3)|c4 *(?:e3|c3|c5))", re.M)


class PgnGame(NamedTuple):
    line: int
    tags: dict[str, str]
    moves: str


def split_games(text: str) -> Iterator[PgnGame]:
    """Each game's main line. Headings are left out."""
    tags, words, depth, line, counted = dict[str, str](), list[str](), 0, 1, 0
    for token in _TOKEN.finditer(text):
        if token[1] and (words or token[1] in tags):
            yield PgnGame(line, tags, " ".join(words))
            tags, words, depth = {}, [], 0
        if token[1] and not tags:
            line, counted = line + text.count("\n", counted, token.start()), token.start()
        if token[1]:
            tags[token[1]] = token[2]
        elif token[0] in "()":
            depth = max(0, depth + (1 if token[0] == "(" else -1))
        elif tags and not depth and _RESULT.fullmatch(latin(token[0])):
            tags.setdefault("Result", latin(token[0]))
        elif tags and not (depth or token["heading"]) and not _NO_MOVE.fullmatch(latin(token[0])):
            words.append(token[0].rstrip("!?"))
    yield PgnGame(line, tags, " ".join(words))


class Pgn(GameFormat):
    def recognises(self, file: TextFile, game: Game | None) -> bool:
        return bool(re.search(rf"^[ \t]*{_TAG}", file.head(), re.MULTILINE) and _OPENS.search(latin(file.head())))

    def read(self, file: TextFile, game: Game | None) -> Iterator[Replayed]:
        for line, tags, moves in split_games(file.text()):
            seats = [value_of(tags, colour) for colour in ("Black", "White")]
            found = replayed(line, Record(None, moves, seats if any(seats) else None), game or Game(Othello()))
            yield dataclasses.replace(found, result=value_of(tags, "Result").strip("*") or None, tags=tags)


PGN = Pgn()
