"""A user's constant dictionaries, sets and nested lists, baked into compiled code as flat arrays.

The containers at one depth of a nest share a `Pool`, which lays their entries end to end. In compiled code a container
is only a range of those entries, so one can be chosen at run time, and using it allocates nothing.
"""

import functools
import itertools
import numbers
import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numba import typeof, types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.core.imputils import lower_constant
from numba.extending import intrinsic, make_attribute_wrapper, models, register_model, typeof_impl

from sparring.jit import numba_compat
from sparring.jit.digest import digest
from sparring.jit.numba_compat import implements, implements_method, inner
from sparring.jit.overloads import present, same

_NUMBERS: Any = numbers.Real | np.bool_
_PRIME = 1_000_000_007
_FACTOR = 40_503
_MOST_CODES = (1 << 30) - 1


class Column(NamedTuple):
    """Constants of one type. `read(context, builder, index)` emits the code that fetches one."""

    kind: Any
    read: Callable[[Any, Any, Any], Any]


class Pool:
    def __init__(self, containers: Sequence[Any]) -> None:
        self.containers = containers
        self.bounds = np.cumsum([0, *map(len, containers)], dtype=np.int64)
        self.name = digest(containers, repr(containers))
        self._keys = [key for one in containers for key in one]

    @functools.cached_property
    def keys(self) -> Column:
        """What a loop over a container gives."""
        return _column(self._keys)

    @functools.cached_property
    def values(self) -> Column:
        return _column([value for one in self.containers for value in one.values()])

    @functools.cached_property
    def slots(self) -> Any:
        """A hash table of the entries' indices, with linear probing. An empty slot holds -1."""
        slots = np.full(1 << (3 * len(self._keys)).bit_length(), -1, np.int32)
        for start, stop in itertools.pairwise(self.bounds.tolist()):
            for entry in range(start, stop):
                slot = _first_slot(_code(self._keys[entry]), start)
                while slots[slot % slots.size] >= 0:
                    slot += 1
                slots[slot % slots.size] = entry
        return slots


class TableType(types.IterableType):  # type: ignore[misc]
    """A container in a pool. Its `role` is list, set or dict, or a dictionary's values or items."""

    takes_none = True

    def __init__(self, pool: Pool, role: str) -> None:
        self.pool, self.role = pool, role
        self.refusal = (IndexError, "list index out of range") if role == "list" else (KeyError, "there is no such key")
        super().__init__(f"constant {role}_{pool.name}")

    @property
    def column(self) -> Column:
        if self.role == "items":
            return _joined([self.pool.keys, self.pool.values], tuple)
        return self.pool.values if self.role == "values" else self.pool.keys

    @property
    def dtype(self) -> Any:
        return self.column.kind

    @property
    def iterator_type(self) -> Any:
        return numba_compat.Cursor(self)


class Table:
    """What compiled code gets in place of a container."""

    def __init__(self, container: Any) -> None:
        self.kind = TableType(Pool([container]), str(_role(container)))


def baked(thing: Any) -> Any:
    """A user's constant in a form that compiled code can hold. Lists of numbers, and lists of those, are arrays."""
    if isinstance(thing, tuple):
        parts = [baked(part) for part in thing]
        nested = thing and type(thing) is tuple and all(map(_role, thing))
        if nested and not is_uniform(thing) and _is_all_whole(thing) and can_hold(thing):
            return Table(thing)
        return thing if all(map(operator.is_, parts, thing)) else getattr(type(thing), "_make", tuple)(parts)
    if isinstance(thing, list) and _shape(thing) is not None:
        return np.array(thing) if thing else np.zeros(0, np.int64)
    if isinstance(thing, list) and all(len(_shape(row) or ()) == 1 for row in thing):
        return Table([baked(row) for row in thing])
    return Table(thing) if isinstance(thing, list | set | frozenset | dict) and _role(thing) else thing


def can_hold(container: Any) -> bool:
    """Whether a container's items have one type, and so do its values."""
    try:
        _column(list(container))
        _column(list(container.values()) if isinstance(container, dict) else [])
    except TypingError:
        return False
    return True


