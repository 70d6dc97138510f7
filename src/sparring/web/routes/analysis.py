"""The analysis board. The page holds the game, so each request says all that it needs."""

import asyncio
import itertools
import re
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.responses import PlainTextResponse
from pydantic import Field

from sparring.core.errors import FileError, SettingError
from sparring.core.language import mark, tr
from sparring.core.position import Position
from sparring.core.text_file import TextFile
from sparring.formats.pdn import reading
from sparring.formats.pdn import tags as tagging
from sparring.formats.pdn.games import PdnGame
from sparring.formats.pdn.writing import text_of
from sparring.games.draughts.rules import Draughts
from sparring.table.coach import thoughts
from sparring.web import limits
from sparring.web.frames import frame
from sparring.web.judges import best_for
from sparring.web.routes.coaching import reviewed
from sparring.web.routes.common import Body, Here, Long, Short, Who, attachment
from sparring.web.scoresheets import NotedMove, as_pdn, lines_of, typed_line
from sparring.web.site import Site

router = APIRouter()
_LISTED_TAGS = ("White", "Black", "Result", "Event", "Date")
_reading = limits.Room(limits.PDN_FILES_AT_ONCE, mark("Too many files are being read. Try again in a moment."))


class Somewhere(Body):
    game: Short
    position: Long | None = None

    def find(self, site: Site) -> Position:
        game = site.shelf.find(self.game)
        return game.start() if self.position is None else game.parse(self.position)


class Moving(Somewhere):
    move: Short | None = None


class Typing(Somewhere):
    text: Long


class Question(Somewhere):
    seconds: Annotated[float, Field(ge=0.01, le=limits.THINKING_SECONDS)] = 0.3


class Line(Somewhere):
    moves: Annotated[list[Short], Field(max_length=limits.LINE_PLIES)]
    first: Annotated[int, Field(ge=0)] = 0


class Sheet(Somewhere):
    tags: Annotated[dict[Short, Long], Field(max_length=limits.TAGS)] = {}
    comment: str = ""
    first_number: Annotated[int, Field(ge=1, le=10_000)] = 1
    doubt: Long | None = None
    moves: Annotated[list[NotedMove], Field(max_length=limits.LINE_PLIES)] = []


def _playable(position: Position) -> Position:
    """A real game of draughts may go on after a draw that nobody claimed."""
    return tagging.played_on(position) if isinstance(position.game._rules, Draughts) else position


@router.post("/positions")
def position(body: Moving, site: Here) -> dict[str, Any]:
    """A position, or the one that a move leads to, with its legal moves."""
    before = body.find(site)
    if body.move is None:
        return frame(before) | {"move": None}
    move = (before := _playable(before)).move(body.move)
    return frame(before.play(move), (before, move)) | {"move": str(move)}


@router.post("/lines")
def line(body: Typing, site: Here) -> dict[str, Any]:
    """Moves as a score sheet has them, with their marks and a result. After a bad one, `rest` has it and the others."""
    found = body.find(site)
    tagging.check_game(found.game)
    return typed_line(body.text, found)


@router.post("/analysis")
def analyse(body: Question, site: Here, visitor: Who) -> dict[str, Any]:
    """Each move's value and expected line, the best first."""
    found = body.find(site)
    site.shelf.admit(found.game, visitor.teacher)
    with site.judges.lent(best_for(found.game, round(body.seconds, 2)), found.game) as judge:
        return {"position": str(found), "moves": thoughts(judge, found)}


@router.post("/review")
def review(body: Line, site: Here, visitor: Who) -> dict[str, Any]:
    """As a table's review, for any line of play."""
    found, steps = body.find(site), []
    site.shelf.admit(found.game, visitor.teacher)
    for text in body.moves:
        steps.append((found := _playable(found), found.move(text)))
        found = found.play(steps[-1][1])
    return reviewed(site, steps, body.first)


@router.post("/pdn/read")
async def read_pdn(
    request: Request,
    site: Here,
    number: Annotated[int, Query(ge=1, le=limits.PDN_GAMES)] = 1,
    game: Short | None = None,
    overrule: bool = False,
    encoding: Short | None = None,
) -> dict[str, Any]:
    """The body is a PDN file. The answer lists its games, and has one of them whole.

    `game` gives the rules of a game whose tags do not, or with `overrule` of any. The `encoding` is detected unless it
    is given, and is in the answer if it may be the wrong one.
    """
    with _reading.entered():
        file = TextFile(Path(tr("The file")), encoding, data=await request.body())
        return await asyncio.to_thread(_read, site, file, number, game, overrule)


def _read(site: Site, file: TextFile, number: int, rules: str | None, overrule: bool) -> dict[str, Any]:
    listed, chosen = list[dict[str, object]](), None
    for written in itertools.islice(reading.written_games(file), limits.PDN_GAMES + 1):
        listed.append({key.lower(): tagging.value_of(written.tags, key)[:200] for key in _LISTED_TAGS})
        listed[-1]["plies"] = len(written.moves)
        chosen = written if len(listed) == number else chosen
    if len(listed) > limits.PDN_GAMES:
        raise FileError(tr("The file has more than {count} games. Split it.", count=limits.PDN_GAMES))
    if chosen is None:
        raise SettingError(tr("The file has only {count} games. Choose an earlier one.", count=len(listed)))
    named = any(tagging.value_of(chosen.tags, key) for key in ("GameType", "Variant"))
    fallback = site.shelf.find(rules) if rules and (overrule or not named) else None
    if fallback:
        tagging.check_game(fallback)
    whole = _whole(site, reading.check(chosen, fallback, reading.guesser_for(file)))
    return {"games": listed, "number": number, "encoding": file.guessed_encoding, **whole}


def _whole(site: Site, game: PdnGame) -> dict[str, Any]:
    if game.start is None:
        return {"game": None, "error": game.error}
    moves, comment = lines_of([*game.notes, *game.moves], game.start)
    tags = {key: value for key, value in game.tags.items() if re.fullmatch(r"[^\W\d]\w*", key)}
    found: dict[str, Any] = {"game": site.shelf.name_of(game.start.game), "position": str(game.start), "tags": tags}
    found |= {"comment": comment, "moves": moves, "first_number": game.first_number}
    return found | {"plies": game.plies, "error": game.error, "doubt": game.doubt}


@router.post("/pdn/write", response_class=PlainTextResponse)
def write_pdn(body: Sheet, site: Here) -> PlainTextResponse:
    """A game with its variations and comments as a PDN file."""
    start = body.find(site)
    tagging.check_game(start.game)
    game = as_pdn(start, body.tags, body.comment, body.moves)
    game.first_number, game.doubt = body.first_number, body.doubt
    return PlainTextResponse(text_of(game), headers=attachment("analysis.pdn"))
