"""A game as a PettingZoo environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from sparring.catalog.games import GameLike, find_game
from sparring.core.observation import Bits
from sparring.core.position import Move, Position
from sparring.interop.rl import kernel, rendering
from sparring.interop.rl.options import POSITION, checked, start_of
from sparring.interop.rl.spaces import Actions, bits
from sparring.interop.rl.stepper import Stepper, not_started

_API_TEST = {"options": 1}  # What PettingZoo's own test of an environment sends.


class TurnsEnv(AECEnv):  # type: ignore[misc]
    """The seats are `player_0`, `player_1` and so on. Chance moves by itself."""

    def __init__(self, game: GameLike, *, penalty: float | None = None, render_mode: str | None = None) -> None:
        super().__init__()
        self._stepper = stepper = Stepper(find_game(game), penalty=penalty)
        self.game, self.render_mode = stepper.game, rendering.check_mode(render_mode)
        self.metadata = {"name": f"sparring/{self.game.name}-v0", "is_parallelizable": False, **rendering.METADATA}
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.seats)]
        self.action_spaces = {agent: Actions(stepper.width) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict({"observation": bits(stepper.size), "action_mask": bits(stepper.width)})
            for agent in self.possible_agents
        }
        self.agents: list[str] = []
        self._rng = np.random.default_rng()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Actions:
        return self.action_spaces[agent]

    @property
    def position(self) -> Position:
        """The game as it stands."""
        return self._stepper.position()

    def action_moves(self) -> dict[int, list[Move]]:
        """The moves behind each action that is allowed now."""
        return self._stepper.action_moves()

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        start = start_of(self.game, checked(None if options == _API_TEST else options).get(POSITION))
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._stepper.seed(self._rng)
        self._stepper.restart({0: start})
        self.agents = agents = self.possible_agents.copy()
        self.rewards, self._cumulative_rewards = dict.fromkeys(agents, 0.0), dict.fromkeys(agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(agents, False), dict.fromkeys(agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in agents}
        self._skip_agent_selection = None
        self._arrive()

    def step(self, action: Any) -> None:
        if not self.agents:
            raise not_started()
        stepper, totals = self._stepper, self._cumulative_rewards
        if stepper.status[0] != kernel.PLAYING:
            self._was_dead_step(action)
            return
        stepper.act(action)
        totals[self.agent_selection] = 0.0
        self.rewards = dict(zip(self.agents, stepper.rewards[0].tolist(), strict=True))
        for agent, reward in self.rewards.items():
            totals[agent] += reward
        self._arrive()

    def _arrive(self) -> None:
        stepper = self._stepper
        self.agent_selection: str = self.possible_agents[stepper.turns[0]]
        self.action_spaces[self.agent_selection].allowed = stepper.masks[0]
        if (status := stepper.status[0]) != kernel.PLAYING:
            flags = self.terminations if status == kernel.TERMINATED else self.truncations
            flags.update(dict.fromkeys(self.agents, True))
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, Bits]:
        stepper = self._stepper
        if agent == self.possible_agents[stepper.turns[0]]:
            return {"observation": stepper.observations[0].copy(), "action_mask": stepper.masks[0].copy()}
        seen = stepper.view(self.possible_agents.index(agent))
        return {"observation": seen, "action_mask": np.zeros(stepper.width, np.int8)}

    def render(self) -> Any:
        return rendering.render(self.position, self.render_mode)

    def close(self) -> None:
        """It holds nothing."""
