"""Plays single games of a schedule. Each thread, here or on a cluster, has a bench of its own."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import xxhash

from sparring.arena.schedule import Fixture, Schedule, has_winners
from sparring.core import stopping
from sparring.core.agent import Entrant, announce, ask, begin, optionally, roll, too_long
from sparring.core.errors import Forfeit
from sparring.core.position import Move, Position
from sparring.core.randomness import below, stream
from sparring.core.rules import CHANCE
from sparring.core.steps import used_size
from sparring.search.baselines import QuickGames, Random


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
    seconds: float = 0.0


class Finished(NamedTuple):
    """It has the `moves` only if they are to be kept."""

    outcome: Outcome
    moves: Sequence[Move]
    seconds: float


def forfeited(position: Position) -> tuple[float, ...]:
    """The scores when the seat to move forfeits: the others share the point, or else the points stand."""
    seats = position.game.seats
    if not has_winners(position.game._rules):
        return position.scores
    return tuple((seat != position.turn) / (seats - 1) for seat in range(seats))


def _mark(position: Position) -> int:
    """Unlike its hash, this is the same in every process."""
    return xxhash.xxh3_64_intdigest(position._state[: used_size(position.game._rules, position._state)].tobytes())


class Bench:
    def __init__(self, schedule: Schedule, team: Sequence[Entrant], keeps_moves: bool) -> None:
        self.schedule, self._team, self._keeps_moves = schedule, team, keeps_moves
        self._quick = None if keeps_moves else QuickGames(schedule.game)

    def play(self, numbers: Sequence[int]) -> list[Finished]:
        return [self._play(self.schedule.fixture(number)) for number in numbers]

    def _play(self, fixture: Fixture) -> Finished:
        began = time.perf_counter()
        game = _Game(fixture, [self._team[index] for index in fixture.seating], self._random_opening(fixture))
        game.finish(self._quick)
        position, codes = game.position, tuple(move._code for move in game.moves)
        scores = position.scores if position.over else forfeited(position)
        setting = hash((fixture.seating, _mark(fixture.start), codes[: self.schedule.random_moves]))
        course, milestone = hash((setting, game.course, codes)), position.game._rules.milestone(position._state)
        outcome = Outcome(fixture.seating, fixture.round, scores, game.plies, milestone, setting, course, game.forfeit)
        return Finished(outcome, game.moves if self._keeps_moves else (), time.perf_counter() - began)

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


class _Game:
    """One game under way. Moves that were made in compiled code are only counted, and marked by `course`."""

    def __init__(self, fixture: Fixture, seated: Sequence[Entrant], opening: Sequence[Move]) -> None:
        self.forfeit: str | None = None
        self._seated, self._agents = list(seated), [agent for _, agent in seated]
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
                try:
                    self._make(roll(position, self._chance) if seat == CHANCE else ask(self._seated[seat], position))
                except Forfeit as error:
                    self.forfeit = self.forfeit or str(error)
                    if has_winners(game._rules) or game._rules.seat_range(seat)[0] >= 0:
                        return
                    # An evil would gain by stopping the game, so chance plays on for it.
                    self._seated[seat] = Entrant("random", Random(self.plies))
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
            self.position, self._unseen, self.course = rushed[0], rushed[1], _mark(rushed[0])
        return self.position is not position

    def _make(self, move: Move) -> None:
        announce(self._agents, self.position, move)
        self.position = self.position.play(move)
        self.moves.append(move)
