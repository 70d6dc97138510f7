"""Teaches Numba to compile plain functions and the members of a `Constant`.

Numba sees a constant as a type of its own that holds no data. The type carries only a digest, so a cached
kernel opens without importing the game that it was compiled for.
"""

import contextvars
import enum
import functools
import inspect
from collections.abc import Iterator
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import njit, typeof, types
from numba.core.errors import TypingError
from numba.core.imputils import lower_constant
from numba.extending import NativeValue, is_jitted, models, register_model, typeof_impl, unbox

from sparring.jit import diagnostics, numba_compat, tables
from sparring.jit.constant import Constant, is_ours
from sparring.jit.digest import digest, from_library, names_used
from sparring.jit.rewrite.function import Rewritten, rewrite

_CHECKED = "_checked"
_LIKELY_ITEMS = 0, (0, 0)  # Of an empty list or set that another function fills: cells, or rows and columns.
_constants: dict[str, Constant] = {}
_checked_copies: dict[object, Any] = {}
_callers = contextvars.ContextVar[tuple[object, ...]]("callers", default=())  # Whose helpers are being looked up.


class ConstantType(types.Dummy):  # type: ignore[misc]
    """The Numba type of one particular constant."""

    @property
    def value(self) -> Constant:
        return _constants[self.name]

    def method(self, name: str) -> Any:
        """The compiled method of that name, or None if the member is something else."""
        if not hasattr(self.value, name):
            raise TypingError(f"{type(self.value).__name__} has no member {name!r}")
        member = inspect.getattr_static(self.value, name)
        return helper(member, self._checks_bounds(member)) if isinstance(member, FunctionType) else None

    def attribute(self, name: str) -> tuple[Any, Any]:
        """The type and the value of a setting, a property or a static method."""
        member = getattr(self.value, name)
        value = _compiled_view(member, [], self._checks_bounds(member), not is_ours(self.value))
        try:
            return typeof(value), value
        except (ValueError, TypeError):
            raise TypingError(f"self.{name} is a {type(value).__name__}") from None

    def _checks_bounds(self, function: object) -> bool:
        asked = getattr(self.value, "bounds_checks", False) and not is_ours(function)
        return bool(asked or self.name.endswith(_CHECKED))


def identity(constant: Constant) -> object:
    """What tells constants apart. A user's may be equal and yet differ, if a file that a property reads has changed."""
    if is_ours(constant):
        return constant
    if "_digest" not in vars(constant):
        vars(constant)["_digest"] = digest(constant)
    return constant, vars(constant)["_digest"]


def type_of(constant: Constant, checked: bool = False) -> ConstantType:
    """The constant's type, named after its code, settings and properties."""
    return _type_of(constant, identity(constant), checked)


@functools.cache
def _type_of(constant: Constant, _: object, checked: bool) -> ConstantType:
    name = f"{type(constant).__name__}_{digest(constant)}{_CHECKED * checked}"
    _constants[name] = constant
    return ConstantType(name)


def with_compiled_helpers(function: FunctionType, checked: bool) -> FunctionType:
    """A copy of `function` in which the plain functions that it calls are compiled ones. A user's is rewritten too."""
    users, names = not is_ours(function), names_used(function.__code__)
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    enclosed = {name: cell.cell_contents for name, cell in cells}
    scope = dict(function.__globals__)
    outside = _callers.set((*_callers.get(), function))
    try:
        scope |= {name: _compiled_view(scope[name], names, checked, users) for name in set(names) & scope.keys()}
        views = {name: _compiled_view(thing, names, checked, users) for name, thing in enclosed.items()}
    finally:
        _callers.reset(outside)
    copy = FunctionType(function.__code__, scope, None, function.__defaults__, tuple(map(CellType, views.values())))
    copy.__name__, copy.__qualname__, copy.__kwdefaults__ = (
        function.__name__,
        function.__qualname__,
        function.__kwdefaults__,
    )

    def variants() -> Iterator[FunctionType]:
        for item in _LIKELY_ITEMS:
            if variant := rewrite(function, function.__globals__ | enclosed, item):
                yield _assembled(variant, function, scope | views, checked)

    if users and (rewritten := rewrite(function, function.__globals__ | enclosed)):
        copy = _assembled(rewritten, function, scope | views, checked)
    vars(copy).update({"variants": variants} if users else {})
    return copy


