"""The `q-table` learner: Q-learning (Watkins, 1989), with a value for each position and move.

A value is the mover's score still to come. After each game, every move's value is moved towards its reward plus the
best value at the same seat's next turn, from the last move back to the first.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.agent import MoveValue, best_first, choices
from sparring.core.position import Game, Move, Position
from sparring.core.random import below, signed, uniform
from sparring.core.rules import Rules
from sparring.formats.agent_file import AgentFile
from sparring.learn.learner import LearnerKind, RunConfig
from sparring.learn.self_play import LONGEST_TRAJECTORY, Method, Rollout
from sparring.learn.settings import settings_for, stored_settings
from sparring.learn.tabular import store
from sparring.learn.tabular.learner import TabularLearner, read
from sparring.learn.tabular.store import MISSING, Query, Store, look_up, new_query, slot_for
from sparring.search.baselines import Random
from sparring.search.limits import ignore_limits
from sparring.util.settings import require

ALPHA, GAMMA, EPSILON, INITIAL, SHARED, LENGTH = range(6)
_LAST_ALPHA = 0.1  # The part of alpha that is left at the end of training.

STEP = np.dtype(
    [("slot", np.int64), ("seat", np.int64), ("score", np.float64), ("others", np.float64), ("explored", np.bool_)],
    align=True,
)


@dataclass(frozen=True)
class Settings:
    alpha: float = 0.3
    gamma: float = 1.0
    epsilon: float = 0.2
    initial: float | None = None
    symmetric: bool = True
    shared: bool = True

    def __post_init__(self) -> None:
        require("alpha", self.alpha, 1e-6, 1)
        require("gamma", self.gamma, 0, 1)
        require("epsilon", self.epsilon, 0, 1)
        require("initial", self.initial, -1e9, 1e9)


class Model(NamedTuple):
    store: Store
    query: Query
    params: NDArray[np.float64]
    trajectory: NDArray[np.void]  # The game's moves. `others` is the best value among the moves not made.
    next_turn: NDArray[np.float64]  # (seats, 2): the score and the best value at a seat's next turn. That may be NaN.


class QLearning(Method):
    def choose(self, rules: Rules, model: Model, rollout: Rollout, seat: int, count: int) -> int:
        state, params = rollout.states[0], model.params
        position = look_up(rules, model.store, model.query, state, seat, params[SHARED] != 0, rollout.moves, count)
        best, ties = -np.inf, 0
        for index in range(count):
            best, ties = max(best, value_of(model, index)), 0 if value_of(model, index) > best else ties
            ties += value_of(model, index) == best
        pick = below(rollout.rng, count)
        if uniform(rollout.rng) >= params[EPSILON]:
            pick, ties = -1, 1 + below(rollout.rng, ties)
            while ties:
                pick += 1
                ties -= value_of(model, pick) == best
        if params[LENGTH] < LONGEST_TRAJECTORY:
            step = model.trajectory[signed(params[LENGTH])]
            params[LENGTH] += 1
            step["seat"], step["score"], step["explored"] = seat, rules.score(state, seat), value_of(model, pick) < best
            step["slot"], step["others"] = slot_for(model.store, model.query, position, pick, params[INITIAL]), -np.inf
            for index in range(count):
                if model.query.tags[index] != model.query.tags[pick] or step["slot"] == MISSING:
                    step["others"] = max(step["others"], value_of(model, index))
        return pick

    def finish(self, rules: Rules, model: Model, rollout: Rollout) -> None:
        values, next_turn, params = model.store.values, model.next_turn, model.params
        for seat in range(rules.seats):
            next_turn[seat, 0], next_turn[seat, 1] = rules.score(rollout.states[0], seat), 0.0
        for index in range(signed(params[LENGTH]) - 1, -1, -1):
            step = model.trajectory[index]
            seat, slot, best = step["seat"], step["slot"], step["others"]
            if slot != MISSING:
                if not np.isnan(next_turn[seat, 1]):
                    target = next_turn[seat, 0] - step["score"] + params[GAMMA] * next_turn[seat, 1]
                    values[slot] += params[ALPHA] * (target - values[slot])
                best = max(best, values[slot])
            # A seat must not learn to count on the blunders that the others make only to explore.
            for other in range(rules.seats if step["explored"] else 0):
                next_turn[other, 1] = np.nan
            next_turn[seat, 0], next_turn[seat, 1] = step["score"], best
        params[LENGTH] = 0


def value_of(model: Model, index: int) -> float:
    slot = model.query.slots[index]
    return float(model.params[INITIAL]) if slot == MISSING else float(model.store.values[slot])


def _par(rules: Rules) -> float:
    """The value of a move that nothing is known about."""
    return 1 / rules.seats if rules._shares_point else 0.0


class QTable(TabularLearner[Settings]):
    def __init__(self, config: RunConfig) -> None:
        options = settings_for(Settings, "q-table", config, ("symmetric", "shared"))
        super().__init__(config, options, QLearning(), np.float32)

    def _model(self) -> Model:
        options, rules = self.options, self.config.game.rules
        initial = np.float32(_par(rules) if options.initial is None else options.initial)
        params = np.array([options.alpha, options.gamma, options.epsilon, initial, options.shared, 0], np.float64)
        trajectory, next_turn = np.zeros(LONGEST_TRAJECTORY, STEP), np.zeros((rules.seats, 2))
        return Model(self.store, new_query(rules, options.symmetric), params, trajectory, next_turn)

    def _tune(self, model: Model, progress: float) -> None:
        model.params[ALPHA] = self.options.alpha * (1 - (1 - _LAST_ALPHA) * progress)

    def agent(self) -> "QPlayer":
        return QPlayer(self.config.game, self.store, self.options)


class QPlayer(Random):
    """Plays the move with the highest value, and of equals any."""

    def __init__(self, game: Game, entries: Store, settings: Settings) -> None:
        super().__init__()
        self._game, self._store, self._settings = game, entries, settings
        self._query = new_query(game.rules, settings.symmetric)

    def spawn(self) -> "QPlayer":
        return QPlayer(self._game, self._store, self._settings)

    def choose(self, position: Position) -> Move:
        ranked = self.analyse(position)
        return ranked[below(self._stream, sum(value == ranked[0].value for _, value in ranked))].move

    def analyse(self, position: Position) -> list[MoveValue]:
        moves, score = choices(position, self._game), position.scores[position.turn]
        _, values = read(self._store, self._query, position, self._settings.shared, _par(self._game.rules))
        return best_first(moves, [score + value for value in values])


def agent_from(file: AgentFile, game: Game, given: Mapping[str, object]) -> QPlayer:
    ignore_limits(file.header.learner, given)
    return QPlayer(game, store.stored(file, np.float32), stored_settings(Settings, file))


Q_TABLE = LearnerKind("q-table", QTable, agent_from, learns_points=True, searches=False, sees="key")
