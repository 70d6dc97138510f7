"""One seat of a game as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from sparring.catalog.games import GameLike, find_game
from sparring.core.observation import Bits
from sparring.core.position import Move, Position
from sparring.interop.rl import kernel, rendering
from sparring.interop.rl.opponents import Given, Opponents
from sparring.interop.rl.options import POSITION, checked, start_of
from sparring.interop.rl.spaces import Actions, bits, made_legal
from sparring.interop.rl.stepper import Stepper, not_started
from sparring.util.errors import SettingError

_MOST_RESTARTS = 1000


class SeatEnv(gymnasium.Env[Bits, np.int64]):
    metadata = rendering.METADATA.copy()  # Gymnasium's vectors write into it.
    action_space: Actions

    def __init__(
        self,
        game: GameLike,
        opponents: Given = "random",
        *,
        seat: int | None = 0,
        penalty: float | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.game, self.render_mode = find_game(game), rendering.check_mode(render_mode)
        self._others, self._seat, self._playing = Opponents(self.game, opponents), seat, False
        self._stepper = Stepper(self.game, 1, self._others.styles, seat, penalty)
        self.observation_space, self.action_space = bits(self._stepper.size), Actions(self._stepper.width)

    @property
    def position(self) -> Position:
        """The game as it stands."""
        return self._stepper.position() if self._others.compiled else self._others.position

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are allowed now, under the name that MaskablePPO looks for."""
        return np.array(self._stepper.masks[0], bool)

    def action_moves(self) -> dict[int, list[Move]]:
        """The moves behind each action that is allowed now."""
        return self._stepper.action_moves()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Bits, dict[str, Any]]:
        """A game that ends before the seat's first move is dealt again."""
        start = start_of(self.game, checked(options).get(POSITION))
        super().reset(seed=seed)
        stepper, others, rng = self._stepper, self._others, self.np_random
        for _ in range(_MOST_RESTARTS):
            if others.compiled:
                stepper.seed(rng)
                stepper.restart({0: start})
            else:
                stepper.batch.scores[0] = others.restart(self._seat, rng, start).scores
                stepper.load({0: others.position})
            if stepper.status[0] == kernel.PLAYING:
                return self._arrive()
        raise SettingError(f"{self.game} ends before seat {self._seat} has a move. Take another seat or position.")

    def step(self, action: Any) -> tuple[Bits, float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise not_started()
        stepper, others = self._stepper, self._others
        seat = stepper.turns[0]
        action = made_legal(action, stepper.masks[0], self.np_random)
        stepper.act(action, kernel.STEP if others.compiled else kernel.PICK)
        if not others.compiled and (move := stepper.picked(others.position)):
            others.answer(move)
            stepper.load({0: others.position})
        (seen, info), status = self._arrive(), int(stepper.status[0])
        return seen, float(stepper.rewards[0, seat]), status == kernel.TERMINATED, status == kernel.TRUNCATED, info

    def _arrive(self) -> tuple[Bits, dict[str, Any]]:
        stepper = self._stepper
        self._playing, self.action_space.allowed = stepper.status[0] == kernel.PLAYING, stepper.masks[0]
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": stepper.masks[0].copy(), "seat": int(stepper.turns[0]), "rewards": stepper.rewards[0]}
        return stepper.observations[0], info

    def render(self) -> Any:
        return rendering.render(self.position, self.render_mode)

    def close(self) -> None:
        self._others.close()
