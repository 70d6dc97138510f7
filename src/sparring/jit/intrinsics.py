"""Vector instructions for tuned kernels.

A function marked `@vectorised` runs once, at compile time, on symbolic values, and each operation that it
performs emits one instruction. Its loops are therefore unrolled, and it cannot branch on data: use `where`.
The instructions are LLVM's portable ones, so they compile for any CPU, however wide its vectors are.
"""

from __future__ import annotations

import functools
import hashlib
import inspect
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import DTypeLike, NDArray

from sparring.jit.constant import compiled_as
from sparring.jit.numba_compat import array_data, borrowed_array
from sparring.jit.plain_vectors import interpret

F = TypeVar("F", bound=Callable[..., Any])
ZERO = -1  # In `Vector.pick`, stands for a zero.
_INDEX = ir.IntType(32)


def _element(dtype: np.dtype[Any]) -> Any:
    if dtype.kind == "f":
        return ir.FloatType()
    return ir.IntType(1 if dtype.kind == "b" else 8 * dtype.itemsize)


def _literal(element: Any, values: Sequence[Any]) -> Any:
    return ir.Constant(ir.VectorType(element, len(values)), [element(value) for value in values])


def _operator(whole: str, real: str = "") -> Callable[[Vector, Any], Vector]:
    def apply(self: Vector, other: Any) -> Vector:
        emit = getattr(self.builder, real if self.dtype.kind == "f" else whole)
        return self.holding(emit(self.value, self.like(other).value))

    return apply


def _comparison(sign: str) -> Callable[[Vector, Any], Vector]:
    def apply(self: Vector, other: Any) -> Vector:
        compare = self.builder.fcmp_ordered if self.dtype.kind == "f" else self.builder.icmp_unsigned
        return self.holding(compare(sign, self.value, self.like(other).value), np.bool_)

    return apply


