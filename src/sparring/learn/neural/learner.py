"""What `mlp`, `dqn` and `zero` share: the network, its replay buffer and its gradient steps."""

from __future__ import annotations

import logging
from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from sparring.core.agent import Entrant
from sparring.core.random import combine
from sparring.evaluation.neural import encode_all
from sparring.jit.simd import Floats
from sparring.learn.base import BaseLearner, diverged
from sparring.learn.learner import RunConfig, StepResult
from sparring.learn.neural.packing import Packing
from sparring.learn.neural.replay import Column, Replay, Rows, row_size
from sparring.learn.neural.settings import NeuralSettings
from sparring.learn.neural.storage import stored_plan, stored_sets
from sparring.learn.self_play import for_threads
from sparring.learn.sizing import feature_caps
from sparring.util import extras
from sparring.util.errors import SettingError

S = TypeVar("S", bound=NeuralSettings)
Loss = Callable[..., Any]  # From a trainer, a batch and the weights to a tensor.

# Plays for a few milliseconds. It returns what it did, and the new rows for the replay with the seat of each.
Play = Callable[[float], tuple[StepResult, Rows, NDArray[np.int64]]]

_LAST_ALPHA = 0.05  # The part of alpha that is left at the end of training.
_WARM_UP_STEPS = 50
_COPIES = 10  # Of the weights in training: the optimiser's, the target, the packed ones with their order, and so on.
_log = logging.getLogger("sparring")


class NeuralLearner(BaseLearner[S]):
    """Each thread plays by the compiled network, adds to the replay, and takes the steps that its new rows earn."""

    _target_every = 0  # Steps between updates of the target network, if there is one.
    _window = 1.0  # The newest part of all its positions that it trains on.

    def __init__(self, config: RunConfig, options: S, values: int, columns: Mapping[str, Column]) -> None:
        extras.require("neural", "Or use the learner ntuple, which needs none.")
        from sparring.learn.neural import trainer

        super().__init__(config, options)
        game, file, rules = config.game, config.earlier, config.game.rules
        self.columns = columns
        plan = stored_plan(file, game, options, values) if file else options.plan(rules, feature_caps(game), values)
        sets, self.device = 1 if options.shared else game.seats, trainer.find_device(options.device)
        units = sum(int(np.prod(grid)) for grid in (plan.input, *(one.out for one in plan.layers)))
        floats = _COPIES * sets * plan.size + 4 * options.batch * units * config.budget.threads
        size = 4 * floats + (options.replay or 0) * sets * row_size(columns)
        self._check_memory(size, "This network and its replay need", "width, batch or replay")
        self._plan, self._packing = plan, Packing(plan, sets)
        self.net, self.trainers, self._replays = self._packing.net, list[trainer.Trainer](), list[Replay]()
        before = stored_sets(file, plan, game.seats, columns) if file else []
        if len(before) > sets:
            raise SettingError("The agent has a network for each seat, and they cannot merge. Leave out shared=true.")
        symmetries = [*map(plan.extended, rules.symmetries[: None if options.symmetric else 1])]
        for index in range(sets):
            rng = np.random.default_rng(combine(config.seed, index))
            saved = before[index % len(before)] if before else {"weights": plan.initial_weights(rng)}
            self.trainers.append(trainer.Trainer(plan, self.device, saved))
            self._replays.append(Replay(columns, options.replay or options.batch, symmetries))
            if "features" in saved:
                self._replays[-1].add(saved)
            self._packing.fill(index, saved["weights"])

    @abstractmethod
    def _player(self, opponents: Sequence[Entrant], seed: int, quota: int) -> Play:
        """One thread's share of the games, compiled."""

    @abstractmethod
    def _loss(self) -> Loss:
        """It is imported only now, as it needs PyTorch."""

    def arrays(self) -> dict[str, NDArray[Any]]:
        arrays: dict[str, NDArray[Any]] = {"caps": self._plan.caps}
        for index, (trainer, replay) in enumerate(zip(self.trainers, self._replays, strict=True)):
            kept = {"weights": trainer.weights()} if self.options.compact else trainer.arrays() | replay.rows()
            arrays |= {f"{name}.{index}": array for name, array in kept.items()}
        return arrays

    def workers(self, seed: int, quotas: Sequence[int]) -> Sequence[_Worker]:
        if self.device.type != "cpu":
            _log.warning("Training on the GPU (%s).", self.device.type)
        self.inputs(np.zeros((1, self._plan.caps.size), np.int64))
        return [
            _Worker(self, self._player(opponents, combine(seed, index), quotas[index]), combine(seed, ~index))
            for index, opponents in enumerate(for_threads(self.config.opponents, len(quotas)))
        ]

    def inputs(self, features: NDArray[Any]) -> Floats:
        inputs = np.empty((len(features), self.net.sizes[0]["inputs"]), np.float32)
        encode_all(self.net, np.ascontiguousarray(features, np.int64), inputs)
        return inputs

    def remember(self, index: int, rows: Rows) -> float:
        """Add to one set's replay, and return how many steps that earns."""
        self._replays[index].add(rows)
        return len(rows["features"]) * (self.options.reuse if self.options.replay else 1) / self.options.batch

    def step(self, index: int, progress: float, rng: np.random.Generator) -> float:
        """Returns the loss."""
        options, trainer, replay = self.options, self.trainers[index], self._replays[index]
        rows = replay.draw(options.batch, rng, self._window) if options.replay else replay.augmented(replay.rows(), rng)
        batch = {
            name: trainer.tensor(self.inputs(array) if self.columns[name].holds == "features" else array)
            for name, array in rows.items()
        }
        rate = options.alpha * min((trainer.steps + 1) / _WARM_UP_STEPS, 1 - (1 - _LAST_ALPHA) * progress)
        if (loss := trainer.step(partial(self._loss(), trainer, batch), rate, self._target_every)) is None:
            raise diverged(options.alpha)
        self._packing.fill(index, trainer.weights())
        return loss


class _Worker:
    """A slice is one step if one is owed, and otherwise some play."""

    def __init__(self, learner: NeuralLearner[Any], play: Play, seed: int) -> None:
        self._learner, self._play, self._rng = learner, play, np.random.default_rng(seed)
        self._owed = np.zeros(len(learner.trainers))

    def learn(self, progress: float) -> StepResult:
        from sparring.learn.neural.trainer import on_this_thread

        with on_this_thread():
            if self._owed[index := int(self._owed.argmax())] >= 1:
                loss = self._learner.step(index, progress, self._rng)
                self._owed[index] -= 1
                return StepResult(0, [], [], {"loss": loss})
            result, rows, seats = self._play(progress)
        sets = seats % self._owed.size
        for index in np.unique(sets).tolist():
            self._owed[index] += self._learner.remember(index, {name: rows[name][sets == index] for name in rows})
        return result
