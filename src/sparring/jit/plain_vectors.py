"""The `Vector` and `Memory` of `intrinsics.py` on NumPy arrays, so that plain Python can run a vectorised function."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_ALL_BITS = (1 << 64) - 1


def _operator(operation: np.ufunc) -> Callable[[PlainVector, Any], PlainVector]:
    return lambda self, other: PlainVector(operation(self.value, self.like(other).value))


class PlainVector:
    def __init__(self, value: NDArray[Any]) -> None:
        self.value = value

    def __len__(self) -> int:
        return len(self.value)

    __add__ = _operator(np.add)
    __sub__ = _operator(np.subtract)
    __mul__ = _operator(np.multiply)
    __truediv__ = _operator(np.divide)
    __floordiv__ = _operator(np.floor_divide)
    __and__ = _operator(np.bitwise_and)
    __or__ = _operator(np.bitwise_or)
    __xor__ = _operator(np.bitwise_xor)
    __lshift__ = _operator(np.left_shift)
    __rshift__ = _operator(np.right_shift)
    __lt__ = _operator(np.less)
    __gt__ = _operator(np.greater)
    equals = _operator(np.equal)
    differs = _operator(np.not_equal)

    def __abs__(self) -> PlainVector:
        return PlainVector(abs(self.value))

    def like(self, other: Any) -> PlainVector:
        """As in LLVM, whole numbers have no sign, and one that is too wide keeps its low bits."""
        if isinstance(other, PlainVector):
            return PlainVector(other.value.view(self.value.dtype).repeat(len(self) // len(other)))
        numbers = list(other) if isinstance(other, Sequence | np.ndarray) else [other] * len(self)
        if self.value.dtype.kind == "f":
            return PlainVector(np.array(numbers, self.value.dtype))
        return PlainVector(np.array([int(one) & _ALL_BITS for one in numbers], np.uint64).astype(self.value.dtype))

    def pick(self, places: Sequence[int]) -> PlainVector:
        """`ZERO`, as an index, finds the zero that is put last."""
        return PlainVector(np.concatenate((self.value, np.zeros(1, self.value.dtype)))[list(places)])

    def join(self, other: PlainVector) -> PlainVector:
        return PlainVector(np.concatenate((self.value, other.value)))

    def astype(self, dtype: DTypeLike) -> PlainVector:
        return PlainVector(self.value.astype(dtype))

    def view(self, dtype: DTypeLike) -> PlainVector:
        return PlainVector(self.value.view(dtype))

    def select(self, chosen: PlainVector, otherwise: PlainVector) -> PlainVector:
        return PlainVector(np.where(self.value, chosen.value, otherwise.value))

    def look_up(self, table: NDArray[np.float32]) -> PlainVector:
        return PlainVector(table.ravel()[self.value])

    def bit_counts(self) -> PlainVector:
        return PlainVector(np.bitwise_count(self.value).astype(self.value.dtype))

    def bits(self) -> PlainVector:
        return _whole(sum(true << place for place, true in enumerate(self.value.tolist())))


class PlainMemory:
    def __init__(self, elements: NDArray[Any]) -> None:
        self._elements = elements

    def load(self, count: int) -> PlainVector:
        return PlainVector(self._elements[:count].copy())

    def after(self, count: int | PlainVector) -> PlainMemory:
        return PlainMemory(self._elements[count.value.item() if isinstance(count, PlainVector) else count :])

    def row(self, index: PlainVector, count: int) -> PlainVector:
        return self.after(index * count).load(count)

    def store(self, vector: PlainVector) -> None:
        self._elements[: len(vector)] = vector.value.view(self._elements.dtype)


def interpret(function: Callable[..., Any], *args: object) -> int | None:
    """Call a vectorised function with what a kernel passes, and return what the kernel would get."""
    returned = function(*map(_symbol, args))
    return None if returned is None else int(returned.value.view(np.int64)[0])


def _whole(number: int | np.integer[Any]) -> PlainVector:
    return PlainVector(np.array([int(number) & _ALL_BITS], np.uint64))


def _symbol(value: object) -> object:
    if isinstance(value, np.ndarray):
        return PlainMemory(_from_first_element(value))
    if isinstance(value, np.float32):
        return PlainVector(np.array([value]))
    return _whole(value) if isinstance(value, int | np.integer) else value


def _from_first_element(array: NDArray[Any]) -> NDArray[Any]:
    """All that follows in the array that this is a view of, since a pointer to one row also reaches the next."""
    whole = array.base if isinstance(array.base, np.ndarray) else array
    rest = whole.reshape(-1).view(np.uint8)[array.ctypes.data - whole.ctypes.data :]
    return rest[: rest.size - rest.size % array.itemsize].view(array.dtype)