def is_uniform(thing: tuple[Any, ...]) -> bool:
    try:
        return isinstance(typeof(tuple(map(baked, thing))), types.UniTuple)
    except (ValueError, TypeError, TypingError):
        return False


def _is_all_whole(thing: Any) -> bool:
    """Otherwise a tuple may be a record, whose whole numbers must stay whole."""
    if isinstance(thing, tuple | list | set | frozenset | dict):
        return all(map(_is_all_whole, thing.items() if isinstance(thing, dict) else thing))
    return isinstance(thing, numbers.Integral)


def _shape(thing: Any) -> tuple[int, ...] | None:
    """That of a number, an array, or a regular nest of lists of those."""
    if not isinstance(thing, list):
        return np.asarray(thing).shape if isinstance(thing, _NUMBERS | np.ndarray) else None
    shapes = set(map(_shape, thing)) or {()}
    return (len(thing), *shape) if len(shapes) == 1 and (shape := shapes.pop()) is not None else None


def _role(thing: Any) -> str | None:
    if isinstance(thing, dict):
        return None if hasattr(thing, "__missing__") else "dict"
    if isinstance(thing, set | frozenset):
        return "set"
    return "list" if isinstance(thing, list | tuple | range | np.ndarray) else None


def _column(values: list[Any]) -> Column:
    if all(isinstance(one, _NUMBERS) for one in values):
        return _stored(_numbers(values))
    if all(isinstance(one, str) for one in values):
        different = {text: at for at, text in enumerate(dict.fromkeys(values))}
        texts, which = _stored(tuple(different)), _column([different[text] for text in values])
        return Column(texts.kind, lambda *code: texts.read(code[0], code[1], which.read(*code)))
    if any(one is None for one in values):
        return _optional(values)
    if all(isinstance(one, tuple) for one in values) and len(set(map(len, values))) == 1 and values[0]:
        return _joined([_column(list(part)) for part in zip(*values, strict=True)], type(values[0]))
    if all(isinstance(one, np.ndarray) for one in values) and len({one.shape for one in values}) == 1:
        return _stored(np.stack(values))
    if len(roles := set(map(_role, values))) > 1 or None in roles:
        kinds = " and ".join(sorted({type(one).__name__ for one in values}))
        raise TypingError(f"A constant table holds {kinds}")
    pool = Pool(values)
    bounds = _stored(pool.bounds)
    kind = TableType(pool, str(roles.pop()))

    def read(context: Any, builder: Any, index: Any) -> Any:
        ends = [bounds.read(context, builder, at) for at in (index, builder.add(index, index.type(1)))]
        return cgutils.make_anonymous_struct(builder, ends)

    if all(isinstance(one, np.ndarray) and one.ndim == 1 for one in values):
        return _rows(_numbers([item for one in values for item in one]), Column(kind, read))
    return Column(kind, read)


def _numbers(values: list[Any]) -> Any:
    whole = all(isinstance(one, numbers.Integral) for one in values)
    array = np.array(values, np.uint64 if whole and values and min(values) >= 0 and max(values) >> 63 else None)
    if values and array.dtype.kind not in ("biu" if whole else "biuf"):
        raise TypingError("A constant table holds numbers that need more than 64 bits")
    return array if values else array.astype(np.int64)


def _stored(items: Any) -> Column:
    """An array, or a tuple of one type."""
    kind = typeof(items)
    kind = kind.copy(readonly=True) if isinstance(kind, types.Array) else kind
    item = kind.copy(ndim=kind.ndim - 1) if getattr(kind, "ndim", 1) > 1 else kind.dtype

    def read(context: Any, builder: Any, index: Any) -> Any:
        fetch = context.get_function(operator.getitem, item(kind, types.intp))
        return fetch(builder, (context.get_constant_generic(builder, kind, items), index))

    return Column(item, read)


def _rows(flat: Any, ranges: Column) -> Column:
    """Arrays of different lengths."""
    kind = typeof(flat).copy(readonly=True)

    def read(context: Any, builder: Any, index: Any) -> Any:
        values = [context.get_constant_generic(builder, kind, flat), ranges.read(context, builder, index)]
        return numba_compat.call(context, builder, _row, [kind, ranges.kind], values)

    return Column(kind, read)


