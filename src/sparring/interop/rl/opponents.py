"""The other seats of a Gymnasium environment."""

import contextlib
from collections.abc import Sequence

from sparring.catalog.lineup import AgentLike, lineup, listed
from sparring.core.agent import Entrant, announce, ask, begin, roll, too_long
from sparring.core.errors import SettingError
from sparring.core.position import Game, Move
from sparring.core.rules import CHANCE
from sparring.search.baselines import STYLES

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
        self.position = game.start()

    def close(self) -> None:
        self._stack.close()

    def restart(self, own: int, seed: int) -> None:
        self._seats: list[Entrant | None] = [*self._entrants[:own], None, *self._entrants[own:]]
        self._agents = [seat and seat.agent for seat in self._seats]
        self.position, self._chance, self._plies = self.position.game.start(), begin(self._agents, seed), 0
        self._play_on()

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
        if self._plies == position.game._rules.max_plies:
            raise too_long(position.game)
        announce(self._agents, position, move)
        self.position, self._plies = position.play(move), self._plies + 1
