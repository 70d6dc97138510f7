"""Looking back at a table's game, and asking the engine about it."""

import time
from collections.abc import Sequence
from typing import Annotated, Any

from fastapi import APIRouter, Query
from fastapi.responses import PlainTextResponse

from sparring.core.position import Move, Position
from sparring.games.registry import profile_of, scoresheets
from sparring.study.analysis import analysis
from sparring.study.review import judged
from sparring.study.review import thoughts as thoughts_of
from sparring.table.hosted import GUEST, HostedTable, OutOfTurn
from sparring.table.real_game import player_names, scoresheet
from sparring.table.status import as_played
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.web.agents import SAVED
from sparring.web.frames import frame
from sparring.web.jobs import RUN
from sparring.web.routes.common import SiteDep, VisitorDep, attachment
from sparring.web.sessions import seats_of
from sparring.web.site import Site
from sparring.web.visitors import Visitor

router = APIRouter(prefix="/tables/{table}")
_THOUGHT_SECONDS = 0.3
_REVIEW_SECONDS, _PAGE_SECONDS = 0.1, 0.5
_REVIEWED = 1000  # Of a longer game, only the last so many plies.


def _at(table: HostedTable, ply: int | None) -> tuple[Position, tuple[Position, Move] | None]:
    with table.lock:
        steps = table.sitting.steps
        if not 0 <= (ply := len(steps) if ply is None else ply) <= len(steps):
            raise SettingError(tr("The game has only {count} plies. Ask for an earlier one.", count=len(steps)))
        return steps[ply].position if ply < len(steps) else table.sitting.position, steps[ply - 1][:2] if ply else None


def _coached(site: Site, name: str, visitor: Visitor) -> HostedTable:
    table = site.sessions.find(name, visitor).table
    remote = any(seat.agent == GUEST for seat in table.setup.seats)
    if remote and not table.over and seats_of(visitor, table.owner, table.setup):
        raise OutOfTurn(tr("There is no help in a game against someone at another screen. Ask when it is over."))
    return table


@router.get("/positions/{ply}")
def position_at(table: str, ply: int, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """The position after so many plies."""
    return frame(*_at(site.sessions.find(table, visitor).table, ply))


@router.get("/hint")
def hint(table: str, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """The move that `best` likes."""
    hosted = _coached(site, table, visitor)
    with site.judges.lent(profile_of(hosted.game).judge(_THOUGHT_SECONDS), hosted.game) as judge:
        position = hosted.sitting.position
        return {"move": analysis(judge, position)[0].move, "position": str(position)}


@router.get("/thoughts")
def thoughts(table: str, site: SiteDep, visitor: VisitorDep, ply: int | None = None) -> dict[str, Any]:
    """Each move's value, by the trained agent at the table, or else by `best`."""
    hosted = _coached(site, table, visitor)
    position, agents = _at(hosted, ply)[0], [seat.agent for seat in hosted.setup.seats]
    name = next(
        (one for one in agents if one.startswith((RUN, SAVED))), profile_of(hosted.game).judge(_THOUGHT_SECONDS)
    )
    with site.judges.lent(name, hosted.game) as judge:
        return {"position": str(position), "moves": thoughts_of(judge, position)}


@router.get("/review")
def review(table: str, site: SiteDep, visitor: VisitorDep, first: Annotated[int, Query(ge=0)] = 0) -> dict[str, Any]:
    """A verdict on each move from ply `first` on, for half a second. `next` is where to go on, or null."""
    hosted = _coached(site, table, visitor)
    with hosted.lock:
        steps = [step[:2] for step in hosted.sitting.steps]
    return reviewed(site, steps, max(first, len(steps) - _REVIEWED))


def reviewed(site: Site, steps: Sequence[tuple[Position, Move]], first: int) -> dict[str, Any]:
    found: list[dict[str, Any]] = []
    if not steps:
        return {"moves": found, "next": None}
    game = steps[0][0].game
    with site.judges.lent(profile_of(game).judge(_REVIEW_SECONDS), game) as judge:
        deadline = time.monotonic() + _PAGE_SECONDS
        for ply, (position, move) in enumerate(steps[first:], first):
            if found and time.monotonic() > deadline:
                return {"moves": found, "next": ply}
            if position.turn >= 0:
                found.append(judged(judge, ply, position, move)._asdict())
    return {"moves": found, "next": None}


@router.get("/pdn", response_class=PlainTextResponse)
def pdn(table: str, site: SiteDep, visitor: VisitorDep) -> PlainTextResponse:
    """A game of draughts as a PDN file."""
    hosted, pdn_format = site.sessions.find(table, visitor).table, scoresheets()[".pdn"]
    pdn_format.check(hosted.game)
    with hosted.lock:
        text = scoresheet(pdn_format, hosted.sitting, hosted.setup)
    return PlainTextResponse(text, headers=attachment(f"sparring-{table}.pdn"))


@router.get("/record", response_class=PlainTextResponse)
def record(table: str, site: SiteDep, visitor: VisitorDep) -> PlainTextResponse:
    """A game of Go as an SGF file."""
    hosted = site.sessions.find(table, visitor).table
    if (form := profile_of(hosted.game).record_format) is None:
        raise SettingError(tr("Only a game of Go for two can be downloaded as SGF. Others stay in the history."))
    with hosted.lock:
        text = form.text_of_table(as_played(hosted.sitting, player_names(hosted.setup)), hosted.setup.began)
    return PlainTextResponse(text, headers=attachment(f"sparring-{table}{form.suffix}"))
