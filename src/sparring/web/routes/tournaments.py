"""The club's tournaments. The teacher runs them, and a pupil sees those that they play in."""

from collections.abc import Callable
from typing import Annotated, Any

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, Response
from pydantic import Field

from sparring.club import pairing, standings
from sparring.club.class_list import read_class_list
from sparring.club.tournament import KIND, MOST_PLAYERS, Board, System, Tournament, all_tournaments, change
from sparring.core.random import seed_or_new
from sparring.table.autosave import OWNER
from sparring.table.history import Seat, Setup
from sparring.table.hosted import GUEST, OutOfTurn
from sparring.table.status import seat_names
from sparring.util.language import tr
from sparring.web import limits
from sparring.web.routes.common import TEACHER_ONLY, Body, Long, Short, SiteDep, VisitorDep, printout, spreadsheet
from sparring.web.sessions import BROWSER
from sparring.web.site import Site
from sparring.web.visitors import Visitor

router = APIRouter(prefix="/tournaments")


class NewTournament(Body):
    name: Short
    game: Short
    system: System = "round-robin"
    rounds: int | None = None
    pupils: Annotated[list[Short], Field(max_length=MOST_PLAYERS)] = []
    names: Long = ""
    minutes: Annotated[float, Field(ge=1, le=limits.CLOCK_SECONDS / 60)] | None = None


class Place(Body):
    round: int | None = None
    board: int


class Outcome(Place):
    result: Short | None


class Withdrawal(Body):
    player: Annotated[int, Field(ge=0)]
    withdrawn: bool = True


def _takes_part(visitor: Visitor, tournament: Tournament) -> bool:
    return visitor.teacher or any(player.pupil == visitor.id for player in tournament.players)


def _is_playable(tournament: Tournament, board: Board, visitor: Visitor) -> bool:
    """Whether the visitor can play it in the app, for which both must be pupils."""
    pupils = [tournament.players[at].pupil for at in board.seats]
    return board.result is None and all(pupils) and visitor.id in pupils


def _state(
    key: str, site: Site, visitor: Visitor, action: Callable[[Tournament], None] = lambda _: None
) -> dict[str, Any]:
    def checked(tournament: Tournament) -> None:
        if not _takes_part(visitor, tournament):
            raise limits.not_found()
        action(tournament)

    if site.history.document(KIND, key).content is None:
        raise limits.not_found()
    tournament, _ = change(site.history, key, checked)
    found = standings.as_fields(key, tournament)
    for shown, boards in zip(found["rounds"], tournament.rounds, strict=True):
        for entry, board in zip(shown, boards, strict=True):
            own = visitor.teacher or any(tournament.players[at].pupil == visitor.id for at in board.seats)
            entry |= {"table": board.table if own else None, "playable": _is_playable(tournament, board, visitor)}
    return found | {"game": site.games.offered_as(tournament.game), "cross_table": standings.cross_table(tournament)}


@router.get("")
def tournaments(site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """The latest first."""
    return {
        "tournaments": [
            {"id": key, "name": one.name, "game": site.games.offered_as(one.game), "system": one.system}
            | {"players": len(one.players), "round": len(one.rounds), "length": one.length, "over": one.over}
            for key, one in reversed(all_tournaments(site.history).items())
            if _takes_part(visitor, one)
        ]
    }


@router.post("", dependencies=TEACHER_ONLY, status_code=201)
def new(body: NewTournament, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """For the `pupils` with these ids, and a pasted list of further `names`. Its first round is paired."""
    pupils = {pupil.id: pupil for pupil in site.roster.all()}
    if not pupils.keys() >= {*body.pupils}:
        raise limits.not_found()
    names = read_class_list(body.names).names if body.names.strip() else []
    entrants, game = (
        site.roster.with_names([pupils[key] for key in dict.fromkeys(body.pupils)], names),
        site.games.find(body.game),
    )
    key, _ = pairing.open_tournament(site.history, body.name, game, body.system, body.rounds, entrants, body.minutes)
    return _state(key, site, visitor)


@router.get("/{tournament}")
def one_tournament(tournament: Short, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    return _state(tournament, site, visitor)


@router.post("/{tournament}/rounds", dependencies=TEACHER_ONLY)
def pair(tournament: Short, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    return _state(tournament, site, visitor, pairing.pair)


@router.delete("/{tournament}/rounds", dependencies=TEACHER_ONLY)
def unpair(tournament: Short, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """Take the latest round back."""
    return _state(tournament, site, visitor, pairing.unpair)


@router.post("/{tournament}/end", dependencies=TEACHER_ONLY)
def end(tournament: Short, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """Make the latest round the last."""
    return _state(tournament, site, visitor, pairing.end)


@router.post("/{tournament}/results", dependencies=TEACHER_ONLY)
def result(tournament: Short, body: Outcome, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    return _state(tournament, site, visitor, lambda found: found.enter(body.round, body.board, body.result))


@router.post("/{tournament}/withdrawals", dependencies=TEACHER_ONLY)
def withdraw(tournament: Short, body: Withdrawal, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    def mark(found: Tournament) -> None:
        if body.player >= len(found.players):
            raise limits.not_found()
        found.players[body.player].withdrawn = body.withdrawn

    return _state(tournament, site, visitor, mark)


@router.post("/{tournament}/tables")
def play(tournament: Short, body: Place, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """Open or join your game. Both players sit as guests, so neither gets any help."""
    opened, chosen = list[str](), list[Board]()

    def seat(found: Tournament) -> None:
        chosen.append(board := found.board(body.round, body.board))
        if not _is_playable(found, board, visitor):
            raise OutOfTurn(tr("This game is not yours to play here. Ask the teacher."))
        if board.table is None:
            seats = [Seat(GUEST, found.players[at].name, holder=found.players[at].pupil) for at in board.seats]
            clock, start = found.minutes and (60 * found.minutes, 0), site.games.recorded(found.game).start()
            board.table = site.history.open(
                Setup.of(start, seats, seed_or_new(None), clock=clock, place=BROWSER), OWNER
            ).id
            opened.append(board.table)

    _state(tournament, site, visitor, seat)
    for spare in {*opened} - {chosen[-1].table}:  # The other player was quicker.
        site.history.delete(spare)
    return {"table": chosen[-1].table}


def _stored(tournament: Short, site: Site, visitor: Visitor) -> Tournament:
    if (found := all_tournaments(site.history).get(tournament)) is None or not _takes_part(visitor, found):
        raise limits.not_found()
    return found


@router.get("/{tournament}/sheet", response_class=HTMLResponse)
def sheet(tournament: Short, site: SiteDep, visitor: VisitorDep) -> HTMLResponse:
    """The table and the open pairings, to print."""
    found = _stored(tournament, site, visitor)
    return printout(standings.for_paper(found, seat_names(site.games.recorded(found.game))))


@router.get("/{tournament}/csv", response_class=Response)
def csv(tournament: Short, site: SiteDep, visitor: VisitorDep) -> Response:
    found = _stored(tournament, site, visitor)
    return spreadsheet(found.name, standings.as_rows(found))


@router.delete("/{tournament}", dependencies=TEACHER_ONLY)
def delete(tournament: Short, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    _stored(tournament, site, visitor)
    site.history.discard(KIND, tournament)
    return {"deleted": tournament}
