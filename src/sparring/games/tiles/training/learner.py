"""The `ntuple` learner for tile games."""

import logging
import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.agent import Entrant, announce, ask, begin, roll
from sparring.core.position import Position
from sparring.core.random import combine
from sparring.core.rules import CHANCE
from sparring.games.tiles.layout import DROPS, POINTS
from sparring.games.tiles.rules import Tiles
from sparring.games.tiles.search.expectimax import Expectimax
from sparring.games.tiles.search.placers import ANYWHERE, BLIND, FIRST, SIGHTED, placer_of
from sparring.games.tiles.search.searcher import ExpectimaxSettings
from sparring.games.tiles.training import defaults, kernel, pruning, settings, storage
from sparring.games.tiles.training.compaction import compacted
from sparring.games.tiles.training.copies import Sharing
from sparring.games.tiles.training.updates import Config, Parameters
from sparring.jit.kernels import compiled
from sparring.learn.base import BaseLearner, diverged
from sparring.learn.learner import DEFAULT_MEMORY, LearnerKind, RunConfig, StepResult
from sparring.learn.quantisation import weight_arrays
from sparring.learn.self_play import for_threads
from sparring.search.baselines import First, Random
from sparring.util.errors import SettingError
from sparring.util.memory import aligned, check_budget, machine_memory
from sparring.util.units import write_size

_SLIDES_A_SLICE = 32_768
_SLOWDOWN = {ANYWHERE: 1, FIRST: 1, BLIND: 4, SIGHTED: 4, kernel.OUTSIDE: 1000}  # A slide's cost, by placer.
_WAIT_SECONDS = 0.01
_DIVERGED = 1e12  # An average error that no game's scores can explain.
_log = logging.getLogger("sparring")


class TileLearner(BaseLearner[settings.Settings]):
    """Learns the slider's afterstate values. The evil, if there is one, searches with the same weights."""

    def __init__(self, config: RunConfig) -> None:
        rules = config.game.rules
        assert isinstance(rules, Tiles)
        self.rules, self._placer = rules, _placer(config, rules)
        slowdown = _SLOWDOWN[self._placer]
        if config.earlier:
            stored = storage.resumed_settings(rules, config.earlier)
            before = config.earlier.header.moves
            options = defaults.for_resuming(rules, stored, config.settings, config.budget, slowdown, before)
        else:
            options = defaults.for_new_agent(rules, config.settings, config.budget, slowdown)
        super().__init__(config, options)
        if options.prune:
            _log.warning("Each save keeps only %s of the weights. Give prune=0 to keep all.", write_size(options.prune))
        self.network, size = self.options.shape(rules), self.options.weights
        check_budget(size * self.options.bytes_per_weight)
        errors = aligned((2 * size if self.options.rule == "tc" else 0,), np.float32)
        self.params = Parameters(aligned((size,), np.float32), errors)
        if config.earlier:
            storage.read_parameters(rules, config.earlier, stored, self.params)
        else:
            self.params.weights.fill(options.first_weight(rules))
            errors.fill(0)  # So that the system hands over its pages now, and not one by one to threads that wait.
        self.sharing = Sharing(self.params, 1, False, None)
        self._room_for_copies(config.budget.threads)

    def _room_for_copies(self, threads: int) -> bool:
        needed = self.options.weights * self.options.bytes_with_copies(threads)
        memory = self.config.budget.memory or DEFAULT_MEMORY
        if self.options.copies and threads > 1 and needed > memory:
            raise defaults.too_large(needed, memory, "fewer threads, or leave out copies")
        return needed <= min(memory, machine_memory())

    @property
    def file_size(self) -> int:
        options = self.options
        return options.prune or options.weights * (2 if options.compact else options.bytes_per_weight)

    def workers(self, seed: int, quotas: Sequence[int]) -> Sequence["_Worker"]:
        self.sharing.merge()
        self.sharing = Sharing(self.params, 1, False, None)  # Frees the earlier copies first.
        self.sharing = Sharing(self.params, len(quotas), self._room_for_copies(len(quotas)), self.options.copies)
        shares = [(thread, combine(seed, thread), quota) for thread, quota in enumerate(quotas)]
        if self._placer != kernel.OUTSIDE:
            return [_Worker(self, self._placer, *share) for share in shares]
        opponents = for_threads(self.config.opponents, len(quotas))
        return [_WorkerWithOpponent(self, one, *share) for (one,), share in zip(opponents, shares, strict=True)]

    def end_round(self) -> None:
        self.sharing.end_round()

    def arrays(self) -> dict[str, NDArray[Any]]:
        (weights,), options = self.weights(), self.options
        if options.prune:
            start, placer = options.first_weight(self.rules), placer_of(self.rules)
            return pruning.pack(self.rules, self.network, weights, start, placer, options.prune)
        return weight_arrays(weights, self.params.errors, options.compact)

    def weights(self) -> list[NDArray[np.float32]]:
        self.sharing.merge(overshoot=1.0)
        return [self.params.weights]

    def adopt(self, weights: Sequence[NDArray[np.float32]]) -> None:
        """It plays by those very arrays."""
        self.sharing.merge(adopted=True)

    def agent(self) -> Expectimax:
        return Expectimax(self.rules, self.network, self.weights()[0], ExpectimaxSettings())

    def examinee(self) -> Expectimax:
        return Expectimax(self.rules, self.network, self.weights()[0], ExpectimaxSettings(depth=1))


