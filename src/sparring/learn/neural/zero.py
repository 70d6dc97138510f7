"""The `zero` learner: AlphaZero (Silver and others, 2018), with a value for each seat and Gumbel root search."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.agent import Entrant, too_long
from sparring.core.position import Game
from sparring.core.rules import Rules
from sparring.core.steps import new_states
from sparring.formats.agent_file import AgentFile
from sparring.jit.kernels import compiled
from sparring.learn.learner import DEFAULT_MEMORY, LearnerKind, RunConfig, StepResult
from sparring.learn.neural import self_play
from sparring.learn.neural.cache import new_cache
from sparring.learn.neural.gumbel import new_searches, search_size
from sparring.learn.neural.learner import Loss, NeuralLearner, Play
from sparring.learn.neural.plan import Plan
from sparring.learn.neural.replay import Column, Rows, new_rows, row_size
from sparring.learn.neural.self_play import ENDED, IDLE, NEW, TOO_LONG, WAITING, Pool, Trajectories
from sparring.learn.neural.settings import FIXED, NeuralSettings
from sparring.learn.neural.storage import compacted, stored_net
from sparring.learn.self_play import SelfPlayWorker
from sparring.learn.settings import settings_for, stored_settings, with_defaults
from sparring.learn.sizing import board_of, feature_caps, size_up
from sparring.search.mcts.neural import NeuralPuct, NeuralPuctSettings
from sparring.util.errors import SettingError
from sparring.util.settings import build, require

_LONGEST_TRAJECTORY, _LONGEST_OPENING = 512, 12
_LEAST_LAMBDA, _LAMBDA_STEPS = 0.7, 7
_ON_A_BOARD = {"layers": 3, "width": 16, "alpha": 0.005, "ownership": 1.0}
_CPU_GAMES, _GPU_GAMES = 8, 256  # At once, on each thread.
_CPU_ROUNDS = 32  # Of simulations in each game, in a slice.
_GAMES_A_SLOT = 8  # With a budget in games, the later ones should gain from what the earlier ones taught.


@dataclass(frozen=True)
class Settings(NeuralSettings):
    sims: int = 32
    candidates: int = 16
    lambda_: float | None = None
    opening: int | None = None
    parallel: int | None = None
    ownership: float | None = None
    tactics: bool | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        require("sims", self.sims, 2, 2000)
        require("candidates", self.candidates, 2, 1000)
        require("lambda", self.lambda_, 0, 1)
        require("opening", self.opening, 0, 1000)
        require("parallel", self.parallel, 1, 16_384)
        require("ownership", self.ownership, 0, 100)

    def plan(self, rules: Rules, caps: NDArray[np.int32], values: int) -> Plan:
        plan = Plan(rules, caps, values, (self.network, self.layers, self.width or 1), tactics=bool(self.tactics))
        if (self.ownership or self.tactics) and not (plan.area and self.network == "residual"):
            raise SettingError("ownership and tactics need a game on a board, and network=residual. Leave them out.")
        if self.ownership:
            plan.add_ownership()
        return plan

    def for_new_network(self, game: Game, given: Collection[str]) -> "Settings":
        """With the defaults for a board, where they are not `given`. A stored network has only what its file names."""
        if self.network != "residual" or not Plan(game.rules, feature_caps(game), 1, (self.network, 1, 1)).area:
            return self
        defaults: dict[str, Any] = {**_ON_A_BOARD, "tactics": bool(game.rules._tactic_range)}
        return replace(self, **{key: value for key, value in defaults.items() if key not in given})

    def for_length(self, decisions: float) -> "Settings":
        """In a long game, the result would take too long to creep back to the start by short steps."""
        lambda_ = round(max(_LEAST_LAMBDA, 1 - _LAMBDA_STEPS / max(decisions, 1)), 2)
        return with_defaults(self, {"lambda_": lambda_, "opening": min(int(decisions / 3), _LONGEST_OPENING)})


def _columns(rules: Rules, options: Settings) -> dict[str, Column]:
    board = board_of(rules)
    area = board.rows * board.cols if board else 0
    features = len(rules.feature_ranges) + area * bool(options.tactics and rules._tactic_range)
    return {
        "features": Column(np.int16, features, "features"),
        "policy": Column(np.int16, rules.actions, "actions"),
        "shares": Column(np.float32, rules.seats, "other"),
    } | ({"ending": Column(np.int16, area, "cells")} if options.ownership else {})


class Zero(NeuralLearner[Settings]):
    _window = 0.4  # Older searches were much weaker.

    def __init__(self, config: RunConfig) -> None:
        rules, options = config.game.rules, settings_for(Settings, "zero", config, (*FIXED, "tactics"))
        if config.earlier is None:
            options = options.for_new_network(config.game, config.settings)
        elif bool(options.ownership) != bool(stored_settings(Settings, config.earlier).ownership):
            raise SettingError("A resumed agent can neither gain nor lose ownership. Leave it out, or start anew.")
        columns = _columns(rules, options)
        options = options.for_game(rules, columns)
        options = options.for_length(size_up(config.game).decisions)
        super().__init__(config, options, rules.seats, columns)
        self._longest = min(rules.max_plies, _LONGEST_TRAJECTORY)
        each = config.budget.threads * (search_size(rules, options.sims) + self._longest * row_size(columns))
        room = (config.budget.memory or DEFAULT_MEMORY) // each
        self._parallel = options.parallel or min(_CPU_GAMES if self.device.type == "cpu" else _GPU_GAMES, max(room, 1))
        self._check_memory(self._parallel * each, "These searches need", "parallel or sims")

    def weights(self) -> list[NDArray[np.float32]]:
        return [trainer.weights() for trainer in self.trainers]

    def adopt(self, weights: Sequence[NDArray[np.float32]]) -> None:
        for index, array in enumerate(weights):
            self.trainers[index].load(array)
            self._packing.fill(index, array)

    def agent(self) -> NeuralPuct:
        return NeuralPuct(self.config.game, self.net, NeuralPuctSettings())

    def examinee(self) -> NeuralPuct:
        return NeuralPuct(self.config.game, self.net, NeuralPuctSettings(depth=1))

    def _loss(self) -> Loss:
        from sparring.learn.neural.losses import zero_loss

        return partial(zero_loss, self.options.ownership or 0.0)

    def _player(self, opponents: Sequence[Entrant], seed: int, quota: int) -> Play:
        if not opponents:
            return _SelfPlay(self, self._new_pool(min(self._parallel, 1 + quota // _GAMES_A_SLOT), seed), quota).play
        pool, method = self._new_pool(1, seed), self_play.AgainstOthers()
        worker = SelfPlayWorker(self.config.game, method, pool, opponents, seed=seed, quota=quota, plies=1)
        return lambda progress: (worker.learn(progress), *_collect(pool))

    def _new_pool(self, games: int, seed: int) -> Pool:
        options, rules = self.options, self.config.game.rules
        slots, states = np.zeros(games, self_play.SLOT), new_states(rules, games + 1)
        slots["opening"], slots["lambda"], states[:] = options.opening, options.lambda_, rules.start()
        searches = new_searches(rules, self.net, games, options.sims, options.candidates, seed)
        rows = new_rows({"ending": Column(np.int16, 0, "cells"), **self.columns}, games, self._longest)
        seats = np.zeros((games, self._longest), np.int64)
        return Pool(searches, slots, states, Trajectories(**rows), seats, new_cache(self.net))


class _SelfPlay:
    """On a CPU the compiled network answers, since it is the faster there. On a GPU, PyTorch does."""

    def __init__(self, learner: Zero, pool: Pool, quota: int) -> None:
        self._learner, self._pool, self._unstarted, game = learner, pool, quota, learner.config.game
        self._on_cpu = learner.device.type == "cpu"
        self._play = compiled(self_play.play_rounds, game.rules, purpose=f"self-play for {game}")
        self._play.prepare(pool, 0, True)

    def play(self, progress: float) -> tuple[StepResult, Rows, NDArray[np.int64]]:
        pool, status = self._pool, self._pool.slots["status"]
        starting = np.flatnonzero(status == IDLE)[: self._unstarted]
        status[starting], self._unstarted = NEW, self._unstarted - starting.size
        decisions = self._play(pool, _CPU_ROUNDS if self._on_cpu else 1, self._on_cpu)
        if not self._on_cpu:
            self._evaluate()
        if (status == TOO_LONG).any():
            raise too_long(self._learner.config.game)
        return StepResult(decisions, pool.slots["score"][status == ENDED].tolist(), []), *_collect(pool)

    def _evaluate(self) -> None:
        pool, searches, trainers = self._pool, self._pool.searches, self._learner.trainers
        seats = np.where(pool.slots["status"] == WAITING, searches.stages["mover"], -1)
        inputs, sets = self._learner.inputs(searches.features), seats % len(trainers)
        for index, trainer in enumerate(trainers):  # Every game is evaluated, since a GPU likes batches of one size.
            searches.outputs[sets == index] = trainer.outputs(inputs)[sets == index]


def _collect(pool: Pool) -> tuple[Rows, NDArray[np.int64]]:
    """The rows and seats of the games that have ended, whose slots are then free."""
    slots = pool.slots
    ended = np.flatnonzero(slots["status"] == ENDED)
    games, steps = np.nonzero(np.arange(pool.seats.shape[1]) < slots["decisions"][ended, None])
    slots["status"][ended], slots["decisions"][ended] = IDLE, 0
    rows = {name: column[ended[games], steps] for name, column in pool.trajectories._asdict().items()}
    return rows, pool.seats[ended[games], steps]


def agent_from(file: AgentFile, game: Game, given: Mapping[str, object]) -> NeuralPuct:
    net = stored_net(file, game, stored_settings(Settings, file), game.seats)
    return NeuralPuct(game, net, build(NeuralPuctSettings, "agent", given))


ZERO = LearnerKind("zero", Zero, agent_from, threads=True, cluster=True, compact=compacted)
