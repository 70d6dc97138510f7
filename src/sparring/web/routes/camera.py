"""A real board, watched through pictures that any device sends."""

import asyncio
from typing import TYPE_CHECKING, Any, Literal

from fastapi import APIRouter, Request

from sparring.core.language import tr
from sparring.table.hosted import OutOfTurn
from sparring.web.hall import seats_of
from sparring.web.routes.common import Body, Here, Short, Who
from sparring.web.site import Site
from sparring.web.visitors import Visitor

if TYPE_CHECKING:
    from sparring.web.lookout import Lookout

router = APIRouter(prefix="/tables/{table}")


class Answer(Body):
    answer: Literal["yes", "no", "swap"]


def _lookout(site: Site, table: str, visitor: Visitor) -> "Lookout":
    from sparring.web.lookout import Lookout  # OpenCV would slow every start.

    place = site.hall.find(table, visitor)
    if not (seats := seats_of(visitor, place.table.owner, place.table.setting)):
        raise OutOfTurn(tr("You have no seat in this game, so you can only watch."))
    with place.table.lock:
        if (key := tuple(seats)) not in place.lookouts:
            place.lookouts[key] = Lookout(place.table, seats)
        found: Lookout = place.lookouts[key]
    return found


@router.post("/frames")
async def frame(
    table: str, request: Request, site: Here, visitor: Who, settled: bool = False, corners: Short | None = None
) -> dict[str, Any]:
    """The body is a picture of the board. A move that it shows for certain is made."""
    data = await request.body()
    return await asyncio.to_thread(lambda: _lookout(site, table, visitor).look(data, settled, corners))


@router.post("/answer")
def answer(table: str, body: Answer, site: Here, visitor: Who) -> dict[str, Any]:
    """Answer the camera's question, say that the board is right, or swap the sides before the first move."""
    return _lookout(site, table, visitor).answer(body.answer)
