"""The other seats of a Gymnasium environment."""

import contextlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from sparring.catalog.lineup import AgentLike, lineup, listed
from sparring.core.agent import Entrant, announce, ask, begin, optionally, roll, too_long
from sparring.core.position import Game, Move, Position
from sparring.core.rules import CHANCE
from sparring.search.baselines import STYLES
from sparring.util.errors import SettingError

Given = AgentLike | Sequence[AgentLike]
SELF = "self"


class Opponents:
    """`styles` is None if the caller plays every seat. If they are `compiled`, the kernel plays for them."""

    def __init__(self, game: Game, given: Given) -> None:
        names, others = listed(given), game.seats - 1
        if names == [SELF] or (names == ["random"] and not others):
            names = []
        elif len(names) == 1 and others:
            names *= others
        elif len(names) != others:
            raise SettingError(
                f"{game} has {others} other seat{'s' * (others != 1)}, not {len(names)}. "
                f"Give an opponent for each, one for all, or {SELF!r} to play them yourself."
            )
        self._stack = contextlib.ExitStack()
        self._entrants = self._stack.enter_context(lineup(game, names, 0))
        self.compiled = all(type(agent) in STYLES for _, agent in self._entrants)
        self.styles = [STYLES.get(type(agent), 0) for _, agent in self._entrants] if names else None
        self._given, self.position = given, game.start()
        self._deal: tuple[int, int] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy has agents of its own, which take the game up from this position."""
        return Opponents, (self.position.game, self._given), self.game_in_hand()

    def game_in_hand(self) -> tuple[Any, ...] | None:
        return self._deal and (self._deal, self.position, self._chance, self._plies)

    def __setstate__(self, game: tuple[Any, ...]) -> None:
        self._seat(*game[0])
        self.position, self._chance, self._plies = game[1:]

    def close(self) -> None:
        self._stack.close()

    def for_another_game(self) -> "Opponents":
        """The games share an agent, unless it follows the moves of each. Closing these opponents closes the copies."""
        other = object.__new__(Opponents)
        vars(other).update(vars(self), _stack=contextlib.ExitStack(), _entrants=[*self._entrants])
        for seat, (name, agent) in enumerate(self._entrants):
            if hasattr(agent, "observe"):
                if not hasattr(agent, "spawn"):
                    raise SettingError(f"{name} follows one game, by observe(). For several, give it spawn() too.")
                other._entrants[seat] = Entrant(name, optionally(agent, "spawn"))
                self._stack.callback(optionally, other._entrants[seat].agent, "close")
        return other

    def restart(self, own: int | None, rng: np.random.Generator, start: Position | None) -> Position:
        """Play until it is the caller's turn, whose seat is drawn if it is None. Returns the first position."""
        game = self.position.game
        self._seat(int(rng.integers(game.seats)) if own is None else own, int(rng.integers(1 << 63)))
        self.position = start = start or self.position
        self._play_on()
        return start

    def _seat(self, own: int, seed: int) -> None:
        self._deal = own, seed
        self._seats: list[Entrant | None] = [*self._entrants[:own], None, *self._entrants[own:]]
        self._agents = [seat and seat.agent for seat in self._seats]
        self.position, self._chance, self._plies = self.position.game.start(), begin(self._agents, seed), 0

    def answer(self, move: Move) -> None:
        self._make(move)
        self._play_on()

    def _play_on(self) -> None:
        while not (position := self.position).over:
            if position.turn == CHANCE:
                self._make(roll(position, self._chance))
            elif seat := self._seats[position.turn]:
                self._make(ask(seat, position))
            else:
                return

    def _make(self, move: Move) -> None:
        position = self.position
        if self._plies == position.game.rules.max_plies:
            raise too_long(position.game)
        announce(self._agents, position, move)
        self.position, self._plies = position.play(move), self._plies + 1
