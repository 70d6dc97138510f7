"""A table as the API shows it."""

import bisect
from itertools import pairwise
from typing import Any

from sparring.core.position import Game
from sparring.table import status
from sparring.table.history import Setup
from sparring.table.hosted import GUEST, HostedTable
from sparring.table.results import Result
from sparring.table.sitting import Sitting
from sparring.web.frames import frame, picture
from sparring.web.sessions import seats_of
from sparring.web.site import Site
from sparring.web.visitors import Visitor

_ANIMATED = 6


def state_of(site: Site, table: HostedTable, visitor: Visitor, seen: int = 0) -> dict[str, Any]:
    """`seen` is the `serial` of an earlier state. The moves that it had, and that still stand, are left out."""
    with table.lock:
        sitting, steps, clock = table.sitting, table.sitting.steps, table.clock
        first = bisect.bisect(steps, seen, key=lambda step: step.serial)
        position, fresh, last = sitting.position, steps[first:], steps[-1:]
        offer, declined = table.offers.open, table.offers.declined
        state = {
            "id": table.id,
            "mine": seats_of(visitor, table.owner, table.setup),
            "seats": _seats(site, table, visitor),
            "place": table.setup.place,
            "plies": len(steps),
            "serial": max([seen, *(step.serial for step in last)]),
            "first": first,
            **result_of(table.game, sitting.result),
            "status": status.standing(sitting, [seat.name for seat in table.setup.seats]),
            "final_remark": status.final_remark(sitting),
            "count": _count(sitting),
            "passed": status.passers(sitting),
            "abortable": table.abortable,
            "declined_offer": declined and declined._asdict(),
            "offer": offer and offer._asdict() | {"agreed": sorted(offer.agreed)},
            "clock": clock and {"left": [*map(clock.left, range(table.game.seats))], "running": clock.running},
            "time_control": table.setup.clock,
            "waiting": table.waiting,
            "thinking": table.thinking,
            "pace": None if table.people else table.pace,
            "trouble": table.trouble,
        }
    shown, recent = frame(position, last[0][:2] if last else None), fresh[-_ANIMATED:] if seen or len(fresh) < 3 else []
    return state | {
        "game": site.games.name_of(table.game),
        "start": table.setup.start,
        "pass_ends": status.pass_ends(position),
        "moves": [{"seat": step.position.turn, "move": str(step.move), "note": step.note} for step in fresh],
        "between": [picture(after.position, step[:2]) for step, after in pairwise(recent)],
        "position": shown,
    }


def result_of(game: Game | None, result: Result) -> dict[str, Any]:
    """Without the game, nobody can tell whether the scores compare."""
    decided = game is not None and status.is_decided(game, result)
    return {
        "over": result.final,
        "scores": result.scores,
        "winners": result.winners if decided else None,
        "decided": decided,
        "ending": result.verdict and result.verdict._asdict(),
        "departures": [departure._asdict() for departure in result.departures],
    }


def _count(sitting: Sitting) -> dict[str, Any] | None:
    if (count := sitting.count) is None:
        return None
    return {
        "dead": sorted(count.dead),
        "territory": [sorted(cells) for cells in count.territory],
        "tallies": [tally._asdict() | {"total": tally.total} for tally in count.tallies],
        "agreed": sorted(sitting.counting.agreed) if sitting.counting else None,
    }


def sitters(setup: Setup) -> list[dict[str, Any]]:
    return [{"agent": seat.agent, "name": seat.name} for seat in setup.seats]


def _seats(site: Site, table: HostedTable, visitor: Visitor) -> list[dict[str, Any]]:
    """Only the table's owner gets the links that invite guests."""
    found, key = sitters(table.setup), f"&key={site.keys.pupils}" if site.keys.pupils else ""
    for entry, seat in zip(found, table.setup.seats, strict=True):
        entry["empty"] = seat.agent == GUEST and not seat.holder
        if entry["empty"] and visitor.owner == table.owner and not table.over:
            entry["invitation"] = seat.invitation
            entry["link"] = f"{site.address or ''}/play/{table.id}?invitation={seat.invitation}{key}"
    return found
