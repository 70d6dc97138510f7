"""The one table. A seat gives moves, and a listener hears events; neither knows what the others are."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from sparring.arena.contest import forfeited
from sparring.core.agent import Entrant, announce, ask, begin, optionally, roll, too_long
from sparring.core.errors import Forfeit
from sparring.core.position import Move, Position
from sparring.core.randomness import Stream
from sparring.core.rules import CHANCE


class Began(NamedTuple):
    position: Position


class Moved(NamedTuple):
    """`seat`, which may be chance, made `move` and so reached `position`. `note` says what else happened, or why."""

    seat: int
    move: Move
    position: Position
    note: str = ""


class Undone(NamedTuple):
    """`plies` moves were taken back, which leaves `position`."""

    plies: int
    position: Position


class Ended(NamedTuple):
    """The game is over or, if `position.over` is false, was left unfinished or forfeited."""

    position: Position
    forfeit: str | None = None


Event = Began | Moved | Undone | Ended
Listener = Callable[[Event], None]


class Leave(BaseException):
    """Raised by a seat or a listener to end the sitting early."""


class Undo(BaseException):
    """Raised by a seat to go back to the last position in which its agent moved."""


class _Step(NamedTuple):
    position: Position
    move: Move
    chance: Stream  # As it was before the move, so that undoing does not roll the dice again.


class Sitting:
    """One game between people and agents, from a given position."""

    def __init__(self, position: Position, seats: Sequence[Entrant], listeners: Sequence[Listener], seed: int) -> None:
        self.position = position
        self.forfeit: str | None = None
        self._seed = seed
        self._steps: list[_Step] = []
        self._seats, self._listeners = seats, listeners
        self._agents = [agent for _, agent in seats]
        self._chance = begin(self._agents, seed)

    @property
    def moves(self) -> list[Move]:
        return [step.move for step in self._steps]

    @property
    def scores(self) -> tuple[float, ...] | None:
        """None while the game is unfinished."""
        return forfeited(self.position) if self.forfeit else self.position.scores if self.position.over else None

    def run(self) -> None:
        """Play until the game ends or someone leaves. The listeners hear `Ended` whatever happens."""
        try:
            self._tell(Began(self.position))
            while not self.position.over:
                try:
                    self._step()
                except Undo:
                    self._undo()
        except Leave:
            pass
        except Forfeit as error:
            self.forfeit = str(error)
        finally:
            self._tell(Ended(self.position, self.forfeit))

    def _step(self) -> None:
        before, chance = self.position, self._chance.copy()
        if len(self._steps) == before.game._rules.max_plies:
            raise too_long(before.game)
        move = roll(before, self._chance) if before.turn == CHANCE else ask(self._seats[before.turn], before)
        announce(self._agents, before, move)
        self.position = before.play(move)
        self._steps.append(_Step(before, move, chance))
        reason = before.turn != CHANCE and optionally(self._agents[before.turn], "explain", before, move)
        notes = reason, before.game._rules._narrate(before._state, move._code)
        self._tell(Moved(before.turn, move, self.position, "; ".join(str(note) for note in notes if note)))

    def _undo(self) -> None:
        """Agents cannot take moves back, so they start again and observe the moves that remain."""
        asker, steps = self._agents[self.position.turn], self._steps
        own = [
            at for at, (position, *_) in enumerate(steps) if position.turn >= 0 and self._agents[position.turn] is asker
        ]
        if own:
            (self.position, _, self._chance), self._steps = steps[own[-1]], steps[: own[-1]]
            begin(self._agents, self._seed)
            for position, move, _ in self._steps:
                announce(self._agents, position, move)
        self._tell(Undone(len(steps) - len(self._steps), self.position))

    def _tell(self, event: Event) -> None:
        for listener in self._listeners:
            listener(event)
