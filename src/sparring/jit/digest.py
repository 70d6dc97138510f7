"""A digest of everything that is compiled into a kernel.

Numba's cache notices edits only to the kernel's own file. This follows every function, class and constant
that the kernel refers to, and takes the values of a user's properties, so that a change to any of them gives a new
cache entry.
"""

import dataclasses
import enum
import hashlib
from collections.abc import Iterator
from functools import cached_property
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from sparring.jit.constant import Constant, is_ours
from sparring.util.user_code import is_library

_PLAIN = (bool, int, float, complex, str, bytes, range, type(None), np.generic, np.dtype)
_KERNELS = "sparring.jit.kernels"  # Its names lead to all that has been compiled, which differs from run to run.
_Seen = dict[int, tuple[int, object]]  # By id: the number by which a later mention names a thing, and the thing itself.


def digest(*roots: object) -> str:
    """A short name that changes whenever the code or data reachable from `roots` does."""
    total = hashlib.sha256()
    for piece in _pieces(roots, {}):
        total.update(piece.encode(errors="replace") + b"\0")
    return total.hexdigest()[:20]


def reachable(*roots: object) -> list[object]:
    """The functions, classes and containers that `digest` goes through."""
    seen: _Seen = {}
    for _ in _pieces(roots, seen):
        pass
    return [thing for _, thing in seen.values()]


def names_used(code: CodeType) -> list[str]:
    """The global and attribute names in a function, its nested functions included."""
    nested = [name for part in code.co_consts if isinstance(part, CodeType) for name in names_used(part)]
    return [*code.co_names, *nested]


def from_library(thing: object) -> bool:
    """Whether a function, class or module belongs to Python or to the numerical stack."""
    module = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", None)
    return is_library(str(module))


def _pieces(thing: Any, seen: _Seen) -> Iterator[str]:
    if isinstance(thing, _PLAIN):
        yield repr(thing)
    elif isinstance(thing, np.ndarray):
        yield f"{thing.dtype}{thing.shape}{hashlib.sha256(thing.tobytes()).hexdigest()}"
    elif isinstance(thing, set | frozenset):
        yield repr(sorted(map(repr, thing)))
    elif isinstance(thing, tuple):
        yield f"({len(thing)}"
        for part in thing:
            yield from _pieces(part, seen)
    elif id(thing) not in seen:
        seen[id(thing)] = len(seen), thing
        yield from _pieces(_parts(thing), seen)
    else:
        yield f"#{seen[id(thing)][0]}"


def _parts(thing: Any) -> tuple[Any, ...]:
    if isinstance(thing, list):
        return tuple(thing)
    if isinstance(thing, dict):
        return tuple(thing.items())
    if isinstance(thing, CodeType):
        return thing.co_code, thing.co_names, thing.co_varnames, thing.co_consts
    if isinstance(thing, property | cached_property | staticmethod | classmethod):
        return tuple(getattr(thing, name, None) for name in ("fget", "func", "__func__"))
    if isinstance(thing, FunctionType | type | ModuleType) and from_library(thing):
        return (thing.__name__,)
    if isinstance(thing, FunctionType):
        return thing.__code__, thing.__defaults__, thing.__kwdefaults__, vars(thing), _referred_to(thing)
    if isinstance(thing, type):
        members = {name: member for name, member in vars(thing).items() if not name.startswith("__")}
        operators = [member for name, member in vars(thing).items() if name.startswith("__") and callable(member)]
        return thing.__qualname__, thing.__bases__, members, () if dataclasses.is_dataclass(thing) else operators
    if isinstance(thing, enum.Enum):
        return type(thing), thing.value
    if dataclasses.is_dataclass(thing):
        baked: tuple[Any, ...] = (thing._baked,) if isinstance(thing, Constant) and not is_ours(thing) else ()
        return type(thing), *(getattr(thing, field.name) for field in dataclasses.fields(thing)), *baked
    return type(thing), getattr(thing, "__wrapped__", None), getattr(thing, "__name__", None)


def _referred_to(function: FunctionType) -> tuple[Any, ...]:
    names = names_used(function.__code__)
    scope = {} if function.__module__ == _KERNELS else function.__globals__
    found = [scope[name] for name in names if name in scope]
    found += [cell.cell_contents for cell in function.__closure__ or ()]
    modules: list[ModuleType] = []
    for thing in found:  # It grows, and so reaches `package.module.helper`.
        if isinstance(thing, ModuleType) and not from_library(thing) and thing not in modules:
            modules.append(thing)
            found += [vars(thing)[name] for name in names if name in vars(thing)]
    return tuple(found)
