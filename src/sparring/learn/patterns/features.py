"""The `patterns` learner in any game, whose patterns are tuples of the game's features."""

import math

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Game
from sparring.core.random import Stream
from sparring.core.rules import Rules
from sparring.evaluation import patterns
from sparring.evaluation.patterns import UNUSED, Layout
from sparring.formats.agent_file import AgentFile, damaged
from sparring.jit.kernels import compiled
from sparring.jit.simd import Lanes
from sparring.learn.patterns import fitting
from sparring.learn.patterns.layout import VALUES, lay_out, sample_of
from sparring.learn.patterns.learner import kind_for
from sparring.learn.patterns.network import Arrays, Network
from sparring.learn.patterns.settings import Settings
from sparring.search.pvs.board import SearchBoard, Setup
from sparring.search.pvs.evaluator import PatternEvaluator
from sparring.search.pvs.pruning import USUAL_MARGINS
from sparring.search.pvs.scores import LOGIT
from sparring.util.language import tr

_LOGITS_A_SPREAD = 4  # The usual margin of random games is worth so many logits.


class FeatureNetwork(Network):
    evaluator_class = PatternEvaluator

    def __init__(self, game: Game, settings: Settings, file: AgentFile | None) -> None:
        super().__init__(game, settings, file)
        self.layout, self.board = self.layout_and_board(file)
        self._index = patterns.index_of(self.layout)
        fields = [("score", np.float32), ("seat", np.uint8), ("features", np.uint8, (len(self.layout.codes),))]
        self.sample = np.dtype(fields, align=True)

    def layout_and_board(self, file: AgentFile | None) -> tuple[Layout, SearchBoard]:
        rules = self.game.rules
        if file:
            stored = file.arrays.get("unit", np.zeros(0))
            if stored.shape != (1,) or not 0 <= stored[0] < math.inf:
                raise damaged(file.path, tr("its unit of margin is impossible"))
            return self.stored_layout(file, len(rules.feature_ranges)), SearchBoard(float(stored[0]))
        seen, spread = sample_of(rules)
        has_margins = spread and not (type(rules).final_margin is Rules.final_margin and rules._shares_point)
        unit = 2.0 ** round(math.log2(_LOGITS_A_SPREAD * LOGIT / spread)) if has_margins else 0.0
        return lay_out(rules, seen), SearchBoard(unit)

    @staticmethod
    def stored_layout(file: AgentFile, features: int) -> Layout:
        """Compiled code checks no bounds, so every index that it can lead to is checked here."""
        layout = Layout(*(np.array(file.arrays.get(name, ())) for name in Layout._fields))
        tuples, tables, codes, stages = layout
        if not (
            all(array.dtype == np.int32 and array.size for array in layout)
            and (tuples.ndim, tables.shape, codes.ndim, stages.ndim) == (2, tuples.shape[:1], 2, 1)
            and len(codes) == features >= len(stages) - 1
            and UNUSED <= tuples.min() <= tuples.max() < features
            and tuples[:, 0].min() > UNUSED
            and 0 <= min(codes.min(), stages.min()) <= max(codes.max(), codes.shape[1] - 1, stages.max()) < VALUES
            and not codes[:, 0].any()
            and np.array_equal(np.unique(tables), np.arange(len(set(tables.tolist()))))
            and len({(table, *layout.radices(index)) for index, table in enumerate(tables)}) == tables.max() + 1
            and [sum(patterns.table_sizes(layout))] == list(file.arrays.get("rows", tables).shape[:1])
        ):
            raise damaged(file.path, tr("its patterns do not fit the game"))
        return layout

    def symmetries(self) -> list[tuple[int, ...]]:
        return [symmetry.features for symmetry in self.game.rules.symmetries]

    def layout_arrays(self) -> Arrays:
        return self.layout._asdict() | {"unit": np.array([float(self.board.unit)])}

    def new_setup(self) -> Setup:
        weights = patterns.new_weights(self.layout, self._index, self.settings.width)
        evaluator = self.evaluator_class(Lanes(self.settings.width))
        return Setup(self.game.rules, self.board, evaluator, weights, np.array(USUAL_MARGINS))

    def start_training(self, earlier: Setup | None, seed: int) -> None:
        weights, turns = (earlier or self.new_setup()).weights, np.array(self.symmetries(), np.int32)
        self._trainable = fitting.new_trainable(self.layout, weights, turns)
        if not earlier:
            fitting.randomise(self._trainable.output, seed, turned=type(self.game.rules).features is not Rules.features)
        self.floats = [self._trainable.rows, self._trainable.output]
        constants = Lanes(self.settings.width), fitting.Features(len(self.layout.codes))
        self._fit = compiled(fitting.fit, *constants, purpose="the fitting of patterns", allocates=False)

    def fit(self, samples: NDArray[np.void], steps: int, alpha: float, rng: Stream) -> float:
        return self._fit(self._trainable, samples, steps, alpha, self.board.unit > 0, rng)

    def publish(self, setup: Setup) -> None:
        fitting.publish(self.layout, self._trainable, setup.weights)


PATTERNS = kind_for(FeatureNetwork)
