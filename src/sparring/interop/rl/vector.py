"""Thousands of games as a Gymnasium vector environment, stepped in compiled code unless an opponent needs Python."""

import contextlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from numpy.typing import NDArray

from sparring.catalog.games import GameLike, find_game
from sparring.core.observation import Bits
from sparring.core.position import Position
from sparring.interop.rl import kernel, rendering
from sparring.interop.rl.league import League
from sparring.interop.rl.opponents import Given, Opponents
from sparring.interop.rl.options import POSITION, checked, start_of
from sparring.interop.rl.spaces import ManyActions, bits
from sparring.interop.rl.stepper import Stepper, not_started
from sparring.util.errors import MalformedMoveError, SettingError


class ManyEnv(VectorEnv[Any, Any, Any]):
    """A game that has ended starts again at the next step, whatever its action."""

    metadata = {**rendering.METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        game: GameLike,
        num_envs: int,
        opponents: Given = "random",
        *,
        seat: int | None = 0,
        penalty: float | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.game, self.render_mode, self._started = find_game(game), rendering.check_mode(render_mode), False
        with contextlib.ExitStack() as on_failure:
            others = on_failure.enter_context(contextlib.closing(Opponents(self.game, opponents)))
            self._stepper = stepper = Stepper(self.game, num_envs, others.styles, seat, penalty)
            self._league = None if others.compiled else League(stepper, others, seat)
            on_failure.pop_all()
        self.num_envs, self._rows = stepper.count, np.arange(stepper.count)
        self.single_observation_space, self.single_action_space = bits(stepper.size), spaces.Discrete(stepper.width)
        self.observation_space = spaces.Box(0, 1, (stepper.count, stepper.size), np.int8)
        self.action_space = ManyActions(stepper)

    def positions(self) -> list[Position]:
        """Each game as it stands."""
        if self._league:
            return [one.position for one in self._league.games]
        return [*map(self._stepper.position, range(self.num_envs))]

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are allowed now, a row for each game."""
        return self._stepper.masks.astype(bool)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Bits, dict[str, Any]]:
        """As in `SyncVectorEnv`, each game may have a seed of its own, and `reset_mask` chooses the games."""
        given = checked(options, "reset_mask")
        stepper, chosen = self._stepper, np.asarray(given.get("reset_mask", np.ones(self.num_envs)), bool)
        starts = self._starts(given.get(POSITION))
        own_seeds = None if seed is None or isinstance(seed, int | np.integer) else seed
        if chosen.shape != (self.num_envs,) or (own_seeds is not None and len(own_seeds) != self.num_envs):
            raise SettingError(f"There are {self.num_envs} games. Give a list of seeds or a reset_mask that long.")
        if not (self._started or chosen.all()):
            raise not_started()
        super().reset(seed=int(seed) if isinstance(seed, int | np.integer) else None)
        stepper.seed(self.np_random, chosen)
        for index, own in enumerate(() if own_seeds is None else own_seeds):
            if own is not None and chosen[index]:
                stepper.seed(np.random.default_rng(own), index)
        (self._league or stepper).restart({index: starts[index] for index in np.flatnonzero(chosen).tolist()})
        self._started = True
        return self._stepper.observations, self._infos()

    def _starts(self, given: object) -> list[Position | None]:
        """One position for all the games, or a list with one for each."""
        if not isinstance(given, list | tuple):
            return [start_of(self.game, given)] * self.num_envs
        if len(given) != self.num_envs:
            raise SettingError(f"There are {self.num_envs} games. Give one position, or a list that long.")
        return [start_of(self.game, one) for one in given]

    def step(self, actions: Any) -> tuple[Bits, NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        if not self._started:
            raise not_started()
        stepper, given = self._stepper, np.asarray(actions)
        if given.shape != (self.num_envs,) or given.dtype.kind not in "iu":
            raise MalformedMoveError(f"These are not {self.num_envs} actions. Give a whole number for each game.")
        stepper.actions[:], movers, going = given, stepper.turns.copy(), stepper.status == kernel.PLAYING
        if self._league:
            self._league.step()
        else:
            stepper.run(kernel.STEP)
        rewards, status = stepper.rewards[self._rows, movers] * going, stepper.status
        return stepper.observations, rewards, status == kernel.TERMINATED, status == kernel.TRUNCATED, self._infos()

    def _infos(self) -> dict[str, Any]:
        stepper = self._stepper
        infos = {"action_mask": stepper.masks.copy(), "seat": stepper.turns.copy(), "rewards": stepper.rewards}
        return infos | {f"_{key}": np.ones(self.num_envs, bool) for key in infos}

    def close_extras(self, **_: Any) -> None:
        if self._league:
            self._league.close()

    def render(self) -> tuple[Any, ...] | None:
        if self.render_mode is None:
            return None
        return tuple(rendering.render(one, self.render_mode) for one in self.positions())