@inner
def _row(flat: Any, table: Any) -> Any:
    return flat[table.start : table.stop]


def _joined(parts: list[Column], tuple_class: type) -> Column:
    kind = types.BaseTuple.from_types([part.kind for part in parts], tuple_class)
    return Column(kind, lambda *code: code[0].make_tuple(code[1], kind, [part.read(*code) for part in parts]))


def _optional(values: list[Any]) -> Column:
    filler = next((one for one in values if one is not None), 0)
    rest = _column([filler if one is None else one for one in values])
    missing, kind = _column([one is None for one in values]), types.Optional(rest.kind)

    def read(context: Any, builder: Any, index: Any) -> Any:
        value = context.make_optional_value(builder, rest.kind, rest.read(context, builder, index))
        nothing = context.make_optional_none(builder, rest.kind)
        return builder.select(missing.read(context, builder, index), nothing, value)

    return Column(kind, read)


@register_model(TableType)
class _TableModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("start", types.int64), ("stop", types.int64)])


make_attribute_wrapper(TableType, "start", "start")
make_attribute_wrapper(TableType, "stop", "stop")
typeof_impl.register(Table)(lambda table, _: table.kind)
lower_constant(TableType)(
    lambda context, builder, kind, _: cgutils.make_anonymous_struct(
        builder, [context.get_constant(types.int64, int(end)) for end in kind.pool.bounds]
    )
)


@intrinsic  # type: ignore[untyped-decorator]
def _entry(_: Any, table: Any, index: Any) -> Any:
    column = table.column
    return column.kind(table, types.int64), lambda context, builder, _, args: column.read(context, builder, args[1])


@intrinsic  # type: ignore[untyped-decorator]
def _part(_: Any, table: Any, start: Any, stop: Any) -> Any:
    signature = table(table, types.int64, types.int64)
    return signature, lambda _, builder, __, args: cgutils.make_anonymous_struct(builder, args[1:])


def _view(role: str) -> Any:
    return intrinsic(lambda _, table: (TableType(table.pool, role)(table), lambda _, __, ___, args: args[0]))


_keys, _values, _items = map(_view, ("set", "values", "items"))


def _code(key: Any) -> int:
    """A hash that is the same compiled and plain, and in every run."""
    if isinstance(key, tuple):
        return (_code(key[0]) + _FACTOR * _code(key[1:])) & _MOST_CODES if key else 0
    return sum(map(ord, key)) if isinstance(key, str) else int(key) % _PRIME if isinstance(key, _NUMBERS) else 0


@implements(_code)
def _compiled_code(key: Any) -> Any:
    if isinstance(key, types.BaseTuple) and len(key):
        return lambda key: (_code(key[0]) + _FACTOR * _code(key[1:])) & _MOST_CODES
    if isinstance(key, types.Optional):
        return lambda key: 0 if key is None else _code(present(key))
    if isinstance(key, types.UnicodeType):
        return lambda key: sum([ord(letter) for letter in key])
    if isinstance(key, types.IntEnumMember):
        return lambda key: _code(key.value)
    if key == types.uint64:
        return lambda key: np.int64(key % np.uint64(_PRIME))
    return (lambda key: np.int64(key) % _PRIME) if isinstance(key, types.Number | types.Boolean) else lambda key: 0


def _first_slot(code: int, start: int) -> int:
    return (code + _FACTOR * start & _MOST_CODES) * _PRIME >> 20


_compiled_first_slot = inner(_first_slot)


@intrinsic  # type: ignore[untyped-decorator]
def _slot(_: Any, table: Any, slot: Any) -> Any:
    """What a slot of the hash table holds. Slots wrap round."""
    slots = table.pool.slots
    return types.int32(table, types.int64), lambda context, builder, _, args: _stored(slots).read(
        context, builder, builder.and_(args[1], args[1].type(slots.size - 1))
    )


@inner
def _look_up(table: Any, key: Any) -> int:
    """The key's index in the pool, or -1."""
    slot = _compiled_first_slot(_code(key), table.start)
    while True:
        entry: int = _slot(table, slot) + 0
        if entry < 0 or (table.start <= entry < table.stop and same(_entry(table, entry), key)):
            return entry
        slot += 1


