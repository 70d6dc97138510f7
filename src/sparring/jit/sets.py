"""Sets for a user's compiled code. They probe and grow as CPython's do, and so list their items in the same order.

Numba's own have another order, in which rules that loop over a set would play otherwise compiled than plain.
"""

import operator
from typing import Any

import numpy as np
from numba import types
from numba.experimental import structref
from numba.extending import intrinsic, lower_builtin, type_callable

from sparring.jit import numba_compat
from sparring.jit.numba_compat import implements, implements_method, inner
from sparring.jit.overloads import converted, present, without_none
from sparring.jit.tables import TableType

_UNUSED, _ACTIVE, _DELETED = range(3)
_SMALLEST = 8
_LINEAR_PROBES = 9
_PERTURB_SHIFT = np.uint64(5)
_LARGE = 50_000


@structref.register
class SetType(types.StructRef, types.IterableType):  # type: ignore[misc]
    """`slots` holds (status, hash, item). `filled` counts the deleted slots too, and `pop` goes on from `finger`."""

    mutable = True  # Or `-=` would make a new set.
    refusal = KeyError, "the set has no such item"

    def __init__(self, item: Any) -> None:
        self.dtype = _widened(item)
        slots = types.List(types.Tuple((types.int64, types.int64, self.dtype)))
        super().__init__([("slots", slots), ("used", types.int64), ("filled", types.int64), ("finger", types.int64)])
        self.name = f"set of {self.dtype}"

    @property
    def iterator_type(self) -> Any:
        return numba_compat.Cursor(self)

    def is_precise(self) -> bool:
        return bool(self.dtype.is_precise())

    def unify(self, _: Any, other: Any) -> Any:
        return other if isinstance(other, SetType) and not self.is_precise() else None


def _widened(kind: Any) -> Any:
    """One type for equal items, such as an entry of the state and a plain number."""
    kind = types.unliteral(without_none(kind))
    if isinstance(kind, types.BaseAnonymousTuple):
        return types.Tuple([_widened(part) for part in kind])
    return types.int64 if isinstance(kind, types.Integer) and kind != types.uint64 else kind


def _is_set(kind: Any) -> bool:
    return isinstance(kind, SetType) or (isinstance(kind, TableType) and kind.role == "set")


def new_set() -> set[Any]:
    """An empty set, whose type is settled by what is added to it."""
    return set()


def set_of(items: Any) -> set[Any]:
    return set(items)


@intrinsic  # type: ignore[untyped-decorator]
def _as_item(_: Any, target: Any, item: Any) -> Any:
    return target.dtype(target, item), converted


@intrinsic  # type: ignore[untyped-decorator]
def _unused_slot(_: Any, target: Any) -> Any:
    slot = target.field_dict["slots"].dtype
    return slot(target), lambda context, *_: context.get_constant_null(slot)


@inner
def _clear(target: Any) -> None:
    target.slots = [_unused_slot(target)] * _SMALLEST
    target.used = target.filled = 0


@inner
def _new(kind: Any) -> Any:
    target = structref.new(kind)
    _clear(target)
    return target


@inner
def _probe(slots: Any, code: int, item: Any) -> int:
    """The item's slot, or else the one that it would take."""
    mask = len(slots) - 1
    first, perturb, deleted = code & mask, np.uint64(code), -1
    while True:
        for place in range(first, first + 1 + (_LINEAR_PROBES if first + _LINEAR_PROBES <= mask else 0)):
            status, other_code, other = slots[place]
            if status == _UNUSED:
                return place if deleted < 0 else deleted
            if status == _DELETED:
                deleted = place
            elif other_code == code and other == item:
                return place
        perturb >>= _PERTURB_SHIFT
        first = (5 * first + 1 + int(np.int64(perturb))) & mask


@inner
def _resize(target: Any, room: int) -> None:
    size, old = _SMALLEST, target.slots
    while size <= room:
        size *= 2
    target.slots = slots = [_unused_slot(target)] * size
    target.filled = target.used
    for slot in old:
        if slot[0] == _ACTIVE:
            slots[_probe(slots, slot[1], slot[2])] = slot


