"""Reads plain arguments without pydantic, which Typer would import for any argument but a flag.

Numbers are read as settings are, with the same errors. Whatever else is not plain is left to Typer.
"""

import typing
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from typer.core import TyperCommand, TyperGroup

from sparring.cli.help import translate
from sparring.util.paths import user_path
from sparring.util.settings import read_value


class _PlainFirst:
    def parse_args(self: Any, context: Any, words: list[str]) -> Any:
        hints = typing.get_type_hints(self.callback) if self.callback else {}
        for parameter in self.get_params(context):
            parameter.process_value = partial(_value, parameter, hints.get(parameter.name), parameter.process_value)
        return super().parse_args(context, words)  # type: ignore[misc]


class _Translated:
    def format_help(self, context: Any, formatter: Any) -> None:
        translate(self, context, formatter)
        super().format_help(context, formatter)  # type: ignore[misc]


class Command(_PlainFirst, _Translated, TyperCommand):
    pass


class Group(_PlainFirst, _Translated, TyperGroup):
    pass


def _value(parameter: Any, hint: Any, by_typer: Callable[[Any, Any], Any], context: Any, value: Any) -> Any:
    if value in (None, ()) and not parameter.required:
        return () if parameter.multiple or parameter.nargs < 0 else None
    if hint in (int, int | None, float, float | None) and value is not None:
        return read_value(parameter.opts[0], value, hint)
    if hint in (str, str | None, Path, Path | None) and _is_plain(value):
        return value if hint in (str, str | None) else user_path(value)
    if hint in (list[str], list[str] | None) and value and all(map(_is_plain, value)):
        return list(value)
    return by_typer(context, value)


def _is_plain(value: object) -> bool:
    return isinstance(value, str) and value.isprintable()
