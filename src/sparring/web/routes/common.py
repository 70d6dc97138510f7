"""What the routes share."""

import asyncio
import re
from collections.abc import Callable, Iterable
from typing import Annotated, TypeVar
from urllib.parse import quote

from fastapi import Depends, WebSocket
from pydantic import AfterValidator, BaseModel, ConfigDict, Field
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, Response

from sparring.formats.csv import as_csv
from sparring.table.hosted import OutOfTurn
from sparring.util.errors import SparringError
from sparring.util.language import tr
from sparring.web import limits
from sparring.web.feeds import GONE
from sparring.web.sign_in import SELF_CONTAINED
from sparring.web.site import Site
from sparring.web.visitors import Visitor

T = TypeVar("T")


async def _site(request: HTTPConnection) -> Site:
    site: Site = request.app.state.site
    return site


async def _visitor(request: HTTPConnection) -> Visitor:
    visitor: Visitor = request.state.visitor
    return visitor


async def _teacher(request: HTTPConnection) -> None:
    (await _visitor(request)).must_teach()


def _one_line(text: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", text).split())


SiteDep = Annotated[Site, Depends(_site)]
VisitorDep = Annotated[Visitor, Depends(_visitor)]
TEACHER_ONLY = [Depends(_teacher)]

Name = Annotated[str, Field(max_length=limits.NAME_LENGTH), AfterValidator(_one_line)]
Short = Annotated[str, Field(max_length=limits.SHORT_LENGTH)]
Long = Annotated[str, Field(max_length=limits.TEXT_LENGTH)]


class Body(BaseModel):
    """A misspelt key is a mistake, and is not passed over."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


def moved_on() -> OutOfTurn:
    """For a request that was meant for another position. A browser may repeat one whose answer it has lost."""
    return OutOfTurn(tr("The game has moved on. Look at the board, and move again."))


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=utf-8''{quote(name, safe='')}"}


def printout(page: str) -> HTMLResponse:
    return HTMLResponse(page.encode(errors="replace"), headers=SELF_CONTAINED)


def spreadsheet(name: str, rows: Iterable[Iterable[object]]) -> Response:
    return Response(as_csv(rows), media_type="text/csv", headers=attachment(f"{name}.csv"))


async def admitted(socket: WebSocket, find: Callable[[], T]) -> T | None:
    """What a page wants to follow. A browser learns why it cannot only from the code that closes an open socket."""
    await socket.accept()
    try:
        return await asyncio.to_thread(find)
    except SparringError:
        await socket.close(GONE)
        return None
