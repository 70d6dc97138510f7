"""Puts the routes, the page and the guard together, and turns errors into answers."""

import mimetypes
from collections.abc import Collection
from http import HTTPStatus
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from sparring.study.library.library import Missing
from sparring.table.database import Unwritable
from sparring.table.history import Outdated
from sparring.table.hosted import OutOfTurn
from sparring.util.errors import SparringError, os_cause
from sparring.util.language import tr
from sparring.util.version import VERSION
from sparring.web import limits
from sparring.web.guard import API, Guard
from sparring.web.limits import Refusal
from sparring.web.routes import (
    analysis,
    camera,
    coaching,
    endings,
    exports,
    general,
    jobs,
    lessons,
    library,
    pupils,
    puzzles,
    robot,
    signing,
    tables,
    tournaments,
)
from sparring.web.site import Site

_STATIC = Path(__file__).with_name("static")
# Windows' registry may say otherwise, and a browser then refuses the file.
_MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_PAGES = (
    "",
    "analysis",
    "train",
    "lesson",
    "class",
    "history",
    "robot",
    "puzzles",
    "endings",
    "library",
    "pupils",
    "tournaments",
)
_PAGES_WITH_AN_ID = ("new", "play", "train", "lesson", "pupils", "tournaments")


def new_app(site: Site, names: Collection[str] = ()) -> FastAPI:
    """`names` are the host names that it answers to, besides addresses and localhost."""
    for suffix, media_type in _MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app = FastAPI(title="Sparring", version=VERSION, openapi_url=f"{API}/openapi.json", docs_url=None, redoc_url=None)
    app.state.site = site
    for module in (general, tables, coaching, camera, analysis, jobs, lessons, robot, exports):
        app.include_router(module.router, prefix=API)
    for module in (puzzles, endings, library, signing, pupils, tournaments):
        app.include_router(module.router, prefix=API)
    app.include_router(signing.form)
    app.mount("/static", StaticFiles(directory=_STATIC))
    for page in (*_PAGES, *(f"{page}/{{_}}" for page in _PAGES_WITH_AN_ID)):
        app.add_route(f"/{page}", _page, include_in_schema=False)
    for kind in (SparringError, RequestValidationError, HTTPException, OSError):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Guard, names=names, keys=site.keys, roster=site.roster)
    return app


async def _page(_: Request) -> FileResponse:
    return FileResponse(_STATIC / "index.html")


async def _refuse(_: Request, error: Exception) -> JSONResponse:
    status, text = _explained(error)
    return JSONResponse({"error": text.encode(errors="replace").decode()}, status)


def _explained(error: Exception) -> tuple[int, str]:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"][1:] if first["type"] != "json_invalid" else ())) or "body"
        return HTTPStatus.UNPROCESSABLE_ENTITY, tr(
            "The request is wrong at {where}: {cause}. Mend it, and send it as JSON.",
            where=where[:80],
            cause=first["msg"],
        )
    if isinstance(error, HTTPException):
        return error.status_code, str(limits.not_found()) if error.status_code == HTTPStatus.NOT_FOUND else error.detail
    if isinstance(error, OSError):
        return HTTPStatus.INSUFFICIENT_STORAGE, tr(
            "A file cannot be used: {cause}. Check the data folder.", cause=os_cause(error)
        )
    if isinstance(error, Refusal):
        return error.status, str(error)
    if isinstance(error, Missing):
        return HTTPStatus.NOT_FOUND, str(error)
    if isinstance(error, Unwritable):
        return HTTPStatus.INSUFFICIENT_STORAGE, str(error)
    return HTTPStatus.CONFLICT if isinstance(error, OutOfTurn | Outdated) else HTTPStatus.BAD_REQUEST, str(error)