@inner
def _tidy(target: Any) -> None:
    _resize(target, target.used * (2 if target.used > _LARGE else 4))


@inner
def _add(target: Any, given: Any) -> None:
    item, slots = _as_item(target, given), target.slots
    code = hash(item)
    place = _probe(slots, code, item)
    status = slots[place][0]
    if status != _ACTIVE:
        slots[place] = _ACTIVE, code, item
        target.used += 1
        target.filled += status == _UNUSED
        if status == _UNUSED and 5 * target.filled >= 3 * (len(slots) - 1):
            _tidy(target)


@inner
def _find(target: Any, item: Any) -> int:
    place = _probe(target.slots, hash(present(item)), present(item))
    return place if target.slots[place][0] == _ACTIVE else -1


@inner
def _delete(target: Any, place: int) -> None:
    if place >= 0:
        target.slots[place] = _DELETED, -1, target.slots[place][2]
        target.used -= 1


@inner
def _next_place(target: Any, first: int) -> int:
    for place in range(first, len(target.slots)):
        if target.slots[place][0] == _ACTIVE:
            return place
    return -1


@inner
def _item_at(target: Any, place: int) -> Any:
    return target.slots[place][2]


@inner
def _add_each(target: Any, items: Any) -> None:
    for item in items:
        _add(target, item)


@inner
def _make_room(target: Any, more: int) -> None:
    if 5 * (target.filled + more) >= 3 * (len(target.slots) - 1):
        _resize(target, 2 * (target.used + more))


@inner
def _merge_constant(target: Any, other: Any) -> None:
    _make_room(target, len(other))
    _add_each(target, other)


@inner
def _merge(target: Any, other: Any) -> None:
    if other.used:
        _make_room(target, other.used)
        if target.filled == 0 and len(target.slots) == len(other.slots) and other.filled == other.used:
            target.slots, target.used, target.filled = other.slots.copy(), other.used, other.used
        else:
            _add_each(target, other)


def _updater(items: Any) -> Any:
    constant = isinstance(items, TableType) and items.role in ("set", "dict")
    return _merge if isinstance(items, SetType) else _merge_constant if constant else _add_each


def _item_of(items: Any) -> Any:
    return items.iterator_type.yield_type if isinstance(items, types.IterableType) else None


@type_callable(new_set)  # type: ignore[untyped-decorator]
def _type_new_set(_: Any) -> Any:
    return lambda: SetType(types.undefined)


@lower_builtin(new_set)  # type: ignore[untyped-decorator]
def _lower_new_set(context: Any, builder: Any, signature: Any, _: Any) -> Any:
    return numba_compat.call(
        context, builder, _new, [types.TypeRef(signature.return_type)], [context.get_dummy_value()]
    )


@implements(set_of)
def _set_of(items: Any) -> Any:
    if _item_of(items) is None:
        return None
    kind, update = SetType(_item_of(items)), _updater(items)

    def build(items: Any) -> Any:
        target = _new(kind)
        update(target, items)
        return target

    return build


def _holding(target: Any, item: Any) -> Any:
    return None if item is None else target if target.dtype == _widened(item) else SetType(item)


numba_compat.register_iteration(SetType, _next_place, _item_at)
numba_compat.register_refining(SetType, "add", _holding, lambda _: _add)
numba_compat.register_refining(SetType, "update", lambda target, items: _holding(target, _item_of(items)), _updater)


@implements(len)
def _len(target: Any) -> Any:
    return (lambda target: target.used) if isinstance(target, SetType) else None


@implements(bool)
def _bool(target: Any) -> Any:
    return (lambda target: target.used > 0) if isinstance(target, SetType) else None


@implements(operator.contains)
def _contains(target: Any, item: Any) -> Any:
    return (lambda target, item: _find(target, item) >= 0) if isinstance(target, SetType) else None


@inner
def _discard(target: Any, item: Any) -> None:
    _delete(target, _find(target, item))


@inner
def _remove(target: Any, item: Any) -> None:
    if item not in target:
        raise KeyError
    _discard(target, item)


