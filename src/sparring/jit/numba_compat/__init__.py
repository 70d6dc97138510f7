"""Every use of Numba's private parts, each with its reason. `tests/jit/test_numba_compat.py` has a test for each."""

from sparring.jit.numba_compat.containers import Cursor, append_if, new_list, register_iteration, register_refining
from sparring.jit.numba_compat.extending import (
    array_data,
    borrowed_array,
    call,
    declared_signatures,
    entry_point,
    ignore_literals,
    register_members,
)
from sparring.jit.numba_compat.parts import NO_REFERENCE_COUNTS, incompatible
from sparring.jit.numba_compat.pipeline import HELPER_OPTIONS, HelperCompiler, implements, implements_method, inner

__all__ = [
    "HELPER_OPTIONS",
    "NO_REFERENCE_COUNTS",
    "Cursor",
    "HelperCompiler",
    "append_if",
    "array_data",
    "borrowed_array",
    "call",
    "declared_signatures",
    "entry_point",
    "ignore_literals",
    "implements",
    "implements_method",
    "incompatible",
    "inner",
    "new_list",
    "register_iteration",
    "register_members",
    "register_refining",
]
