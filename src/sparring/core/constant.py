"""Immutable objects that compiled code treats as compile-time constants."""

import dataclasses
from collections.abc import Callable
from functools import cached_property
from typing import Any, ParamSpec, TypeVar, dataclass_transform

P = ParamSpec("P")
R = TypeVar("R")


@dataclass_transform(frozen_default=True)
class Constant:
    """A frozen record of settings, with methods and properties.

    A kernel is compiled once for each distinct constant. Its fields and properties are worked out in plain
    Python and baked into the machine code, so a property may use any Python at all. Its methods are compiled.
    Constants are equal only if their classes are, so two games with the same settings never share code.
    """

    def __init_subclass__(cls) -> None:
        for name, member in list(vars(cls).items()):
            if isinstance(member, property) and member.fget:
                once: cached_property[Any] = cached_property(member.fget)
                once.__set_name__(cls, name)
                setattr(cls, name, once)
        dataclasses.dataclass(frozen=True)(cls)

    def __getstate__(self) -> dict[str, Any]:
        return settings_of(self)


def settings_of(record: Any) -> dict[str, Any]:
    """The fields of a constant or a dataclass, by name."""
    return {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}


def compiled_as(twin: Any) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Have compiled code call `twin` wherever plain Python calls the decorated function."""

    def mark(function: Callable[P, R]) -> Callable[P, R]:
        vars(function)["compiled_twin"] = twin
        return function

    return mark
