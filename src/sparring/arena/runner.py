"""Plays single games of a schedule. Each thread, here or on a cluster, has a runner of its own."""

import contextlib
import time
from array import array
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import xxhash

from sparring.arena.schedule import Fixture, Schedule
from sparring.arena.time_control import Clocks, Thinking
from sparring.core.agent import Entrant, announce, ask, begin, optionally, roll, too_long
from sparring.core.position import Move, Position
from sparring.core.random import below, stream
from sparring.core.rules import CHANCE, has_winners
from sparring.core.steps import used_size
from sparring.search.baselines import QuickGames, Random
from sparring.util import stopping
from sparring.util.errors import Forfeit, Resignation

Codes = tuple[Iterable[int], ...]  # The numbers of a game's moves, in parts that take little memory.


class Outcome(NamedTuple):
    """One finished game, with the scores by seat. The hashes tell equal starts and equal games."""

    seating: tuple[int, ...]
    round: int
    scores: tuple[float, ...]
    plies: int
    milestone: int
    start_hash: int
    game_hash: int
    forfeit: str | None = None
    thinking: Sequence[Thinking] = ()  # By seat, if there are clocks.
    resigned: bool = False  # Then `forfeit` only says who did.
    moves: Codes | None = None  # If its contest keeps them.

    @property
    def breakdown(self) -> str | None:
        return None if self.resigned else self.forfeit


class Finished(NamedTuple):
    """It has the `moves` only if they are to be recorded, but always their `codes`."""

    outcome: Outcome
    moves: Sequence[Move]
    seconds: float
    codes: Codes


def forfeited(position: Position) -> tuple[float, ...]:
    """The scores when the seat to move forfeits: the others share the point, or else the points stand."""
    seats = position.game.seats
    if not has_winners(position.game.rules):
        return position.scores
    return tuple((seat != position.turn) / (seats - 1) for seat in range(seats))


def _state_hash(position: Position) -> int:
    """Unlike its hash, this is the same in every process."""
    return xxhash.xxh3_64_intdigest(position._state[: used_size(position.game.rules, position._state)].tobytes())


def _packed(codes: Sequence[int]) -> Iterable[int]:
    for narrow in "BH":
        with contextlib.suppress(OverflowError):
            return array(narrow, codes)
    return array("q", codes)


class Runner:
    def __init__(self, schedule: Schedule, team: Sequence[Entrant], keeps_moves: bool) -> None:
        self.schedule, self._team, self._keeps_moves = schedule, team, keeps_moves
        self._quick = None if keeps_moves or schedule.clock else QuickGames(schedule.game)

    def play(self, numbers: Sequence[int]) -> list[Finished]:
        return [self._play(self.schedule.fixture(number)) for number in numbers]

    def _play(self, fixture: Fixture) -> Finished:
        began = time.perf_counter()
        seated = [self._team[index] for index in fixture.seating]
        game = _Game(fixture, seated, self._random_opening(fixture))
        clocks = Clocks(self.schedule.clock, seated) if self.schedule.clock else None
        game.finish(self._quick, clocks.ask if clocks else ask)
        position, codes = game.position, tuple(move._code for move in game.moves)
        scores = position.scores if position.over else forfeited(position)
        start_hash = hash((fixture.seating, _state_hash(fixture.start), codes[: self.schedule.random_moves]))
        game_hash, milestone = hash((start_hash, game.game_hash, codes)), position.game.rules.milestone(position._state)
        facts = game.plies, milestone, start_hash, game_hash, game.forfeit, clocks.used if clocks else ()
        outcome = Outcome(fixture.seating, fixture.round, scores, *facts, game.resigned)
        packed = (_packed(codes), *game.compiled) if codes else game.compiled
        return Finished(outcome, game.moves if self._keeps_moves else (), time.perf_counter() - began, packed)

    def _random_opening(self, fixture: Fixture) -> list[Move]:
        position, rng, moves = fixture.start, stream(fixture.opening_seed), list[Move]()
        left = self.schedule.random_moves
        while left and not position.over and len(moves) <= position.game.rules.max_plies:
            legal, decides = position.moves(), position.turn != CHANCE
            move = legal[below(rng, len(legal))] if decides else roll(position, rng)
            position, left = position.play(move), left - decides
            if decides and position.over:  # The end is the agents' to play.
                break
            moves.append(move)
        return moves


class _Game:
    """One game under way. Moves that were made in `compiled` code are only numbers, and are marked by `game_hash`."""

    def __init__(self, fixture: Fixture, seated: Sequence[Entrant], opening: Sequence[Move]) -> None:
        self.forfeit: str | None = None
        self.resigned = False
        self._seated, self._agents = list(seated), [agent for _, agent in seated]
        self._rng = begin(self._agents, fixture.seed)
        self.position, self.moves = fixture.start, list[Move]()
        self._unseen = self.game_hash = 0
        self.compiled: Codes = ()
        for move in opening:
            self._make(move)

    @property
    def plies(self) -> int:
        return len(self.moves) + self._unseen

    def finish(self, quick: QuickGames | None, ask: Callable[[Entrant, Position], Move]) -> None:
        """Without `quick`, every move is seen."""
        game = self.position.game
        while not self.position.over and self.plies <= game.rules.max_plies:
            stopping.check()
            if not (quick and self._play_compiled(quick)):
                position, seat = self.position, self.position.turn
                try:
                    self._make(roll(position, self._rng) if seat == CHANCE else ask(self._seated[seat], position))
                except Forfeit as error:
                    self.forfeit, self.resigned = self.forfeit or str(error), isinstance(error, Resignation)
                    if has_winners(game.rules) or game.rules.seat_range(seat)[0] >= 0:
                        return
                    # An evil would gain by stopping the game, so chance plays on for it.
                    self._seated[seat] = Entrant("random", Random(self.plies))
        if self.plies > game.rules.max_plies:
            raise too_long(game)

    def _play_compiled(self, quick: QuickGames) -> bool:
        """An agent with a tuned kernel may offer `_play_out`, which plays the rest exactly as move after move would."""
        position, agents = self.position, self._agents
        if QuickGames.suit(agents):
            state, codes = quick.play(position._state, agents, self._rng)
            self.position = Position(position.game, state, None)
            self._unseen, self.compiled = len(codes), (_packed(codes),)
            self.game_hash = hash(tuple(codes))
        elif position.turn != CHANCE and (
            rushed := optionally(agents[position.turn], "_play_out", position, agents, self._rng)
        ):
            self.position, moves = rushed
            self._unseen, self.compiled, self.game_hash = len(moves), (moves,), _state_hash(self.position)
        return self.position is not position

    def _make(self, move: Move) -> None:
        announce(self._agents, self.position, move)
        self.position = self.position.play(move)
        self.moves.append(move)
