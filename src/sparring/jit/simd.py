"""Rows of float32s that compiled code keeps in vector registers. In plain Python they are NumPy arrays.

A row can be added to, taken from, multiplied and divided by another row or a number, and has `abs`.
A row loaded from int8s or int16s holds int16s. It can be added to or taken from another such, stored and widened.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

from sparring.jit.constant import Constant
from sparring.jit.intrinsics import instruction

Floats = NDArray[np.float32]
REGISTER = 16 if binding.get_host_cpu_features().get("avx512f") else 8  # How many float32s the widest holds.

_FLOAT, _SHORT, _INDEX = ir.FloatType(), ir.IntType(16), ir.IntType(32)
_FUSED = ("contract",)  # Lets a product and a sum become one instruction.


class Lanes(Constant):
    """How many numbers a row has."""

    width: int


class _RowType(types.Type):  # type: ignore[misc]
    def __init__(self, width: int, short: bool = False) -> None:
        self.vector = ir.VectorType(_SHORT if short else _FLOAT, width)
        super().__init__(f"{'Short' * short}Row{width}")


@register_model(_RowType)
class _RowModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: _RowType) -> None:
        super().__init__(manager, kind, kind.vector)


def _spread(builder: Any, vector: Any, value: Any) -> Any:
    if value.type == vector:
        return value
    number = value if value.type == _FLOAT else builder.sitofp(value, _FLOAT)
    first = builder.insert_element(vector(ir.Undefined), number, _INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, vector.count)(None))


def _address(builder: Any, vector: Any, data: Any, index: Any) -> Any:
    return builder.bitcast(builder.gep(data, [builder.mul(index, index.type(vector.count))]), vector.as_pointer())


def _call(builder: Any, name: str, result: Any, *args: Any, **options: Any) -> Any:
    kind = ir.FunctionType(result, [arg.type for arg in args])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{args[-1].type.count}f32")
    return builder.call(function, args, **options)


def _sized(lanes: Any, array: Any = None, *_: Any) -> _RowType:
    return _RowType(lanes.value.width, array is not None and array.dtype in (types.int8, types.int16))


def _of_row(*kinds: Any) -> _RowType | None:
    return next((kind for kind in kinds if isinstance(kind, _RowType)), None)


def _load(builder: Any, kind: _RowType, lanes: Any, data: Any, index: Any) -> Any:
    if data.type.pointee == ir.IntType(8):
        narrow = ir.VectorType(ir.IntType(8), kind.vector.count)
        return builder.sext(builder.load(_address(builder, narrow, data, index), align=1), kind.vector)
    return builder.load(_address(builder, kind.vector, data, index), align=2)


@instruction(_sized, _load)
def load(lanes: Lanes, array: NDArray[Any], index: Any) -> NDArray[Any]:
    """Row `index` of a contiguous array of any shape."""
    return array.reshape(-1)[index * lanes.width :][: lanes.width].astype(np.promote_types(array.dtype, np.int16))


def _store(builder: Any, kind: Any, data: Any, index: Any, row: Any) -> None:
    builder.store(row, _address(builder, row.type, data, index), align=2)


@instruction(types.void, _store)
def store(array: NDArray[Any], index: Any, row: NDArray[Any]) -> None:
    array.reshape(-1)[index * row.size :][: row.size] = row


@instruction(_sized, lambda builder, kind, lanes: kind.vector(None))
def zeros(lanes: Lanes) -> Floats:
    return np.zeros(lanes.width, np.float32)


@instruction(lambda row: _RowType(row.vector.count), lambda builder, kind, row: builder.sitofp(row, kind.vector))
def widened(row: NDArray[np.int16]) -> Floats:
    return row.astype(np.float32)


def _select(builder: Any, kind: _RowType, test: Any, chosen: Any, otherwise: Any) -> Any:
    above = builder.fcmp_ordered(">", test, kind.vector(None))
    return builder.select(above, _spread(builder, kind.vector, chosen), _spread(builder, kind.vector, otherwise))


@instruction(_of_row, _select)
def if_positive(test: Floats, chosen: Floats | float, otherwise: Floats | float) -> Floats:
    return np.where(test > 0, chosen, otherwise).astype(np.float32)


def _sum(builder: Any, kind: Any, row: Any) -> Any:
    return _call(builder, "vector.reduce.fadd", _FLOAT, _FLOAT(-0.0), row, fastmath=("reassoc",))


@instruction(types.float32, _sum)
def total(row: Floats) -> float:
    return float(row.sum())


def _define_arithmetic(name: str, *operators: Any) -> None:
    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = signature.return_type.vector
        if vector.element == _SHORT:
            return getattr(builder, name[1:])(*args)
        pair = [
            value if _of_row(kind) else _spread(builder, vector, context.cast(builder, value, kind, types.float32))
            for kind, value in zip(signature.args, args, strict=True)
        ]
        return getattr(builder, name)(*pair, flags=_FUSED)

    for one in operators:
        type_callable(one)(lambda _: lambda a, b: _of_row(a, b))
        for kinds in (_RowType, _RowType), (_RowType, types.Number), (types.Number, _RowType):
            lower_builtin(one, *kinds)(lower)


_define_arithmetic("fadd", operator.add, operator.iadd)
_define_arithmetic("fsub", operator.sub, operator.isub)
_define_arithmetic("fmul", operator.mul, operator.imul)
_define_arithmetic("fdiv", operator.truediv)
type_callable(abs)(lambda _: lambda row: _of_row(row))
lower_builtin(abs, _RowType)(lambda context, builder, signature, args: _call(builder, "fabs", args[0].type, *args))
