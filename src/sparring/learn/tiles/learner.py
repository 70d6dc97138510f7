"""The `ntuple` learner for tile games."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.agent import Entrant, announce, ask, begin, roll
from sparring.core.errors import SettingError
from sparring.core.kernels import compiled
from sparring.core.memory import aligned, check_budget
from sparring.core.position import Game, Position
from sparring.core.randomness import combine
from sparring.core.rules import CHANCE
from sparring.games.tiles.layout import DROPS, POINTS
from sparring.games.tiles.rules import Tiles
from sparring.learn.desk import for_threads
from sparring.learn.learner import Course, Lesson
from sparring.learn.tiles import kernel, settings, storage
from sparring.search.baselines import First, Random
from sparring.search.tiles.expectimax import Expectimax, ExpectimaxSettings
from sparring.search.tiles.placers import ANYWHERE, BLIND, FIRST, SIGHTED, placer_of

_SLIDES_A_SLICE = 32_768
_SLOWDOWN = {ANYWHERE: 1, FIRST: 1, BLIND: 4, SIGHTED: 4, kernel.OUTSIDE: 1000}  # A slide's cost, by placer.
_DIVERGED = 1e12  # An average error that no game's scores can explain.


class TileLearner:
    """Learns the slider's afterstate values. The evil, if there is one, searches with the same weights."""

    def __init__(self, course: Course) -> None:
        rules = course.game._rules
        assert isinstance(rules, Tiles)
        self._game, self._opponents, self.rules = course.game, course.opponents, rules
        self._placer = _placer(course, rules)
        if course.earlier:
            stored = storage.stored_settings(rules, course.earlier)
            self.method = settings.for_resuming(rules, stored, course.settings, course.budget)
        else:
            self.method = settings.for_new_agent(rules, course.settings, course.budget, _SLOWDOWN[self._placer])
        self.network, size = self.method.shape(rules), self.method.weights
        check_budget(size * self.method.bytes_per_weight)
        errors = aligned((2 * size if self.method.rule == "tc" else 0,), np.float32)
        self.tables = kernel.Tables(aligned((size,), np.float32), errors)
        if course.earlier:
            storage.read_weights(course.earlier, self.tables.weights)
            if errors.size and "errors" in course.earlier.arrays:
                course.earlier.copy_into("errors", errors)
        elif self.method.optimism:
            self.tables.weights.fill(self.method.optimism / self.network.count)

    @property
    def settings(self) -> dict[str, Any]:
        return self.method.as_dict()

    @property
    def file_size(self) -> int:
        return storage.file_size(self.method)

    def workers(self, seed: int, quotas: Sequence[int]) -> Sequence["_Worker"]:
        seeds = [combine(seed, index) for index in range(len(quotas))]
        if self._placer != kernel.OUTSIDE:
            return [_Worker(self, self._placer, *share) for share in zip(seeds, quotas, strict=True)]
        rivals = [rival for (rival,) in for_threads(self._opponents, len(quotas))]
        return [_WorkerWithRival(self, self._game, *share) for share in zip(rivals, seeds, quotas, strict=True)]

    def arrays(self) -> dict[str, NDArray[Any]]:
        return storage.to_arrays(self.method, self.tables)

    def weights(self) -> list[NDArray[np.float32]]:
        return [self.tables.weights]

    def adopt(self, weights: Sequence[NDArray[np.float32]]) -> None:
        """It plays by those very arrays."""

    def agent(self) -> Expectimax:
        return Expectimax(self.rules, self.network, self.tables.weights, ExpectimaxSettings())

    def examinee(self) -> Expectimax:
        return Expectimax(self.rules, self.network, self.tables.weights, ExpectimaxSettings(depth=1))


def _placer(course: Course, rules: Tiles) -> int:
    if not course.opponents:
        return placer_of(rules)
    if rules.evil == "off":
        raise SettingError(f"Chance places the tiles in {course.game}, so there is no opponent. Add evil=blind to it.")
    if len(course.opponents) > 1:
        raise SettingError("A tile game has only one seat for an opponent. Train against one at a time.")
    tuned: dict[type, int] = {First: FIRST, Random: ANYWHERE}
    return tuned.get(type(course.opponents[0].agent), kernel.OUTSIDE)


class _Worker:
    """One thread's lanes."""

    def __init__(self, learner: TileLearner, placer: int, seed: int, quota: int) -> None:
        chosen, rules = learner.method, learner.rules
        self._learner = learner
        self._method = kernel.Method(0.0, chosen.rule == "tc", chosen.steps, chosen.lambda_, chosen.restarts, placer)
        lanes = 1 if placer == kernel.OUTSIDE else chosen.lanes
        self._rounds = 1 if placer == kernel.OUTSIDE else _SLIDES_A_SLICE // _SLOWDOWN[placer] // lanes
        self._lanes = kernel.new_lanes(learner.network, self._method, lanes, self._rounds, seed)
        self._lanes.tally["to_start"] = quota
        purpose = f"the n-tuple learner for {rules.name}"
        self._learn = compiled(kernel.learn, rules.without_evil, learner.network, purpose=purpose, allocates=False)
        self._learn.prepare(self._method, learner.tables, self._lanes, 0)

    def learn(self, progress: float) -> Lesson:
        learner, lanes = self._learner, self._lanes
        self._learn(self._method._replace(rate=learner.method.rate(progress)), learner.tables, lanes, self._rounds)
        _, finished, slides, errors = lanes.tally[0].tolist()
        if not errors < _DIVERGED * (slides + 1):
            raise SettingError(
                f"Learning diverged at alpha={learner.method.alpha}. Any checkpoint is kept. Give a smaller alpha."
            )
        return Lesson(slides, lanes.scores[:finished].tolist(), learner.rules.values[lanes.ranks[:finished]].tolist())


class _WorkerWithRival(_Worker):
    """One lane, whose tiles are placed by any agent at all, through the plain rules."""

    def __init__(self, learner: TileLearner, game: Game, rival: Entrant, seed: int, quota: int) -> None:
        super().__init__(learner, kernel.OUTSIDE, seed, quota)
        self._game, self._rival, self._seed = game, rival, seed
        self._position, self._chance = game.start(), self._lanes.chance

    def learn(self, progress: float) -> Lesson:
        lane, board = self._lanes.state[0], self._lanes.batch.boards[0, : self._learner.rules.area]
        if lane["drops"]:
            self._catch_up(board, int(lane["drops"]), int(lane["points"]))
            while self._position._state[DROPS]:
                now = self._position
                move = roll(now, self._chance) if now.turn == CHANCE else ask(self._rival, now)
                announce([self._rival.agent], now, move)
                self._position = now.play(move)
            board[:], lane["drops"] = self._position._state[: board.size], 0
        return super().learn(progress)

    def _catch_up(self, board: NDArray[np.uint8], drops: int, points: int) -> None:
        """Show the rival the slide that the kernel made. After a new game or a restart, reset it instead."""
        now = self._position
        for move in now.moves() if not now._state[DROPS] else []:
            if np.array_equal((after := now.play(move))._state[: board.size], board):
                announce([self._rival.agent], now, move)
                self._position = after
                return
        self._seed = combine(self._seed, 0)
        self._chance = begin([None, self._rival.agent], self._seed)
        state = self._learner.rules.start()
        state[: board.size], state[DROPS], state[POINTS] = board, drops, points
        self._position = Position(self._game, state, None)
