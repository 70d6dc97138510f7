"""The functions that `sparring` exports for other libraries. Each imports its library only when it is called."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from sparring.arena.outside import openspiel
from sparring.catalog.games import GameLike, bridge_for, find_game
from sparring.catalog.lineup import AgentLike
from sparring.core.agent import Agent
from sparring.interop.rl.policy import Policy, PolicyAgent
from sparring.util import extras

if TYPE_CHECKING:
    from sparring.interop.rl.aec import TurnsEnv
    from sparring.interop.rl.single import SeatEnv
    from sparring.interop.rl.vector import ManyEnv


def pettingzoo_env(game: GameLike, *, penalty: float | None = None, render_mode: str | None = None) -> TurnsEnv:
    """The game as a PettingZoo AEC environment.

    A masked-out action raises `IllegalMoveError`. With a `penalty`, it ends the game and costs that much instead.
    """
    extras.require_pettingzoo()
    importlib.import_module("sparring.envs")
    from sparring.interop.rl.aec import TurnsEnv

    return TurnsEnv(game, penalty=penalty, render_mode=render_mode)


def gymnasium_env(
    game: GameLike,
    opponents: AgentLike | Sequence[AgentLike] = "random",
    *,
    seat: int | None = 0,
    penalty: float | None = None,
    render_mode: str | None = None,
) -> SeatEnv:
    """One seat as a Gymnasium environment, or with `seat=None` a random one in each game.

    `opponents` has an agent for each other seat, or one for all. With `"self"` the caller plays every seat.
    """
    importlib.import_module("sparring.envs")
    from sparring.interop.rl.single import SeatEnv

    return SeatEnv(game, opponents, seat=seat, penalty=penalty, render_mode=render_mode)


def vector_env(
    game: GameLike,
    num_envs: int,
    opponents: AgentLike | Sequence[AgentLike] = "random",
    *,
    seat: int | None = 0,
    penalty: float | None = None,
    render_mode: str | None = None,
) -> ManyEnv:
    """Many of `gymnasium_env` at once. It is all compiled code if the opponents are `random`, `greedy` or `first`."""
    importlib.import_module("sparring.envs")
    from sparring.interop.rl.vector import ManyEnv

    return ManyEnv(game, num_envs, opponents, seat=seat, penalty=penalty, render_mode=render_mode)


def policy_agent(game: GameLike, policy: Policy, *, name: str = "policy") -> Agent:
    """An agent that plays by `policy(observation, mask)`, which returns an action as the environments take it."""
    return PolicyAgent(find_game(game), policy, name)


def openspiel_game(game: GameLike) -> Any:
    """OpenSpiel's own version of the game."""
    return bridge_for(find_game(game)).game


def openspiel_agent(game: GameLike, bot: Any | Callable[[int, int], Any], *, name: str = "openspiel") -> Agent:
    """An OpenSpiel bot as an agent. In place of a bot, `bot(seat, seed)` may make one for each game."""
    return openspiel.BotAgent(played := find_game(game), bridge_for(played), bot, name)


def openspiel_bot(game: GameLike, agent: AgentLike, *, seed: int | None = None) -> Any:
    """An agent as a bot for `openspiel_game(game)`."""
    bridge = bridge_for(find_game(game))
    from sparring.interop.openspiel import AgentBot

    return AgentBot(find_game(game), bridge, agent, seed)