def _assembled(rewritten: Rewritten, written: FunctionType, scope: dict[str, Any], checked: bool) -> FunctionType:
    scope |= {name: tables.baked(thing) for name, thing in rewritten.added.items()}
    main, *parts = (FunctionType(code, scope) for code in (rewritten.code, *rewritten.parts))
    main.__defaults__, main.__kwdefaults__ = written.__defaults__, written.__kwdefaults__
    for function in (main, *parts):
        function.__qualname__ = written.__qualname__ + ("" if function is main else function.__name__)
        vars(function)["written"] = written.__code__  # Its faults are reported as the user's function's.
    scope |= {part.__name__: _inlined(part, checked) for part in parts}
    return main


def _compiled_view(thing: Any, names: list[str], checked: bool, users: bool) -> Any:
    if isinstance(thing, FunctionType) and not from_library(thing):
        return diagnostics.Recursion() if thing in _callers.get() else helper(thing, checked)
    if checked and is_jitted(thing) and not is_ours(thing) and not from_library(thing):
        return _with_bounds_checks(thing)
    if (isinstance(thing, ModuleType) or (users and _is_namespace(thing))) and not from_library(thing):
        view = ModuleType(thing.__name__)

        def member(name: str) -> Any:
            if name not in names:  # The digest would not cover it.
                raise AttributeError(name)
            return _compiled_view(getattr(thing, name), names, checked, users)

        vars(view)["__getattr__"] = functools.cache(member)
        return view
    return tables.baked(thing) if users else _as_array(thing)


def _is_namespace(thing: object) -> bool:
    """Whether it is a class that compiled code cannot make, and may name for a constant, as in `Hex.STEPS`."""
    if not isinstance(thing, type) or issubclass(thing, tuple | enum.Enum | BaseException):
        return False
    return issubclass(thing, Constant) or thing.__init__ is object.__init__


def _with_bounds_checks(jitted: Any) -> Any:
    """A function that the user gave to Numba, as one with bounds checks. It may call itself."""
    if jitted not in _checked_copies:
        function, scope = jitted.py_func, {"__name__": jitted.__module__}
        copy = FunctionType(function.__code__, scope, None, function.__defaults__, function.__closure__)
        options = {"pipeline_class": numba_compat.HelperCompiler, "boundscheck": True, "locals": jitted.locals}
        _checked_copies[jitted] = dispatcher = njit(copy, **options)
        scope.update(with_compiled_helpers(function, True).__globals__)
        signatures = numba_compat.declared_signatures(jitted)
        for signature in signatures:
            dispatcher.compile(signature)
        dispatcher.disable_compile(bool(signatures))
    return _checked_copies[jitted]


def _as_array(thing: Any) -> Any:
    """A list, which Numba cannot bake in, as an array or a tuple of arrays. Anything else is left as it is."""
    if not isinstance(thing, list):
        return thing
    try:
        array = np.array(thing) if thing else np.zeros(0, np.int64)
    except ValueError:
        return tuple(_as_array(list(row) if isinstance(row, tuple) else row) for row in thing)
    return array if array.dtype.kind in "biuf" else thing


@functools.cache
def helper(function: Any, checked: bool, inline: bool = True) -> Any:
    """What compiled code calls in place of a plain function. Python cannot call it."""
    if "compiled_twin" in vars(function):
        return vars(function)["compiled_twin"]
    dispatcher = _inlined(with_compiled_helpers(function, checked), checked, inline)
    if is_ours(function):  # A user's function may need a literal, to index a mixed tuple.
        numba_compat.ignore_literals(dispatcher)
    return dispatcher


def _inlined(function: FunctionType, checked: bool, inline: bool = True) -> Any:
    errors = "python" if checked and not is_ours(function) else "numpy"  # Python's raises at a division by zero.
    return njit(function, boundscheck=checked, forceinline=inline, error_model=errors, **numba_compat.HELPER_OPTIONS)


register_model(ConstantType)(models.OpaqueModel)
typeof_impl.register(Constant)(lambda constant, _: type_of(constant))
unbox(ConstantType)(lambda kind, thing, unboxing: NativeValue(unboxing.context.get_dummy_value()))
lower_constant(ConstantType)(lambda context, builder, kind, constant: context.get_dummy_value())
numba_compat.register_members(ConstantType)
