"""What a match or a tournament found, as users get it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from sparring.arena.game_records import GameRecord
from sparring.arena.sprt import Sprt
from sparring.core.rules import Rules

Interval = tuple[float, float]


@dataclass(frozen=True)
class SeatResult:
    """The results from one seat. Where scores within a game do not compare, there are no wins, draws or losses."""

    name: str
    games: int
    wins: int | None
    draws: int | None
    losses: int | None
    score: float
    interval: Interval


@dataclass(frozen=True)
class AgentResult(SeatResult):
    """One agent's results in a match. `seats` has those from each seat, or None for one that it never had."""

    seats: list[SeatResult | None]
    elo: float | None
    elo_interval: Interval | None
    reached: dict[int, float] | None


@dataclass(frozen=True)
class Rating:
    """One agent's results in a tournament. `interval` is that of its Elo."""

    name: str
    elo: float
    interval: Interval
    games: int
    wins: int | None
    draws: int | None
    losses: int | None
    score: float | None
    score_interval: Interval | None
    seats: list[SeatResult | None]


@dataclass(frozen=True)
class Length:
    """Of the games, in plies."""

    mean: float
    shortest: int
    longest: int


@dataclass(frozen=True)
class Summary:
    """What both kinds of result have. `plies` counts chance's moves too, and `distinct` the games that differ.

    `forfeits` has the reason for each game that an outside program lost by breaking down, by the game's number.
    With clocks, `move_seconds` has each agent's mean time a move.
    """

    game: str
    games: int
    seats: list[SeatResult]
    draws: int | None
    length: Length
    cross: list[list[float | None]] | None
    distinct: int
    warnings: list[str]
    forfeits: dict[int, str]
    plies: int
    seconds: float
    seed: int
    move_seconds: list[float] | None

    @cached_property
    def records(self) -> list[GameRecord]:
        """Each game, in the order of their numbers. It is no field, so `asdict` and `==` leave it out."""
        return list(vars(self).get("_records", ()))

    def _with(self, records: Iterable[GameRecord]) -> Self:
        vars(self)["_records"] = records
        return self


@dataclass(frozen=True)
class MatchResult(Summary):
    """`reached` maps each tile to the share of games that got that far."""

    agents: list[AgentResult]
    reached: dict[int, float] | None
    sprt: Sprt | None


@dataclass(frozen=True)
class TournamentResult(Summary):
    """The agents are in the order given, as are the rows and columns of `cross`."""

    agents: list[Rating]


def shares_reaching(rules: Rules, milestones: Sequence[int]) -> dict[int, float]:
    """For each milestone up to the highest that any game reached, the share of games that reached it."""
    ended = Counter(milestones)
    marks = [mark for mark in rules.milestones if mark <= max(ended, default=0)]
    return {mark: sum(count for got, count in ended.items() if got >= mark) / len(milestones) for mark in marks}
