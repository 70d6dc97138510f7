"""OpenSpiel's bots as agents."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sparring.arena.outside.bridge import Bridge
from sparring.core.agent import choices
from sparring.core.position import Game, Move, Position
from sparring.core.random import below, stream
from sparring.util.errors import IllegalMoveError, PositionError, unknown
from sparring.util.language import tr
from sparring.util.settings import build, require
from sparring.util.units import Seconds

_BOTS = ("mcts", "random")
_USUAL_SIMS, _MOST_SIMS, _MEGABYTES = 1000, 10**9, 1000


@dataclass(frozen=True)
class SpielSettings:
    sims: int | None = None
    time: Seconds | None = None
    exploration: float = 1.4

    def __post_init__(self) -> None:
        require("sims", self.sims, 2, _MOST_SIMS)
        require("time", self.time, 0.001, 86_400)
        require("exploration", self.exploration, 0, 1000)


def from_name(name: str, game: Game, bridge: Bridge, given: Mapping[str, object]) -> "BotAgent":
    """The agent `openspiel:NAME`."""
    if name not in _BOTS:
        raise unknown("OpenSpiel bot", name, _BOTS)
    theirs, settings = bridge.game, build(SpielSettings, "openspiel", given)
    import pyspiel

    def make(seat: int, seed: int) -> Any:
        if name == "random":
            return pyspiel.make_uniform_random_bot(seat, seed)
        sims = settings.sims or (_MOST_SIMS if settings.time else _USUAL_SIMS)
        playouts = pyspiel.RandomRolloutEvaluator(1, seed)
        clock = {"max_wall_clock_time": settings.time} if settings.time else {}
        return pyspiel.MCTSBot(
            theirs, playouts, settings.exploration, sims, _MEGABYTES, game.seats == 2, seed, False, **clock
        )

    agent = BotAgent(game, bridge, make, f"openspiel:{name}")
    setattr(agent, "spawn", lambda: from_name(name, game, bridge, given))  # noqa: B010
    return agent


class BotAgent:
    """OpenSpiel cannot set a position up, so it must observe a game from its start."""

    def __init__(self, game: Game, bridge: Bridge, bot: Any, name: str) -> None:
        self.name, self._game, self._bridge, self._given, self._warned = name, game, bridge, bot, False
        self.reset(0)

    def reset(self, seed: int) -> None:
        self._position: Position | None = self._game.start()
        self._state, self._seed, self._rng = self._bridge.start(), seed % 2**31, stream(seed)
        self._bot: Any = None
        self._seat: int | None = None

    def observe(self, position: Position, move: Move) -> None:
        if position != self._position:
            self._position = None
            return
        self._position = position.play(move)
        for action in [] if self._state.is_terminal() else self._bridge.actions(self._state, position.move(move)):
            if self._bot and position.turn != self._seat:
                self._bot.inform_action(self._state, self._state.current_player(), action)
            self._state.apply_action(action)

    def choose(self, position: Position) -> Move:
        legal = choices(position, self._game)
        if position != self._position:
            raise PositionError("An OpenSpiel bot must see a game from its start. Use --random-moves, not --openings.")
        if self._state.is_terminal():
            if not self._warned:
                logging.getLogger("sparring").warning(
                    tr("OpenSpiel's rules have ended a game, so its bot moves at random.")
                )
            self._warned = True
            return legal[below(self._rng, len(legal))]
        if self._bot is None:
            self._start_bot(position.turn)
        state, actions = self._state.clone(), list[int]()
        try:
            while not (move := actions and self._bridge.move(self._state, position, actions)):
                actions.append(self._bot.step(state))
                state.apply_action(actions[-1])
        except IllegalMoveError:
            return position.move("pass")  # In Go, OpenSpiel lets a board repeat.
        return move

    def _start_bot(self, seat: int) -> None:
        self._seat, self._bot = seat, self._given if hasattr(self._given, "step") else self._given(seat, self._seed)
        self._bot.restart()
        state = self._bridge.start()
        for action in self._state.history():
            self._bot.inform_action(state, state.current_player(), action)
            state.apply_action(action)
