"""Opening a game, playing it, and the history."""

import contextlib
import time
from pathlib import PureWindowsPath
from typing import Annotated, Any

from fastapi import APIRouter, Query, WebSocket
from fastapi.responses import JSONResponse
from pydantic import Field

from sparring.arena.schedule import has_winners
from sparring.catalog.agents import HUMAN
from sparring.catalog.analysis import analysis
from sparring.catalog.lineup import check_seats
from sparring.core.errors import SettingError, SparringError
from sparring.core.language import tr
from sparring.core.randomness import seed_or_new
from sparring.core.settings import split_name
from sparring.table import status
from sparring.table.coach import takes_draw
from sparring.table.history import Record, Seat
from sparring.table.hosted import PEOPLE, HostedTable, OutOfTurn
from sparring.web import limits
from sparring.web.hall import seats_of
from sparring.web.judges import best_for
from sparring.web.routes.common import TEACHER_ONLY, Body, Here, Long, Name, Short, Who, admitted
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
def open_table(body: NewTable, site: Here, visitor: Who) -> JSONResponse:
    """Open a game."""
    game = site.shelf.find(body.game)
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
    place = site.hall.open(visitor, start, seats, clock, seed_or_new(body.seed))
    return JSONResponse(state_of(site, place.table, visitor), 201)


@router.get("")
def history(
    site: Here,
    visitor: Who,
    skip: Annotated[int, Query(ge=0, le=10**9)] = 0,
    count: Annotated[int, Query(ge=1, le=limits.HISTORY_PAGE)] = 50,
) -> dict[str, Any]:
    """Past and unfinished games, the latest first. The teacher sees everyone's."""
    records = site.history.latest(None if visitor.teacher else visitor.id, count + 1, skip)
    return {"tables": [_entry(site, visitor, record) for record in records[:count]], "more": len(records) > count}


def _entry(site: Site, visitor: Visitor, record: Record) -> dict[str, Any]:
    setting, result = record.setting, record.result
    entry = {
        "id": record.id,
        "game": PureWindowsPath(split_name(setting.game)[0]).name,
        "available": False,
        "seats": sitters(setting),
        "mine": seats_of(visitor, record.owner, setting),
        "place": setting.place,
        "began": setting.began,
        "touched": record.touched,
        "plies": record.plies,
        **result_of(None, result),
        "seat_names": None,
        "has_winners": False,
        "result": None,
    }
    with contextlib.suppress(SparringError):
        game = site.shelf.recorded(setting.game)
        entry |= {"game": site.shelf.name_of(game), "available": True, "seat_names": status.seat_names(game)}
        entry |= result_of(game, result) | {"has_winners": has_winners(game._rules)}
        names = status.seat_names(game, [seat.name for seat in setting.seats])
        if status.is_decided(game, result):
            entry["result"] = status.capital(status.outcome(result, names))
        elif result.verdict and has_winners(game._rules):
            entry["result"] = status.cause(result.verdict, names)
    return entry


@router.get("/{table}")
def one_table(table: str, site: Here, visitor: Who) -> JSONResponse:
    return JSONResponse(state_of(site, site.hall.find(table, visitor).table, visitor))


@router.delete("/{table}", dependencies=TEACHER_ONLY)
def delete_table(table: str, site: Here) -> dict[str, Any]:
    site.hall.delete(table)
    return {"deleted": table}


@router.websocket("/{table}/events")
async def events(socket: WebSocket, table: str, site: Here, visitor: Who) -> None:
    if (place := await admitted(socket, lambda: site.hall.find(table, visitor))) is None:
        return
    seen = 0

    def state() -> dict[str, Any]:
        nonlocal seen
        if place.gone:
            raise limits.not_found()
        place.used, found = time.monotonic(), state_of(site, place.table, visitor, seen)
        seen = found["serial"]
        return found | {"rematch": place.rematch}

    await place.feed.stream(socket, state)


class _Visit:
    """One request's turn at a table. Its answer has only the moves that were made since it began."""

    def __init__(self, site: Site, name: str, visitor: Visitor) -> None:
        self._site, self._visitor = site, visitor
        self.table: HostedTable = site.hall.find(name, visitor).table
        self.seats = seats_of(visitor, self.table.owner, self.table.setting)
        self._seen = max((step.serial for step in self.table.sitting.steps[-1:]), default=0)

    def acting(self) -> contextlib.AbstractContextManager[HostedTable]:
        return self._site.hall.changing(self.table)

    def answer(self, **more: object) -> JSONResponse:
        return JSONResponse(state_of(self._site, self.table, self._visitor, self._seen) | more)


@router.post("/{table}/moves")
def move(table: str, body: NewMove, site: Here, visitor: Who) -> JSONResponse:
    """Make a move. It is in the history by the time of the answer."""
    with (visit := _Visit(site, table, visitor)).acting() as hosted:
        hosted.move(visit.seats, body.move, body.ply)
    return visit.answer()


