"""Settings as people type them: `name:key=value,key=value`."""

import dataclasses
import math
import re
import typing
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, TypeVar

from sparring.core.errors import SettingError, unknown
from sparring.core.units import Bytes, Seconds, read_seconds, read_size

T = TypeVar("T")

_PAIR = re.compile(r"\s*([A-Za-z_][\w-]*)\s*=\s*([^=]*?)\s*")
_TRUTHS = {"true": True, "on": True, "yes": True, "1": True, "false": False, "off": False, "no": False, "0": False}


def split_name(text: str) -> tuple[str, dict[str, str]]:
    """A name and its settings. What follows the last colon is settings only if all of it is `key=value`."""
    name, colon, tail = text.strip().rpartition(":")
    if colon and all(_PAIR.fullmatch(pair) for pair in tail.split(",")):
        return name.strip(), read_pairs(tail.split(","))
    return text.strip(), {}


def read_pairs(pairs: Iterable[str]) -> dict[str, str]:
    """`key=value` texts as a dictionary."""
    found: dict[str, str] = {}
    for pair in pairs:
        parts = _PAIR.fullmatch(pair)
        if not parts:
            raise SettingError(f"{pair!r} is not a setting. Write one at a time, as key=value.")
        if found.setdefault(parts[1].lower(), parts[2]) != parts[2]:
            raise SettingError(f"{parts[1]} is given twice, with different values. Keep one.")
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
            raise unknown(f"{owner} setting", key, fields)
    return kind(**{fields[key]: read_value(key, value, hints[fields[key]]) for key, value in given.items()})


def read_value(key: str, value: object, hint: Any) -> Any:
    """One setting, as the type `hint`."""
    text = write_value(value).strip()
    if type(None) in typing.get_args(hint):
        hint = typing.get_args(hint)[0]
    if typing.get_origin(hint) is Literal:
        allowed = {write_value(choice).lower(): choice for choice in typing.get_args(hint)}
        if text.lower() not in allowed:
            raise unknown(f"value of {key}", text, allowed)
        return allowed[text.lower()]
    if hint not in _READERS:
        raise SettingError(f"{key} cannot be set by name, since it is no number, text or truth value. Leave it out.")
    read, expected = _READERS[hint]
    try:
        return read(text)
    except (ValueError, KeyError):
        raise SettingError(f"{text!r} is not a value for {key}. Give {expected}.") from None


def require(key: str, value: float | None, low: float, high: float) -> None:
    """Refuse a number outside `low` to `high`. None stands for a setting that was not given."""
    if value is not None and not low <= value <= high:
        raise SettingError(f"{key}={value} is out of range. Give a value from {low:,} to {high:,}.")


def _read_real(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number


_READERS: dict[Any, tuple[Callable[[str], Any], str]] = {
    int: (int, "a whole number"),
    float: (_read_real, "a number, such as 0.5"),
    bool: (lambda text: _TRUTHS[text.lower()], "true or false"),
    str: (str, "text"),
    Seconds: (read_seconds, "a time, such as 100ms, 30s, 10m or 1h"),
    Bytes: (read_size, "a size, such as 512M or 2G"),
}
