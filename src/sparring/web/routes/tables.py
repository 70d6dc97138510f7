"""Opening a game, playing it, and the history."""

import contextlib
import time
from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import Annotated, Any

from fastapi import APIRouter, Query, WebSocket
from fastapi.responses import JSONResponse
from pydantic import Field

from sparring.catalog.agents import HUMAN
from sparring.catalog.lineup import check_seats
from sparring.core.rules import has_winners
from sparring.games.registry import profile_of
from sparring.study.analysis import analysis
from sparring.study.review import takes_draw
from sparring.table import status
from sparring.table.history import Seat, StoredSitting
from sparring.table.hosted import PEOPLE, HostedTable, OutOfTurn
from sparring.util.errors import SettingError, SparringError
from sparring.util.language import capital, tr
from sparring.util.settings import split_name
from sparring.web import limits
from sparring.web.routes.common import TEACHER_ONLY, Body, Long, Name, Short, SiteDep, VisitorDep, admitted, moved_on
from sparring.web.sessions import seats_of
from sparring.web.site import Site
from sparring.web.table_state import result_of, sitters, state_of
from sparring.web.visitors import Visitor

router = APIRouter(prefix="/tables")
_DRAW_SECONDS = 0.3


class TimeControl(Body):
    seconds: Annotated[float, Field(ge=1, le=limits.CLOCK_SECONDS)]
    increment: Annotated[float, Field(ge=0, le=limits.INCREMENT_SECONDS)] = 0


class NewTable(Body):
    game: Short
    seats: Annotated[list[Short], Field(max_length=limits.SEATS)]
    names: Annotated[list[Name], Field(max_length=limits.SEATS)] = []
    position: Long | None = None
    clock: TimeControl | None = None
    seed: int | None = None


class NewMove(Body):
    move: Short
    ply: int | None = None


class SeenMoves(Body):
    ply: int | None = None


class Joining(Body):
    invitation: Short
    name: Name = ""


class Leaving(Body):
    seat: int | None = None


class Marking(Body):
    cell: int
    dead: bool = True


class SeenCount(Body):
    dead: list[int] | None = None


class Pace(Body):
    pace: Annotated[float, Field(ge=0, le=limits.TOP_PACE)]


@router.post("", status_code=201)
def open_table(body: NewTable, site: SiteDep, visitor: VisitorDep) -> JSONResponse:
    """Open a game."""
    game = site.games.find(body.game)
    check_seats(game, len(body.seats))
    start = game.start() if body.position is None else game.parse(body.position)
    if start.over:
        raise SettingError(tr("The game is over in this position. Give an earlier one."))
    agents = [text.strip().lower() if text.strip().lower() in PEOPLE else text.strip() for text in body.seats]
    for agent in set(agents).difference(PEOPLE):
        site.check_agent(agent, game)
    named = zip(agents, body.names + [""] * game.seats, strict=False)
    seats = [
        Seat(agent, name or site.jobs.name_of(agent), holder=visitor.id if agent == HUMAN else None)
        for agent, name in named
    ]
    clock = (body.clock.seconds, body.clock.increment) if body.clock else None
    session = site.sessions.open(visitor, start, seats, clock, body.seed)
    return JSONResponse(state_of(site, session.table, visitor), 201)


@router.get("")
def history(
    site: SiteDep,
    visitor: VisitorDep,
    skip: Annotated[int, Query(ge=0, le=10**9)] = 0,
    count: Annotated[int, Query(ge=1, le=limits.HISTORY_PAGE)] = 50,
) -> dict[str, Any]:
    """Past and unfinished games, the latest first. The teacher sees everyone's."""
    records = site.history.latest(visitor.person, count + 1, skip)
    return {"tables": [_entry(site, visitor, record) for record in records[:count]], "more": len(records) > count}


