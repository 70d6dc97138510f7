"""Rows of float32s that compiled code keeps in vector registers. In plain Python they are NumPy arrays.

A row can be added to, taken from, multiplied and divided by another row or a number, and has `abs`.
A row loaded from int8s holds int16s. It can only be added to another such, and then widened.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model
from numpy.typing import NDArray

from sparring.core.constant import Constant, compiled_as

Floats = NDArray[np.float32]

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


def _instruction(result: Callable[..., Any], emit: Callable[..., Any], arity: int) -> Any:
    """An intrinsic whose type is `result(*types)`. `emit` gets the builder, that type and the arguments.

    An array arrives as a pointer, an index as an int64, and a real number as a float32.
    """

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = [
            context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
            for kind, value in zip(signature.args, args, strict=True)
        ]
        return emit(builder, signature.return_type, *values) or context.get_dummy_value()

    def typed(*kinds: Any) -> Any:
        narrowed = (
            types.float32 if isinstance(one, types.Float) else types.int64 if isinstance(one, types.Integer) else one
            for one in kinds
        )
        return result(*kinds)(*narrowed), lower

    forms = (lambda _, a: typed(a), lambda _, a, b: typed(a, b), lambda _, a, b, c: typed(a, b, c))
    return intrinsic(forms[arity - 1])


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
    return _RowType(lanes.value.width, array is not None and array.dtype == types.int8)


def _of_row(*kinds: Any) -> _RowType:
    return next(kind for kind in kinds if isinstance(kind, _RowType))


def _load(builder: Any, kind: _RowType, lanes: Any, data: Any, index: Any) -> Any:
    if kind.vector.element == _SHORT:
        narrow = ir.VectorType(ir.IntType(8), kind.vector.count)
        return builder.sext(builder.load(_address(builder, narrow, data, index), align=1), kind.vector)
    return builder.load(_address(builder, kind.vector, data, index), align=4)


@compiled_as(_instruction(_sized, _load, 3))
def load(lanes: Lanes, array: NDArray[Any], index: Any) -> NDArray[Any]:
    """Row `index` of a contiguous array of any shape."""
    return array.reshape(-1)[index * lanes.width :][: lanes.width].astype(np.promote_types(array.dtype, np.int16))


def _store(builder: Any, kind: Any, data: Any, index: Any, row: Any) -> None:
    builder.store(row, _address(builder, row.type, data, index), align=4)


@compiled_as(_instruction(lambda *_: types.void, _store, 3))
def store(array: Floats, index: Any, row: Floats) -> None:
    array.reshape(-1)[index * row.size :][: row.size] = row


@compiled_as(_instruction(_sized, lambda builder, kind, lanes: kind.vector(None), 1))
def zeros(lanes: Lanes) -> Floats:
    return np.zeros(lanes.width, np.float32)


def _widen(builder: Any, kind: _RowType, row: Any) -> Any:
    return builder.sitofp(row, kind.vector)


@compiled_as(_instruction(lambda row: _RowType(row.vector.count), _widen, 1))
def widened(row: NDArray[np.int16]) -> Floats:
    return row.astype(np.float32)


def _select(builder: Any, kind: _RowType, test: Any, chosen: Any, otherwise: Any) -> Any:
    above = builder.fcmp_ordered(">", test, kind.vector(None))
    return builder.select(above, _spread(builder, kind.vector, chosen), _spread(builder, kind.vector, otherwise))


@compiled_as(_instruction(_of_row, _select, 3))
def if_positive(test: Floats, chosen: Floats | float, otherwise: Floats | float) -> Floats:
    return np.where(test > 0, chosen, otherwise).astype(np.float32)


def _sum(builder: Any, kind: Any, row: Any) -> Any:
    return _call(builder, "vector.reduce.fadd", _FLOAT, _FLOAT(-0.0), row, fastmath=("reassoc",))


@compiled_as(_instruction(lambda _: types.float32, _sum, 1))
def total(row: Floats) -> float:
    return float(row.sum())


def _define_arithmetic(name: str, *operators: Any) -> None:
    def emit(builder: Any, kind: _RowType, *pair: Any) -> Any:
        if kind.vector.element == _SHORT:
            return getattr(builder, name[1:])(*pair)
        return getattr(builder, name)(*(_spread(builder, kind.vector, one) for one in pair), flags=_FUSED)

    apply = _instruction(_of_row, emit, 2)

    def choose(a: Any, b: Any) -> Any:
        return (lambda a, b: apply(a, b)) if isinstance(a, _RowType) or isinstance(b, _RowType) else None

    for one in operators:
        overload(one, jit_options={"forceinline": True}, strict=False)(choose)


_define_arithmetic("fadd", operator.add, operator.iadd)
_define_arithmetic("fsub", operator.sub, operator.isub)
_define_arithmetic("fmul", operator.mul, operator.imul)
_define_arithmetic("fdiv", operator.truediv)
_sizes = _instruction(_of_row, lambda builder, kind, row: _call(builder, "fabs", kind.vector, row), 1)
overload(abs, jit_options={"forceinline": True}, strict=False)(
    lambda a: (lambda a: _sizes(a)) if isinstance(a, _RowType) else None
)
