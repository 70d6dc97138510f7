"""Signing in with a code: its page, which needs no secret and so no script, and the brake on guessing."""

import math
import threading
import time
from collections.abc import Callable
from html import escape
from typing import TypeVar

from starlette.responses import HTMLResponse

from sparring.util import language
from sparring.util.language import tr
from sparring.web import limits

T = TypeVar("T")
PAGE, COOKIE = "/sign-in", "sparring_pupil"
SELF_CONTAINED = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
}
_STYLE = """
body { max-width: 22rem; margin: 10vh auto; padding: 1rem; font: 18px/1.45 system-ui, sans-serif; }
input, button { box-sizing: border-box; width: 100%; margin-top: 0.6rem; padding: 0.6rem; border-radius: 8px;
  font: inherit; }
input { border: 1px solid #8f8778; font-size: 1.6rem; letter-spacing: 0.1em; text-align: center; }
button { border: 0; background: #17695d; color: #fff; font-weight: 600; }
"""


def page(*, code: str = "", note: str = "", status: int = 200) -> HTMLResponse:
    title, label, spoken = escape(tr("Sign in")), escape(tr("The code on your card")), language.current()
    head = f'<!doctype html><html lang="{spoken}"><meta charset="utf-8"><title>{title}</title><style>{_STYLE}</style>'
    head += '<meta name="viewport" content="width=device-width, initial-scale=1">'
    head += '<meta name="color-scheme" content="light dark">'
    field = f'<input name="code" value="{escape(code)}" inputmode="numeric" autocomplete="off" required autofocus>'
    form = f"<label>{label}{field}</label><button>{title}</button>"
    form = f'<form method="post" action="{PAGE}?lang={spoken}">{form}</form>'
    return HTMLResponse(
        f'{head}<main><h1>Sparring</h1>{form}<p role="alert">{escape(note)}</p></main>', status, SELF_CONTAINED
    )


class Brake:
    """Token buckets for wrong codes: one for each address, and one for all. While one is empty, no code is tried."""

    def __init__(self) -> None:
        self._full_at: dict[str | None, float] = {}
        self._lock = threading.Lock()

    def tried(self, address: str, attempt: Callable[[], T | None]) -> T | None:
        """One at a time, so that a burst of guesses cannot slip through before the first is counted."""
        with self._lock:
            now = time.monotonic()
            self._full_at = {key: full for key, full in self._full_at.items() if full > now}
            waits = (
                self._full_at.get(key, now) - now - (tries - 1) * pause for key, (tries, pause) in _buckets(address)
            )
            if (wait := max(waits)) > 0:
                raise limits.too_many(tr("Too many wrong codes. Try again in {seconds} s.", seconds=math.ceil(wait)))
            if (found := attempt()) is None:
                self._full_at |= {key: self._full_at.get(key, now) + pause for key, (_, pause) in _buckets(address)}
            return found


def _buckets(address: str) -> list[tuple[str | None, tuple[int, float]]]:
    return [(address, limits.WRONG_CODES), (None, limits.WRONG_CODES_IN_ALL)]
