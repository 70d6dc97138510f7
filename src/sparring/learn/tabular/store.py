"""A number for each position and move that has been met, in a fixed budget of memory.

A key is 48 bits for the position and 16 for the move, so one position's entries lie together. The store is a row of
hash tables with linear probing, each larger than the last, and new entries go into the last one in use. Nothing ever
moves, so growing needs no second copy, and memory that is not yet in use is never touched.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from sparring.core.random import combine, mix, signed, unsigned
from sparring.core.rules import Moves, Rules, State
from sparring.core.steps import action_of
from sparring.formats.agent_file import AgentFile, damaged
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.util.units import write_size

MISSING = -1
MAX_LOAD = 0.8
LAYERS, IN_LAST, ENTRIES, FULL = range(4)
_TAG_BITS = 16
_TAG_MASK = (1 << _TAG_BITS) - 1
_LAYER_SIZES = (1 << 13, 1 << 18, 1 << 22, 1 << 24, *(1 << 25,) * 2, *(1 << bits for bits in range(26, 34)))
_LEAST_SLOTS = 16


class Store(NamedTuple):
    keys: NDArray[np.uint64]  # Zero where a slot is free.
    values: NDArray[Any]
    ends: NDArray[np.int64]  # Zero, then where each layer ends.
    counts: NDArray[np.int64]  # By the indices LAYERS, IN_LAST, ENTRIES and FULL.


class Query(NamedTuple):
    """Turns a position and its moves into canonical keys, which its symmetric images share."""

    multipliers: NDArray[np.uint64]  # (symmetries, features)
    actions: NDArray[np.int64]  # (symmetries, actions): their images. Empty if the game has no actions of its own.
    features: NDArray[np.int64]
    tags: NDArray[np.int64]  # For each move last looked at.
    slots: NDArray[np.int64]  # Likewise, or MISSING.


def new_store(memory: int, dtype: DTypeLike, earlier: AgentFile | None) -> Store:
    each = 8 + np.dtype(dtype).itemsize
    known = stored(earlier, dtype) if earlier else None
    ends, room = known.ends.tolist() if known else [0], memory // each
    if room < (least := max(ends[-1], _LEAST_SLOTS)):
        raise SettingError(f"The table needs at least {write_size(each * least)}. Allow more memory.")
    for size in _LAYER_SIZES[len(ends) - 1 :]:
        ends += [min(ends[-1] + size, room)] if room - ends[-1] >= _LEAST_SLOTS else []
    store = Store(np.zeros(ends[-1], np.uint64), np.zeros(ends[-1], dtype), np.array(ends), np.array([1, 0, 0, 0]))
    if earlier and known:
        store.counts[:] = known.counts
        for name, array in to_arrays(store).items():
            earlier.copy_into(name, array)
    return store


def stored(file: AgentFile, dtype: DTypeLike) -> Store:
    """The file's own arrays, once it is certain that every search in them ends."""
    kinds = {"keys": np.dtype(np.uint64), "values": np.dtype(dtype), "ends": np.dtype(np.int64)}
    found = {name: (array.dtype, array.ndim) for name, array in file.arrays.items()}
    if found != {name: (kind, 1) for name, kind in kinds.items()}:
        raise damaged(file.path, tr("its arrays are not those of a table"))
    keys, values, ends = (file.arrays[name] for name in kinds)
    if not (ends.size > 1 and ends[0] == 0 and (np.diff(ends) > 0).all() and ends[-1] == keys.size == values.size):
        raise damaged(file.path, tr("its arrays do not fit each other"))
    used = np.array([np.count_nonzero(layer) for layer in np.split(keys, ends[1:-1])])
    if (used == np.diff(ends)).any() or not np.isfinite([values.min(), values.max()]).all():
        raise damaged(file.path, tr("its table is impossible"))
    return Store(keys, values, np.array(ends), np.array([used.size, used[-1], used.sum(), 0]))


def to_arrays(store: Store) -> dict[str, NDArray[Any]]:
    ends = store.ends[: store.counts[LAYERS] + 1]
    return {"keys": store.keys[: ends[-1]], "values": store.values[: ends[-1]], "ends": ends}


