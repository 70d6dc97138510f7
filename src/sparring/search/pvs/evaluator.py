"""The pattern evaluation of a game's features, as the search's evaluator."""

from typing import Any

import numpy as np

from sparring.core.random import signed, unsigned
from sparring.core.rules import Rules
from sparring.evaluation import patterns
from sparring.jit.simd import Lanes
from sparring.search.pvs.board import Evaluator
from sparring.search.pvs.scores import LOGIT, clamped
from sparring.search.pvs.stack import Search


class PatternEvaluator(Evaluator):
    lanes: Lanes

    exact = False

    def new_arrays(self, weights: patterns.Weights) -> patterns.Accumulators:
        return patterns.new_accumulators(weights)

    def refresh(self, search: Search) -> None:
        patterns.refresh(self.lanes, search.evaluation)

    def see(self, rules: Rules, search: Search, frame: np.void) -> int:
        """Write the position's features, and return the seat that sees them so."""
        rules.features(search.board[unsigned(frame["level"])], signed(frame["seat"]), search.evaluation.features)
        return signed(frame["seat"])

    def evaluate(self, rules: Rules, board: Any, search: Search, frame: np.void) -> int:
        return clamped(LOGIT * patterns.evaluate(self.lanes, search.evaluation, self.see(rules, search, frame)))

    def record(self, rules: Rules, board: Any, search: Search, frame: np.void, sample: np.void) -> None:
        sample["seat"], kept = self.see(rules, search, frame), search.evaluation
        for feature in range(kept.features.size):
            sample["features"][feature] = min(max(kept.features[feature], 0), kept.weights.lookup.steps.shape[1] - 1)
