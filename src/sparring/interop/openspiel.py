"""Sparring's agents as OpenSpiel bots."""

import contextlib
import weakref
from typing import Any

import pyspiel

from sparring.arena.outside.bridge import Bridge
from sparring.catalog.lineup import AgentLike, lineup
from sparring.core.agent import announce, ask, optionally
from sparring.core.position import Game
from sparring.core.random import combine, seed_or_new


class AgentBot(pyspiel.Bot):  # type: ignore[misc]
    """It follows a game by each state's history, so it needs no `inform_action`."""

    def __init__(self, game: Game, bridge: Bridge, agent: AgentLike, seed: int | None) -> None:
        pyspiel.Bot.__init__(self)
        self._game, self._bridge, self._seed, stack = game, bridge, seed_or_new(seed), contextlib.ExitStack()
        (self._entrant,) = stack.enter_context(lineup(game, [agent], self._seed))
        weakref.finalize(self, stack.close)
        self.restart()

    def restart(self) -> None:
        self._position, self._state, self._seed = self._game.start(), self._bridge.start(), combine(self._seed, 0)
        self._planned: list[int] = []
        optionally(self._entrant.agent, "reset", self._seed)

    def restart_at(self, state: Any) -> None:
        self.restart()

    def inform_action(self, state: Any, player: int, action: int) -> None:
        """The next state tells."""

    def step(self, state: Any) -> int:
        history = state.history()
        if history[: len(known := self._state.history())] != known:
            self.restart()
        under_way: list[int] = []
        for action in history[len(self._state.history()) :]:
            if move := self._bridge.move(self._state, self._position, under_way := [*under_way, action]):
                announce([self._entrant.agent], self._position, move)
                for made in under_way:
                    self._state.apply_action(made)
                self._position, under_way = self._bridge.reopened(self._position.play(move)), []
        if not under_way:
            self._planned = self._bridge.actions(self._state, ask(self._entrant, self._position))
        elif self._planned[: len(under_way)] != under_way:
            return int(state.legal_actions()[0])  # The rest of a capture that another has begun.
        return self._planned[len(under_way)]
