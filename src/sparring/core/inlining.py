"""Compiles the functions that kernels call only as far as inlining needs.

Numba would optimise each and make machine code of it, and do both again in every caller up to the kernel. Only the
kernel's code ever runs, so leaving the rest out saves about a quarter of the time that compiling takes.
"""

from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
from numba import njit, types
from numba.core.codegen import JITCodeLibrary

from sparring.core.constant import is_ours
from sparring.core.faults import UsersCompiler

_ENVIRONMENT = "_ZN08NumbaEnv"  # How the name begins of a global that Numba sets once a function is compiled.


class _ForLinking(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        """The kernel is optimised as a whole."""

    def _finalize_final_module(self) -> None:
        """Keeps the code for callers to link, and hands the code generator only the globals that Numba looks up."""
        self._finalized = True
        names = [one.name for one in self._get_module_for_linking().global_variables]
        needed = (f'@"{name}" = common global ptr null\n' for name in names if name.startswith(_ENVIRONMENT))
        self._final_module = llvm.parse_assembly("".join(needed))
        super()._finalize_final_module()


class _Compiler(UsersCompiler):
    def define_pipelines(self) -> Any:
        self.state.library = _ForLinking(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        return super().define_pipelines()


def for_kernels(function: Callable[..., Any], *, checked: bool, inline: bool) -> Any:
    """A Numba function that only compiled code can call."""
    wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    errors = "python" if checked and not is_ours(function) else "numpy"  # Python's raises at a division by zero.
    dispatcher = njit(
        function, pipeline_class=_Compiler, boundscheck=checked, forceinline=inline, error_model=errors, **wrappers
    )
    if is_ours(function):  # A user's function may need a constant, to index a mixed tuple.
        _compile_once_for_all_numbers(dispatcher)
    return dispatcher


def _compile_once_for_all_numbers(dispatcher: Any) -> None:
    """Numba would compile it anew for each constant argument, which inlining makes a constant again anyway."""
    template_for = dispatcher.get_call_template

    def plain(kind: Any) -> Any:
        return types.unliteral(kind) if isinstance(kind, types.IntegerLiteral | types.BooleanLiteral) else kind

    dispatcher.get_call_template = lambda args, keywords: template_for([plain(arg) for arg in args], keywords)
