"""Help and usage errors in the user's language.

The help's texts are those of the commands and their options, and have a catalogue of their own. Typer's words reach us
already put together in English, so they are recognised by their templates.
"""

import re
from typing import Any

from sparring.util import language
from sparring.util.language import mark, tr

CATALOGUE = "cli/help"
_HEADINGS = mark("Arguments"), mark("Options"), mark("Commands")
_TAGS = mark("[required]"), mark("[default: {value}]")
_USAGE_ERRORS = (
    mark("Missing command"),
    mark("Missing argument {name}"),
    mark("Missing option {name}"),
    mark("No such command {name}. Did you mean {names}?"),
    mark("No such command {name}"),
    mark("No such option: {name} (Possible options: {names})"),
    mark("No such option: {name}"),
    mark("Option {name} requires an argument"),
    mark("Option {name} does not take a value"),
    mark("Got unexpected extra argument(s) ({words})"),
    mark("Invalid value for {name}: {detail}"),
)


def translate(command: Any, context: Any, formatter: Any) -> None:
    """Have Typer's formatter write this command's help in the current language."""
    if not (texts := language.catalogue(language.current(), CATALOGUE)):
        return
    for part in (command, *command.get_params(context), *getattr(command, "commands", {}).values()):
        part.help = texts.get(part.help, part.help)
    usage, heading, rows = formatter.write_usage, formatter.write_heading, formatter.write_dl
    formatter.write_usage = lambda path, pieces: usage(path, pieces, tr("Usage:") + " ")
    formatter.write_heading = lambda text: heading(tr(text) if text in _HEADINGS else text)
    formatter.write_dl = lambda pairs: rows([(name, _translated(text, _TAGS)) for name, text in pairs])


def usage_error(message: str, command: str) -> str:
    """Typer's complaint, and where to read more."""
    said = _translated(message.rstrip("."), _USAGE_ERRORS)
    return said + (" " if said.endswith("?") else ". ") + tr("See `{command} --help`.", command=command)


def _translated(text: str, templates: tuple[str, ...]) -> str:
    """With its end translated, by the first template that fits there."""
    for template in templates:
        if found := re.search(re.sub(r"\\{(\w+)\\}", r"(?P<\1>.*)", re.escape(template)) + "$", text):
            return text[: found.start()] + tr(template, **found.groupdict())
    return text