def new_query(rules: Rules, symmetric: bool) -> Query:
    symmetries, width = rules.symmetries[: 48 if symmetric else 1], len(rules.feature_ranges)
    multipliers = np.zeros((len(symmetries), width), np.uint64)
    for row, symmetry in zip(multipliers, symmetries, strict=True):
        row[list(symmetry.features)] = [combine(index, 1) | 1 for index in range(width)]
    # The default action may be shared by unrelated moves, which the move's own number tells apart.
    own = len(rules.symmetries) > 1 or type(rules).action is not Rules.action
    actions = np.array([np.argsort(symmetry.actions) if own else [] for symmetry in symmetries], np.int64)
    tags, slots = np.zeros((2, rules.max_moves), np.int64)
    return Query(multipliers, actions, np.zeros(width, np.int64), tags, slots)


def look_up(
    rules: Rules, store: Store, query: Query, state: State, seat: int, shared: bool, moves: Moves, count: int
) -> int:
    """Fill in the moves' tags and slots, and return the position's part of their keys."""
    rules.features(state, seat, query.features)
    least, alike = unsigned(0), 0  # `alike` has a bit for each symmetry that gives the least image.
    for symmetry in range(len(query.multipliers)):
        image = unsigned(0)
        for index in range(query.features.size):
            image += unsigned(query.features[index]) * unsigned(query.multipliers[symmetry, index])
        image = unsigned(image)
        if symmetry == 0 or image < least:
            least, alike = image, 0
        alike |= signed(image == least) << symmetry
    for index in range(count):
        query.tags[index], query.slots[index] = tag_of(rules, query, state, signed(moves[index]), alike), MISSING
    position = max(signed(combine(least, 0 if shared else 1 + seat) >> _TAG_BITS), 1)
    for layer in range(store.counts[LAYERS]):
        slot = first_slot(store, layer, position)
        while store.keys[slot]:
            if signed(store.keys[slot] >> _TAG_BITS) == position:
                for index in range(count):
                    if query.tags[index] == signed(store.keys[slot]) & _TAG_MASK:
                        query.slots[index] = slot
            slot = next_slot(store, layer, slot)
    return position


def tag_of(rules: Rules, query: Query, state: State, move: int, alike: int) -> int:
    if query.actions.shape[1] == 0:
        return (move if 0 <= move <= _TAG_MASK else signed(mix(move))) & _TAG_MASK
    action, tag = action_of(rules, state, move), rules.actions
    for symmetry in range(len(query.multipliers)):
        tag = min(tag, signed(query.actions[symmetry, action])) if alike >> symmetry & 1 else tag
    return tag & _TAG_MASK


def first_slot(store: Store, layer: int, position: int) -> int:
    """Where linear probing starts."""
    start = signed(store.ends[layer])
    return start + ((position & 0x3FFFFFFF) * (signed(store.ends[layer + 1]) - start) >> 30)


def next_slot(store: Store, layer: int, slot: int) -> int:
    return slot + 1 if slot + 1 < store.ends[layer + 1] else signed(store.ends[layer])


def slot_for(store: Store, query: Query, position: int, index: int, first_value: float) -> int:
    """The slot of a move that was just looked up, made if need be. MISSING if the store is full."""
    if query.slots[index] != MISSING:
        return signed(query.slots[index])
    layer = signed(store.counts[LAYERS]) - 1
    if store.counts[IN_LAST] + 1 > MAX_LOAD * (store.ends[layer + 1] - store.ends[layer]):
        if layer + 2 == store.ends.size:
            store.counts[FULL] = 1
            return MISSING
        layer += 1
        store.counts[LAYERS], store.counts[IN_LAST] = layer + 1, 0
    slot = first_slot(store, layer, position)
    while store.keys[slot]:
        slot = next_slot(store, layer, slot)
    store.keys[slot] = unsigned(position) << unsigned(_TAG_BITS) | unsigned(query.tags[index])
    store.values[slot] = first_value
    store.counts[IN_LAST] += 1
    store.counts[ENTRIES] += 1
    return slot
