"""A real board, watched through pictures that any device sends."""

import asyncio
from typing import TYPE_CHECKING, Any, Literal

from fastapi import APIRouter, Request

from sparring.table.hosted import OutOfTurn
from sparring.util.language import tr
from sparring.web.routes.common import Body, Short, SiteDep, VisitorDep
from sparring.web.sessions import seats_of
from sparring.web.site import Site
from sparring.web.visitors import Visitor

if TYPE_CHECKING:
    from sparring.web.camera import TableCamera

router = APIRouter(prefix="/tables/{table}")


class Answer(Body):
    answer: Literal["yes", "no", "swap"]


def _camera(site: Site, table: str, visitor: Visitor) -> "TableCamera":
    from sparring.web.camera import TableCamera

    session = site.sessions.find(table, visitor)
    if not (seats := seats_of(visitor, session.table.owner, session.table.setup)):
        raise OutOfTurn(tr("You have no seat in this game, so you can only watch."))
    with session.table.lock:
        if (key := tuple(seats)) not in session.cameras:
            session.cameras[key] = TableCamera(session.table, seats)
        found: TableCamera = session.cameras[key]
    return found


@router.post("/frames")
async def frame(
    table: str,
    request: Request,
    site: SiteDep,
    visitor: VisitorDep,
    settled: bool = False,
    corners: Short | None = None,
) -> dict[str, Any]:
    """The body is a picture of the board. A move that it shows for certain is made."""
    data = await request.body()
    return await asyncio.to_thread(lambda: _camera(site, table, visitor).look(data, settled, corners))


@router.post("/answer")
def answer(table: str, body: Answer, site: SiteDep, visitor: VisitorDep) -> dict[str, Any]:
    """Answer the camera's question, say that the board is right, or swap the sides before the first move."""
    return _camera(site, table, visitor).answer(body.answer)
