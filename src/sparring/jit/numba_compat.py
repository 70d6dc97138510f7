"""Every use of Numba's private parts, each with its reason. `tests/jit/test_numba_compat.py` has a test for each."""

import functools
import logging
import operator
from typing import Any

import llvmlite.binding as llvm
import numba
from numba import types
from numba.extending import infer_getattr, lower_builtin, lower_getattr_generic

from sparring.jit.diagnostics import fault_site
from sparring.jit.digest import from_library
from sparring.util.errors import SparringError
from sparring.util.user_code import Fault

_REMEDY = 'Run `pip install "numba==0.68.*"`, or upgrade Sparring.'


def incompatible(reason: object) -> SparringError:
    """The error for a Numba whose private parts are not as this module expects."""
    return SparringError(f"Sparring cannot work with Numba {numba.__version__}: {reason}. {_REMEDY}")


def _missing(owner: type, *names: str) -> list[str]:
    return [f"{owner.__name__}.{name}" for name in names if not hasattr(owner, name)]


try:
    from numba.core import cgutils
    from numba.core.callconv import CPUCallConv
    from numba.core.codegen import JITCodeLibrary
    from numba.core.compiler import Compiler
    from numba.core.compiler_machinery import register_pass
    from numba.core.cpu import CPUContext, CPUTargetOptions
    from numba.core.lowering import Lower
    from numba.core.registry import CPUDispatcher
    from numba.core.typed_passes import NativeLowering
    from numba.core.typing.templates import AbstractTemplate, AttributeTemplate
except ImportError as error:
    raise incompatible(error) from error

# An override of a method that has gone would never be called, and nothing else would tell.
if _needed := [
    *_missing(CPUCallConv, "set_static_user_exc", "set_dynamic_user_exc", "return_status_propagate"),
    *_missing(CPUContext, "call_conv"),
    *_missing(Lower, "init", "lower_call", "lower_expr"),
    *_missing(NativeLowering, "lowering_class"),
]:
    raise incompatible(f"it has no {_needed[0]}")
if _no_speedups := [
    *_missing(JITCodeLibrary, "_optimize_final_module", "_finalize_final_module", "_get_module_for_linking"),
    *_missing(CPUDispatcher, "get_call_template"),
    *_missing(CPUTargetOptions, "_nrt"),
]:
    _warning = f"Numba {numba.__version__} has no {_no_speedups[0]}, so Sparring is slower. {_REMEDY}"
    logging.getLogger("sparring").warning(_warning)

# The option of `njit` that turns reference counting off. With counting, the draughts engine takes four times as long.
NO_REFERENCE_COUNTS = {} if _no_speedups else {"_nrt": False}


@functools.cache  # Keeps the dispatcher, which owns the code, alive.
def entry_point(dispatcher: Any, signature: tuple[Any, ...]) -> Any:
    """Compile, and give the function that skips Numba's dispatch on types, which costs more than a shallow search."""
    return dispatcher.compile(signature)


def declared_signatures(dispatcher: Any) -> list[Any]:
    """The signatures that a user gave to `njit`. They convert arguments, so a copy of the function needs them too."""
    return [] if dispatcher._can_compile else dispatcher.nopython_signatures


def ignore_literals(dispatcher: Any) -> None:
    """Compile once for all constant arguments, and not once for each. Inlining makes them constants again anyway."""

    def call_template(args: Any, keywords: Any) -> Any:
        literal = types.IntegerLiteral | types.BooleanLiteral
        plain = [types.unliteral(arg) if isinstance(arg, literal) else arg for arg in args]
        return CPUDispatcher.get_call_template(dispatcher, plain, keywords)

    if not _no_speedups:
        dispatcher.get_call_template = call_template


