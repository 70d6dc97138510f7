"""The analysis board. The page holds the game, so each request says all that it needs."""

import asyncio
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request
from fastapi.responses import PlainTextResponse
from pydantic import BaseModel, Field

from sparring.core.position import Position
from sparring.formats.game_files import LINE_PLIES, LISTED_GAMES
from sparring.games.registry import profile_of, scoresheets
from sparring.study.review import thoughts
from sparring.util.language import mark, tr
from sparring.util.text_file import TextFile
from sparring.web import limits
from sparring.web.frames import frame
from sparring.web.routes.coaching import reviewed
from sparring.web.routes.common import Body, Long, Short, SiteDep, VisitorDep, attachment
from sparring.web.site import Site

router = APIRouter()
_PDN = scoresheets()[".pdn"]
reading = limits.ConcurrencyLimit(
    limits.PDN_FILES_AT_ONCE, mark("Too many files are being read. Try again in a moment.")
)


class Somewhere(Body):
    game: Short
    position: Long | None = None

    def find(self, site: Site) -> Position:
        game = site.games.find(self.game)
        return game.start() if self.position is None else game.parse(self.position)


class Moving(Somewhere):
    move: Short | None = None


class Typing(Somewhere):
    text: Long


class Question(Somewhere):
    seconds: Annotated[float, Field(ge=0.01, le=limits.THINKING_SECONDS)] = 0.3


class Line(Somewhere):
    moves: Annotated[list[Short], Field(max_length=LINE_PLIES)]
    first: Annotated[int, Field(ge=0)] = 0


class NotedMove(BaseModel):
    """Each of the `variations` replaces this move. `lead` is a comment before it, and `comment` one after it."""

    move: Annotated[str, Field(max_length=80)]
    mark: Annotated[str, Field(pattern=r"^(?:[!?]{0,4}|\([!?]{1,4}\))$")] = ""
    glyphs: list[Annotated[int, Field(ge=0, le=999)]] = []
    lead: str = ""
    comment: str = ""
    variations: list[list["NotedMove"]] = []


class Sheet(Somewhere):
    tags: Annotated[dict[Short, Long], Field(max_length=limits.TAGS)] = {}
    comment: str = ""
    first_number: Annotated[int, Field(ge=1, le=10_000)] = 1
    doubt: Long | None = None
    moves: Annotated[list[NotedMove], Field(max_length=LINE_PLIES)] = []


@router.post("/positions")
def position(body: Moving, site: SiteDep) -> dict[str, Any]:
    """A position, or the one that a move leads to, with its legal moves."""
    before = body.find(site)
    if body.move is None:
        return frame(before) | {"move": None}
    move = (before := profile_of(before.game).played_on(before)).move(body.move)
    return frame(before.play(move), (before, move)) | {"move": str(move)}


@router.post("/lines")
def line(body: Typing, site: SiteDep) -> dict[str, Any]:
    """Moves as a score sheet has them, with their marks and a result. After a bad one, `rest` has it and the others."""
    found = body.find(site)
    _PDN.check(found.game)
    return _PDN.typed_line(body.text, found)


@router.post("/analysis")
def analyse(body: Question, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """Each move's value and expected line, the best first."""
    found = body.find(site)
    site.games.admit(found.game, visitor.teacher)
    with site.judges.lent(profile_of(found.game).judge(round(body.seconds, 2)), found.game) as judge:
        return {"position": str(found), "moves": thoughts(judge, found)}


@router.post("/review")
def review(body: Line, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """As a table's review, for any line of play."""
    found, steps = body.find(site), []
    site.games.admit(found.game, visitor.teacher)
    for text in body.moves:
        steps.append((found := profile_of(found.game).played_on(found), found.move(text)))
        found = found.play(steps[-1][1])
    return reviewed(site, steps, body.first)


@router.post("/photos")
async def read_photo(
    request: Request, site: SiteDep, game: Short, white: Literal["bottom", "left", "top", "right"] | None = None
) -> dict[str, Any]:
    """The body is a picture of a board or a diagram. `white` is its edge where White sits, which is else guessed."""
    data = await request.body()

    def read() -> dict[str, Any]:
        from sparring.web.photo import position_in

        return position_in(data, site.games, game, white)

    return await asyncio.to_thread(read)


@router.post("/pdn/read")
async def read_pdn(
    request: Request,
    site: SiteDep,
    number: Annotated[int, Query(ge=1, le=LISTED_GAMES)] = 1,
    game: Short | None = None,
    overrule: bool = False,
    encoding: Short | None = None,
) -> dict[str, Any]:
    """The body is a PDN file. The answer lists its games, and has one of them whole.

    `game` gives the rules of a game whose tags do not, or with `overrule` of any. The `encoding` is detected unless it
    is given, and is in the answer if it may be the wrong one.
    """
    with reading.entered():
        file = TextFile(Path(tr("The file")), encoding, data=await request.body())
        rules = site.games.find(game) if game else None
        tree = await asyncio.to_thread(_PDN.read_tree, file, number, rules, overrule=overrule)
    named = tree["game"] and site.games.name_of(tree["game"])
    return tree | {"game": named, "number": number, "encoding": file.guessed_encoding}


@router.post("/pdn/write", response_class=PlainTextResponse)
def write_pdn(body: Sheet, site: SiteDep) -> PlainTextResponse:
    """A game with its variations and comments as a PDN file."""
    start = body.find(site)
    _PDN.check(start.game)
    return PlainTextResponse(_PDN.text_of_tree(start, body.model_dump()), headers=attachment("analysis.pdn"))
