"""A learner from a user's own file, as the training loop sees it."""

import logging
import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.agent import Agent
from sparring.core.position import Game, Position
from sparring.learn.learner import StepResult
from sparring.util.user_calls import call, numbers, wrong

_STORED = ("f8", "f4", "i8", "u8", "i4", "i2", "i1", "u1")
_PATIENCE = 10.0  # Seconds.
_NO_GAMES = "learn() has returned no finished game yet. The curve and a budget in games count only those."
_WIDER = {"f": np.float32, "u": np.int64, "b": np.uint8}


class Learned(NamedTuple):
    """What one call of `learn` did: the last position of each game that ended, its moves, and its losses by name."""

    games: Sequence[Position] = ()
    moves: int = 0
    losses: Mapping[str, Any] = {}


class OwnLearner:
    """It checks all that the user's object returns. It is its own one worker."""

    def __init__(self, game: Game, learner: Any, settings: dict[str, Any]) -> None:
        self._game, self._learner, self.settings = game, learner, settings
        self._warn_at: float | None = None

    @property
    def file_size(self) -> int:
        return sum(array.nbytes for array in self.arrays().values())

    def workers(self, seed: int, quotas: Sequence[int]) -> Sequence["OwnLearner"]:
        self._warn_at = time.monotonic() + _PATIENCE
        return [self]

    def learn(self, progress: float) -> StepResult:
        learn, rules = self._learner.learn, self._game.rules
        if not isinstance(done := call(learn, progress), Learned):
            raise wrong(learn, f"returned {type(done).__name__}. Return sparring.Learned(games, moves, losses).")
        games = done.games
        if not isinstance(games, list | tuple) or not all(map(self._is_finished, games)):
            raise wrong(
                learn, f"returned games that are not a list of finished positions of {self._game}. Return those."
            )
        if not isinstance(done.moves, int | np.integer) or done.moves < 0:
            raise wrong(learn, f"returned {done.moves!r} as its moves. Return how many it made.")
        losses = self._by_name(learn, "losses", done.losses)
        if bad := next((name for name, loss in losses.items() if loss.size != 1 or not abs(loss) < 1e20), None):
            raise wrong(learn, f"returned {bad} = {losses[bad]}. Return one finite number for each loss.")
        if self._warn_at and (games or time.monotonic() > self._warn_at):
            self._warn_at = None
            if not games:
                logging.getLogger("sparring").warning(_NO_GAMES)
        marks = [int(rules.milestone(one._state)) for one in games] if rules.milestones else []
        means = {name: float(loss.item()) for name, loss in losses.items()}
        return StepResult(int(done.moves), [one.scores[0] for one in games], marks, means)

    def _is_finished(self, position: object) -> bool:
        return isinstance(position, Position) and position.over and position.game == self._game

    def arrays(self) -> dict[str, NDArray[Any]]:
        arrays = self._by_name(self._learner.save, "arrays", call(self._learner.save))
        return {
            name: np.asarray(array, None if array.dtype.str[1:] in _STORED else _WIDER[array.dtype.kind], order="C")
            for name, array in arrays.items()
        }

    def _by_name(self, method: Any, what: str, given: object) -> dict[str, NDArray[Any]]:
        if not isinstance(given, Mapping) or not all(isinstance(key, str) and key != "__metadata__" for key in given):
            raise wrong(method, f"returned {what} that are no dictionary by name. Return one.")
        return {name: numbers(method, f"{what} ({name})", part) for name, part in given.items()}

    def agent(self) -> Agent:
        return self._made(self._learner.agent)

    def examinee(self) -> Agent:
        return self._made(getattr(self._learner, "examinee", self._learner.agent))

    def _made(self, method: Any) -> Agent:
        agent: Agent = call(method)
        if not callable(getattr(agent, "choose", None)):
            raise wrong(method, f"returned {type(agent).__name__}. Return an object with choose(position).")
        return agent
