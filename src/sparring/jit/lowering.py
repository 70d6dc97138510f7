"""Teaches Numba to compile plain functions and the members of a `Constant`.

Numba sees a constant as a type of its own that holds no data. The type carries only a digest, so a cached
kernel opens without importing the game that it was compiled for.
"""

import functools
import inspect
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np
from numba import njit, typeof, types
from numba.core.errors import TypingError
from numba.core.imputils import lower_constant
from numba.extending import NativeValue, is_jitted, models, overload, register_model, typeof_impl, unbox

from sparring.jit import numba_compat
from sparring.jit.constant import Constant, is_ours
from sparring.jit.digest import digest, from_library, names_used

_CHECKED = "_checked"
_NO_WRAPPERS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_constants: dict[str, Constant] = {}
_checked_copies: dict[object, Any] = {}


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
        value = _compiled_view(member, [], self._checks_bounds(member))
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
    """A copy of `function` in which the plain functions that it calls are compiled ones."""
    scope = dict(function.__globals__)
    names = names_used(function.__code__)
    for name in names:
        if name in scope and scope[name] is not function:
            scope[name] = _compiled_view(scope[name], names, checked)
    closure = tuple(CellType(_compiled_view(cell.cell_contents, names, checked)) for cell in function.__closure__ or ())
    copy = FunctionType(function.__code__, scope, function.__name__, function.__defaults__, closure)
    copy.__qualname__ = function.__qualname__
    return copy


def _compiled_view(thing: Any, names: list[str], checked: bool) -> Any:
    if isinstance(thing, FunctionType) and not from_library(thing):
        return helper(thing, checked)
    if checked and is_jitted(thing) and not is_ours(thing) and not from_library(thing):
        return _with_bounds_checks(thing)
    if isinstance(thing, ModuleType) and not from_library(thing):
        view = ModuleType(thing.__name__)
        used = {name: part for name, part in vars(thing).items() if name in names}
        vars(view).update({name: _compiled_view(part, [], checked) for name, part in used.items()})
        return view
    return _as_array(thing)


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
    errors = "python" if checked and not is_ours(function) else "numpy"  # Python's raises at a division by zero.
    options = {"boundscheck": checked, "forceinline": inline, "error_model": errors, **_NO_WRAPPERS}
    dispatcher = njit(with_compiled_helpers(function, checked), pipeline_class=numba_compat.HelperCompiler, **options)
    if is_ours(function):  # A user's function may need a literal, to index a mixed tuple.
        numba_compat.ignore_literals(dispatcher)
    return dispatcher


@overload(float, strict=False)  # type: ignore[untyped-decorator]
def _float_of_bool(x: Any) -> Any:
    """Numba lacks `float(True)`, which is how many people write a score."""
    return (lambda x: 1.0 if x else 0.0) if isinstance(x, types.Boolean) else None


@overload(bool, strict=False)  # type: ignore[untyped-decorator]
def _bool_of_optional(x: Any) -> Any:
    """Numba raises at `if winner:` where the number is None."""
    optional = isinstance(x, types.Optional) and isinstance(x.type, types.Number | types.Boolean)
    return (lambda x: x is not None and x != 0) if optional else None


register_model(ConstantType)(models.OpaqueModel)
typeof_impl.register(Constant)(lambda constant, _: type_of(constant))
unbox(ConstantType)(lambda kind, thing, unboxing: NativeValue(unboxing.context.get_dummy_value()))
lower_constant(ConstantType)(lambda context, builder, kind, constant: context.get_dummy_value())
numba_compat.register_members(ConstantType)
