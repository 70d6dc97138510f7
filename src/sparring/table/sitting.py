"""The one table. A seat gives moves, and a listener hears events; neither knows what the others are."""

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from sparring.arena.runner import forfeited
from sparring.catalog.agents import HUMAN, find_agent
from sparring.core.agent import Agent, Entrant, announce, ask, begin, optionally, roll, too_long
from sparring.core.position import Move, Position
from sparring.core.random import Stream
from sparring.core.rules import CHANCE
from sparring.games.counting import Count
from sparring.games.registry import profile_of
from sparring.table.counting import PASS, Counting, counter_of, passes_back, passes_in_a_row
from sparring.table.results import Cause, Result, Scores, Verdict
from sparring.util.errors import Forfeit, Resignation

STAND_IN = "best"  # It takes the seat of whoever leaves a game that goes on.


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


class Left(NamedTuple):
    """The person in `seat` has left, and a stand-in plays on. `result` has all who have left so far."""

    seat: int
    position: Position
    result: Result


class Ended(NamedTuple):
    """The game is over, or else was left unfinished."""

    position: Position
    result: Result
    forfeit: str | None = None


Event = Began | Moved | Undone | Left | Ended
Listener = Callable[[Event], None]


class Leave(BaseException):
    """Raised by a seat or a listener to end the sitting early."""


class Undo(BaseException):
    """Raised by a seat to go back to the last position in which its agent moved, or from a count to the game."""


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
    """One game from a given position. `run` plays it through; a host that cannot wait calls `make` and `finish`.

    The `journal` hears each event before it takes effect, and can prevent it by raising.
    """

    def __init__(
        self, start: Position, listeners: Sequence[Listener], seed: int, journal: Listener = lambda _: None
    ) -> None:
        self.start = self.position = start
        self.seed = seed
        self.steps: list[Step] = []
        self.forfeit: str | None = None
        self.result = Result()
        self.counting: Counting | None = None
        self.listeners, self._journal = list(listeners), journal
        self._chance, self._serials = begin([], seed), itertools.count(1)

    @property
    def moves(self) -> list[Move]:
        return [step.move for step in self.steps]

    @property
    def scores(self) -> Scores | None:
        """None while the game is unfinished."""
        return self.result.scores

    @property
    def count(self) -> Count | None:
        """In a game that is counted, the count that people are looking at, or that it ended with."""
        if self.counting:
            return self.counting.count
        counter = self.scores and not self.result.verdict and counter_of(self.position)
        return counter.count(self.result.dead) if counter else None

    def restore(self, moves: Iterable[tuple[str, str]], result: Result) -> None:
        """Catch up with a stored game's moves and their notes. Nobody hears of them."""
        for text, note in moves:
            move = self.position.move(text)
            self._advance(move, note, self.position.play(move))
        self.result = result

    def roll(self) -> Move:
        """The move that chance makes here."""
        return roll(self.position, self._chance.copy())

    def make(self, move: Move, reason: str = "") -> None:
        before, rules = self.position, self.position.game.rules
        if len(self.steps) == rules.max_plies:
            raise too_long(before.game)
        note = "; ".join(filter(None, (reason, profile_of(before.game).narration(before, move))))
        event = Moved(before.turn, move, before.play(move), note)
        self._journal(event)
        self._advance(move, note, event.position)
        self._emit(event)

    def last_turn(self, seats: Sequence[int]) -> int | None:
        """The ply at which one of these seats last moved."""
        return next((ply for ply in reversed(range(len(self.steps))) if self.steps[ply].position.turn in seats), None)

    def first_pass(self) -> int | None:
        """The ply at which the closing run of passes began, which is where a game goes on from after a count."""
        passes = min(passes_in_a_row(step.move for step in reversed(self.steps)), self.position.game.seats)
        return len(self.steps) - passes if passes else None

    def go_back(self, ply: int | None) -> None:
        """Take back the moves from this ply on. With None, the listeners hear that there are none."""
        gone = self.steps[ply:] if ply is not None else []
        event = Undone(len(gone), gone[0].position if gone else self.position)
        self._journal(event)
        if gone:
            self.position, self._chance, self.steps = gone[0].position, gone[0].chance, self.steps[:ply]
            self.counting = None
        self._emit(event)

    def give_up(self, reason: Cause, seat: int) -> None:
        """It ends the game, unless two seats remain to play on."""
        result = self.result.without(self.position, reason, seat)
        if result.final:
            self.end(result)
            return
        event = Left(seat, self.position, result)
        self._journal(event)
        self.result = result
        self._emit(event)

    def finish(self) -> None:
        """End a game that was played out: by its count as that stands, or else by the rules."""
        count, rules = self.count, self.position.game.rules
        result = self.result._replace(dead=count.dead) if count else self.result
        self.end(result.ended(rules, count.scores if count else self.position.scores))

    def end(self, result: Result, forfeit: str | None = None) -> None:
        event = Ended(self.position, result, forfeit)
        self._journal(event)
        self.result, self.forfeit, self.counting = result, forfeit, None
        self._emit(event)

    def run(self, seats: Sequence[Entrant]) -> None:
        """Play until the game ends or someone leaves. The listeners hear `Ended` whatever happens."""
        game, people = self.start.game, [at for at, seat in enumerate(seats) if seat.name == HUMAN]
        players = Players(seats, people, self.seed, lambda name: find_agent(name, game, self.seed))
        try:
            players.follow(self.steps, self.result.gone)
            self._emit(Began(self.position))
            while not self.result.final:
                turn = self.position.turn
                try:
                    if self.position.over:
                        self._count([seats[at].agent for at in people if at not in self.result.gone], bool(people))
                    else:
                        self.make(*((self.roll(), "") if turn == CHANCE else players.decide(self.position, self.steps)))
                except Undo:
                    own = [at for at in people if at not in self.result.gone] or [turn]
                    self.go_back(self.first_pass() if self.position.over else self.last_turn(own))
                except (Resign, Resignation):
                    self.give_up("resigned", turn)
                players.follow(self.steps, self.result.gone)
        except Leave:
            pass
        except Forfeit as error:
            verdict = Verdict("forfeit", self.position.turn)
            self.end(self.result.ended(game.rules, forfeited(self.position), verdict), str(error))
        finally:
            if self.position.over and not self.result.final:
                self.finish()
            elif not self.result.final:
                self.end(self.result)

    def _count(self, people: Sequence[Agent], attended: bool) -> None:
        """The people share one keyboard, so one answer is everyone's. A seat that cannot mark stones accepts."""
        if attended and (counter := counter_of(self.position)):
            self.counting = Counting(counter)
            for person in people[:1]:
                optionally(person, "_review_count", self.position, self.counting)
        self.finish()

    def _advance(self, move: Move, note: str, reached: Position) -> None:
        before, chance = self.position, self._chance.copy()
        if before.turn == CHANCE:
            roll(before, self._chance)
        bare = Position(before.game, before._state, before._path)  # Without its list of moves, which is far larger.
        self.steps.append(Step(bare, move, note, next(self._serials), chance))
        self.position = reached

    def _emit(self, event: Event) -> None:
        for listener in self.listeners:
            listener(event)


