"""The one table. A seat gives moves, and a listener hears events; neither knows what the others are."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from sparring.arena.bench import forfeited
from sparring.arena.schedule import has_winners
from sparring.core.agent import Entrant, announce, ask, begin, optionally, roll, too_long
from sparring.core.errors import Forfeit
from sparring.core.position import Move, Position
from sparring.core.randomness import Stream
from sparring.core.rules import CHANCE


class Verdict(NamedTuple):
    """How a game ended that the rules did not end. `seat` is the one that lost it so."""

    reason: Literal["resigned", "time", "agreed", "forfeit"]
    seat: int | None
    scores: tuple[float, ...]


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
    """The game is over, by the rules or by a `verdict`, or else was left unfinished."""

    position: Position
    forfeit: str | None = None
    verdict: Verdict | None = None


Event = Began | Moved | Undone | Ended
Listener = Callable[[Event], None]


class Leave(BaseException):
    """Raised by a seat or a listener to end the sitting early."""


class Undo(BaseException):
    """Raised by a seat to go back to the last position in which its agent moved."""


class Resign(BaseException):
    """Raised by a seat to give the game up."""


class Step(NamedTuple):
    """A move, with the position that it was made in. A move that is made later has a higher `serial`."""

    position: Position
    move: Move
    note: str
    serial: int
    chance: Stream  # As it was before the move, so that undoing does not roll the dice again.


class Sitting:
    """One game from a given position. `run` plays it through; a host that cannot wait calls `make` itself.

    The `journal` hears each event before it takes effect, and can prevent it by raising.
    """

    def __init__(
        self, start: Position, listeners: Sequence[Listener], seed: int, journal: Listener = lambda _: None
    ) -> None:
        self.start = self.position = start
        self.seed = seed
        self.steps: list[Step] = []
        self.forfeit: str | None = None
        self.verdict: Verdict | None = None
        self.listeners, self._journal = list(listeners), journal
        self._chance, self._serials = begin([], seed), itertools.count(1)

    @property
    def moves(self) -> list[Move]:
        return [step.move for step in self.steps]

    @property
    def scores(self) -> tuple[float, ...] | None:
        """None while the game is unfinished."""
        return self.verdict.scores if self.verdict else self.position.scores if self.position.over else None

    def restore(self, moves: Iterable[tuple[str, str]], verdict: Verdict | None) -> None:
        """Catch up with a stored game's moves and their notes. Nobody hears of them."""
        for text, note in moves:
            move = self.position.move(text)
            self._advance(move, note, self.position.play(move))
        self.verdict = verdict

    def roll(self) -> Move:
        """The move that chance makes here."""
        return roll(self.position, self._chance.copy())

    def make(self, move: Move, reason: str = "") -> None:
        before, rules = self.position, self.position.game._rules
        if len(self.steps) == rules.max_plies:
            raise too_long(before.game)
        note = "; ".join(filter(None, (reason, rules._narrate(before._state, move._code))))
        event = Moved(before.turn, move, before.play(move), note)
        self._journal(event)
        self._advance(move, note, event.position)
        self._tell(event)

    def last_turn(self, seats: Sequence[int]) -> int | None:
        """The ply at which one of these seats last moved."""
        return next((ply for ply in reversed(range(len(self.steps))) if self.steps[ply].position.turn in seats), None)

    def go_back(self, ply: int | None) -> None:
        """Take back the moves from this ply on. With None, the listeners hear that there are none."""
        gone = self.steps[ply:] if ply is not None else []
        event = Undone(len(gone), gone[0].position if gone else self.position)
        self._journal(event)
        if gone:
            self.position, self._chance, self.steps = gone[0].position, gone[0].chance, self.steps[:ply]
        self._tell(event)

    def loss(self, reason: Literal["resigned", "time"], seat: int) -> Verdict:
        """The others share the point. In a game for points, those stand."""
        rules = self.position.game._rules
        if not (has_winners(rules) and rules._shares_point):
            return Verdict(reason, seat, self.position.scores)
        return Verdict(reason, seat, tuple((other != seat) / (rules.seats - 1) for other in range(rules.seats)))

    def end(self, verdict: Verdict | None = None, forfeit: str | None = None) -> None:
        event = Ended(self.position, forfeit, verdict)
        self._journal(event)
        self.verdict, self.forfeit = verdict, forfeit
        self._tell(event)

    def run(self, seats: Sequence[Entrant]) -> None:
        """Play until the game ends or someone leaves. The listeners hear `Ended` whatever happens."""
        players, verdict, forfeit = Players(seats, self.seed), None, None
        try:
            players.follow(self.steps)
            self._tell(Began(self.position))
            while not self.position.over:
                turn = self.position.turn
                try:
                    self.make(*((self.roll(), "") if turn == CHANCE else players.decide(self.position)))
                except Undo:
                    self.go_back(self.last_turn([at for at, one in enumerate(seats) if one.agent is seats[turn].agent]))
                players.follow(self.steps)
        except Leave:
            pass
        except Resign:
            verdict = self.loss("resigned", self.position.turn)
        except Forfeit as error:
            verdict, forfeit = Verdict("forfeit", self.position.turn, forfeited(self.position)), str(error)
        finally:
            self.end(verdict, forfeit)

    def _advance(self, move: Move, note: str, reached: Position) -> None:
        before, chance = self.position, self._chance.copy()
        if before.turn == CHANCE:
            roll(before, self._chance)
        bare = Position(before.game, before._state, before._path)  # Without its list of moves, which is far larger.
        self.steps.append(Step(bare, move, note, next(self._serials), chance))
        self.position = reached

    def _tell(self, event: Event) -> None:
        for listener in self.listeners:
            listener(event)


class Players:
    """The agents in a sitting's seats, kept in step with its moves."""

    def __init__(self, seats: Sequence[Entrant], seed: int) -> None:
        self._seats, self._agents, self._seed = seats, [agent for _, agent in seats], seed
        self._begun, self._seen = False, list[int]()

    def follow(self, steps: Sequence[Step]) -> None:
        """Agents cannot take moves back, so after an undo they start again and observe the moves that remain."""
        count = len(self._seen)
        if not self._begun or count > len(steps) or (count and steps[count - 1].serial != self._seen[-1]):
            begin(self._agents, self._seed)
            self._begun, self._seen = True, []
        for step in steps[len(self._seen) :]:
            announce(self._agents, step.position, step.move)
            self._seen.append(step.serial)

    def forget(self) -> None:
        """Start again at the next `follow`, since a search was broken off."""
        self._begun = False

    def decide(self, position: Position) -> tuple[Move, str]:
        """The move of the seat whose turn it is, and its reason if it gives one."""
        move = ask(self._seats[position.turn], position)
        return move, str(optionally(self._agents[position.turn], "explain", position, move) or "")