@inner
def _pop(target: Any) -> Any:
    if not target.used:
        raise KeyError
    place = _next_place(target, target.finger & len(target.slots) - 1)
    place = _next_place(target, 0) if place < 0 else place
    target.finger = place + 1
    _delete(target, place)
    return _item_at(target, place)


@inner
def _subtract(target: Any, items: Any) -> Any:
    for item in items:
        _discard(target, item)
    if target.filled - target.used > (len(target.slots) - 1) // 4:
        _tidy(target)
    return target


@inner
def _unite(target: Any, items: Any) -> Any:
    target.update(items)
    return target


@inner
def _union(one: Any, other: Any) -> Any:
    return _unite(set_of(one), other)


@inner
def _those(items: Any, other: Any, inside: bool) -> Any:
    return set_of([item for item in items if (item in other) == inside])


@inner
def _intersection(one: Any, other: Any) -> Any:
    return _those(one, other, True) if len(other) > len(one) else _those(other, one, True)


@inner
def _difference(one: Any, other: Any) -> Any:
    return _subtract(set_of(one), other) if len(one) // 4 > len(other) else _those(one, other, False)


@inner
def _intersect(target: Any, other: Any) -> Any:
    common = _intersection(target, other)
    target.slots, target.used, target.filled = common.slots, common.used, common.filled
    return target


@inner
def _each(items: Any, other: Any, inside: bool) -> bool:
    for item in items:  # noqa: SIM110
        if (item in other) != inside:
            return False
    return True


def _register(target: Any, both_sets: Any, otherwise: Any = None, kinds: Any = (SetType, TableType)) -> None:
    """An operator or a method of two sets. A method may take any iterable as the second, and then does `otherwise`."""

    def choose(one: Any, other: Any) -> Any:
        return (both_sets if _is_set(other) else otherwise) if _is_set(one) and isinstance(one, kinds) else None

    for kind in kinds if isinstance(target, str) else ():
        implements_method(kind, target)(choose)
    if not isinstance(target, str):
        implements(target)(choose)


for _targets, _both_sets, _otherwise in (
    (("union", operator.or_), lambda one, other: _union(one, other), lambda one, other: _union(one, other)),
    (
        ("intersection", operator.and_),
        lambda one, other: _intersection(one, other),
        lambda one, other: _those(other, one, True),
    ),
    (
        ("difference", operator.sub),
        lambda one, other: _difference(one, other),
        lambda one, other: _subtract(set_of(one), other),
    ),
    (
        ("issubset", operator.le),
        lambda one, other: _each(one, other, True),
        lambda one, other: _each(one, set_of(other), True),
    ),
    (
        ("issuperset", operator.ge),
        lambda one, other: _each(other, one, True),
        lambda one, other: _each(other, one, True),
    ),
    (("isdisjoint",), lambda one, other: _each(other, one, False), lambda one, other: _each(other, one, False)),
    ((operator.eq,), lambda one, other: len(one) == len(other) and _each(one, other, True), None),
    ((operator.ne,), lambda one, other: not one == other, None),  # noqa: SIM201
    ((operator.lt,), lambda one, other: len(one) < len(other) and _each(one, other, True), None),
    ((operator.gt,), lambda one, other: other < one, None),
):
    for _target in _targets:
        _register(_target, _both_sets, _otherwise if isinstance(_target, str) else None)

_register(operator.ior, lambda one, other: _unite(one, other), kinds=(SetType,))
_register(operator.isub, lambda one, other: _subtract(one, other), kinds=(SetType,))
_register(operator.iand, lambda one, other: _intersect(one, other), kinds=(SetType,))
implements_method(SetType, "discard")(lambda target, item: lambda target, item: _discard(target, item))
implements_method(SetType, "remove")(lambda target, item: lambda target, item: _remove(target, item))
implements_method(SetType, "pop")(lambda target: lambda target: _pop(target))
implements_method(SetType, "clear")(lambda target: lambda target: _clear(target))
implements_method(SetType, "copy")(lambda target: lambda target: set_of(target))
implements_method(TableType, "copy")(lambda table: (lambda table: set_of(table)) if _is_set(table) else None)
