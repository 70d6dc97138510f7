"""What the `matchbox` and `q-table` learners share."""

import logging
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from sparring.core.position import Position
from sparring.learn.base import BaseLearner, S
from sparring.learn.learner import DEFAULT_MEMORY, RunConfig
from sparring.learn.self_play import Method, SelfPlayWorker
from sparring.learn.tabular import store
from sparring.learn.tabular.store import ENTRIES, FULL, MISSING, Query, Store
from sparring.util.language import advice, tr
from sparring.util.units import write_size

_PLIES = 16_384  # In a slice.
_log = logging.getLogger("sparring")


class TabularLearner(BaseLearner[S]):
    """Learns on one thread, so that no entry is lost to a race."""

    def __init__(self, config: RunConfig, options: S, method: Method, dtype: DTypeLike) -> None:
        super().__init__(config, options)
        self._method = method
        needed = sum(array.nbytes for array in config.earlier.arrays.values()) if config.earlier else 0
        self.store = store.new_store(config.budget.memory or max(DEFAULT_MEMORY, needed), dtype, config.earlier)
        self._warned = False

    @abstractmethod
    def _model(self) -> Any:
        """The arrays that the method works on."""

    def _tune(self, model: Any, progress: float) -> None:
        """Follow the schedules, if there are any."""

    def arrays(self) -> dict[str, NDArray[Any]]:
        return store.to_arrays(self.store)

    def workers(self, seed: int, quotas: Sequence[int]) -> Sequence[SelfPlayWorker]:
        (quota,), model, game, opponents = quotas, self._model(), self.config.game, self.config.opponents

        def tune(progress: float) -> None:
            self._tune(model, progress)
            if self.store.counts[FULL] and not self._warned:
                self._warned = True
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

        return [SelfPlayWorker(game, self._method, model, opponents, seed=seed, quota=quota, plies=_PLIES, tune=tune)]


def read(entries: Store, query: Query, position: Position, shared: bool, missing: float) -> tuple[int, list[float]]:
    """The position's key, and the number for each of its moves."""
    moves = np.array([move._code for move in position.moves()], np.int64)
    key = store.look_up(position.game.rules, entries, query, position._state, position.turn, shared, moves, moves.size)
    return key, [missing if slot == MISSING else float(entries.values[slot]) for slot in query.slots[: moves.size]]