def _placer(config: RunConfig, rules: Tiles) -> int:
    if not config.opponents:
        return placer_of(rules)
    if rules.evil == "off":
        raise SettingError(f"Chance places the tiles in {config.game}, so there is no opponent. Add evil=blind to it.")
    if len(config.opponents) > 1:
        raise SettingError("A tile game has only one seat for an opponent. Train against one at a time.")
    tuned: dict[type, int] = {First: FIRST, Random: ANYWHERE}
    return tuned.get(type(config.opponents[0].agent), kernel.OUTSIDE)


class _Worker:
    """One thread's lanes."""

    def __init__(self, learner: TileLearner, placer: int, thread: int, seed: int, quota: int) -> None:
        options, rules = learner.options, learner.rules
        self._learner, self._thread, self._games_left = learner, thread, quota
        method = options.steps, options.lambda_, options.restarts, placer, options.carousel, options.promotion
        self._config = Config(0.0, False, *method)
        learner.sharing.note(thread, 0, 0.0, quota > 0)
        lanes = 1 if placer == kernel.OUTSIDE else options.lanes
        self._rounds = 1 if placer == kernel.OUTSIDE else _SLIDES_A_SLICE // _SLOWDOWN[placer] // lanes
        self._lanes = kernel.new_lanes(learner.network, self._config, lanes, self._rounds, seed)
        self._lanes.counters["to_start"] = quota
        purpose = f"the n-tuple learner for {rules.name}"
        self._learn = compiled(kernel.learn, rules.without_evil, learner.network, purpose=purpose, allocates=False)
        self._learn.prepare(self._config, learner.params, self._lanes, 0)

    def learn(self, progress: float) -> StepResult:
        learner, lanes, began = self._learner, self._lanes, time.perf_counter()
        if (params := learner.sharing.parameters(self._thread)) is None:
            time.sleep(_WAIT_SECONDS)
            learner.sharing.note(self._thread, 0, time.perf_counter() - began, True)
            return StepResult(0, [], [])
        rate, coherence = learner.options.rate(progress), learner.options.coherent(progress)
        self._learn(self._config._replace(rate=rate, coherence=coherence), params, lanes, self._rounds)
        _, finished, slides, errors = lanes.counters[0].tolist()
        self._games_left -= finished
        learner.sharing.note(self._thread, slides, time.perf_counter() - began, self._games_left > 0)
        if not errors < _DIVERGED * (slides + 1):
            raise diverged(learner.options.alpha)
        tiles = learner.rules.values[lanes.ranks[:finished]]
        return StepResult(slides, lanes.scores[:finished].tolist(), tiles.tolist())


class _WorkerWithOpponent(_Worker):
    """One lane, whose tiles are placed by any agent at all, through the plain rules."""

    def __init__(self, learner: TileLearner, opponent: Entrant, thread: int, seed: int, quota: int) -> None:
        super().__init__(learner, kernel.OUTSIDE, thread, seed, quota)
        self._game, self._opponent, self._seed = learner.config.game, opponent, seed
        self._position, self._rng = self._game.start(), self._lanes.rng

    def learn(self, progress: float) -> StepResult:
        lane, board = self._lanes.state[0], self._lanes.batch.boards[0, : self._learner.rules.area]
        if lane["drops"]:
            self._catch_up(board, int(lane["drops"]), int(lane["points"]))
            while self._position._state[DROPS]:
                now = self._position
                move = roll(now, self._rng) if now.turn == CHANCE else ask(self._opponent, now)
                announce([self._opponent.agent], now, move)
                self._position = now.play(move)
            board[:], lane["drops"] = self._position._state[: board.size], 0
        return super().learn(progress)

    def _catch_up(self, board: NDArray[np.uint8], drops: int, points: int) -> None:
        """Show the opponent the slide that the kernel made. After a new game or a restart, reset it instead."""
        now = self._position
        for move in now.moves() if not now._state[DROPS] else []:
            if np.array_equal((after := now.play(move))._state[: board.size], board):
                announce([self._opponent.agent], now, move)
                self._position = after
                return
        self._seed = combine(self._seed, 0)
        self._rng = begin([None, self._opponent.agent], self._seed)
        state = self._learner.rules.start()
        state[: board.size], state[DROPS], state[POINTS] = board, drops, points
        self._position = Position(self._game, state, None)


NTUPLE = LearnerKind(
    "ntuple", TileLearner, storage.agent_from, threads=True, cluster=True, learns_points=True, compact=compacted
)
