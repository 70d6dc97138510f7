"""What the `matchbox` and `q-table` learners share."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from sparring.core.agent import Agent
from sparring.core.language import advice, tr
from sparring.core.position import Position
from sparring.core.units import write_size
from sparring.learn.desk import DeskWorker, Method
from sparring.learn.learner import DEFAULT_MEMORY, Course
from sparring.learn.settling import as_dict
from sparring.learn.tables import store
from sparring.learn.tables.store import ENTRIES, FULL, MISSING, Lens, Store

_PLIES_A_SLICE = 16_384
_log = logging.getLogger("sparring")


class TableLearner(ABC):
    """Learns on one thread, so that no entry is lost to a race."""

    def __init__(self, course: Course, chosen: object, method: Method, dtype: DTypeLike) -> None:
        self._course, self._chosen, self._method = course, chosen, method
        needed = sum(array.nbytes for array in course.earlier.arrays.values()) if course.earlier else 0
        self.store = store.new_store(course.budget.memory or max(DEFAULT_MEMORY, needed), dtype, course.earlier)
        self._told = False

    @abstractmethod
    def _kit(self) -> Any:
        """The arrays that the method works on."""

    @abstractmethod
    def _tune(self, kit: Any, progress: float) -> None: ...

    @abstractmethod
    def agent(self) -> Agent: ...

    def examinee(self) -> Agent:
        return self.agent()

    @property
    def settings(self) -> dict[str, Any]:
        return as_dict(self._chosen)

    @property
    def file_size(self) -> int:
        return sum(array.nbytes for array in self.arrays().values())

    def arrays(self) -> dict[str, NDArray[Any]]:
        return store.to_arrays(self.store)

    def workers(self, seed: int, quotas: Sequence[int]) -> Sequence[DeskWorker]:
        (quota,), kit, course = quotas, self._kit(), self._course

        def tune(progress: float) -> None:
            self._tune(kit, progress)
            if self.store.counts[FULL] and not self._told:
                self._told = True
                _log.warning(
                    "The table is full, with %s entries in %s. "
                    "It goes on improving those, and learns no new positions. %s",
                    f"{self.store.counts[ENTRIES]:,}",
                    write_size(self.file_size),
                    advice(
                        "Give more --memory, or use the ntuple learner.",
                        page=tr("An N-tuple network has no such limit."),
                    ),
                )

        return [
            DeskWorker(
                course.game,
                self._method,
                kit,
                course.opponents,
                seed=seed,
                quota=quota,
                plies=_PLIES_A_SLICE,
                tune=tune,
            )
        ]


def read_off(table: Store, lens: Lens, position: Position, shared: bool, missing: float) -> tuple[int, list[float]]:
    """The position's key, and the number for each of its moves."""
    moves = np.array([move._code for move in position.moves()], np.int64)
    key = store.look_up(position.game._rules, table, lens, position._state, position.turn, shared, moves, moves.size)
    return key, [missing if slot == MISSING else float(table.values[slot]) for slot in lens.slots[: moves.size]]
