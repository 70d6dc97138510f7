"""Games that are played by actions. It needs neither Gymnasium nor PettingZoo."""

import math
import operator
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.observation import Bits, observation, offsets_of, size_of, width_of
from sparring.core.position import Game, Move, Position
from sparring.core.rules import new_moves
from sparring.core.steps import new_states
from sparring.interop.rl import kernel
from sparring.interop.rl.kernel import ANY_SEAT, CALLER, NOTHING
from sparring.jit.kernels import compiled
from sparring.util.errors import IllegalMoveError, MalformedMoveError, SettingError
from sparring.util.memory import check_budget
from sparring.util.settings import read_value, require

MOST_GAMES = 1 << 20
_ACTIONS_LISTED = 12
_ALL = slice(None)


class Stepper:
    """After each `run`, `observations`, `masks` and `rewards` are new arrays with a row for each game.

    `styles` are those of the other seats in their order, or None if the caller plays them all.
    """

    other_remedy = ", or give the environment a penalty"

    def __init__(
        self,
        game: Game,
        count: int = 1,
        styles: Sequence[int] | None = None,
        seat: int | None = 0,
        penalty: float | None = None,
    ) -> None:
        rules, self.game, self.count = game.rules, game, read_value("num_envs", count, int)
        require("num_envs", self.count, 1, MOST_GAMES)
        require("seat", seat if seat is None else read_value("seat", seat, int), 0, game.seats - 1)
        require("penalty", penalty if penalty is None else read_value("penalty", penalty, float), 0, math.inf)
        offsets, self.width, self.size = offsets_of(rules), width_of(rules), size_of(rules)
        check_budget(self.count * (2 * self.size + rules.start().nbytes + 8 * rules.max_moves))
        others = [CALLER] * (game.seats - 1) if styles is None else list(styles)
        settings = ANY_SEAT if seat is None else int(seat), penalty is not None, float(penalty or 0)
        self.batch = kernel.Batch(
            games=np.zeros(self.count, kernel.GAME),
            states=new_states(rules, self.count + 2),
            moves=new_moves(rules, self.count),
            scores=np.zeros((self.count, game.seats)),
            chance=np.zeros((self.count, 1), np.uint64),
            styles=np.array([[*others[:own], CALLER, *others[own:]] for own in range(game.seats)], np.int64),
            settings=np.array([settings], kernel.SETTINGS),
            features=np.zeros(len(offsets) - 1, np.int64),
            offsets=offsets,
        )
        self.batch.states[:] = rules.start()
        self.actions = np.zeros(self.count, np.int64)
        self.observations = self.masks = np.zeros((self.count, self.width), np.int8)
        self.rewards = np.zeros((self.count, game.seats))
        self._attach()

    def _attach(self) -> None:
        """What a copy must not take over: views of the arrays, and the compiled code."""
        self.status, self.turns = self.batch.games["status"], self.batch.games["turn"]
        self._run = compiled(kernel.run, self.game.rules, purpose=f"the environment for {self.game}")

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_run": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._attach()

    def seed(self, rng: np.random.Generator, games: int | slice | NDArray[np.bool_] = _ALL) -> None:
        self.batch.chance[games, 0] = rng.integers(1 << 63, size=self.batch.chance[games, 0].shape, dtype=np.uint64)

    def run(self, task: int) -> None:
        observations, masks = np.zeros((self.count, self.size), np.int8), np.zeros((self.count, self.width), np.int8)
        rewards = np.zeros(self.rewards.shape)
        if (refused := self._run(self.batch, task, self.actions, observations, masks, rewards)) != NOTHING:
            allowed = ", ".join(map(str, np.flatnonzero(self.masks[refused])[:_ACTIONS_LISTED].tolist()))
            raise IllegalMoveError(
                f"Action {self.actions[refused]} is masked out{f' in game {refused}' * (self.count > 1)}. "
                f"Take one that the mask allows, such as {allowed}{self.other_remedy}."
            )
        self.observations, self.masks, self.rewards = observations, masks, rewards

    def act(self, action: Any, task: int = kernel.STEP) -> None:
        """In the only game."""
        try:
            self.actions[0] = operator.index(action)
        except (TypeError, OverflowError):
            raise MalformedMoveError(f"{action!r} is no action. Give a whole number below {self.width}.") from None
        self.run(task)

    def position(self, index: int = 0) -> Position:
        return Position(self.game, self.batch.states[index].copy(), None)

    def restart(self, starts: Mapping[int, Position | None]) -> None:
        """Begin these games again, each from a position or else from the opening."""
        self.actions[:] = kernel.LEAVE
        self.actions[list(starts)] = kernel.FROM_OPENING
        for index, start in starts.items():
            if start:
                self.batch.states[index], self.actions[index] = start._state, kernel.FROM_STATE
        self.run(kernel.RESTART)

    def load(self, positions: Mapping[int, Position]) -> None:
        """Have these games go on from positions that were reached in Python."""
        self.actions[:] = kernel.LEAVE
        for index, position in positions.items():
            self.batch.states[index], self.actions[index] = position._state, kernel.FROM_STATE
        self.run(kernel.LOAD)

    def picked(self, position: Position, index: int = 0) -> Move | None:
        """After `PICK`, the move, once only one is in question."""
        return position._move_of(self.batch.moves[index, 0]) if self.batch.games[index]["count"] == 1 else None

    def action_moves(self) -> dict[int, list[Move]]:
        """The moves behind each action that is allowed in the first game."""
        found, position = dict[int, list[Move]](), self.position()
        for place, code in enumerate(self.batch.moves[0, : self.batch.games[0]["count"]].tolist()):
            action = kernel.action_at(self.game.rules, self.batch, 0, place)
            found.setdefault(action, []).append(position._move_of(code))
        return dict(sorted(found.items()))

    def view(self, seat: int) -> Bits:
        """The first game, as any seat sees it."""
        return observation(self.game.rules, self.batch.states[0], seat)

    def sample(self, rng: np.random.Generator, masks: Bits) -> NDArray[np.int64]:
        """An action for each game that its mask allows."""
        actions = np.empty(self.count, np.int64)
        sampler = compiled(kernel.sample, self.game.rules, purpose=f"random actions for {self.game}", allocates=False)
        sampler(masks, rng.random(self.count), actions)
        return actions


def not_started() -> SettingError:
    return SettingError("There is no game under way. Call reset() first.")
