"""Numba's private classes, and what is said if one of them has changed."""

import logging

import numba

from sparring.util.errors import SparringError

_REMEDY = 'Run `pip install "numba==0.68.*"`, or upgrade Sparring.'


def incompatible(reason: object) -> SparringError:
    """The error for a Numba whose private parts are not as this module expects."""
    return SparringError(f"Sparring cannot work with Numba {numba.__version__}: {reason}. {_REMEDY}")


def _missing(owner: type, *names: str) -> list[str]:
    return [f"{owner.__name__}.{name}" for name in names if not hasattr(owner, name)]


try:
    from numba.core import cgutils, ir
    from numba.core.callconv import CPUCallConv
    from numba.core.codegen import JITCodeLibrary
    from numba.core.compiler import Compiler, Flags
    from numba.core.compiler_machinery import register_pass
    from numba.core.cpu import CPUContext, CPUTargetOptions
    from numba.core.errors import WarningsFixer  # type: ignore[attr-defined]
    from numba.core.imputils import RefType, iternext_impl
    from numba.core.lowering import Lower
    from numba.core.registry import CPUDispatcher
    from numba.core.typed_passes import NativeLowering, NopythonTypeInference
    from numba.core.typeinfer import TypeInferer
    from numba.core.typing.templates import AbstractTemplate, AttributeTemplate
    from numba.cpython.listobj import ListInstance
except ImportError as error:
    raise incompatible(error) from error

# An override of a method that has gone would never be called, and nothing else would tell.
if _needed := [
    *_missing(CPUCallConv, "set_static_user_exc", "set_dynamic_user_exc", "return_status_propagate"),
    *_missing(CPUContext, "call_conv", "populate_array"),
    *_missing(Lower, "init", "lower_block", "lower_call", "lower_expr"),
    *_missing(NativeLowering, "lowering_class"),
    *_missing(Compiler, "compile_extra"),
    *_missing(TypeInferer, "seed_argument", "constrain_statement", "propagate"),
    *_missing(ListInstance, "allocate", "resize", "move", "zfill", "inititem"),
]:
    raise incompatible(f"it has no {_needed[0]}")
if NO_SPEEDUPS := [
    *_missing(JITCodeLibrary, "_optimize_final_module", "_finalize_final_module", "_get_module_for_linking"),
    *_missing(CPUDispatcher, "get_call_template"),
    *_missing(CPUTargetOptions, "_nrt"),
    *_missing(Flags, "options", "values", "_values"),
]:
    _warning = f"Numba {numba.__version__} has no {NO_SPEEDUPS[0]}, so Sparring is slower. {_REMEDY}"
    logging.getLogger("sparring").warning(_warning)

# The option of `njit` that turns reference counting off. With counting, the draughts engine takes four times as long.
NO_REFERENCE_COUNTS = {} if NO_SPEEDUPS else {"_nrt": False}

__all__ = [
    "NO_REFERENCE_COUNTS",
    "NO_SPEEDUPS",
    "AbstractTemplate",
    "AttributeTemplate",
    "CPUCallConv",
    "CPUContext",
    "CPUDispatcher",
    "Compiler",
    "Flags",
    "JITCodeLibrary",
    "ListInstance",
    "Lower",
    "NativeLowering",
    "NopythonTypeInference",
    "RefType",
    "TypeInferer",
    "WarningsFixer",
    "cgutils",
    "incompatible",
    "ir",
    "iternext_impl",
    "register_pass",
]
