"""The `mlp` and `dqn` learners: deep Q-learning (Mnih and others, 2015). They differ only in their default network.

A transition runs from one of a seat's decisions to its next, or to the end of the game. Where a point is shared, a win
is worth 1 and an equal share 0. Points are counted in units of what a random player makes in a game.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.agent import Entrant
from sparring.core.position import Game
from sparring.core.random import below, signed, uniform
from sparring.core.rules import Rules, State
from sparring.core.steps import action_of
from sparring.evaluation.neural import Activations, Net, forward, new_activations, read_features
from sparring.formats.agent_file import AgentFile, damaged
from sparring.jit.simd import Floats
from sparring.learn.learner import LearnerKind, RunConfig, StepResult
from sparring.learn.neural.learner import Loss, NeuralLearner, Play
from sparring.learn.neural.replay import Column, Rows, new_rows
from sparring.learn.neural.settings import FIXED, NeuralSettings
from sparring.learn.neural.storage import compacted, stored_net
from sparring.learn.self_play import Method, Rollout, SelfPlayWorker
from sparring.learn.settings import settings_for, stored_settings
from sparring.learn.sizing import size_up
from sparring.search.limits import ignore_limits
from sparring.search.q_player import QNetworkPlayer
from sparring.util.language import tr
from sparring.util.settings import build, require

EPSILON, MASKS, UNIT, WRITTEN = range(4)
NO_ACTION = -1
_PLIES = 32  # In a slice.
_EXPLORING = 0.2  # The part of the training over which epsilon falls from 1.
_ILLEGAL_REWARD = -1.0

_BARE = {"replay": 0, "target": 0, "masks": False, "symmetric": False, "batch": 32, "alpha": 0.0005}
_PRESETS: dict[tuple[str, str], dict[str, object]] = {
    ("mlp", "default"): {"network": "dense"},
    ("dqn", "default"): {},
    ("mlp", "original"): {"network": "dense", "layers": 4, "width": 500, **_BARE},
    ("dqn", "original"): {"network": "conv", "layers": 1, "width": 256, **_BARE},
}


@dataclass(frozen=True)
class Settings(NeuralSettings):
    preset: Literal["default", "original"] = "default"
    alpha: float = 0.001
    gamma: float = 0.95
    epsilon: float = 0.15
    target: int = 200
    masks: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        require("gamma", self.gamma, 0, 1)
        require("epsilon", self.epsilon, 0, 1)
        require("target", self.target, 0, 10**9)


class Transitions(NamedTuple):
    """The replay's columns. Each has a row for each transition. No action is allowed once the game is over."""

    features: NDArray[np.int16]
    action: NDArray[np.int32]
    reward: Floats
    next: NDArray[np.int16]
    allowed: NDArray[np.uint8]


class Model(NamedTuple):
    net: Net
    activations: Activations
    params: NDArray[np.float64]
    open: Transitions  # Each seat's last decision, with the score that it had then in place of the reward.
    done: Transitions
    seats: NDArray[np.int64]  # Of those that are done.


class DeepQ(Method):
    def choose(self, rules: Rules, model: Model, rollout: Rollout, seat: int, count: int) -> int:
        state, params, features = rollout.states[0], model.params, model.activations.features
        read_features(rules, model.net, state, seat, features)
        if model.open.action[seat, 0] != NO_ACTION:
            row = close(model, seat, (points(rules, state, seat) - model.open.reward[seat, 0]) / params[UNIT])
            for index in range(features.size):
                model.done.next[row, index] = features[index]
            for index in range(count if params[MASKS] else rules.actions):
                model.done.allowed[row, action_of(rules, state, rollout.moves[index]) if params[MASKS] else index] = 1
        for index in range(features.size):
            model.open.features[seat, index] = features[index]
        pick = below(rollout.rng, count)
        if uniform(rollout.rng) >= params[EPSILON]:
            pick = self.greedy(rules, model, rollout, seat, count)
        model.open.action[seat, 0] = action_of(rules, state, rollout.moves[pick])
        model.open.reward[seat, 0] = points(rules, state, seat)
        return pick

    def greedy(self, rules: Rules, model: Model, rollout: Rollout, seat: int, count: int) -> int:
        """The best legal move. Without masks, the network is penalised if it likes an illegal action better."""
        forward(model.net, model.activations, seat % len(model.net.weights))
        pick, best, values = 0, -math.inf, model.activations.outputs
        for index in range(count):
            value = values[action_of(rules, rollout.states[0], rollout.moves[index])]
            pick, best = index if value > best else pick, max(value, best)
        if not model.params[MASKS] and values[: rules.actions].max() > best:
            model.open.action[seat, 0] = values[: rules.actions].argmax()
            close(model, seat, _ILLEGAL_REWARD)
        return pick

    def finish(self, rules: Rules, model: Model, rollout: Rollout) -> None:
        for seat in range(rules.seats):
            if model.open.action[seat, 0] != NO_ACTION:
                par = 1 / rules.seats if rules._shares_point else model.open.reward[seat, 0]
                close(model, seat, (rules.score(rollout.states[0], seat) - par) / model.params[UNIT])


