"""A table as the API shows it."""

import bisect
from itertools import pairwise
from typing import Any

from sparring.arena.schedule import has_winners
from sparring.table.history import Setting
from sparring.table.hosted import GUEST, HostedTable
from sparring.table.status import ending
from sparring.web.frames import frame, picture
from sparring.web.hall import seats_of
from sparring.web.site import Site
from sparring.web.visitors import Visitor

_ANIMATED = 6


def state_of(site: Site, table: HostedTable, visitor: Visitor, seen: int = 0) -> dict[str, Any]:
    """`seen` is the `serial` of an earlier state. The moves that it had, and that still stand, are left out."""
    with table.lock:
        sitting, steps, clock = table.sitting, table.sitting.steps, table.clock
        first = bisect.bisect(steps, seen, key=lambda step: step.serial)
        position, verdict, fresh, last = sitting.position, sitting.verdict, steps[first:], steps[-1:]
        state = {
            "id": table.id,
            "mine": seats_of(visitor, table.owner, table.setting),
            "seats": _seats(site, table, visitor),
            "place": table.setting.place,
            "plies": len(steps),
            "serial": max([seen, *(step.serial for step in last)]),
            "first": first,
            "over": table.over,
            "scores": sitting.scores,
            "ending": verdict and {"reason": verdict.reason, "seat": verdict.seat},
            "offer": table.offer and table.offer._asdict() | {"agreed": sorted(table.offer.agreed)},
            "clock": clock and {"left": [*map(clock.left, range(table.game.seats))], "running": clock.running},
            "time_control": table.setting.clock,
            "waiting": table.waiting,
            "thinking": table.thinking,
            "pace": None if table.people else table.pace,
            "trouble": table.trouble,
        }
    shown, recent = frame(position, last[0][:2] if last else None), fresh[-_ANIMATED:] if seen or len(fresh) < 3 else []
    return state | {
        "game": site.shelf.name_of(table.game),
        "start": table.setting.start,
        "status": f"{ending(table.game, verdict)} {'' if has_winners(table.game._rules) else shown['remark']}".strip()
        if verdict
        else shown["status"],
        "moves": [{"seat": step.position.turn, "move": str(step.move), "note": step.note} for step in fresh],
        "between": [picture(after.position, step[:2]) for step, after in pairwise(recent)],
        "position": shown,
    }


def sitters(setting: Setting) -> list[dict[str, Any]]:
    return [{"agent": seat.agent, "name": seat.name} for seat in setting.seats]


def _seats(site: Site, table: HostedTable, visitor: Visitor) -> list[dict[str, Any]]:
    """Only the table's owner gets the links that invite guests."""
    found, key = sitters(table.setting), f"&key={site.keys.pupils}" if site.keys else ""
    for entry, seat in zip(found, table.setting.seats, strict=True):
        entry["empty"] = seat.agent == GUEST and not seat.holder
        if entry["empty"] and visitor.owner == table.owner:
            entry["invitation"] = seat.invitation
            entry["link"] = f"{site.address or ''}/play/{table.id}?invitation={seat.invitation}{key}"
    return found
