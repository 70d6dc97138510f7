"""Durations and sizes as people type them."""

import re
from typing import NewType

from sparring.util.language import tr

Seconds = NewType("Seconds", float)
Bytes = NewType("Bytes", int)
Count = NewType("Count", int)  # Of the entries in a table, which may be written as a size is.

_SECONDS = {"ms": 0.001, "": 1, "s": 1, "sec": 1, "m": 60, "min": 60, "h": 3600, "d": 86400}
_SECONDS |= {"second": 1, "seconds": 1, "minute": 60, "minutes": 60, "hour": 3600, "hours": 3600}
_BYTES = {"": 1, "k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40}
_AMOUNT = r"([0-9]{1,15}(?:\.[0-9]*)?|\.[0-9]+) ?"


def with_point(text: str) -> str:
    """With a decimal comma made a point. That of `1,500` stays, since it may part the thousands."""
    return re.sub(r"(?<=\b0),(?=\d)|(?<=\d),(?=\d)(?!\d{3}(?!\d))", ".", text)


def read_seconds(text: str) -> Seconds:
    """`90`, `100ms`, `10m` or `1h30m`, in seconds. Raises ValueError for anything else."""
    text = with_point(text.strip().lower())
    parts = re.findall(_AMOUNT + r"([a-z]*) ?", text)
    whole = re.fullmatch(rf"(?:{_AMOUNT}[a-z]+ ?){{1,4}}|{_AMOUNT}", text)
    if not whole or any(unit not in _SECONDS for _, unit in parts):
        raise ValueError(text)
    return Seconds(sum(float(amount) * _SECONDS[unit] for amount, unit in parts))


def read_size(text: str) -> Bytes:
    """`512M`, `1G` or `1.5 GiB`, in bytes. The units are powers of 1024. Raises ValueError for anything else."""
    found = re.fullmatch(_AMOUNT + r"(?:([kmgt])i?)?b?", with_point(text.strip().lower()))
    if not found:
        raise ValueError(text)
    return Bytes(int(float(found[1]) * _BYTES[found[2] or ""]))


def write_size(size: float) -> str:
    """A size to three or four figures, in a form that `read_size` takes."""
    unit = max((unit for unit, scale in _BYTES.items() if scale <= size), key=_BYTES.__getitem__, default="")
    return f"{round(size / _BYTES[unit], 1):g}{unit.upper() or ' bytes'}"


def write_number(number: float, form: str = "") -> str:
    """A number with its thousands set apart, as the user's language does it."""
    return format(number, f",{form}").replace(",", tr("1,000")[1])


def write_seconds(seconds: float) -> str:
    """A duration for people to read."""
    return f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:.1f} min"