class Vector:
    """Unsigned integers, float32s or truth values, worked on side by side. A scalar is a vector of one."""

    def __init__(self, builder: Any, value: Any, dtype: DTypeLike) -> None:
        self.builder, self.value, self.dtype = builder, value, np.dtype(dtype)

    def __len__(self) -> int:
        return int(self.value.type.count)

    __add__ = _operator("add", "fadd")
    __sub__ = _operator("sub", "fsub")
    __mul__ = _operator("mul", "fmul")
    __truediv__ = _operator("", "fdiv")
    __floordiv__ = _operator("udiv")
    __and__ = _operator("and_")
    __or__ = _operator("or_")
    __xor__ = _operator("xor")
    __lshift__ = _operator("shl")
    __rshift__ = _operator("lshr")
    __lt__ = _comparison("<")
    __gt__ = _comparison(">")
    equals = _comparison("==")
    differs = _comparison("!=")

    def __abs__(self) -> Vector:
        """Of float32s."""
        return (self.view(np.uint32) & 0x7FFFFFFF).view(np.float32)

    def holding(self, value: Any, dtype: DTypeLike | None = None) -> Vector:
        return Vector(self.builder, value, dtype or self.dtype)

    def like(self, other: Any) -> Vector:
        """A number, a list of numbers or a vector of one, spread to this vector's length and type."""
        if isinstance(other, Vector):
            return other if len(other) == len(self) else other.pick([0] * len(self))
        return self.holding(_literal(_element(self.dtype), np.broadcast_to(other, len(self)).tolist()))

    def pick(self, places: Sequence[int]) -> Vector:
        """The elements at `places`, in that order."""
        order = _literal(_INDEX, [len(self) if place == ZERO else int(place) for place in places])
        return self.holding(self.builder.shuffle_vector(self.value, self.like(0).value, order))

    def join(self, other: Vector) -> Vector:
        """This vector, then another."""
        width = max(len(self), len(other))
        halves = [one.pick([*range(len(one)), *[0] * (width - len(one))]).value for one in (self, other)]
        order = _literal(_INDEX, [*range(len(self)), *range(width, width + len(other))])
        return self.holding(self.builder.shuffle_vector(*halves, order))

    def astype(self, dtype: DTypeLike) -> Vector:
        """The same whole numbers in a wider or narrower type."""
        target = np.dtype(dtype)
        resize = self.builder.zext if target.itemsize >= self.dtype.itemsize else self.builder.trunc
        return self.holding(resize(self.value, ir.VectorType(_element(target), len(self))), target)

    def view(self, dtype: DTypeLike) -> Vector:
        """The same bytes read as another type."""
        target = np.dtype(dtype)
        kind = ir.VectorType(_element(target), len(self) * self.dtype.itemsize // target.itemsize)
        return self.holding(self.builder.bitcast(self.value, kind), target)

    def select(self, chosen: Vector, otherwise: Vector) -> Vector:
        """By each of these truth values."""
        return chosen.holding(self.builder.select(self.value, chosen.value, otherwise.value))

    def elements(self) -> list[Any]:
        return [self.builder.extract_element(self.value, _INDEX(place)) for place in range(len(self))]

    def look_up(self, table: NDArray[np.float32]) -> Vector:
        """The entries of a constant table at these indices."""
        name = f"table_{hashlib.sha256(table.tobytes()).hexdigest()[:16]}"
        entries = self.builder.module.globals.get(name)
        if entries is None:
            values = ir.Constant(ir.ArrayType(ir.FloatType(), table.size), table.ravel().tolist())
            entries = cgutils.global_constant(self.builder, name, values)
        found = ir.Constant(ir.VectorType(ir.FloatType(), len(self)), ir.Undefined)
        for place, index in enumerate(self.astype(np.uint32).elements()):
            entry = self.builder.load(self.builder.gep(entries, [_INDEX(0), index]))
            found = self.builder.insert_element(found, entry, _INDEX(place))
        return self.holding(found, np.float32)

    def bit_counts(self) -> Vector:
        """How many bits are set in each element."""
        name = f"llvm.ctpop.v{len(self)}i{8 * self.dtype.itemsize}"
        count = cgutils.get_or_insert_function(
            self.builder.module, ir.FunctionType(self.value.type, [self.value.type]), name
        )
        return self.holding(self.builder.call(count, [self.value]))

    def bits(self) -> Vector:
        """Truth values packed into one number, the first in the lowest bit."""
        packed = self.builder.bitcast(self.value, ir.VectorType(ir.IntType(len(self)), 1))
        return self.holding(self.builder.zext(packed, ir.VectorType(ir.IntType(64), 1)), np.uint64)


def where(condition: Vector, chosen: Vector, otherwise: Any) -> Vector:
    """`chosen` where the condition holds, and `otherwise` elsewhere."""
    return condition.select(chosen, chosen.like(otherwise))


class Memory:
    """A contiguous array, seen from its first element."""

    def __init__(self, builder: Any, pointer: Any, dtype: DTypeLike) -> None:
        self.builder, self.pointer, self.dtype = builder, pointer, np.dtype(dtype)

    def load(self, count: int) -> Vector:
        kind = ir.VectorType(_element(self.dtype), count)
        value = self.builder.load(self.builder.bitcast(self.pointer, kind.as_pointer()), align=1)
        return Vector(self.builder, value, self.dtype)

    def after(self, count: int | Vector) -> Memory:
        """The rest of the array, past `count` elements."""
        offset = count.elements() if isinstance(count, Vector) else [_INDEX(count)]
        return Memory(self.builder, self.builder.gep(self.pointer, offset), self.dtype)

    def row(self, index: Vector, count: int) -> Vector:
        """One of the rows of `count` elements."""
        return self.after(index * count).load(count)

    def store(self, vector: Vector) -> None:
        self.builder.store(vector.value, self.builder.bitcast(self.pointer, vector.value.type.as_pointer()), align=1)


def vectorised(function: Callable[..., Vector | None]) -> Callable[..., Any]:
    """Make `function` callable from kernels. If those run uncompiled, so does it, on NumPy arrays.

    It receives a constant as itself, an array as `Memory`, and a whole number or a float32 as a `Vector` of one.
    If it is annotated to return a `Vector`, that is a uint64 of one element, and the kernel gets an int.
    """
    result = types.void if inspect.signature(function).return_annotation in (None, "None") else types.int64

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        returned = function(*(_symbol(context, builder, *pair) for pair in zip(signature.args, args, strict=True)))
        return context.get_dummy_value() if returned is None else returned.elements()[0]

    def typed(*kinds: Any) -> Any:
        return result(*(types.uint64 if isinstance(kind, types.Integer) else kind for kind in kinds))

    @functools.wraps(function)
    def plain(*args: object) -> int | None:
        return interpret(function, *args)

    return _intrinsic(typed, emit)(plain)


def _symbol(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array):
        return Memory(builder, array_data(context, builder, kind, value), str(kind.dtype))
    if kind in (types.uint64, types.float32):
        return Vector(builder, builder.bitcast(value, ir.VectorType(value.type, 1)), str(kind))
    return kind.value


def _intrinsic(typed: Callable[..., Any], lower: Callable[..., Any]) -> Callable[[F], F]:
    """Have compiled code replace the decorated function with what `lower` emits, for the signature `typed(*types)`."""

    def decorate(function: F) -> F:
        def typing(context: Any, *kinds: Any) -> Any:
            return typed(*kinds), lower

        context = inspect.Parameter("context", inspect.Parameter.POSITIONAL_OR_KEYWORD)
        vars(typing)["__signature__"] = inspect.Signature([context, *inspect.signature(function).parameters.values()])
        return cast(F, compiled_as(intrinsic(typing))(function))

    return decorate


def instruction(result: Any, emit: Callable[..., Any]) -> Callable[[F], F]:
    """Have compiled code replace the decorated function with `emit(builder, result, *arguments)`.

    `result` is a Numba type, or a function from the arguments' types to one. An array arrives as a pointer, a whole
    number as an int64, and a real number as a float32.
    """

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = [
            array_data(context, builder, kind, value) if isinstance(kind, types.Array) else value
            for kind, value in zip(signature.args, args, strict=True)
        ]
        return emit(builder, signature.return_type, *values) or context.get_dummy_value()

    def typed(*kinds: Any) -> Any:
        narrowed = (
            types.float32 if isinstance(one, types.Float) else types.int64 if isinstance(one, types.Integer) else one
            for one in kinds
        )
        return (result if isinstance(result, types.Type) else result(*kinds))(*narrowed)

    return _intrinsic(typed, lower)


def _prefetch(builder: Any, _: Any, data: Any, index: Any) -> None:
    target = builder.bitcast(builder.gep(data, [index]), cgutils.voidptr_t)
    kind = ir.FunctionType(ir.VoidType(), [target.type, _INDEX, _INDEX, _INDEX])
    read, keep_in_all_caches, not_code = _INDEX(0), _INDEX(3), _INDEX(1)
    function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(function, [target, read, keep_in_all_caches, not_code])


@instruction(types.void, _prefetch)
def prefetch(array: NDArray[Any], index: Any) -> None:
    """Start fetching `array[index]` into the cache, without waiting for it."""


def _borrow(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if isinstance(kind, types.Array):
        return borrowed_array(context, builder, kind, value)
    for at, member in enumerate(kind if isinstance(kind, types.BaseTuple) else ()):
        value = builder.insert_value(value, _borrow(context, builder, member, builder.extract_value(value, at)), at)
    return value


@_intrinsic(lambda kind: kind(kind), lambda context, builder, call, args: _borrow(context, builder, *call.args, *args))
def borrowed(arrays: Any) -> Any:
    """An array, or a tuple of arrays, without reference counting. The Python caller must keep it alive."""
    return arrays


@_intrinsic(
    lambda kind, _: kind(kind, types.intp),
    lambda context, builder, call, args: borrowed_array(context, builder, call.return_type, *args),
)
def of_length(array: NDArray[Any], length: int) -> NDArray[Any]:
    """A borrowed flat array with its length and stride made constants, so that slices and negative indices fold."""
    return array


@instruction(types.int64, lambda builder, _, bits: builder.cttz(bits, cgutils.false_bit))
def lowest_bit(bits: int) -> int:
    """The place of the lowest bit that is set."""
    return (int(bits) & -int(bits)).bit_length() - 1


@instruction(types.int64, lambda builder, _, bits: builder.ctpop(bits))
def bit_count(bits: int) -> int:
    """How many bits are set."""
    return (int(bits) % 2**64).bit_count()


def _reverse(builder: Any, _: Any, bits: Any, width: Any) -> Any:
    return builder.lshr(builder.bitreverse(bits), builder.sub(width.type(64), width))


@instruction(types.int64, _reverse)
def reversed_bits(bits: int, width: int) -> int:
    """A number of so many bits, read backwards."""
    return int(f"{bits:0{width}b}"[::-1], 2)
