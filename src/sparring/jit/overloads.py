"""Everyday operations that Numba lacks, or in which it raises where Python does not."""

import operator
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from sparring.jit import numba_compat
from sparring.jit.numba_compat import implements, implements_method


def without_none(kind: Any) -> Any:
    return kind.type if isinstance(kind, types.Optional) else kind


def converted(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """In an intrinsic, the last argument as the type of the result."""
    value = context.cast(builder, args[-1], signature.args[-1], signature.return_type)
    context.nrt.incref(builder, signature.return_type, value)
    return value


@intrinsic  # type: ignore[untyped-decorator]
def present(_: Any, value: Any) -> Any:
    """A value that may be None, where it is not."""
    return without_none(value)(value), converted


@intrinsic  # type: ignore[untyped-decorator]
def uniform(typing: Any, items: Any) -> Any:
    """A tuple with one type for all its items, which a loop over it needs."""
    item = typing.unify_types(*map(types.unliteral, items))
    return (items if item is None else types.UniTuple(item, len(items)))(items), converted


@intrinsic  # type: ignore[untyped-decorator]
def append_if(_: Any, items: Any, length: Any, number: Any, wanted: Any) -> Any:
    """Without a branch. It takes the list's length and gives the new one, which so stays in a register."""
    return types.intp(items, types.intp, items.dtype, types.boolean), numba_compat.append_if


@intrinsic  # type: ignore[untyped-decorator]
def empty_list(_: Any, like: Any) -> Any:
    kind = types.List(types.unliteral(like))
    return kind(like), lambda context, builder, *_: numba_compat.new_list(context, builder, kind)


@implements(float)
def _float_of_bool(x: Any) -> Any:
    """`float(True)` is how many people write a score."""
    return (lambda x: 1.0 if x else 0.0) if isinstance(x, types.Boolean) else None


@implements(bool)
def _bool_of_optional(x: Any) -> Any:
    return (lambda x: x is not None and bool(present(x))) if isinstance(x, types.Optional) else None


@implements(operator.not_)
def _not_container(x: Any) -> Any:
    container = isinstance(without_none(x), types.List | types.BaseTuple | types.NoneType) or hasattr(x, "refusal")
    return (lambda x: bool(x) == 0) if container else None


@implements(operator.getitem)
def _item(items: Any, index: Any) -> Any:
    if isinstance(items, types.Optional) or (isinstance(items, types.Array) and isinstance(index, types.Optional)):
        return lambda items, index: present(items)[present(index)]
    if isinstance(items, types.Array) and isinstance(index, types.List):
        return lambda items, index: items[np.array(index)]
    return None


@implements(operator.setitem)
def _set_item(items: Any, index: Any, value: Any) -> Any:
    def at_present(items: Any, index: Any, value: Any) -> None:
        items[present(index)] = present(value)

    def at_each(items: Any, index: Any, value: Any) -> None:
        items[np.array(index)] = value

    if not isinstance(items, types.Array):
        return None
    return at_present if isinstance(index, types.Optional) else at_each if isinstance(index, types.List) else None


def _is_optional_tuple(kind: Any) -> bool:
    return isinstance(kind, types.Optional) and isinstance(kind.type, types.BaseTuple)


@implements(operator.eq)
def _equal_tuples(one: Any, other: Any) -> Any:
    return (lambda one, other: same(one, other)) if _is_optional_tuple(one) or _is_optional_tuple(other) else None


@implements(operator.ne)
def _unequal_tuples(one: Any, other: Any) -> Any:
    return (lambda one, other: not same(one, other)) if _is_optional_tuple(one) or _is_optional_tuple(other) else None


def same(one: Any, other: Any) -> bool:
    """Python's `==`, for values that may be None or of different kinds."""
    return bool(one == other)


@implements(same)
def _same(one: Any, other: Any) -> Any:
    if types.none in (one, other):
        return lambda one, other: one is None and other is None
    if isinstance(one, types.Optional) or isinstance(other, types.Optional):
        return lambda one, other: (
            one is None and other is None if one is None or other is None else same(present(one), present(other))
        )
    if isinstance(one, types.BaseTuple) != isinstance(other, types.BaseTuple):
        return lambda one, other: False
    return lambda one, other: one == other


@implements(any)
def _any(items: Any) -> Any:
    def loop(items: Any) -> bool:
        for item in items:  # noqa: SIM110
            if item:
                return True
        return False

    return loop if isinstance(items, types.IterableType) else None


@implements(all)
def _all(items: Any) -> Any:
    def loop(items: Any) -> bool:
        for item in items:  # noqa: SIM110
            if not item:
                return False
        return True

    return loop if isinstance(items, types.IterableType) else None


@implements(sum)
def _sum(items: Any, start: Any = 0) -> Any:
    def loop(items: Any, start: Any = 0) -> Any:
        total = start + 0
        for item in items:
            total = total + item
        return total

    return loop if hasattr(items, "refusal") or isinstance(items, types.DictValuesIterableType) else None


@implements(reversed)
def _reversed(items: Any) -> Any:
    if isinstance(items, types.RangeType):
        return lambda items: range(items.start + (len(items) - 1) * items.step, items.start - items.step, -items.step)
    if isinstance(items, types.Array | types.List | types.BaseTuple):
        return lambda items: items[::-1]
    return (lambda items: list(items)[::-1]) if isinstance(items, types.IterableType) else None


@implements_method(types.Array, "tolist")
def _to_list(array: Any) -> Any:
    if array.ndim > 1:
        return lambda array: [row.tolist() for row in array]
    if isinstance(array.dtype, types.Integer) and array.dtype != types.uint64:
        return lambda array: [np.int64(item) for item in array]
    return lambda array: list(array)


def count_matches(items: Any, value: Any, equal: bool) -> int:
    """How many of `items == value` are true, or else of `items != value`, without making that array."""
    return int(np.sum((items == value) == equal))


@implements(count_matches)
def _count_matches(items: Any, value: Any, equal: Any) -> Any:
    def loop(items: Any, value: Any, equal: bool) -> int:
        count = 0
        for item in items.flat:
            count += item == value
        return count if equal else items.size - count

    if isinstance(items, types.Array) and isinstance(value, types.Number):
        return loop
    return lambda items, value, equal: np.sum(np.asarray((items == value) == equal))


def find_matches(items: Any, value: Any, equal: bool) -> Any:
    """`np.flatnonzero` of the same comparison."""
    return np.flatnonzero((items == value) == equal)


@implements(find_matches)
def _find_matches(items: Any, value: Any, equal: Any) -> Any:
    def loop(items: Any, value: Any, equal: bool) -> Any:
        places, count = np.empty(items.size, np.intp), 0
        for place, item in enumerate(items.flat):
            places[count] = place
            count += (item == value) == equal
        return places[:count]

    if isinstance(items, types.Array) and isinstance(value, types.Number):
        return loop
    return lambda items, value, equal: np.flatnonzero((items == value) == equal)
