"""What a match found."""

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sparring.arena.intervals import interval
from sparring.core.rules import Rules


class Outcome(NamedTuple):
    """One finished game. The scores are in the order of the agents, not of the seats."""

    scores: tuple[float, ...]
    plies: int
    milestone: int


@dataclass(frozen=True)
class AgentResult:
    """One agent's results. A game for points has no wins, draws or losses."""

    name: str
    wins: int | None
    draws: int | None
    losses: int | None
    score: float
    interval: tuple[float, float]
    reached: dict[int, float] | None


@dataclass(frozen=True)
class MatchResult:
    """`reached` maps each tile to the share of games that got that far. `plies` counts chance's moves too."""

    game: str
    games: int
    agents: list[AgentResult]
    reached: dict[int, float] | None
    plies: int
    seconds: float
    seed: int


def shares_reaching(rules: Rules, milestones: Sequence[int]) -> dict[int, float]:
    """For each milestone up to the highest that any game reached, the share of games that reached it."""
    ended = Counter(milestones)
    marks = [mark for mark in rules.milestones if mark <= max(ended, default=0)]
    return {mark: sum(count for got, count in ended.items() if got >= mark) / len(milestones) for mark in marks}


def agent_results(rules: Rules, names: Sequence[str], outcomes: Sequence[Outcome]) -> list[AgentResult]:
    """Each agent's results over at least one game."""
    reached = shares_reaching(rules, [outcome.milestone for outcome in outcomes]) if rules.milestones else None
    results = []
    for index, name in enumerate(names):
        scores = [outcome.scores[index] for outcome in outcomes]
        tops = [game.scores.count(game.scores[index]) for game in outcomes if game.scores[index] == max(game.scores)]
        counts: tuple[int | None, int | None, int | None] = None, None, None
        if all(map(math.isfinite, rules.score_range)):
            counts = tops.count(1), len(tops) - tops.count(1), len(outcomes) - len(tops)
        results.append(
            AgentResult(name, *counts, statistics.fmean(scores), interval(scores, rules.seat_range(index)), reached)
        )
    return results
