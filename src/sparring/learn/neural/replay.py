"""The replay buffer. Batches are drawn uniformly, and augmented: each row is in a random one of the symmetries."""

import threading
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.geometry import Symmetry

Rows = dict[str, NDArray[Any]]


class Column(NamedTuple):
    """`holds` says how a symmetry turns it: as features, as a number for each action, as one action, or not at all.

    `cells` are turned as the first features are, but are no inputs.
    """

    dtype: type[np.generic]
    width: int
    holds: Literal["features", "cells", "actions", "action", "other"]


def new_rows(columns: Mapping[str, Column], *shape: int) -> Rows:
    return {name: np.zeros((*shape, column.width), column.dtype) for name, column in columns.items()}


def row_size(columns: Mapping[str, Column]) -> int:
    return sum(column.width * np.dtype(column.dtype).itemsize for column in columns.values())


class Replay:
    """A ring of rows that any thread may add to and draw from."""

    def __init__(self, columns: Mapping[str, Column], capacity: int, symmetries: Sequence[Symmetry]) -> None:
        self._columns, self._rows, self._capacity = columns, new_rows(columns, capacity), capacity
        actions = np.array([symmetry.actions for symmetry in symmetries])
        features = np.array([symmetry.features for symmetry in symmetries])
        self._images = {"features": features, "cells": features, "actions": actions, "action": actions.argsort()}
        self._added, self._lock = 0, threading.Lock()

    def __len__(self) -> int:
        return min(self._added, self._capacity)

    def add(self, rows: Rows) -> None:
        count = min(len(rows["features"]), self._capacity)
        with self._lock:
            places = np.arange(self._added, self._added + count) % self._capacity
            for name, column in self._rows.items():
                column[places] = rows[name][len(rows[name]) - count :]
            self._added += count

    def rows(self) -> Rows:
        """All of them, the oldest first."""
        places = np.arange(self._added - len(self), self._added) % self._capacity
        return {name: column[places] for name, column in self._rows.items()}

    def draw(self, count: int, rng: np.random.Generator, window: float = 1.0) -> Rows:
        """From the newest rows, which are no more than the part `window` of all that were ever added."""
        with self._lock:
            newest = min(max(int(window * self._added), count), len(self))
            places = rng.integers(self._added - newest, self._added, size=count) % self._capacity
            drawn = {name: column[places] for name, column in self._rows.items()}
        return self.augmented(drawn, rng)

    def augmented(self, rows: Rows, rng: np.random.Generator) -> Rows:
        turns, images = rng.integers(len(self._images["features"]), size=len(rows["features"])), dict(rows)
        for name, (_, width, holds) in self._columns.items():
            if holds == "action":
                images[name] = self._images[holds][turns[:, None], rows[name]]
            elif holds != "other":
                images[name] = np.take_along_axis(rows[name], self._images[holds][turns, :width], axis=1)
        return images
