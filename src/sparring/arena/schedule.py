"""Who sits where in each game. All of it follows from the game's number, so threads change nothing."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sparring.arena.time_control import TimeControl
from sparring.core.position import Game, Position
from sparring.core.random import combine
from sparring.core.rules import has_winners
from sparring.util.errors import SettingError
from sparring.util.settings import require

MAX_GAMES = 10**9
_MAX_TABLES = 10_000
_VARIED_OPENING = 4


class Fixture(NamedTuple):
    """One game. `seating[seat]` is an agent's index. The games of a round give each of its agents every seat."""

    seating: tuple[int, ...]
    round: int
    seed: int
    start: Position
    opening_seed: int


@dataclass(frozen=True)
class Schedule:
    """`games` games at each table, which is a list of agents. The tables take turns."""

    game: Game
    tables: Sequence[tuple[int, ...]]
    games: int
    rotates: bool
    seed: int
    openings: Sequence[Position] = ()
    random_moves: int = 0
    clock: TimeControl | None = None

    def __post_init__(self) -> None:
        require("games", self.games, 1, MAX_GAMES)
        require("random moves", self.random_moves, 0, 10_000)
        if self.random_moves >= self.game.rules.max_plies:
            raise SettingError(f"{self.random_moves} random moves are a whole game of {self.game}. Give fewer.")
        if self.clock and not has_winners(self.game.rules):
            raise SettingError(f"{self.game} has no winner, so nobody can lose on time. Give each agent a time=.")

    @property
    def total(self) -> int:
        return self.games * len(self.tables)

    @property
    def round_size(self) -> int:
        """The games, at all the tables, that share an opening."""
        return len(self.tables) * (self.game.seats if self.rotates else 1)

    def fixture(self, number: int) -> Fixture:
        turn, table = divmod(number, len(self.tables))
        round_, agents = turn // self.game.seats if self.rotates else turn, self.tables[table]
        seating = tuple(agents[index] for index in seat_order(len(agents), turn)) if self.rotates else agents
        start = self.openings[round_ % len(self.openings)] if self.openings else self.game.start()
        # Where agents are compared by their points over a round, they all get the same luck.
        seed = combine(self.seed, number if has_winners(self.game.rules) else round_)
        return Fixture(seating, round_, seed, start, combine(~self.seed, round_))


def seat_order(seats: int, turn: int) -> list[int]:
    """The turns go through every order. Each `seats` of them in a row are rotations of one ring."""
    ring_number, shift = divmod(turn, seats)
    ring, rest = [0], list(range(1, seats))
    while rest:
        ring_number, pick = divmod(ring_number, len(rest))
        ring.append(rest.pop(pick))
    return [ring[(seat - shift) % seats] for seat in range(seats)]


def varied_opening(game: Game) -> int:
    """Random moves that are enough to make the rounds differ, and too few to decide most games."""
    return min(_VARIED_OPENING, game.rules.max_plies // _VARIED_OPENING)


def one_against_the_rest(game: Game, games: int, seed: int) -> Schedule:
    """Agent 0 takes each seat in turn, and agent 1 all the others."""
    return Schedule(game, [(0,) + (1,) * (game.seats - 1)], games, True, seed)


def round_robin(agents: int, seats: int) -> list[tuple[int, ...]]:
    """Every choice of agents for a table. With fewer agents than seats, some sit twice."""
    if agents < 2:
        raise SettingError(f"A tournament needs at least 2 agents, not {agents}. Add another.")
    if math.comb(agents, seats) > _MAX_TABLES:
        raise SettingError(f"{agents} agents make {math.comb(agents, seats):,} tables of {seats}. Enter fewer.")
    if agents >= seats:
        return list(itertools.combinations(range(agents), seats))
    return [
        table for table in itertools.combinations_with_replacement(range(agents), seats) if len(set(table)) == agents
    ]
