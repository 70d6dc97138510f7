"""Settings as people type them: `name:key=value,key=value`."""

import dataclasses
import math
import re
import typing
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeVar

from sparring.util.errors import SettingError, unknown
from sparring.util.language import mark, tr
from sparring.util.units import Bytes, Count, Seconds, read_seconds, read_size, with_point, write_number

T = TypeVar("T")

_PAIR = re.compile(r"\s*([A-Za-z_][\w-]*)\s*=\s*([^=]*?)\s*")
_TRUTHS = {"true": True, "on": True, "yes": True, "1": True, "false": False, "off": False, "no": False, "0": False}


def split_name(text: str) -> tuple[str, dict[str, str]]:
    """A name and its settings. What follows the last colon is settings only if all of it is `key=value`."""
    name, colon, tail = text.strip().rpartition(":")
    if colon and all(_PAIR.fullmatch(pair) for pair in split_pairs(tail)):
        return name.strip(), read_pairs(split_pairs(tail))
    return text.strip(), {}


def split_pairs(text: str) -> list[str]:
    """At each comma but a decimal one."""
    return re.split(r"(?<!\d),|,(?!\d)", text)


def read_pairs(pairs: Iterable[str]) -> dict[str, str]:
    """`key=value` texts as a dictionary."""
    found: dict[str, str] = {}
    for pair in pairs:
        parts = _PAIR.fullmatch(pair)
        if not parts:
            raise SettingError(tr("{pair!r} is not a setting. Write one at a time, as key=value.", pair=pair))
        if found.setdefault(parts[1].lower(), parts[2]) != parts[2]:
            raise SettingError(tr("{key} is given twice, with different values. Keep one.", key=parts[1]))
    return found


def write_value(value: object) -> str:
    """A setting's value in a form that reads back."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def join_name(name: str, settings: Mapping[str, object]) -> str:
    """The reverse of `split_name`."""
    pairs = ",".join(f"{key}={write_value(value)}" for key, value in settings.items())
    return f"{name}:{pairs}" if pairs else name


def build(kind: type[T], owner: str, given: Mapping[str, object]) -> T:
    """A dataclass from settings, each read by its field's type. The field `lambda_` is the setting `lambda`."""
    hints = typing.get_type_hints(kind)
    fields = {field.name.rstrip("_").lower(): field.name for field in dataclasses.fields(typing.cast(Any, kind))}
    for key in given:
        if key not in fields:
            raise unknown("setting", key, fields, owner=owner)
    return kind(**{fields[key]: read_value(key, value, hints[fields[key]]) for key, value in given.items()})


def read_value(key: str, value: object, hint: Any) -> Any:
    """One setting, as the type `hint`."""
    text = write_value(value).strip()
    if type(None) in typing.get_args(hint):
        hint = typing.get_args(hint)[0]
    if typing.get_origin(hint) is Literal:
        allowed = {write_value(choice).lower(): choice for choice in typing.get_args(hint)}
        if text.lower() not in allowed:
            raise unknown("value", text, allowed, owner=key)
        return allowed[text.lower()]
    if hint not in _READERS:
        raise SettingError(
            tr("{key} cannot be set by name, since it is no number, text or truth value. Leave it out.", key=key)
        )
    read, expected = _READERS[hint]
    try:
        return read(text)
    except (ValueError, KeyError):
        raise SettingError(
            tr("{text!r} is not a value for {key}. Give {expected}.", text=text, key=key, expected=tr(expected))
        ) from None


def read_option(key: str, value: object, hint: Any) -> Any:
    """The same for an argument that is None where it was left out."""
    return None if value is None else read_value(key, value, hint)


def require(key: str, value: float | None, low: float, high: float) -> None:
    """Refuse a number outside `low` to `high`. None stands for a setting that was not given."""
    if value is not None and not low <= value <= high:
        raise SettingError(
            tr(
                "{key}={value} is out of range. Give a value from {low} to {high}.",
                key=key,
                value=value,
                low=write_number(low),
                high=write_number(high),
            )
        )


def _read_real(text: str) -> float:
    if not math.isfinite(number := float(with_point(text))):
        raise ValueError(text)
    return number


_READERS: dict[Any, tuple[Callable[[str], Any], str]] = {
    int: (int, mark("a whole number")),
    float: (_read_real, mark("a number, such as 0.5")),
    bool: (lambda text: _TRUTHS[text.lower()], mark("true or false")),
    str: (str, mark("text")),
    Seconds: (read_seconds, mark("a time, such as 100ms, 30s, 10m or 1h")),
    Bytes: (read_size, mark("a size, such as 512M or 2G")),
    Count: (read_size, mark("a size, such as 512M or 2G")),
}
