"""What `mlp`, `dqn` and `zero` share: the network, its replay and its training steps."""

from __future__ import annotations

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sparring.core import extras
from sparring.core.agent import Agent, Entrant
from sparring.core.errors import SettingError
from sparring.core.lanes import Floats
from sparring.core.randomness import combine
from sparring.core.units import write_size
from sparring.learn import settling
from sparring.learn.desk import for_threads
from sparring.learn.learner import DEFAULT_MEMORY, Course, Lesson
from sparring.learn.neural.packing import Packing
from sparring.learn.neural.plan import Plan
from sparring.learn.neural.replay import Column, Replay, Rows, row_size
from sparring.learn.neural.settings import NeuralSettings
from sparring.learn.neural.storage import stored_plan, stored_sets
from sparring.learn.sizing import feature_caps
from sparring.search.neural.network import encode_all

if TYPE_CHECKING:
    from torch import Tensor

    from sparring.learn.neural.trainer import Trainer

# Plays for a few milliseconds. It returns what it did, and the new rows for the replay with the seat of each.
Play = Callable[[float], tuple[Lesson, Rows, NDArray[np.int64]]]

_LAST_ALPHA = 0.05  # The part of alpha that is left at the end of training.
_WARM_UP_STEPS = 50
_COPIES = 10  # Of the weights in training: the optimiser's, the target, the packed ones with their order, and so on.
_log = logging.getLogger("sparring")


def require_torch() -> None:
    extras.require("neural", "Or use the learner ntuple, which needs none.")


class NeuralLearner(ABC):
    """Each thread plays by the compiled network, adds to the replay, and takes the steps that its new rows earn."""

    def __init__(self, course: Course, own: NeuralSettings, values: int, columns: Mapping[str, Column]) -> None:
        from sparring.learn.neural import trainer

        game, earlier, rules = course.game, course.earlier, course.game._rules
        self.course, self.columns, self._chosen = course, columns, own
        plan = stored_plan(earlier, game, own, values) if earlier else own.plan(rules, feature_caps(game), values)
        sets, self.device = 1 if own.shared else game.seats, trainer.find_device(own.device)
        _check_memory(course, own, plan, sets * row_size(columns), sets)
        self._plan, self._packing = plan, Packing(plan, sets)
        self.net, self.trainers, self._replays = self._packing.net, list[trainer.Trainer](), list[Replay]()
        before = stored_sets(earlier, plan, game.seats, columns) if earlier else []
        if len(before) > sets:
            raise SettingError("The agent has a network for each seat, and they cannot merge. Leave out shared=true.")
        for index in range(sets):
            chance = np.random.default_rng(combine(course.seed, index))
            saved = before[index % len(before)] if before else {"weights": plan.first_weights(chance)}
            self.trainers.append(trainer.Trainer(plan, self.device, saved))
            self._replays.append(
                Replay(columns, own.replay or own.batch, rules.symmetries[: None if own.symmetric else 1])
            )
            if "features" in saved:
                self._replays[-1].add(saved)
            self._packing.fill(index, saved["weights"])

    @abstractmethod
    def _player(self, opponents: Sequence[Entrant], seed: int, quota: int) -> Play:
        """One thread's share of the games, compiled."""

    @abstractmethod
    def _loss(self, trainer: Trainer, batch: Mapping[str, Tensor], weights: Tensor) -> Tensor: ...

    @abstractmethod
    def agent(self) -> Agent: ...

    @property
    def _target_every(self) -> int:
        return 0

    @property
    def settings(self) -> dict[str, Any]:
        return settling.as_dict(self._chosen)

    @property
    def file_size(self) -> int:
        return sum(array.nbytes for array in self.arrays().values())

    def arrays(self) -> dict[str, NDArray[Any]]:
        arrays: dict[str, NDArray[Any]] = {"caps": self._plan.caps}
        for index, (trainer, replay) in enumerate(zip(self.trainers, self._replays, strict=True)):
            kept = {"weights": trainer.weights()} if self._chosen.compact else trainer.arrays() | replay.rows()
            arrays |= {f"{name}.{index}": array for name, array in kept.items()}
        return arrays

    def workers(self, seed: int, quotas: Sequence[int]) -> Sequence[_Worker]:
        if self.device.type != "cpu":
            _log.warning("Training on the GPU (%s).", self.device.type)
        self.inputs(np.zeros((1, self._plan.caps.size), np.int64))
        return [
            _Worker(self, self._player(opponents, combine(seed, index), quotas[index]), combine(seed, ~index))
            for index, opponents in enumerate(for_threads(self.course.opponents, len(quotas)))
        ]

    def inputs(self, features: NDArray[Any]) -> Floats:
        inputs = np.empty((len(features), self.net.sizes[0]["inputs"]), np.float32)
        encode_all(self.net, np.ascontiguousarray(features, np.int64), inputs)
        return inputs

    def remember(self, index: int, rows: Rows) -> float:
        """Add to one set's replay, and return how many steps that earns."""
        self._replays[index].add(rows)
        return len(rows["features"]) * (self._chosen.reuse if self._chosen.replay else 1) / self._chosen.batch

    def step(self, index: int, progress: float, chance: np.random.Generator) -> None:
        own, trainer, replay = self._chosen, self.trainers[index], self._replays[index]
        rows = replay.draw(own.batch, chance) if own.replay else replay.turned(replay.rows(), chance)
        batch = {
            name: trainer.tensor(self.inputs(array) if self.columns[name].holds == "features" else array)
            for name, array in rows.items()
        }
        rate = own.alpha * min((trainer.steps + 1) / _WARM_UP_STEPS, 1 - (1 - _LAST_ALPHA) * progress)
        if not trainer.step(partial(self._loss, trainer, batch), rate, self._target_every):
            raise SettingError(f"Learning diverged at alpha={own.alpha}. Any checkpoint is kept. Give a smaller alpha.")
        self._packing.fill(index, trainer.weights())


class _Worker:
    """A slice is one step if one is owed, and otherwise some play."""

    def __init__(self, learner: NeuralLearner, play: Play, seed: int) -> None:
        self._learner, self._play, self._chance = learner, play, np.random.default_rng(seed)
        self._owed = np.zeros(len(learner.trainers))

    def learn(self, progress: float) -> Lesson:
        from sparring.learn.neural.trainer import on_this_thread

        with on_this_thread():
            if self._owed[index := int(self._owed.argmax())] >= 1:
                self._learner.step(index, progress, self._chance)
                self._owed[index] -= 1
                return Lesson(0, [], [])
            lesson, rows, seats = self._play(progress)
        sets = seats % self._owed.size
        for index in np.unique(sets).tolist():
            self._owed[index] += self._learner.remember(index, {name: rows[name][sets == index] for name in rows})
        return lesson


def _check_memory(course: Course, own: NeuralSettings, plan: Plan, row_bytes: int, sets: int) -> None:
    activations = own.batch * sum(int(np.prod(grid)) for grid in (plan.input, *(one.out for one in plan.layers)))
    floats = _COPIES * sets * plan.size + 4 * activations * course.budget.threads
    if (size := 4 * floats + (own.replay or 0) * row_bytes) > (course.budget.memory or DEFAULT_MEMORY):
        raise SettingError(
            f"This network and its replay need {write_size(size)}. Give more memory, or less width, batch or replay."
        )