@router.post("/{table}/undo")
def undo(table: str, site: Here, visitor: Who) -> JSONResponse:
    """Go back to your last move. Players at other screens must agree, by the same request."""
    with (visit := _Visit(site, table, visitor)).acting() as hosted:
        hosted.propose("undo", visit.seats)
    return visit.answer()


@router.post("/{table}/draw")
def draw(table: str, site: Here, visitor: Who) -> JSONResponse:
    """Offer a draw, or accept one. Agents answer at once."""
    with (visit := _Visit(site, table, visitor)).acting() as hosted:
        game, position = hosted.game, hosted.sitting.position
        if not (has_winners(game._rules) and game._rules._shares_point):
            raise OutOfTurn(tr("A game for points has no draw. Play on, or resign."))
        has_agents = any(seat.agent not in PEOPLE for seat in hosted.setting.seats)
        if (
            has_agents
            and {*visit.seats} & {*hosted.people}
            and not (hosted.over or position.over or hosted.offers.open)
        ):
            with site.judges.lent(best_for(game, _DRAW_SECONDS), game) as judge:
                value = analysis(judge, position)[0].value
            if not takes_draw(game, len(hosted.sitting.steps), value, position.turn not in hosted.people):
                return visit.answer(declined=True)
        hosted.propose("draw", visit.seats)
    return visit.answer(declined=False)


@router.post("/{table}/decline")
def decline(table: str, site: Here, visitor: Who) -> JSONResponse:
    """Turn an offer down, or withdraw it."""
    with (visit := _Visit(site, table, visitor)).acting() as hosted:
        hosted.decline(visit.seats)
    return visit.answer()


@router.post("/{table}/resign")
def resign(table: str, site: Here, visitor: Who, body: Leaving | None = None) -> JSONResponse:
    """Of several seats at one screen, the one that is named resigns, or else the one to move."""
    with (visit := _Visit(site, table, visitor)).acting() as hosted:
        hosted.resign([seat for seat in visit.seats if not body or body.seat in (None, seat)])
    return visit.answer()


@router.post("/{table}/abort")
def abort(table: str, site: Here, visitor: Who) -> JSONResponse:
    """Call off a game with a guest, before everyone has made a first move."""
    with (visit := _Visit(site, table, visitor)).acting() as hosted:
        hosted.abort(visit.seats)
    return visit.answer()


@router.post("/{table}/count/mark")
def mark_stones(table: str, body: Marking, site: Here, visitor: Who) -> JSONResponse:
    """Mark the chain on a cell as dead or alive."""
    with (visit := _Visit(site, table, visitor)).acting() as hosted:
        hosted.mark(visit.seats, body.cell, dead=body.dead)
    return visit.answer()


@router.post("/{table}/count/accept")
def accept_count(table: str, site: Here, visitor: Who, body: SeenCount | None = None) -> JSONResponse:
    """Accept the count. The game is over once all the people have."""
    with (visit := _Visit(site, table, visitor)).acting() as hosted:
        hosted.accept_count(visit.seats, body.dead if body else None)
    return visit.answer()


@router.post("/{table}/count/resume")
def play_on(table: str, site: Here, visitor: Who) -> JSONResponse:
    """Leave the count, and play on from before the passes."""
    with (visit := _Visit(site, table, visitor)).acting() as hosted:
        hosted.play_on(visit.seats)
    return visit.answer()


@router.post("/{table}/pace")
def pace(table: str, body: Pace, site: Here, visitor: Who) -> JSONResponse:
    """Set the moves a second of a game between agents. 0 pauses it."""
    with (visit := _Visit(site, table, visitor)).acting() as hosted:
        if body.pace and not hosted.pace:
            site.hall.check_self_playing()
        hosted.set_pace(body.pace)
    return visit.answer()


@router.post("/{table}/retry")
def retry(table: str, site: Here, visitor: Who) -> JSONResponse:
    """Ask again an agent that has failed."""
    site.hall.find(table, visitor)
    site.hall.forget(table)
    return one_table(table, site, visitor)


@router.post("/{table}/rematch")
def rematch(table: str, site: Here, visitor: Who) -> JSONResponse:
    """Open, or join, the next game between the same players."""
    place = site.hall.find(table, visitor)
    for agent in {seat.agent for seat in place.table.setting.seats}.difference(PEOPLE):
        site.check_agent(agent, place.table.game)
    return JSONResponse(state_of(site, site.hall.rematch(place, visitor).table, visitor))


@router.post("/{table}/join")
def join(table: str, body: Joining, site: Here, visitor: Who) -> JSONResponse:
    """Take the seat that an invitation is for. `joined` is false for someone who has another seat, and keeps it."""
    with site.hall.changing(site.hall.find(table, None).table) as hosted:
        joined = hosted.join(body.invitation, visitor.id, body.name)
    return JSONResponse(state_of(site, site.hall.find(table, visitor).table, visitor) | {"joined": joined})
