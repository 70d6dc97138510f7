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
from numba.core import errors
from numba.core.dispatcher import Dispatcher
from numba.core.imputils import lower_constant
from numba.core.pythonapi import NativeValue
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    models,
    overload,
    register_model,
    typeof_impl,
)
from numba.extending import unbox as register_unbox

from sparring.core.constant import Constant, is_ours
from sparring.core.digest import digest, from_library, names_used
from sparring.core.faults import UsersCompiler
from sparring.core.inlining import for_kernels

_CHECKED = "_checked"
_constants: dict[str, Constant] = {}
_checked_again: dict[object, Any] = {}


class ConstantType(types.Dummy):  # type: ignore[misc]
    """The Numba type of one particular constant."""

    @property
    def value(self) -> Constant:
        return _constants[self.name]

    def checks(self, member: object) -> bool:
        """Whether a method, or a function that a property gives, is compiled with bounds checks."""
        asked = getattr(self.value, "bounds_checks", False) and not is_ours(member)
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
    if checked and isinstance(thing, Dispatcher) and not is_ours(thing) and not from_library(thing):
        return _with_checks(thing)
    if isinstance(thing, ModuleType) and not from_library(thing):
        view = ModuleType(thing.__name__)
        used = {name: part for name, part in vars(thing).items() if name in names}
        vars(view).update({name: _compiled_view(part, [], checked) for name, part in used.items()})
        return view
    return _as_table(thing)


def _with_checks(jitted: Any) -> Any:
    """A function that the user gave to Numba, as one with bounds checks. It may call itself."""
    if jitted not in _checked_again:
        function, scope = jitted.py_func, {"__name__": jitted.__module__}
        copy = FunctionType(function.__code__, scope, None, function.__defaults__, function.__closure__)
        _checked_again[jitted] = again = njit(
            copy, pipeline_class=UsersCompiler, boundscheck=True, locals=jitted.locals
        )
        scope.update(with_compiled_helpers(function, True).__globals__)
        if not jitted._can_compile:  # It was given signatures, which convert its arguments.
            for signature in jitted.nopython_signatures:
                again.compile(signature)
            again.disable_compile()
    return _checked_again[jitted]


def _as_table(thing: Any) -> Any:
    """A list, which Numba cannot bake in, as an array or a tuple of arrays. Anything else is left as it is."""
    if not isinstance(thing, list):
        return thing
    try:
        table = np.array(thing) if thing else np.zeros(0, np.int64)
    except ValueError:
        return tuple(_as_table(list(row) if isinstance(row, tuple) else row) for row in thing)
    return table if table.dtype.kind in "biuf" else thing


@functools.cache
def helper(function: Any, checked: bool, inline: bool = True) -> Any:
    if "compiled_twin" in vars(function):
        return vars(function)["compiled_twin"]
    return for_kernels(with_compiled_helpers(function, checked), checked=checked, inline=inline)


def _method(owner: ConstantType, name: str) -> Any:
    member = inspect.getattr_static(owner.value, name)
    return types.Dispatcher(helper(member, owner.checks(member))) if isinstance(member, FunctionType) else None


def _member(owner: ConstantType, name: str) -> tuple[Any, Any]:
    """The type and the value of a setting, a property or a static method."""
    member = getattr(owner.value, name)
    value = _compiled_view(member, [], owner.checks(member))
    try:
        return typeof(value), value
    except (ValueError, TypeError):
        raise errors.TypingError(f"self.{name} is a {type(value).__name__}") from None


@functools.cache
def _lower_calls_to(name: str) -> None:
    def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.get_function(_method(signature.args[0], name), signature)(builder, args)

    lower_builtin((ConstantType, name), ConstantType, types.VarArg(types.Any))(call)


class _Members(AttributeTemplate):  # type: ignore[misc]
    key = ConstantType

    def generic_resolve(self, owner: ConstantType, name: str) -> Any:
        if not hasattr(owner.value, name):
            raise errors.TypingError(f"{type(owner.value).__name__} has no member {name!r}")
        method = _method(owner, name)
        if method is None:
            return _member(owner, name)[0]
        _lower_calls_to(name)

        class Call(AbstractTemplate):  # type: ignore[misc]
            key = (ConstantType, name)

            def generic(self, args: Any, keywords: Any) -> Any:
                plain = [types.unliteral(arg) for arg in args]
                return method.get_call_type(self.context, (owner, *plain), keywords).as_method()

        return types.BoundFunction(Call, owner)


def _lower_member(context: Any, builder: Any, owner: ConstantType, value: Any, name: str) -> Any:
    return context.get_constant_generic(builder, *_member(owner, name))


@overload(float)  # type: ignore[untyped-decorator]
def _float_of_truth(x: Any) -> Any:
    """Numba lacks `float(True)`, which is how many people write a score."""

    def convert(x: Any) -> Any:
        return 1.0 if x else 0.0

    return convert if isinstance(x, types.Boolean) else None


register_model(ConstantType)(models.OpaqueModel)
typeof_impl.register(Constant)(lambda constant, _: type_of(constant))
register_unbox(ConstantType)(lambda kind, thing, unboxing: NativeValue(unboxing.context.get_dummy_value()))
lower_constant(ConstantType)(lambda context, builder, kind, constant: context.get_dummy_value())
lower_getattr_generic(ConstantType)(_lower_member)
infer_getattr(_Members)
