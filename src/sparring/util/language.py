"""Messages in the user's language. The catalogues are gettext files in `locales`, read as they are written."""

import contextlib
import functools
import gettext
import io
import os
from collections.abc import Iterator
from contextvars import ContextVar
from pathlib import Path

LANGUAGES = ("en", "ru")
ENGLISH = LANGUAGES[0]

_FOLDER = Path(__file__).parents[1] / "locales"
_current: ContextVar[str] = ContextVar("language", default=ENGLISH)
_on_page: ContextVar[bool] = ContextVar("on_page", default=False)


def current() -> str:
    return _current.get()


@contextlib.contextmanager
def speaking(language: str) -> Iterator[None]:
    """Translate into this language, on this thread or task."""
    token = _current.set(language)
    try:
        yield
    finally:
        _current.reset(token)


@contextlib.contextmanager
def on_page(language: str) -> Iterator[None]:
    """Speak this language to someone in the app, on this thread or task."""
    token = _on_page.set(True)
    try:
        with speaking(language):
            yield
    finally:
        _on_page.reset(token)


def advice(typed: str, *, page: str) -> str:
    """The remedy that its reader can follow. Commands, options and variables are of no use on a page of the app."""
    return page if _on_page.get() else typed


def known(name: str) -> str | None:
    """The language that a name such as `ru_RU.UTF-8` or `Russian_Russia` stands for, if there is a catalogue for it."""
    code = name.strip().lower()[:2]
    return code if code in LANGUAGES else None


def of_the_system() -> str:
    """What the environment asks for, in gettext's order after our own variable."""
    for variable in ("SPARRING_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        if value := os.environ.get(variable):
            return known(value) or ENGLISH
    import locale

    return known(locale.getlocale()[0] or "") or ENGLISH


def tr(message: str, /, **values: object) -> str:
    """The message in the current language, with each `{name}` filled in. Unknown text stays as it is."""
    text = _translations(current()).gettext(message) if message else ""
    return text.format(**values) if values else text


def trn(one: str, many: str, count: int, /, **values: object) -> str:
    """The form that suits `count`, which is filled in as `{count}`."""
    return _translations(current()).ngettext(one, many, count).format(count=count, **values)


def mark(message: str) -> str:
    """Text for the catalogues, which `tr` translates later."""
    return message


def catalogue(language: str, domain: str) -> dict[str, str | list[str]]:
    """One file's translations, by the English text. A plural has a list of forms."""
    from babel.messages.pofile import read_po

    if language == ENGLISH:
        return {}
    with (_FOLDER / language / f"{domain}.po").open("rb") as file:
        messages = [message for message in read_po(file) if message.id and message.string]
    return {
        (one.id if isinstance(one.id, str) else one.id[0]): (
            one.string if isinstance(one.string, str) else list(one.string or ())
        )
        for one in messages
    }


@functools.cache
def _translations(language: str) -> gettext.NullTranslations:
    found = gettext.NullTranslations()
    for path in sorted((_FOLDER / language).glob("*.po")):
        from babel.messages.mofile import write_mo
        from babel.messages.pofile import read_po

        with path.open("rb") as file:
            write_mo(packed := io.BytesIO(), read_po(file))
        found.add_fallback(gettext.GNUTranslations(io.BytesIO(packed.getvalue())))
    return found


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]
