"""Plays the games of a match or a tournament, on threads."""

import itertools
import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from sparring.arena.schedule import Fixture, Schedule
from sparring.core import stopping
from sparring.core.agent import Entrant, announce, ask, begin, optionally, roll, spawned, too_long
from sparring.core.errors import Forfeit
from sparring.core.position import Move, Position
from sparring.core.randomness import below, stream
from sparring.core.rules import CHANCE
from sparring.search.baselines import QuickGames
from sparring.workers.executor import check_threads, run_together

_log = logging.getLogger("sparring")


class Outcome(NamedTuple):
    """One finished game, with the scores by seat. Equal games have equal `course`, and equal starts equal `setting`."""

    seating: tuple[int, ...]
    round: int
    scores: tuple[float, ...]
    plies: int
    milestone: int
    setting: int
    course: int
    forfeit: str | None = None


class Played(NamedTuple):
    """A game to be kept. It has no scores if it was left unfinished. `forfeit` says why a seat lost it early."""

    seats: Sequence[str]
    start: Position
    moves: Sequence[Move]
    scores: Sequence[float] | None
    forfeit: str | None = None


Keeper = Callable[[Played], None]


def forfeited(position: Position) -> tuple[float, ...]:
    """The scores when the seat to move forfeits: the others share the point."""
    seats = position.game.seats
    return tuple((seat != position.turn) / (seats - 1) for seat in range(seats))


class Contest:
    """A schedule being played. After an error, `outcomes` has the games that finished."""

    def __init__(self, schedule: Schedule, entrants: Sequence[Entrant], keeper: Keeper | None = None) -> None:
        self.schedule, self.names, self.seconds = schedule, [name for name, _ in entrants], 0.0
        self._entrants, self._keeper = entrants, keeper
        self._outcomes: dict[int, Outcome] = {}
        self._unkept: dict[int, Callable[[], None]] = {}
        self._kept, self._lock = 0, threading.Lock()

    @property
    def outcomes(self) -> list[Outcome]:
        return [outcome for _, outcome in sorted(self._outcomes.copy().items())]

    def play(self, threads: int = 1, on_game: Callable[[int], None] | None = None) -> None:
        """Play every game, telling `on_game` how many are done."""
        check_threads(threads)
        teams = [self._entrants]
        alone = [name for name, agent in self._entrants if not hasattr(agent, "spawn")]
        if alone and threads > 1:
            _log.warning("%s has no spawn(), so the games run on one thread.", alone[0])
        for _ in range(0 if alone else min(threads, self.schedule.total) - 1):
            teams.append(spawned(self._entrants))
        numbers, began = itertools.count(), time.perf_counter()
        try:
            run_together([partial(self._work, team, numbers, on_game) for team in teams])
        finally:
            self.seconds += time.perf_counter() - began
            with self._lock:
                for number in sorted(self._unkept):
                    self._unkept.pop(number)()
            for team in teams[1:]:
                for copy, original in zip(team, self._entrants, strict=True):
                    if copy.agent is not original.agent:
                        optionally(copy.agent, "close")

    def _work(self, team: Sequence[Entrant], numbers: Iterator[int], on_game: Callable[[int], None] | None) -> None:
        quick = QuickGames(self.schedule.game)
        while (number := next(numbers)) < self.schedule.total:
            fixture = self.schedule.fixture(number)
            self._outcomes[number] = self._play(number, fixture, [team[index] for index in fixture.seating], quick)
            if on_game:
                on_game(len(self._outcomes))

    def _play(self, number: int, fixture: Fixture, seated: Sequence[Entrant], quick: QuickGames) -> Outcome:
        game, forfeit = _Game(fixture, seated, self._random_opening(fixture)), None
        try:
            game.finish(None if self._keeper else quick)
        except Forfeit as error:
            forfeit = str(error)
        position, moves = game.position, game.moves
        scores = forfeited(position) if forfeit else position.scores
        if self._keeper:
            played = Played([name for name, _ in seated], fixture.start, moves, scores, forfeit)
            self._keep(number, partial(self._keeper, played))
        setting = hash((fixture.seating, fixture.start, tuple(moves[: self.schedule.random_moves])))
        course, milestone = hash((setting, game.course, tuple(moves))), position.game._rules.milestone(position._state)
        return Outcome(fixture.seating, fixture.round, scores, game.plies, milestone, setting, course, forfeit)

    def _random_opening(self, fixture: Fixture) -> list[Move]:
        position, chance, moves = fixture.start, stream(fixture.opening_seed), list[Move]()
        left = self.schedule.random_moves
        while left and not position.over and len(moves) <= position.game._rules.max_plies:
            legal, decides = position.moves(), position.turn != CHANCE
            move = legal[below(chance, len(legal))] if decides else roll(position, chance)
            position, left = position.play(move), left - decides
            if decides and position.over:  # The end is the agents' to play.
                break
            moves.append(move)
        return moves

    def _keep(self, number: int, keep: Callable[[], None]) -> None:
        """Hand games to the keeper in order, each as soon as those before it are done."""
        with self._lock:
            self._unkept[number] = keep
            while self._kept in self._unkept:
                self._unkept.pop(self._kept)()
                self._kept += 1


class _Game:
    """One game under way. Moves that were made in compiled code are only counted, and marked by `course`."""

    def __init__(self, fixture: Fixture, seated: Sequence[Entrant], opening: Sequence[Move]) -> None:
        self._seated, self._agents = seated, [agent for _, agent in seated]
        self._chance = begin(self._agents, fixture.seed)
        self.position, self.moves = fixture.start, list[Move]()
        self._unseen = self.course = 0
        for move in opening:
            self._make(move)

    @property
    def plies(self) -> int:
        return len(self.moves) + self._unseen

    def finish(self, quick: QuickGames | None) -> None:
        """Without `quick`, every move is seen."""
        game = self.position.game
        while not self.position.over and self.plies <= game._rules.max_plies:
            stopping.check()
            if not (quick and self._hurry(quick)):
                position, seat = self.position, self.position.turn
                self._make(roll(position, self._chance) if seat == CHANCE else ask(self._seated[seat], position))
        if self.plies > game._rules.max_plies:
            raise too_long(game)

    def _hurry(self, quick: QuickGames) -> bool:
        """An agent with a tuned kernel may offer `_rush`, which plays the rest exactly as move after move would."""
        position, agents = self.position, self._agents
        if QuickGames.suit(agents):
            state, codes = quick.play(position._state, agents, self._chance)
            self.position, self._unseen, self.course = (
                Position(position.game, state, None),
                len(codes),
                hash(tuple(codes)),
            )
        elif position.turn != CHANCE and (
            rushed := optionally(agents[position.turn], "_rush", position, agents, self._chance)
        ):
            self.position, self._unseen, self.course = rushed[0], rushed[1], hash(rushed[0])
        return self.position is not position

    def _make(self, move: Move) -> None:
        announce(self._agents, self.position, move)
        self.position = self.position.play(move)
        self.moves.append(move)
