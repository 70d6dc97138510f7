"""A pupil signs in and out."""

import asyncio
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qs

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from sparring.club.roster import Pupil
from sparring.util.language import tr
from sparring.web import sign_in
from sparring.web.limits import Refusal
from sparring.web.routes.common import Body, Short, SiteDep
from sparring.web.site import Site

router, form = APIRouter(), APIRouter(include_in_schema=False)


class Card(Body):
    code: Short


def _signed_in(code: str, site: Site, request: Request, response: Response) -> Pupil:
    """The cookie ends with the browser's session."""
    found = site.brake.tried(request.client.host if request.client else "", lambda: site.roster.sign_in(code))
    if found is None:
        raise Refusal(HTTPStatus.BAD_REQUEST, tr("No pupil has this code. Check it against your card."))
    response.set_cookie(sign_in.COOKIE, found[1], httponly=True)
    return found[0]


@router.post(sign_in.PAGE)
def signs_in(body: Card, site: SiteDep, request: Request, response: Response) -> dict[str, Any]:
    """In a classroom, this needs no secret."""
    return _signed_in(body.code, site, request, response).as_fields()


@router.post("/sign-out")
def signs_out(site: SiteDep, request: Request, response: Response) -> dict[str, Any]:
    site.roster.sign_out(request.cookies.get(sign_in.COOKIE, ""))
    response.delete_cookie(sign_in.COOKIE)
    return {}


@form.get(sign_in.PAGE)
def blank_form(code: Short = "") -> Response:
    return sign_in.page(code=code)


@form.post(sign_in.PAGE)
async def filled_form(site: SiteDep, request: Request) -> Response:
    code = parse_qs((await request.body()).decode(errors="replace")).get("code", [""])[0][:40]
    try:
        await asyncio.to_thread(_signed_in, code, site, request, onward := RedirectResponse("/puzzles", 303))
    except Refusal as refusal:
        return sign_in.page(code=code, note=str(refusal), status=refusal.status)
    return onward
