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


# Hears a finished game: who played, from where, the moves, and the end.
Keeper = Callable[[Sequence[str], Position, Sequence[Move], Position], None]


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
        """An agent with a tuned kernel may offer `_rush`, which plays the rest exactly as this loop would."""
        agents, position, rules = [agent for _, agent in seated], fixture.start, fixture.start.game._rules
        chance, moves = begin(agents, fixture.seed), self._random_opening(fixture)
        for move in moves:
            announce(agents, position, move)
            position = position.play(move)
        unseen, course, hurry = 0, 0, not self._keeper
        while not position.over and len(moves) + unseen <= rules.max_plies:
            stopping.check()
            seat = position.turn
            if hurry and QuickGames.suit(agents):
                state, codes = quick.play(position._state, agents, chance)
                position, unseen, course = Position(position.game, state, None), len(codes), hash(tuple(codes))
                continue
            if seat == CHANCE:
                move = roll(position, chance)
            elif hurry and (rushed := optionally(agents[seat], "_rush", position, agents, chance)):
                position, unseen, course = rushed[0], rushed[1], hash(rushed[0])
                continue
            else:
                move = ask(seated[seat], position)
            announce(agents, position, move)
            position = position.play(move)
            moves.append(move)
        if len(moves) + unseen > rules.max_plies:
            raise too_long(position.game)
        if self._keeper:
            self._keep(number, partial(self._keeper, [name for name, _ in seated], fixture.start, moves, position))
        setting = hash((fixture.seating, fixture.start, tuple(moves[: self.schedule.random_moves])))
        course = hash((setting, course, tuple(moves)))
        plies, milestone = len(moves) + unseen, rules.milestone(position._state)
        return Outcome(fixture.seating, fixture.round, position.scores, plies, milestone, setting, course)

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
