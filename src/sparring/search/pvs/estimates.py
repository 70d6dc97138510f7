"""The engine over a user's own function of a position's features, which is compiled into it."""

import contextlib
import math
import statistics
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.agent import MoveValue
from sparring.core.position import Game, Move, Position
from sparring.core.random import below, signed, stream, unsigned
from sparring.core.rules import CHANCE, Rules
from sparring.jit import diagnostics
from sparring.jit.kernels import compiled
from sparring.search.pvs.board import Evaluator, SearchBoard, Setup
from sparring.search.pvs.engine import Engine, EngineSettings
from sparring.search.pvs.pruning import USUAL_MARGINS
from sparring.search.pvs.scores import LOGIT, clamped
from sparring.search.pvs.stack import Search
from sparring.util.errors import AgentError, GameError, SettingError
from sparring.util.user_calls import call, numbers, wrong
from sparring.util.user_code import Fault, cause

Estimate = Callable[[NDArray[np.int64]], float]

_SAMPLES = 300
_SPREAD = 2 * LOGIT  # About that of a learned evaluation over random games, which the pruning margins suit.
_OTHERWISE = "Write evaluate(positions) in place of estimate."


class Scale(NamedTuple):
    features: NDArray[np.int64]
    level: float  # What the function gives where neither seat is ahead.
    factor: float


class EstimateEvaluator(Evaluator):
    exact = False
    bounds_checks = True

    @staticmethod
    def estimate(features: NDArray[np.int64]) -> float:
        raise NotImplementedError

    def new_arrays(self, weights: Scale) -> Scale:
        return weights._replace(features=weights.features.copy())

    def evaluate(self, rules: Rules, board: Any, search: Search, frame: np.void) -> int:
        scale = search.evaluation
        rules.features(search.board[unsigned(frame["level"])], signed(frame["seat"]), scale.features)
        value = float(self.estimate(scale.features))
        if not math.isfinite(value):
            raise FloatingPointError
        return clamped((value - scale.level) * scale.factor)


def estimate_once(evaluator: EstimateEvaluator, features: NDArray[np.int64]) -> float:
    return float(evaluator.estimate(features))


class EstimateEngine(Engine):
    """It blames the user's line for what the compiled function raises."""

    @classmethod
    def of(cls, game: Game, estimate: Estimate, settings: EngineSettings) -> "EstimateEngine":
        scale = _scale(game, estimate)
        members = {"estimate": staticmethod(estimate), "__module__": estimate.__module__}
        evaluator = type("Estimate", (EstimateEvaluator,), members)()
        try:
            compiled(estimate_once, evaluator, purpose="your evaluation").prepare(scale.features)
        except GameError as error:
            raise AgentError(str(error)) from error
        return cls(game, Setup(game.rules, SearchBoard(), evaluator, scale, np.array(USUAL_MARGINS)), {}, settings)

    def choose(self, position: Position) -> Move:
        with self._blaming():
            return super().choose(position)

    def analyse(self, position: Position) -> list[MoveValue]:
        with self._blaming():
            return super().analyse(position)

    @contextlib.contextmanager
    def _blaming(self) -> Iterator[None]:
        evaluator: Any = self._setup.evaluator
        try:
            yield
        except (Fault, FloatingPointError, GameError) as error:
            fault = error.__cause__ if isinstance(error, GameError) else error
            if isinstance(fault, FloatingPointError):
                raise wrong(evaluator.estimate, "returned NaN or infinity. Return a number.") from error
            if isinstance(fault, Fault) and (place := diagnostics.locate_fault(fault, evaluator)):
                raise AgentError(f"estimate() raised {cause(fault)} ({place}). Mend that line.") from error
            raise


def _scale(game: Game, estimate: Estimate) -> Scale:
    """From both seats' views of positions in random games, so that the function may count in any unit."""
    if game.seats != 2:
        raise SettingError(f"The engine plays only games of two seats, and {game} has {game.seats}. {_OTHERWISE}")
    position, rng, values = game.start(), stream(0), []
    features = np.zeros(len(game.rules.feature_ranges), np.int64)
    for _ in range(_SAMPLES):
        if position.turn == CHANCE:
            raise SettingError(f"The engine plays only games without chance, and {game} has chance. {_OTHERWISE}")
        for seat in range(2):
            game.rules.features(position._state, seat, features)
            value = numbers(estimate, "value", call(estimate, features))
            if value.shape or np.isinf(value):
                raise wrong(estimate, f"returned {value}. Return one number.")
            values.append(float(value))
        position = position.play(position.moves()[below(rng, len(position.moves()))])
        position = game.start() if position.over else position
    return Scale(features, statistics.fmean(values), _SPREAD / (statistics.pstdev(values) or 1))
