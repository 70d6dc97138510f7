"""Expert iteration: each thread plays games, and between its moves fits the policies to the recent ones."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.random import combine, stream
from sparring.games.go import weights
from sparring.games.go.engine import GoEngine, GoSettings
from sparring.games.go.rules import Go
from sparring.games.go.search.playouts import LARGEST_LOGIT, publish
from sparring.games.go.search.simulator import Weights, setup_for
from sparring.games.go.training import slopes
from sparring.games.go.training.self_play import SelfPlay
from sparring.games.go.weights import Learned
from sparring.jit.kernels import compiled
from sparring.learn.base import BaseLearner, diverged
from sparring.learn.learner import DEFAULT_MEMORY, LearnerKind, RunConfig, StepResult
from sparring.learn.settings import settings_for
from sparring.util.errors import SettingError
from sparring.util.language import advice, tr
from sparring.util.settings import require
from sparring.util.units import Bytes

_MOST_SAMPLES, _FEWEST_SAMPLES = 1 << 17, 1 << 10
_TREE_MEMORY, _GREED = Bytes(32 << 20), 0.7  # In self-play, every point is worth a fight.
_LAST_ALPHA = 0.05  # The part of alpha that is left at the end of training.
_MOMENTUM, _MEMORY = 0.9, 0.999  # Adam's.
# For the rows, the output and the logits: the step as a part of alpha, and the least slope that takes a whole step.
_RATES, _DAMPING = (1.0, 1.0, 12.0), (1e-3, 1e-3, 0.3)
_MOVES_A_PUBLICATION = 8


@dataclass(frozen=True)
class Settings:
    width: int = 64
    sims: int = 600
    alpha: float = 0.004
    replays: int = 32
    balance: int = 2
    imitation: float = 1.0

    def __post_init__(self) -> None:
        require("width", self.width, 1, weights.WIDEST)
        require("sims", self.sims, 50, 100_000)
        require("alpha", self.alpha, 1e-6, 1)
        require("replays", self.replays, 1, 1000)
        require("balance", self.balance, 0, self.replays)
        require("imitation", self.imitation, 0, 100)


class RaveLearner(BaseLearner[Settings]):
    def __init__(self, config: RunConfig) -> None:
        if config.opponents:
            raise SettingError(
                advice(
                    "rave learns from its own games alone. Leave out --against, or use --learner ntuple.",
                    page=tr("This learner plays only itself. Choose Itself as the opponent, or another learner."),
                )
            )
        super().__init__(config, settings_for(Settings, "rave", config, ("width",)))
        assert isinstance(config.game.rules, Go)
        self.rules, earlier = config.game.rules, config.earlier
        self.learned = weights.stored(earlier) if earlier else weights.untrained(self.options.width, config.seed)
        self.policy, self.fitted = self.learned.policy(), self.learned.policy(1.0)
        sample, trees = slopes.sample_type(self.rules.area, self.rules.players), config.budget.threads * _TREE_MEMORY
        self._check_memory(trees + _FEWEST_SAMPLES * sample.itemsize, "The trees and samples need", "threads")
        room = ((config.budget.memory or DEFAULT_MEMORY) - trees) // sample.itemsize
        self._samples, self._count = np.zeros(min(room, _MOST_SAMPLES), sample), 0
        self._moments = [np.zeros((2, *array.shape), np.float32) for array in self.learned]
        self._steps, self._lock = 0, threading.Lock()

    def arrays(self) -> dict[str, NDArray[Any]]:
        return self.learned._asdict()

    def engine(self, settings: GoSettings) -> GoEngine:
        return GoEngine(self.config.game, self.learned.network, self.policy, settings)

    def agent(self) -> GoEngine:
        return self.learned.engine(self.config.game, GoSettings())

    def examinee(self) -> GoEngine:
        return self.engine(GoSettings(sims=1, reuse=False))

    def workers(self, seed: int, quotas: Sequence[int]) -> Sequence["_Worker"]:
        return [_Worker(self, combine(seed, at)) for at in range(len(quotas))]

    def take(self, samples: NDArray[np.void]) -> None:
        """Once the replay buffer is full, a new sample replaces the oldest."""
        with self._lock:
            self._samples[np.arange(self._count, self._count + samples.size) % self._samples.size] = samples
            self._count += samples.size

    @property
    def recent(self) -> NDArray[np.void]:
        """The newer half of the samples."""
        count = self._count
        return self._samples[count // 2 : count] if count <= self._samples.size else self._samples

    def climb(self, found: Learned, progress: float) -> None:
        """A step of Adam along the slopes, which it clears. Damping holds back the weights of rare patterns."""
        with self._lock:
            self._steps += 1
            alpha, warmth = self.options.alpha * (1 - (1 - _LAST_ALPHA) * progress), 1 - _MEMORY**self._steps
            for array, slope, (mean, square), rate, damping in zip(
                self.learned, found, self._moments, _RATES, _DAMPING, strict=True
            ):
                mean += (1 - _MOMENTUM) * (slope + 1e-12 - mean)  # The speck keeps it from fading into subnormals.
                square += (1 - _MEMORY) * (slope * slope + 1e-12 - square)
                array += alpha * rate * mean / (np.sqrt(square / warmth) + damping)
                slope[:] = 0
            np.clip(self.learned.logits, -LARGEST_LOGIT, LARGEST_LOGIT, out=self.learned.logits)
            if self._steps % _MOVES_A_PUBLICATION == 0:
                if not self.learned.in_range():
                    raise diverged(self.options.alpha)
                publish(self.learned.logits, self.policy, weights.PLAYOUT_SHARPNESS)
                publish(self.learned.logits, self.fitted, 1.0)


class _Worker:
    def __init__(self, learner: RaveLearner, seed: int) -> None:
        rules, engine = (
            learner.rules,
            learner.engine(GoSettings(sims=learner.options.sims, greed=_GREED, memory=_TREE_MEMORY)),
        )
        self._learner, self._game = learner, SelfPlay(learner.config.game, engine, seed)
        self._slopes = Learned(*map(np.zeros_like, learner.learned))
        _, simulator, shared = setup_for(rules, Weights(learner.learned.network, learner.policy, 0.0))
        self._work = slopes.Study(
            arrays=simulator.new_arrays(rules, shared),
            fitted=learner.fitted,
            priors=self._slopes.network,
            playouts=self._slopes.logits,
            images=np.array([(*cells, rules.area) for cells in rules.geometry.symmetries()]),
            odds=np.zeros(rules.area + 1, np.float32),
            outcomes=np.zeros((slopes.PLAYOUTS + 1, rules.players, rules.area), np.float32),
            seeds=np.zeros(slopes.PLAYOUTS, np.uint64),
            firsts=np.zeros(rules.area + 1, np.int8),
            rng=stream(combine(seed, 1)),
        )
        self._study = compiled(
            slopes.study, simulator, slopes.Area(rules.area), purpose="the fitting of policies", allocates=False
        )
        self._study.prepare(self._work, learner.recent, 0, 0.0, 0)

    def learn(self, progress: float) -> StepResult:
        learner, options = self._learner, self._learner.options
        if finished := self._game.step():
            learner.take(finished[0])
        if (recent := learner.recent).size:
            self._study(self._work, recent, options.replays, options.imitation, options.balance)
            learner.climb(self._slopes, progress)
        return StepResult(1, [finished[1]] if finished else [], [])


RAVE = LearnerKind(
    "rave",
    RaveLearner,
    weights.load,
    threads=True,
    alone=True,
    fits=lambda trained_on, rules: True,
    compact=weights.compacted,
)
