"""The library of games."""

import asyncio
import dataclasses
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.responses import PlainTextResponse

from sparring.games.registry import scoresheets
from sparring.study.library import query as asking
from sparring.study.library.library import Report
from sparring.study.replay import replay
from sparring.util.language import tr
from sparring.util.text_file import TextFile
from sparring.web import limits
from sparring.web.frames import frame
from sparring.web.routes.analysis import Sheet, reading
from sparring.web.routes.common import TEACHER_ONLY, Long, Short, SiteDep, VisitorDep, attachment

router = APIRouter(prefix="/library")
_PDN = scoresheets()[".pdn"]
_ERRORS_LISTED = 200


class Analysis(Sheet):
    replaces: Short | None = None


@router.get("")
def find(
    game: Short,
    site: SiteDep,
    visitor: VisitorDep,
    player: Short = "",
    event: Short = "",
    year: Short = "",
    result: Short = "",
    position: Long | None = None,
    origin: asking.Origin | None = None,
    skip: Annotated[int, Query(ge=0, le=10**9)] = 0,
    count: Annotated[int, Query(ge=0, le=limits.LIBRARY_PAGE)] = 50,
) -> dict[str, Any]:
    """The games that fit, and how each move of the position has scored in them."""
    reached = None if position is None else site.games.find(game).parse(position)
    query = asking.Query(site.games.find(game), player, event, year, result, reached, origin, visitor.person)
    return site.library.find(query, skip, count)


@router.post("/files", dependencies=TEACHER_ONLY)
async def add(
    request: Request, site: SiteDep, name: Short = "", game: Short | None = None, encoding: Short | None = None
) -> dict[str, Any]:
    """The body is a file of games. Its `name` serves only for messages, and to tell its format."""
    with reading.entered():
        file, report = TextFile(Path(name or tr("The file")), encoding, data=await request.body()), Report()
        rules = site.games.find(game) if game else None
        await asyncio.to_thread(
            lambda: site.library.add(str(file), replay(file, rules, site.games.recorded), report, lambda _: None)
        )
    errors = {"errors": report.errors[:_ERRORS_LISTED], "error_count": len(report.errors)}
    return dataclasses.asdict(report) | errors | {"encoding": file.guessed_encoding}


@router.post("/analyses", status_code=201)
def save(body: Analysis, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """Keep a game of the analysis board with its notes, in place of the one that it `replaces`."""
    start = body.find(site)
    _PDN.check(start.game)
    own = site.history.db.rows("SELECT count(*) FROM games WHERE owner = :owner", owner=visitor.owner)[0][0]
    if not visitor.teacher and own - bool(body.replaces) >= limits.ANALYSES_A_PUPIL:
        raise limits.too_many(tr("You have saved {count} games. Delete some first.", count=limits.ANALYSES_A_PUPIL))
    text = _PDN.text_of_tree(start, body.model_dump()).encode(errors="replace")
    game = next(_PDN.read(TextFile(Path("analysis.pdn"), "utf-8", data=text), start.game))
    return {"id": site.library.save(game, visitor.owner, visitor.person, body.replaces)}


@router.get("/{entry}")
def one_game(entry: Short, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """Its main line, with each move's position. If you have `saved` an analysis of it, it is that."""
    heading, game, saved = site.library.open(entry, site.games.recorded, visitor.person, visitor.owner)
    assert game.final is not None
    steps = game.steps()
    positions = [*(position for position, _ in steps), game.final]
    moves = [
        {"seat": before.turn, "move": str(move), "position": str(after)}
        for (before, move), after in zip(steps, positions[1:], strict=True)
    ]
    return heading | {
        "game": site.games.name_of(game.final.game),
        "saved": saved,
        "start": frame(positions[0]),
        "moves": moves,
    }


@router.get("/{entry}/pdn", response_class=PlainTextResponse)
def pdn(entry: Short, site: SiteDep, visitor: VisitorDep) -> PlainTextResponse:
    """With its notes."""
    game = site.library.open(entry, site.games.recorded, visitor.person, visitor.owner).game
    assert game.final is not None
    _PDN.check(game.final.game)
    return PlainTextResponse(_PDN.rewritten(game), headers=attachment(f"game-{entry}.pdn"))


@router.delete("/{entry}")
def delete(entry: Short, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """An analysis of your own. The teacher may delete anyone's."""
    site.library.delete(entry, visitor.person)
    return {"deleted": entry}