def points(rules: Rules, state: State, seat: int) -> float:
    """Those of an unfinished game."""
    return 0.0 if rules._shares_point else float(rules.score(state, seat))


def close(model: Model, seat: int, reward: float) -> int:
    """Write the seat's open transition as one that ends the game, and return its row."""
    row, done = signed(model.params[WRITTEN]), model.done
    for index in range(done.features.shape[1]):
        done.features[row, index] = done.next[row, index] = model.open.features[seat, index]
    done.action[row, 0], done.reward[row, 0] = model.open.action[seat, 0], reward
    done.allowed[row], model.seats[row] = 0, seat
    model.open.action[seat, 0], model.params[WRITTEN] = NO_ACTION, row + 1
    return row


def _columns(rules: Rules) -> dict[str, Column]:
    features = Column(np.int16, len(rules.feature_ranges), "features")
    action, reward = Column(np.int32, 1, "action"), Column(np.float32, 1, "other")
    columns = features, action, reward, features, Column(np.uint8, rules.actions, "actions")
    return dict(zip(Transitions._fields, columns, strict=True))


class QNetwork(NeuralLearner[Settings]):
    def __init__(self, name: str, config: RunConfig) -> None:
        game, rules = config.game, config.game.rules
        if config.earlier is None:
            preset = _PRESETS[name, build(Settings, name, config.settings).preset]
            config = config._replace(settings=preset | dict(config.settings))
        options = settings_for(Settings, name, config, (*FIXED, "preset")).for_game(rules, _columns(rules))
        usual = 1 - 1 / rules.seats if rules._shares_point else size_up(game).points
        self._unit = stored_unit(config.earlier) if config.earlier else usual or 1.0
        self._target_every = options.target
        super().__init__(config, options, 1, _columns(rules))

    def arrays(self) -> dict[str, NDArray[Any]]:
        return super().arrays() | {"unit": np.array([self._unit])}

    def agent(self) -> QNetworkPlayer:
        return QNetworkPlayer(self.config.game, self.net, self._unit)

    def _loss(self) -> Loss:
        from sparring.learn.neural.losses import q_loss

        return partial(q_loss, self.options.gamma, self.options.target > 0)

    def _player(self, opponents: Sequence[Entrant], seed: int, quota: int) -> Play:
        game, options = self.config.game, self.options
        room = 2 * _PLIES + game.seats  # A move may also earn a penalty.
        waiting, done = Transitions(**new_rows(self.columns, game.seats)), Transitions(**new_rows(self.columns, room))
        waiting.action[:] = NO_ACTION
        params = np.array([1, options.masks, self._unit, 0], np.float64)
        model = Model(self.net, new_activations(self.net), params, waiting, done, np.zeros(room, np.int64))

        def tune(progress: float) -> None:
            params[EPSILON] = max(options.epsilon, 1 - progress / _EXPLORING)

        worker = SelfPlayWorker(game, DeepQ(), model, opponents, seed=seed, quota=quota, plies=_PLIES, tune=tune)

        def play(progress: float) -> tuple[StepResult, Rows, NDArray[np.int64]]:
            params[WRITTEN] = 0
            result, count = worker.learn(progress), int(params[WRITTEN])
            return result, {name: column[:count] for name, column in done._asdict().items()}, model.seats[:count]

        return play


def stored_unit(file: AgentFile) -> float:
    unit = file.arrays.get("unit", np.zeros(0))
    if unit.shape != (1,) or not 0 < unit[0] < math.inf:
        raise damaged(file.path, tr("the unit of its values is missing"))
    return float(unit[0])


def agent_from(file: AgentFile, game: Game, given: Mapping[str, object]) -> QNetworkPlayer:
    ignore_limits(file.header.learner, given)
    return QNetworkPlayer(game, stored_net(file, game, stored_settings(Settings, file), 1), stored_unit(file))


MLP = LearnerKind(
    "mlp", partial(QNetwork, "mlp"), agent_from, threads=True, learns_points=True, searches=False, compact=compacted
)
DQN = MLP._replace(name="dqn", start=partial(QNetwork, "dqn"))