def _entry(site: Site, visitor: Visitor, record: StoredSitting) -> dict[str, Any]:
    setup, result = record.setup, record.result
    entry = {
        "id": record.id,
        "game": PureWindowsPath(split_name(setup.game)[0]).name,
        "available": False,
        "seats": sitters(setup),
        "mine": seats_of(visitor, record.owner, setup),
        "place": setup.place,
        "began": setup.began,
        "touched": record.touched,
        "plies": record.plies,
        **result_of(None, result),
        "seat_names": None,
        "has_winners": False,
        "result": None,
    }
    with contextlib.suppress(SparringError):
        game = site.games.recorded(setup.game)
        entry |= {"game": site.games.name_of(game), "available": True, "seat_names": status.seat_names(game)}
        entry |= result_of(game, result) | {"has_winners": has_winners(game.rules)}
        names = status.seat_names(game, [seat.name for seat in setup.seats])
        if status.is_decided(game, result):
            entry["result"] = capital(status.outcome(result, names))
        elif result.verdict and has_winners(game.rules):
            entry["result"] = status.cause(result.verdict, names)
    return entry


@router.get("/{table}")
def one_table(table: str, site: SiteDep, visitor: VisitorDep) -> JSONResponse:
    return JSONResponse(state_of(site, site.sessions.find(table, visitor).table, visitor))


@router.delete("/{table}", dependencies=TEACHER_ONLY)
def delete_table(table: str, site: SiteDep) -> dict[str, Any]:
    site.sessions.delete(table)
    return {"deleted": table}


@router.websocket("/{table}/events")
async def events(socket: WebSocket, table: str, site: SiteDep, visitor: VisitorDep) -> None:
    if (session := await admitted(socket, lambda: site.sessions.find(table, visitor))) is None:
        return
    seen = 0

    def state() -> dict[str, Any]:
        nonlocal seen
        if session.gone:
            raise limits.not_found()
        session.used, found = time.monotonic(), state_of(site, session.table, visitor, seen)
        seen = found["serial"]
        return found | {"rematch": session.rematch}

    await session.feed.stream(socket, state)


def _act(name: str, site: Site, visitor: Visitor, action: Callable[[HostedTable, list[int]], Any]) -> JSONResponse:
    """Do something at a table, in the visitor's seats.

    The answer has only the moves that were made since the request began, and any keys that the action returns.
    """
    table = site.sessions.find(name, visitor).table
    seen = max((step.serial for step in table.sitting.steps[-1:]), default=0)
    with site.sessions.changing(table):
        more = action(table, seats_of(visitor, table.owner, table.setup))
    return JSONResponse(state_of(site, table, visitor, seen) | (more or {}))


@router.post("/{table}/moves")
def move(table: str, body: NewMove, site: SiteDep, visitor: VisitorDep) -> JSONResponse:
    """Make a move. It is in the history by the time of the answer."""
    return _act(table, site, visitor, lambda hosted, seats: hosted.move(seats, body.move, body.ply))


@router.post("/{table}/undo")
def undo(table: str, site: SiteDep, visitor: VisitorDep, body: SeenMoves | None = None) -> JSONResponse:
    """Go back to your last move. Players at other screens must agree, by the same request."""

    def go_back(hosted: HostedTable, seats: list[int]) -> None:
        with hosted.lock:
            if body and (body.ply or 0) > len(hosted.sitting.steps):
                raise moved_on()
            hosted.propose("undo", seats)

    return _act(table, site, visitor, go_back)


@router.post("/{table}/draw")
def draw(table: str, site: SiteDep, visitor: VisitorDep) -> JSONResponse:
    """Offer a draw, or accept one. Agents answer at once."""

    def offer(hosted: HostedTable, seats: list[int]) -> dict[str, bool]:
        game, position = hosted.game, hosted.sitting.position
        if not (has_winners(game.rules) and game.rules._shares_point):
            raise OutOfTurn(tr("A game for points has no draw. Play on, or resign."))
        has_agents = any(seat.agent not in PEOPLE for seat in hosted.setup.seats)
        if has_agents and {*seats} & {*hosted.people} and not (hosted.over or position.over or hosted.offers.open):
            with site.judges.lent(profile_of(game).judge(_DRAW_SECONDS), game) as judge:
                value = analysis(judge, position)[0].value
            if not takes_draw(game, len(hosted.sitting.steps), value, position.turn not in hosted.people):
                return {"declined": True}
        hosted.propose("draw", seats)
        return {"declined": False}

    return _act(table, site, visitor, offer)


