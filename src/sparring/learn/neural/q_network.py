"""The `mlp` and `dqn` learners: deep Q-learning (Mnih and others, 2015). They differ only in their default network.

A transition runs from one of a seat's decisions to its next, or to the end of the game. Where a point is shared, a win
is worth 1 and an equal share 0. Points are counted in units of what a random player makes in a game.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.agent import Entrant
from sparring.core.lanes import Floats
from sparring.core.position import Game
from sparring.core.randomness import below, signed, uniform
from sparring.core.rules import Rules, State
from sparring.core.settings import build, require
from sparring.core.steps import action_of
from sparring.formats.agent_file import AgentFile, damaged
from sparring.learn import settling
from sparring.learn.desk import Desk, DeskWorker, Method
from sparring.learn.learner import Course, Lesson
from sparring.learn.neural.learner import NeuralLearner, Play, require_torch
from sparring.learn.neural.replay import Column, Rows, new_rows
from sparring.learn.neural.settings import FIXED, NeuralSettings
from sparring.learn.neural.storage import stored_net
from sparring.learn.sizing import size_up
from sparring.search.limits import ignore_limits
from sparring.search.neural.network import Mind, Net, new_mind, see, think
from sparring.search.neural.q_player import QNetworkPlayer

if TYPE_CHECKING:
    from torch import Tensor

    from sparring.learn.neural.trainer import Trainer

EPSILON, MASKS, UNIT, WRITTEN = range(4)
NO_ACTION = -1
_PLIES_A_SLICE = 32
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
    """The replay's columns. No action is allowed once the game is over."""

    features: NDArray[np.int16]
    action: NDArray[np.int32]
    reward: Floats
    next: NDArray[np.int16]
    allowed: NDArray[np.uint8]


class Kit(NamedTuple):
    net: Net
    mind: Mind
    dials: NDArray[np.float64]
    open: Transitions  # Each seat's last decision, with the score that it had then in place of the reward.
    done: Transitions
    seats: NDArray[np.int64]  # Of those that are done.


class DeepQ(Method):
    def choose(self, rules: Rules, kit: Kit, desk: Desk, seat: int, count: int) -> int:
        state, dials, features = desk.states[0], kit.dials, kit.mind.features
        see(rules, kit.net, state, seat, features)
        if kit.open.action[seat, 0] != NO_ACTION:
            row = close(kit, seat, (points(rules, state, seat) - kit.open.reward[seat, 0]) / dials[UNIT])
            for index in range(features.size):
                kit.done.next[row, index] = features[index]
            for index in range(count if dials[MASKS] else rules.actions):
                kit.done.allowed[row, action_of(rules, state, desk.moves[index]) if dials[MASKS] else index] = 1
        for index in range(features.size):
            kit.open.features[seat, index] = features[index]
        pick = below(desk.chance, count)
        if uniform(desk.chance) >= dials[EPSILON]:
            pick = self.greedy(rules, kit, desk, seat, count)
        kit.open.action[seat, 0] = action_of(rules, state, desk.moves[pick])
        kit.open.reward[seat, 0] = points(rules, state, seat)
        return pick

    def greedy(self, rules: Rules, kit: Kit, desk: Desk, seat: int, count: int) -> int:
        """The best legal move. Without masks, the network is punished if it likes an illegal action better."""
        think(kit.net, kit.mind, seat % len(kit.net.weights))
        pick, best, values = 0, -math.inf, kit.mind.outputs
        for index in range(count):
            value = values[action_of(rules, desk.states[0], desk.moves[index])]
            pick, best = index if value > best else pick, max(value, best)
        if not kit.dials[MASKS] and values[: rules.actions].max() > best:
            kit.open.action[seat, 0] = values[: rules.actions].argmax()
            close(kit, seat, _ILLEGAL_REWARD)
        return pick

    def finish(self, rules: Rules, kit: Kit, desk: Desk) -> None:
        for seat in range(rules.seats):
            if kit.open.action[seat, 0] != NO_ACTION:
                par = 1 / rules.seats if rules._shares_point else kit.open.reward[seat, 0]
                close(kit, seat, (rules.score(desk.states[0], seat) - par) / kit.dials[UNIT])


