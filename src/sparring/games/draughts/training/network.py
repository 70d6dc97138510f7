"""The `patterns` learner in draughts, whose patterns are windows over the men."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Game
from sparring.core.random import Stream
from sparring.games.draughts.engine import DraughtsEngine, DraughtsSettings
from sparring.games.draughts.evaluation import Evaluation, Shape, Window, new_tables
from sparring.games.draughts.rules import variant_of
from sparring.games.draughts.search.board import setup_for
from sparring.games.draughts.tablebase.files import tablebase_for
from sparring.games.draughts.training import fitting
from sparring.jit.kernels import compiled
from sparring.learn.patterns import settings as generic
from sparring.learn.patterns.learner import kind_for
from sparring.learn.patterns.network import Network
from sparring.search.pvs.board import Setup
from sparring.search.pvs.engine import Engine


@dataclass(frozen=True)
class Settings(generic.Settings):
    width: int = 64
    nodes: int = 300
    deepen: int = 0
    lambda_: float = 0.6
    alpha: float = 0.12
    replays: int = 8
    book: float = 0.03
    window: Window = 8
    tables: Literal[0, 2, 3, 4, 5] = 4


@dataclass(frozen=True)
class LargeSettings(Settings):
    """On 10x10 there are more windows, and a lead takes longer to tell."""

    width: int = 32
    nodes: int = 400
    lambda_: float = 0.85


class WindowNetwork(Network):
    fixed = "window", "width"
    engine_class, engine_settings = DraughtsEngine, DraughtsSettings
    sample = np.dtype(
        [("mine", np.int64), ("theirs", np.int64), ("kings", np.int64), ("colour", np.int32), ("score", np.float32)]
    )

    @classmethod
    def settings_in(cls, game: Game) -> type[Settings]:
        return LargeSettings if variant_of(game.rules).squares.large else Settings

    @property
    def _shape(self) -> Shape:
        return Shape(variant_of(self.game.rules).squares, self.settings.window, self.settings.width)

    def new_setup(self) -> Setup:
        return setup_for(self.game.rules, Evaluation(self._shape, new_tables(self._shape)))

    def start_training(self, earlier: Setup | None, seed: int) -> None:
        self._weights = fitting.new_weights(self._shape, earlier.weights if earlier else None, seed)
        self._fit = compiled(fitting.fit, self._shape, purpose="the fitting of patterns", allocates=False)
        self.floats = [self._weights.rows, self._weights.output]

    def fit(self, samples: NDArray[np.void], steps: int, alpha: float, rng: Stream) -> float:
        return self._fit(self._weights, samples, steps, alpha, rng)

    def publish(self, setup: Setup) -> None:
        fitting.publish(self._shape, self._weights, setup.weights)

    def for_self_play(self, setup: Setup) -> Setup:
        return setup._replace(tablebase=tablebase_for(variant_of(self.game.rules), self.settings.tables))

    def book_writer(self, setup: Setup, settings: Mapping[str, object]) -> Engine:
        return self.engine(setup, {}, {"tables": self.settings.tables, **settings})


PATTERNS = kind_for(WindowNetwork)