def array_data(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    """In an intrinsic, the pointer to an array's first element."""
    return context.make_array(kind)(context, builder, array).data


def borrowed_array(context: Any, builder: Any, kind: Any, array: Any, length: Any = None) -> Any:
    """In an intrinsic, a view that has no owner to count references to. With a `length`, it is flat and contiguous."""
    view = context.make_array(kind)(context, builder, array)
    view.meminfo = view.meminfo.type(None)
    if length is not None:
        view.nitems, view.itemsize = length, length.type(kind.dtype.bitwidth // 8)
        view.shape, view.strides = cgutils.pack_array(builder, [length]), cgutils.pack_array(builder, [view.itemsize])
    return view._getvalue()


def register_members(kind: type[Any]) -> None:
    """Give a Numba type members of any name. The extension API needs each name in advance, and rules choose theirs.

    The type's `method(name)` gives a dispatcher or None, and then `attribute(name)` gives a type and a constant value.
    """

    @infer_getattr
    class Members(AttributeTemplate):  # type: ignore[misc]
        key = kind

        def generic_resolve(self, owner: Any, name: str) -> Any:
            if (dispatcher := owner.method(name)) is None:
                return owner.attribute(name)[0]
            method = types.Dispatcher(dispatcher)

            class Call(AbstractTemplate):  # type: ignore[misc]
                key = (kind, name)

                def generic(self, args: Any, keywords: Any) -> Any:
                    signature = method.get_call_type(self.context, (owner, *map(types.unliteral, args)), keywords)
                    return signature.as_method()

            lower_calls_to(name)
            return types.BoundFunction(Call, owner)

    @functools.cache
    def lower_calls_to(name: str) -> None:
        def call(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return context.get_function(types.Dispatcher(signature.args[0].method(name)), signature)(builder, args)

        lower_builtin((kind, name), kind, types.VarArg(types.Any))(call)

    lower_getattr_generic(kind)(
        lambda context, builder, owner, _, name: context.get_constant_generic(builder, *owner.attribute(name))
    )


class _LinkOnlyLibrary(JITCodeLibrary):  # type: ignore[misc]
    """A helper's code, left for its callers to link. Numba would optimise it and make machine code that never runs."""

    def _optimize_final_module(self) -> None:
        """The kernel is optimised as a whole."""

    def _finalize_final_module(self) -> None:
        """Hand the code generator only the environment globals, which Numba sets once a function is compiled."""
        self._finalized = True
        names = [one.name for one in self._get_module_for_linking().global_variables]
        needed = (f'@"{name}" = common global ptr null\n' for name in names if name.startswith("_ZN08NumbaEnv"))
        self._final_module = llvm.parse_assembly("".join(needed))
        super()._finalize_final_module()


class _FaultCallConv(CPUCallConv):  # type: ignore[misc]
    """Raises each exception as a `Fault` that says where, since a compiled exception has no traceback.

    Numba compiles its own helpers with this too, and shares them, so it acts only on the user's function's builder.
    """

    def set_static_user_exc(self, builder: Any, exc: Any, exc_args: Any = None, **place: Any) -> None:
        if builder is self.context.lowering.builder and exc is not None:
            exc, exc_args = Fault, (*self.context.lowering.site(), exc.__name__, *(exc_args or ()))
        super().set_static_user_exc(builder, exc, exc_args, **place)

    def set_dynamic_user_exc(self, builder: Any, exc: Any, exc_args: Any, nb_types: Any, **place: Any) -> None:
        if builder is self.context.lowering.builder:
            known = (*self.context.lowering.site(), exc.__name__)
            exc, exc_args, nb_types = Fault, (*known, *exc_args), (*[None] * len(known), *nb_types)
        super().set_dynamic_user_exc(builder, exc, exc_args, nb_types, **place)

    def return_status_propagate(self, builder: Any, status: Any) -> None:
        if builder is self.context.lowering.builder and not self.context.lowering.calls_game:
            self.set_static_user_exc(builder, ValueError, ("a function that is called there refused its arguments",))
            status = status._replace(excinfoptr=builder.load(self._get_excinfo_argument(builder.function)))
        super().return_status_propagate(builder, status)


class _FaultContext(CPUContext):  # type: ignore[misc]
    call_conv = property(_FaultCallConv)


class _UserLowering(Lower):  # type: ignore[misc]
    """Lowers a user's function so that it fails where Python would, and only there."""

    calls_game = False  # Whether the call being compiled leads to code that knows its own place.

    def init(self) -> None:
        super().init()
        self.context.__class__, self.context.lowering = _FaultContext, self  # The context is this function's own copy.
        self.context.error_model = type(self.context.error_model)(self.context.call_conv)

    def site(self) -> tuple[str, int]:
        return fault_site(self.func_ir.func_id.code, self.loc.line)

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


@register_pass(mutates_CFG=True, analysis_only=False)
class _UserLoweringPass(NativeLowering):  # type: ignore[misc]
    _name = "sparring_user_lowering"
    lowering_class = _UserLowering


class HelperCompiler(Compiler):  # type: ignore[misc]
    """Numba's pipeline for the functions that kernels call, with the library and the lowering above."""

    def define_pipelines(self) -> Any:
        state, (pipeline,) = self.state, super().define_pipelines()
        if state.flags.no_cpython_wrapper and not _no_speedups:
            state.library = _LinkOnlyLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        if not state.func_id.modname.startswith("sparring."):
            place = [one for one, _ in pipeline.passes].index(NativeLowering)
            pipeline.passes[place] = _UserLoweringPass, "lowering of a user's function"
            pipeline.finalize()
        return [pipeline]
