"""The one table. A seat gives moves, and a listener hears events; neither knows what the others are."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sparring.core.agent import Entrant, announce, ask, begin, roll
from sparring.core.position import Move, Position
from sparring.core.rules import CHANCE


class Began(NamedTuple):
    position: Position


class Moved(NamedTuple):
    """`seat`, which may be chance, made `move` and so reached `position`."""

    seat: int
    move: Move
    position: Position


class Ended(NamedTuple):
    """The game is over or, if `position.over` is false, was left unfinished."""

    position: Position


Event = Began | Moved | Ended
Listener = Callable[[Event], None]


class Leave(BaseException):
    """Raised by a seat or a listener to end the sitting early."""


class Sitting:
    """One game between people and agents, from a given position."""

    def __init__(self, position: Position, seats: Sequence[Entrant], listeners: Sequence[Listener], seed: int) -> None:
        self.position = position
        self.plies = 0
        self._seats, self._listeners = seats, listeners
        self._agents = [agent for _, agent in seats]
        self._chance = begin(self._agents, seed)

    def run(self) -> None:
        """Play until the game ends or someone leaves. The listeners hear `Ended` whatever happens."""
        try:
            self._tell(Began(self.position))
            while not self.position.over:
                self._step()
        except Leave:
            pass
        finally:
            self._tell(Ended(self.position))

    def _step(self) -> None:
        before = self.position
        move = roll(before, self._chance) if before.turn == CHANCE else ask(self._seats[before.turn], before)
        announce(self._agents, before, move)
        self.position, self.plies = before.play(move), self.plies + 1
        self._tell(Moved(before.turn, move, self.position))

    def _tell(self, event: Event) -> None:
        for listener in self._listeners:
            listener(event)
