"""The compiler's pipeline for the functions that kernels call."""

import contextlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

import llvmlite.binding as llvm
import numba
from numba import njit, types
from numba.core.errors import ForceLiteralArg, TypingError
from numba.extending import (
    overload,
    overload_method,
)

from sparring.jit import diagnostics
from sparring.jit.constant import is_ours
from sparring.jit.numba_compat.extending import ignore_literals
from sparring.jit.numba_compat.parts import (
    NO_SPEEDUPS,
    Compiler,
    Flags,
    JITCodeLibrary,
    NativeLowering,
    NopythonTypeInference,
    TypeInferer,
    WarningsFixer,
    register_pass,
)
from sparring.jit.numba_compat.user_lowering import UserLowering
from sparring.util.user_code import Place

F = TypeVar("F", bound=Callable[..., Any])

# Numba hashes and compares its flags for each overload that it tries. Reading them through their properties took a
# fifth of all compiling. This gives the same dictionary.
if not NO_SPEEDUPS:
    _DEFAULT_FLAGS = {name: option.default for name, option in Flags.options.items()}
    Flags.values = lambda flags: _DEFAULT_FLAGS | flags._values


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


@register_pass(mutates_CFG=True, analysis_only=False)
class _UserLoweringPass(NativeLowering):  # type: ignore[misc]
    _name = "sparring_user_lowering"
    lowering_class = UserLowering


@register_pass(mutates_CFG=True, analysis_only=False)
class _UserTyping(NopythonTypeInference):  # type: ignore[misc]
    """Numba's type inference meets all of a function's faults, and raises only the first."""

    _name = "sparring_user_typing"

    def run_pass(self, state: Any) -> Any:
        try:
            changed = super().run_pass(state)
        except TypingError as first:
            place = Place(state.func_id.filename, state.func_id.firstlineno)
            raise TypingError(diagnostics.report(_typing_errors(state) or [first], place)) from None
        result = state.return_type
        if isinstance(result, types.Generator) and any(map(_is_container, (*result.arg_types, *result.state_types))):
            raise TypingError(
                "a function that yields holds a list, a set or a dictionary, which Numba would never free"
            )
        return changed


def _is_container(kind: Any) -> bool:
    return isinstance(getattr(kind, "container", kind), types.List | types.StructRef | types.DictType)


def _typing_errors(state: Any) -> list[Any]:
    errors, fixer = [], WarningsFixer(numba.NumbaWarning)
    inferer = TypeInferer(state.typingctx, state.func_ir, fixer)
    with state.typingctx.callstack.register(state.targetctx.target, inferer, state.func_id, state.args), fixer:
        for index, (name, kind) in enumerate(zip(state.func_ir.arg_names, state.args, strict=True)):
            inferer.seed_argument(name, index, kind)
        for statement in (one for block in state.func_ir.blocks.values() for one in block.body):
            try:
                inferer.constrain_statement(statement)
            except TypingError as error:
                errors.append(error)
        errors += inferer.propagate(raise_errors=False) or []
    # Calling what has no type is no further fault.
    return [error for error in errors if "Undecided type" not in str(error)]


class HelperCompiler(Compiler):  # type: ignore[misc]
    """Numba's pipeline for the functions that kernels call, with the library, the typing and the lowering of ours."""

    def compile_extra(self, function: Any) -> Any:
        """A user's function may bring `variants` to try next. If none compiles, its error lists all its faults."""
        state = self.state
        given = state.typingctx, state.targetctx, None, state.args, state.return_type, state.flags, state.locals
        try:
            return super().compile_extra(function)
        except Exception as error:  # Numba raises many kinds for code that it does not support.
            if is_ours(function) or isinstance(error, ForceLiteralArg):
                raise
            for variant in vars(function).get("variants", tuple)():
                with contextlib.suppress(TypingError):
                    return HelperCompiler(*given).compile_extra(variant)
            place = Place(function.__code__.co_filename, function.__code__.co_firstlineno)
            raise TypingError(diagnostics.report([error], place)) from None

    def define_pipelines(self) -> Any:
        state, (pipeline,) = self.state, super().define_pipelines()
        if state.flags.no_cpython_wrapper and not NO_SPEEDUPS:
            state.library = _LinkOnlyLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        if not state.func_id.modname.startswith("sparring."):
            ours = {NopythonTypeInference: _UserTyping, NativeLowering: _UserLoweringPass}
            pipeline.passes[:] = [(ours.get(one, one), purpose) for one, purpose in pipeline.passes]
            pipeline.finalize()
        return [pipeline]


HELPER_OPTIONS = {"pipeline_class": HelperCompiler, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def inner(function: F) -> F:
    """A function that only compiled code calls."""
    dispatcher = njit(function, **HELPER_OPTIONS)
    ignore_literals(dispatcher)
    return cast(F, dispatcher)


def implements(function: object, **options: bool) -> Callable[[F], F]:
    """Numba's `overload`, through the pipeline above."""
    return cast(Callable[[F], F], overload(function, jit_options=HELPER_OPTIONS, strict=False, **options))


def implements_method(kind: type[Any], name: str) -> Callable[[F], F]:
    """Numba's `overload_method`, through the pipeline above."""
    return cast(Callable[[F], F], overload_method(kind, name, jit_options=HELPER_OPTIONS, strict=False))
