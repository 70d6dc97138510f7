"""The `zero` learner: AlphaZero (Silver and others, 2018), with a value for each seat and Gumbel root search."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from sparring.core.agent import Entrant, too_long
from sparring.core.errors import SettingError
from sparring.core.kernels import compiled
from sparring.core.position import Game
from sparring.core.rules import Rules
from sparring.core.settings import build, require
from sparring.core.steps import new_states
from sparring.core.units import write_size
from sparring.formats.agent_file import AgentFile
from sparring.learn import settling
from sparring.learn.desk import DeskWorker
from sparring.learn.learner import DEFAULT_MEMORY, Course, Lesson
from sparring.learn.neural import self_play
from sparring.learn.neural.gumbel import new_searches, search_size
from sparring.learn.neural.learner import NeuralLearner, Play, require_torch
from sparring.learn.neural.replay import Column, Rows, new_rows, row_size
from sparring.learn.neural.self_play import ENDED, IDLE, NEW, TOO_LONG, WAITING, Hall, Trails
from sparring.learn.neural.settings import FIXED, NeuralSettings
from sparring.learn.neural.storage import stored_net
from sparring.learn.sizing import size_up
from sparring.search.neural.guided import Guided
from sparring.search.neural.network import new_mind, think_all
from sparring.search.valued.puct import PuctSettings

if TYPE_CHECKING:
    from torch import Tensor

    from sparring.learn.neural.trainer import Trainer

_LONGEST_TRAIL, _LONGEST_OPENING = 512, 12
_LEAST_LAMBDA, _LAMBDA_STEPS = 0.7, 7
_CPU_GAMES, _GPU_GAMES = 8, 256  # At once, on each thread.
_CPU_ROUNDS = 8  # Of questions to the network in a slice.
_GAMES_A_TABLE = 8  # With a budget in games, the later ones should gain from what the earlier ones taught.


@dataclass(frozen=True)
class Settings(NeuralSettings):
    sims: int = 32
    candidates: int = 16
    lambda_: float | None = None
    opening: int | None = None
    parallel: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require("sims", self.sims, 2, 2000)
        require("candidates", self.candidates, 2, 1000)
        require("lambda", self.lambda_, 0, 1)
        require("opening", self.opening, 0, 1000)
        require("parallel", self.parallel, 1, 16_384)

    def for_length(self, decisions: float) -> Settings:
        """In a long game, the result would take too long to creep back to the start by short steps."""
        lambda_ = round(max(_LEAST_LAMBDA, 1 - _LAMBDA_STEPS / max(decisions, 1)), 2)
        return settling.with_defaults(self, {"lambda_": lambda_, "opening": min(int(decisions / 3), _LONGEST_OPENING)})


def _columns(rules: Rules) -> dict[str, Column]:
    features, policy = (
        Column(np.int16, len(rules.feature_ranges), "features"),
        Column(np.int16, rules.actions, "actions"),
    )
    return dict(zip(Trails._fields, (features, policy, Column(np.float32, rules.seats, "other")), strict=True))


class Zero(NeuralLearner):
    def __init__(self, course: Course) -> None:
        rules, columns = course.game._rules, _columns(course.game._rules)
        own = settling.settle(Settings, "zero", course, FIXED).for_game(rules, columns)
        own = own.for_length(size_up(course.game).decisions)
        require_torch()
        super().__init__(course, own, rules.seats, columns)
        self._own, self._trail = own, min(rules.max_plies, _LONGEST_TRAIL)
        each = course.budget.threads * (search_size(rules, own.sims) + self._trail * row_size(columns))
        room = (course.budget.memory or DEFAULT_MEMORY) // each
        self._parallel = own.parallel or min(_CPU_GAMES if self.device.type == "cpu" else _GPU_GAMES, max(room, 1))
        if self._parallel > room:
            raise SettingError(
                f"These searches need {write_size(self._parallel * each)}. Give more memory, or less parallel or sims."
            )

    def weights(self) -> list[NDArray[np.float32]]:
        return [trainer.weights() for trainer in self.trainers]

    def adopt(self, weights: Sequence[NDArray[np.float32]]) -> None:
        for index, own in enumerate(weights):
            self.trainers[index].load(own)
            self._packing.fill(index, own)

    def agent(self) -> Guided:
        return Guided(self.course.game, self.net, PuctSettings())

    def examinee(self) -> Guided:
        return Guided(self.course.game, self.net, PuctSettings(depth=1))

    def _loss(self, trainer: Trainer, batch: Mapping[str, Tensor], weights: Tensor) -> Tensor:
        from sparring.learn.neural.losses import zero_loss

        return zero_loss(trainer.plan, batch, weights)

    def _player(self, opponents: Sequence[Entrant], seed: int, quota: int) -> Play:
        if not opponents:
            return _SelfPlay(self, self._hall(min(self._parallel, 1 + quota // _GAMES_A_TABLE), seed), quota).play
        hall, method = self._hall(1, seed), self_play.AgainstOthers()
        desk = DeskWorker(self.course.game, method, hall, opponents, seed=seed, quota=quota, plies=1)
        return lambda progress: (desk.learn(progress), *_collect(hall))

    def _hall(self, games: int, seed: int) -> Hall:
        own, rules = self._own, self.course.game._rules
        tables, states = np.zeros(games, self_play.TABLE), new_states(rules, games + 1)
        tables["opening"], tables["lambda"], states[:] = own.opening, own.lambda_, rules.start()
        searches = new_searches(rules, self.net, games, own.sims, own.candidates, seed)
        trails, seats = Trails(**new_rows(self.columns, games, self._trail)), np.zeros((games, self._trail), np.int64)
        return Hall(self.net, new_mind(self.net), searches, tables, states, trails, seats)


class _SelfPlay:
    """On a CPU the compiled network answers, since it is the faster there. On a GPU, PyTorch does."""

    def __init__(self, learner: Zero, hall: Hall, quota: int) -> None:
        self._learner, self._hall, self._unstarted, game = learner, hall, quota, learner.course.game
        self._on_cpu = learner.device.type == "cpu"
        self._play_all = compiled(self_play.play_all, game._rules, purpose=f"self-play for {game}")
        self._play_all.prepare(hall)
        self._answer()

    def play(self, progress: float) -> tuple[Lesson, Rows, NDArray[np.int64]]:
        hall, status, decisions = self._hall, self._hall.tables["status"], 0
        starting = np.flatnonzero(status == IDLE)[: self._unstarted]
        status[starting], self._unstarted = NEW, self._unstarted - starting.size
        for _ in range(_CPU_ROUNDS if self._on_cpu else 1):
            decisions += self._play_all(hall)
            self._answer()
        if (status == TOO_LONG).any():
            raise too_long(self._learner.course.game)
        return Lesson(decisions, hall.tables["score"][status == ENDED].tolist(), []), *_collect(hall)

    def _answer(self) -> None:
        hall, searches, trainers = self._hall, self._hall.searches, self._learner.trainers
        seats = np.where(hall.tables["status"] == WAITING, searches.stages["mover"], -1)
        if self._on_cpu:
            think_all(hall.net, hall.mind, searches.features, seats, searches.outputs)
            return
        inputs, sets = self._learner.inputs(searches.features), seats % len(trainers)
        for index, trainer in enumerate(trainers):  # Every game is asked about, since a GPU likes batches of one size.
            searches.outputs[sets == index] = trainer.outputs(inputs)[sets == index]


def _collect(hall: Hall) -> tuple[Rows, NDArray[np.int64]]:
    """The rows and seats of the games that have ended, whose tables are then free."""
    tables = hall.tables
    ended = np.flatnonzero(tables["status"] == ENDED)
    games, steps = np.nonzero(np.arange(hall.seats.shape[1]) < tables["decisions"][ended, None])
    tables["status"][ended], tables["decisions"][ended] = IDLE, 0
    rows = {name: column[ended[games], steps] for name, column in hall.trails._asdict().items()}
    return rows, hall.seats[ended[games], steps]


def agent_from(file: AgentFile, game: Game, given: Mapping[str, object]) -> Guided:
    net = stored_net(file, game, settling.stored(Settings, file), game.seats)
    return Guided(game, net, build(PuctSettings, "agent", given))
