"""Compiles a user's functions so that they fail as they would in Python, and say where.

A compiled exception has no traceback, so each is raised as a `Fault` that names its function and instruction. Lines
are looked up only afterwards: cached code outlives an edit to a comment, which moves them.
"""

import operator
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.callconv import CPUCallConv
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import register_pass
from numba.core.cpu import CPUContext
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.extending import overload

from sparring.core.digest import digest, from_library, reachable
from sparring.core.user_code import Fault, Place

_REFUSED = "a function that is called there refused its arguments"


def place_of(fault: Fault, *roots: object) -> Place | None:
    """Where it was raised, among the functions that `roots` refer to."""
    mark, instruction = fault.args[:2]
    codes = (one.__code__ for one in reachable(*roots) if isinstance(one, FunctionType))
    code = next((code for code in codes if _mark(code) == mark), None)
    return code and Place(code.co_filename, list(_lines(code))[instruction])


def _mark(code: CodeType) -> str:
    return digest(code.co_qualname, code)


def _lines(code: CodeType) -> Iterator[int]:
    """The line of each instruction, and then those of nested code."""
    yield from (line or code.co_firstlineno for line, *_ in code.co_positions())
    for part in code.co_consts:
        if isinstance(part, CodeType):
            yield from _lines(part)


class _Raising(CPUCallConv):  # type: ignore[misc]
    """Numba compiles its own helpers with this too, and shares them, so only one function's builder is marked."""

    @property
    def _lowering(self) -> Any:
        return self.context.lowering

    def set_static_user_exc(self, builder: Any, exc: Any, exc_args: Any = None, **place: Any) -> None:
        if builder is self._lowering.builder and exc is not None:
            exc, exc_args = Fault, (*self._lowering.site(), exc.__name__, *(exc_args or ()))
        super().set_static_user_exc(builder, exc, exc_args, **place)

    def set_dynamic_user_exc(self, builder: Any, exc: Any, exc_args: Any, nb_types: Any, **place: Any) -> None:
        if builder is self._lowering.builder:
            known = (*self._lowering.site(), exc.__name__)
            exc, exc_args, nb_types = Fault, (*known, *exc_args), (*[None] * len(known), *nb_types)
        super().set_dynamic_user_exc(builder, exc, exc_args, nb_types, **place)

    def return_status_propagate(self, builder: Any, status: Any) -> None:
        if builder is self._lowering.builder and not self._lowering.calls_game:
            self.set_static_user_exc(builder, ValueError, (_REFUSED,))
            status = status._replace(excinfoptr=builder.load(self._get_excinfo_argument(builder.function)))
        super().return_status_propagate(builder, status)


class _Context(CPUContext):  # type: ignore[misc]
    call_conv = property(_Raising)


class _Lowering(Lower):  # type: ignore[misc]
    calls_game = False  # Whether the call being compiled leads to code that knows its own place.

    def init(self) -> None:
        super().init()
        self.context.__class__, self.context.lowering = _Context, self  # The context is this function's own copy.
        self.context.error_model = type(self.context.error_model)(self.context.call_conv)

    def site(self) -> tuple[str, int]:
        code = self.func_ir.func_id.code
        return _mark(code), next((at for at, line in enumerate(_lines(code)) if line == self.loc.line), 0)

    def lower_call(self, resty: Any, expr: Any) -> Any:
        callee = self.typeof(expr.func.name)
        method = isinstance(callee, types.BoundFunction) and not from_library(type(callee.this))
        self.calls_game = method or isinstance(callee, types.Dispatcher | types.RecursiveCall)
        result = super().lower_call(resty, expr)
        self.calls_game = False
        return result

    def lower_expr(self, resty: Any, expr: Any) -> Any:
        """Numba raises where a value that may be None is compared or negated, and Python does not."""
        compares = expr.op == "binop" and expr.fn in (operator.eq, operator.ne, operator.contains)
        negates = expr.op == "unary" and expr.fn is operator.not_
        operands = [expr.lhs, expr.rhs] if compares else [expr.value] * 2 if negates else []
        if resty != types.boolean or not any(isinstance(self.typeof(one.name), types.Optional) for one in operands):
            return super().lower_expr(resty, expr)
        builder, absent = self.builder, [self._is_none(one) for one in operands]
        both = builder.and_(*absent)
        result = cgutils.alloca_once_value(builder, builder.not_(both) if expr.fn is operator.ne else both)
        with builder.if_then(builder.not_(builder.or_(*absent))):
            builder.store(super().lower_expr(resty, expr), result)
        return builder.load(result)

    def _is_none(self, variable: Any) -> Any:
        kind = self.typeof(variable.name)
        if not isinstance(kind, types.Optional):
            return cgutils.true_bit if kind == types.none else cgutils.false_bit
        valid = self.context.make_helper(self.builder, kind, self.loadvar(variable.name)).valid
        return self.builder.not_(cgutils.as_bool_bit(self.builder, valid))


@overload(bool)  # type: ignore[untyped-decorator]
def _truth_of_optional(value: Any) -> Any:
    def truth(value: Any) -> Any:
        return value is not None and value != 0

    return truth if isinstance(value, types.Optional) and isinstance(value.type, types.Number | types.Boolean) else None


@register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringPass(NativeLowering):  # type: ignore[misc]
    _name = "sparring_users_lowering"
    lowering_class = _Lowering


class UsersCompiler(Compiler):  # type: ignore[misc]
    """Numba's pipeline, with the lowering above for any function that is not Sparring's."""

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        if not self.state.func_id.modname.startswith("sparring."):
            pipeline.passes = [(_LoweringPass if one is NativeLowering else one, name) for one, name in pipeline.passes]
            pipeline.finalize()
        return [pipeline]