@inner
def _search(table: Any, item: Any) -> int:
    for entry in range(table.start, table.stop):
        if same(_entry(table, entry), item):
            return entry
    return -1


@inner
def _next_place(table: Any, place: int) -> int:
    return place if table.start + place < table.stop else -1


@inner
def _item_at(table: Any, place: int) -> Any:
    return _entry(table, table.start + place)


numba_compat.register_iteration(TableType, _next_place, _item_at)


def _is(kind: Any, *roles: str) -> bool:
    return isinstance(kind, TableType) and (not roles or kind.role in roles)


@implements(len)
def _len(table: Any) -> Any:
    return (lambda table: table.stop - table.start) if _is(table) else None


@implements(bool)
def _bool(table: Any) -> Any:
    return (lambda table: table.stop > table.start) if _is(table) else None


@implements(operator.contains)
def _contains(table: Any, key: Any) -> Any:
    if _is(table, "set", "dict"):
        return lambda table, key: _look_up(table, key) >= 0
    return (lambda table, key: _search(table, key) >= 0) if _is(table) else None


@implements(operator.getitem, prefer_literal=True)
def _getitem(table: Any, key: Any) -> Any:
    def of_dict(table: Any, key: Any) -> Any:
        entry = _look_up(table, key)
        if entry < 0:
            raise KeyError
        return _entry(_values(table), entry)

    def of_list(table: Any, key: Any) -> Any:
        place = np.int64(present(key))
        if not -len(table) <= place < len(table):
            raise IndexError
        return _entry(table, place + (table.stop if place < 0 else table.start))

    def part(table: Any, key: Any) -> Any:
        start, stop, _ = key.indices(len(table))
        return _part(table, table.start + start, table.start + max(start, stop))

    if _is(table, "dict") and isinstance(key, types.StringLiteral) and len(table.pool.containers) == 1:
        # A dictionary of settings may hold values of any types.
        value = baked(table.pool.containers[0].get(key.literal_value))
        return of_dict if key.literal_value not in table.pool.containers[0] else lambda table, key: value
    if isinstance(key, types.Literal) and not isinstance(key, types.SliceLiteral):
        return None  # Numba asks again with the plain type.
    if _is(table, "list") and isinstance(key, types.SliceType):
        return (lambda table, key: list(table)[key]) if key.has_step else part
    return of_dict if _is(table, "dict") else of_list if _is(table, "list") else None


@implements(operator.getitem)
def _entries_of_array(array: Any, places: Any) -> Any:
    picks = isinstance(array, types.Array) and _is(places, "list")
    return (lambda array, places: array[np.array(list(places))]) if picks else None


@implements(operator.add)
def _add(one: Any, other: Any) -> Any:
    lists = [_is(kind, "list") or isinstance(kind, types.List) for kind in (one, other)]
    return (lambda one, other: list(one) + list(other)) if all(lists) and (_is(one) or _is(other)) else None


@implements_method(TableType, "get")
def _get(table: Any, key: Any, default: Any = None) -> Any:
    def get(table: Any, key: Any, default: Any = None) -> Any:
        entry = _look_up(table, key)
        return default if entry < 0 else _entry(_values(table), entry)

    def get_or_nothing(table: Any, key: Any, default: Any = None) -> Any:
        entry = _look_up(table, key)
        return _entry(_values(table), 0)[:0] if entry < 0 else _entry(_values(table), entry)

    nothing = isinstance(default, types.BaseTuple) and not len(default)
    return (get_or_nothing if nothing else get) if _is(table, "dict") else None


@implements_method(TableType, "index")
def _index(table: Any, item: Any) -> Any:
    def index(table: Any, item: Any) -> Any:
        entry = _search(table, item)
        if entry < 0:
            raise ValueError
        return entry - table.start

    return index if _is(table, "list") else None


implements_method(TableType, "keys")(lambda table: (lambda table: _keys(table)) if _is(table, "dict") else None)
implements_method(TableType, "values")(lambda table: (lambda table: _values(table)) if _is(table, "dict") else None)
implements_method(TableType, "items")(lambda table: (lambda table: _items(table)) if _is(table, "dict") else None)