class Players:
    """The agents in a sitting's seats, kept in step with its moves."""

    def __init__(
        self, seats: Sequence[Entrant], people: Collection[int], seed: int, make_agent: Callable[[str], Agent]
    ) -> None:
        self._seats, self._people, self._seed, self._make_agent = list(seats), set(people), seed, make_agent
        self._begun, self._seen = False, list[int]()

    @property
    def _agents(self) -> list[Agent]:
        return [agent for _, agent in self._seats]

    def follow(self, steps: Sequence[Step], gone: Collection[int]) -> None:
        """Agents cannot take moves back, so after an undo they start again and observe the moves that remain.

        So they do when a stand-in joins them, in a seat that is `gone`.
        """
        for seat in self._people.intersection(gone):
            self._seats[seat] = Entrant(STAND_IN, self._make_agent(STAND_IN))
            self._people.remove(seat)
            self._begun = False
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

    def decide(self, position: Position, steps: Sequence[Step]) -> tuple[Move, str]:
        """The move of the seat whose turn it is, and its reason if it gives one. `steps` led to the position."""

        def latest(seat: int) -> Iterator[Move]:
            return (step.move for step in reversed(steps) if step.position.turn == seat)

        if position.turn not in self._people and passes_back(position, [*map(latest, self._people)]):
            return position.move(PASS), ""
        move = ask(self._seats[position.turn], position)
        return move, str(optionally(self._agents[position.turn], "explain", position, move) or "")
