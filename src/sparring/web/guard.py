"""Stands before every request: checks where it comes from, who sent it and how large it is."""

import asyncio
import contextlib
import ipaddress
import secrets
from collections import deque
from collections.abc import Collection
from http import HTTPStatus
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sparring.club.roster import Roster
from sparring.util import language
from sparring.util.language import tr
from sparring.util.units import write_size
from sparring.web import accounts, limits, sign_in
from sparring.web.limits import Refusal
from sparring.web.visitors import Secrets, Visitor

API = "/api/v1"
_KEY, _VISITOR = "sparring_key", "sparring_visitor"
_YEAR = 365 * 24 * 3600
_POLICY_VIOLATION = 1008
_CONNECTIONS_KNOWN = 64
_LARGE_BODIES = {
    "read": limits.PDN_BYTES,
    "files": limits.PDN_BYTES,
    "frames": limits.FRAME_BYTES,
    "photos": limits.FRAME_BYTES,
}  # By the last word of the route.
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Guard:
    """Everyone needs a secret, except that outside a classroom the account that runs the server is the teacher.

    In a classroom, a pupil's code will do in place of the class's secret.
    """

    def __init__(self, app: ASGIApp, names: Collection[str], keys: Secrets, roster: Roster) -> None:
        self._roster = roster
        self._app, self._names, self._keys = app, {"localhost", *(name.lower() for name in names)}, keys
        self._own_clients: deque[accounts.Address] = deque(maxlen=_CONNECTIONS_KNOWN)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request, cookies = HTTPConnection(scope), Response()

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if _for_programs(request):  # A computer that pupils share must keep none of their records.
                    headers["Cache-Control"] = "no-store"
                for cookie in cookies.headers.getlist("set-cookie"):
                    headers.append("set-cookie", cookie)
            await send(message)

        with language.on_page(_language(request)):
            try:
                self._check_source(request)
                scope.setdefault("state", {})["visitor"] = await self._visitor(request, cookies)
                if scope["type"] == "http":
                    receive = await _whole_body(request, receive)
            except Refusal as refusal:
                if scope["type"] == "websocket":
                    await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
                else:
                    await _refusing(request, refusal, self._keys)(scope, receive, send_with_headers)
                return
            app = self._app
            if "key" in request.query_params and scope["type"] == "http" and not _for_programs(request):
                rest = request.url.remove_query_params("key")  # It has done its job, and must not stay on screen.
                app = RedirectResponse("/" + rest.path.lstrip("/\\") + (rest.query and f"?{rest.query}"), 303)
            with contextlib.suppress(asyncio.CancelledError):  # Ctrl-C came in mid-request.
                await app(scope, receive, send_with_headers)

    def _check_source(self, request: HTTPConnection) -> None:
        """Another site can point a name of its own at this address, but cannot make its pages come from here."""
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        if not self._is_ours(host):
            raise Refusal(HTTPStatus.BAD_REQUEST, tr("This server has another name. Use the link that it printed."))
        foreign = origin is not None and origin.lower().partition("://")[2] != host
        embedded = _for_programs(request) and request.headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if foreign or embedded:
            raise Refusal(HTTPStatus.FORBIDDEN, tr("Another site may not use this server. Open Sparring's own page."))

    def _is_ours(self, host: str) -> bool:
        try:
            name = "" if "@" in host else urlsplit(f"//{host}").hostname or ""
            return name in self._names or ipaddress.ip_address(name).is_loopback or self._keys.pupils is not None
        except ValueError:
            return False

    async def _visitor(self, request: HTTPConnection, cookies: Response) -> Visitor:
        # A classroom may be behind the owner's own tunnel. Elsewhere the owner gets no cookie with the secret, since
        # browsers also send it to other accounts' ports.
        owner = self._keys.pupils is None and await self._from_own_account(request)
        token = request.cookies.get(sign_in.COOKIE)
        pupil = await asyncio.to_thread(self._roster.signed_in, token) if token else None
        by_code = self._keys.pupils and (pupil or request.scope["path"] in (sign_in.PAGE, API + sign_in.PAGE))
        teacher = owner or (not by_code and await self._secret(request, cookies) == self._keys.teacher)
        if pupil:
            return Visitor(pupil.id, False, pupil.name)
        if not (token := request.cookies.get(_VISITOR)):
            cookies.set_cookie(_VISITOR, token := secrets.token_urlsafe(16), _YEAR, httponly=True)
        return Visitor.of(token, teacher)

    async def _secret(self, request: HTTPConnection, cookies: Response) -> str:
        keys, linked = self._keys, request.query_params.get("key", "")
        if linked in keys.tickets and await self._from_own_account(request):
            keys.tickets.discard(linked)
            linked = keys.teacher
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        shown = [linked, bearer, request.cookies.get(_KEY, "")]
        if (key := keys.among(shown)) is None:
            if keys.pupils is None or linked in keys.tickets:
                text = tr("This Sparring needs its secret. Open the link that it printed when it started.")
            elif any(shown):
                text = tr("This link has changed. Ask the teacher for the new link or QR code.")
            else:
                text = tr("This class needs its secret. Ask the teacher for its link or QR code.")
            raise Refusal(HTTPStatus.UNAUTHORIZED, text)
        if key == linked:
            cookies.set_cookie(_KEY, key, _YEAR, httponly=True)
        return key

    async def _from_own_account(self, request: HTTPConnection) -> bool:
        """A connection's requests share one `client` object. An equal one may be another account's, later on."""
        client = request.scope["client"]
        if any(client is known for known in self._own_clients):
            return True
        if own := await asyncio.to_thread(accounts.is_own, client, request.scope["server"]):
            self._own_clients.append(client)
        return own


def _for_programs(request: HTTPConnection) -> bool:
    return str(request.scope["path"]).startswith(API)


def _language(request: HTTPConnection) -> str:
    wishes = [request.query_params.get("lang", ""), *request.headers.get("accept-language", "").split(",")]
    return next(filter(None, map(language.known, wishes)), language.ENGLISH)


def _refusing(request: HTTPConnection, refusal: Refusal, keys: Secrets) -> Response:
    if _for_programs(request):
        return JSONResponse({"error": str(refusal)}, refusal.status)
    if keys.pupils and refusal.status == HTTPStatus.UNAUTHORIZED:
        return sign_in.page(note=tr("No card? {remedy}", remedy=refusal), status=refusal.status)
    return PlainTextResponse(str(refusal), refusal.status)


async def _whole_body(request: HTTPConnection, receive: Receive) -> Receive:
    """Read the body, or refuse it as soon as it is known to be too large."""
    most = _LARGE_BODIES.get(request.scope["path"].rpartition("/")[2], limits.BODY_BYTES)
    declared, body, more = request.headers.get("content-length", ""), bytearray(), True
    size = int(declared[:18]) if declared.isdecimal() else 0
    while more and max(size, len(body)) <= most:
        message = await receive()
        body += message.get("body", b"")
        more = message.get("more_body", False)
    if max(size, len(body)) > most:
        text = tr("This is larger than the limit of {size}. Send a smaller part.", size=write_size(most))
        raise Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, text)
    waiting: list[Message] = [{"type": "http.request", "body": bytes(body)}]

    async def again() -> Message:
        return waiting.pop() if waiting else await receive()

    return again