def points(rules: Rules, state: State, seat: int) -> float:
    """Those of an unfinished game."""
    return 0.0 if rules._shares_point else float(rules.score(state, seat))


def close(kit: Kit, seat: int, reward: float) -> int:
    """Write the seat's open transition as one that ends the game, and return its row."""
    row, done = signed(kit.dials[WRITTEN]), kit.done
    for index in range(done.features.shape[1]):
        done.features[row, index] = done.next[row, index] = kit.open.features[seat, index]
    done.action[row, 0], done.reward[row, 0], done.allowed[row], kit.seats[row] = (
        kit.open.action[seat, 0],
        reward,
        0,
        seat,
    )
    kit.open.action[seat, 0], kit.dials[WRITTEN] = NO_ACTION, row + 1
    return row


def _columns(rules: Rules) -> dict[str, Column]:
    features = Column(np.int16, len(rules.feature_ranges), "features")
    action, reward = Column(np.int32, 1, "action"), Column(np.float32, 1, "other")
    columns = features, action, reward, features, Column(np.uint8, rules.actions, "actions")
    return dict(zip(Transitions._fields, columns, strict=True))


class QNetwork(NeuralLearner):
    def __init__(self, name: str, course: Course) -> None:
        game, rules = course.game, course.game._rules
        if course.earlier is None:
            preset = _PRESETS[name, build(Settings, name, course.settings).preset]
            course = course._replace(settings=preset | dict(course.settings))
        self._own = settling.settle(Settings, name, course, (*FIXED, "preset")).for_game(rules, _columns(rules))
        usual = 1 - 1 / rules.seats if rules._shares_point else size_up(game).points
        self._unit = _stored_unit(course.earlier) if course.earlier else usual or 1.0
        require_torch()
        super().__init__(course, self._own, 1, _columns(rules))

    def arrays(self) -> dict[str, NDArray[Any]]:
        return super().arrays() | {"unit": np.array([self._unit])}

    def agent(self) -> QNetworkPlayer:
        return QNetworkPlayer(self.course.game, self.net, self._unit)

    examinee = agent

    @property
    def _target_every(self) -> int:
        return self._own.target

    def _loss(self, trainer: Trainer, batch: Mapping[str, Tensor], weights: Tensor) -> Tensor:
        from sparring.learn.neural.losses import q_loss

        return q_loss(trainer.plan, batch, self._own.gamma, trainer.target if self._own.target else None, weights)

    def _player(self, opponents: Sequence[Entrant], seed: int, quota: int) -> Play:
        game, own = self.course.game, self._own
        room = 2 * _PLIES_A_SLICE + game.seats  # A move may also earn a punishment.
        waiting, done = Transitions(**new_rows(self.columns, game.seats)), Transitions(**new_rows(self.columns, room))
        waiting.action[:] = NO_ACTION
        dials = np.array([1, own.masks, self._unit, 0], np.float64)
        kit = Kit(self.net, new_mind(self.net), dials, waiting, done, np.zeros(room, np.int64))

        def tune(progress: float) -> None:
            dials[EPSILON] = max(own.epsilon, 1 - progress / _EXPLORING)

        desk = DeskWorker(game, DeepQ(), kit, opponents, seed=seed, quota=quota, plies=_PLIES_A_SLICE, tune=tune)

        def play(progress: float) -> tuple[Lesson, Rows, NDArray[np.int64]]:
            dials[WRITTEN] = 0
            lesson, count = desk.learn(progress), int(dials[WRITTEN])
            return lesson, {name: column[:count] for name, column in done._asdict().items()}, kit.seats[:count]

        return play


def _stored_unit(file: AgentFile) -> float:
    unit = file.arrays.get("unit", np.zeros(0))
    if unit.shape != (1,) or not 0 < unit[0] < math.inf:
        raise damaged(file.path, "the unit of its values is missing")
    return float(unit[0])


def agent_from(file: AgentFile, game: Game, given: Mapping[str, object]) -> QNetworkPlayer:
    ignore_limits(file.header.learner, given)
    return QNetworkPlayer(game, stored_net(file, game, settling.stored(Settings, file), 1), _stored_unit(file))
