"""Immutable objects that compiled code treats as compile-time constants."""

import contextlib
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

    _may_run_uncompiled = False  # Whether a kernel falls back on plain Python if a user's subclass does not compile.

    def __init_subclass__(cls) -> None:
        for name, member in list(vars(cls).items()):
            if isinstance(member, property) and member.fget:
                once: cached_property[Any] = cached_property(member.fget)
                once.__set_name__(cls, name)
                setattr(cls, name, once)
        dataclasses.dataclass(frozen=True)(cls)

    @cached_property
    def _baked(self) -> dict[str, object]:
        """What a user's own code adds to the settings, which may come from a data file or from anywhere."""
        members = {name: member for kind in type(self).__mro__[::-1] for name, member in vars(kind).items()}
        properties = {name: member.func for name, member in members.items() if isinstance(member, cached_property)}
        values = {name: value for name, value in vars(self).items() if name not in (*properties, "_digest")}
        for name in [*(name for name, function in properties.items() if not is_ours(function)), *self._derived]:
            with contextlib.suppress(Exception):  # Whatever uses the property will report it.
                values[name] = getattr(self, name)
        # A property may give the same game with other settings, whose own does so too, without end.
        return {name: settings_of(value) if type(value) is type(self) else value for name, value in values.items()}

    @property
    def _derived(self) -> tuple[str, ...]:
        """Sparring's properties that hold what a user's uncompiled methods return."""
        return ()

    def __getstate__(self) -> dict[str, Any]:
        return settings_of(self)


def is_ours(thing: object) -> bool:
    """Whether a function, a class or an object's class is Sparring's own."""
    return str(getattr(thing, "__module__", "")).startswith("sparring.")


def settings_of(record: Any) -> dict[str, Any]:
    """The fields of a constant or a dataclass, by name."""
    return {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}


def compiled_as(twin: Any) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Have compiled code call `twin` wherever plain Python calls the decorated function."""

    def mark(function: Callable[P, R]) -> Callable[P, R]:
        vars(function)["compiled_twin"] = twin
        return function

    return mark