@router.post("/{table}/decline")
def decline(table: str, site: SiteDep, visitor: VisitorDep) -> JSONResponse:
    """Turn an offer down, or withdraw it."""
    return _act(table, site, visitor, HostedTable.decline)


@router.post("/{table}/resign")
def resign(table: str, site: SiteDep, visitor: VisitorDep, body: Leaving | None = None) -> JSONResponse:
    """Of several seats at one screen, the one that is named resigns, or else the one to move."""
    return _act(table, site, visitor, lambda hosted, seats: hosted.resign(seats, body.seat if body else None))


@router.post("/{table}/abort")
def abort(table: str, site: SiteDep, visitor: VisitorDep) -> JSONResponse:
    """Call off a game with a guest, before everyone has made a first move."""
    return _act(table, site, visitor, HostedTable.abort)


@router.post("/{table}/count/mark")
def mark_stones(table: str, body: Marking, site: SiteDep, visitor: VisitorDep) -> JSONResponse:
    """Mark the chain on a cell as dead or alive."""
    return _act(table, site, visitor, lambda hosted, seats: hosted.mark(seats, body.cell, dead=body.dead))


@router.post("/{table}/count/accept")
def accept_count(table: str, site: SiteDep, visitor: VisitorDep, body: SeenCount | None = None) -> JSONResponse:
    """Accept the count. The game is over once all the people have."""
    return _act(table, site, visitor, lambda hosted, seats: hosted.accept_count(seats, body.dead if body else None))


@router.post("/{table}/count/resume")
def play_on(table: str, site: SiteDep, visitor: VisitorDep) -> JSONResponse:
    """Leave the count, and play on from before the passes."""
    return _act(table, site, visitor, HostedTable.play_on)


@router.post("/{table}/pace")
def pace(table: str, body: Pace, site: SiteDep, visitor: VisitorDep) -> JSONResponse:
    """Set the moves a second of a game between agents. 0 pauses it."""

    def set_pace(hosted: HostedTable, _: list[int]) -> None:
        if body.pace and not hosted.pace:
            site.sessions.check_self_playing()
        hosted.set_pace(body.pace)

    return _act(table, site, visitor, set_pace)


@router.post("/{table}/retry")
def retry(table: str, site: SiteDep, visitor: VisitorDep) -> JSONResponse:
    """Ask again an agent that has failed."""
    site.sessions.find(table, visitor)
    site.sessions.forget(table)
    return one_table(table, site, visitor)


@router.post("/{table}/rematch")
def rematch(table: str, site: SiteDep, visitor: VisitorDep) -> JSONResponse:
    """Open, or join, the next game between the same players."""
    session = site.sessions.find(table, visitor)
    for agent in {seat.agent for seat in session.table.setup.seats}.difference(PEOPLE):
        site.check_agent(agent, session.table.game)
    return JSONResponse(state_of(site, site.sessions.rematch(session, visitor).table, visitor))


@router.post("/{table}/join")
def join(table: str, body: Joining, site: SiteDep, visitor: VisitorDep) -> JSONResponse:
    """Take the seat that an invitation is for. `joined` is false for someone who has another seat, and keeps it."""
    with site.sessions.changing(site.sessions.find(table, None).table) as hosted:
        joined = hosted.join(body.invitation, visitor.id, visitor.name or body.name)
    return JSONResponse(state_of(site, site.sessions.find(table, visitor).table, visitor) | {"joined": joined})
