"""Opens a cluster for a contest or a training run, and says what its workers make."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sparring.arena.bench import Bench
from sparring.arena.contest import Contest
from sparring.arena.schedule import Schedule
from sparring.catalog.learners import find_learner
from sparring.catalog.parcel import Parcel
from sparring.core.agent import Entrant
from sparring.core.position import Position
from sparring.formats import agent_file
from sparring.learn.learner import Budget, Course, Learner
from sparring.learn.member import Member
from sparring.workers import cluster
from sparring.workers.executor import cores
from sparring.workers.resident import Home

if TYPE_CHECKING:
    from sparring.catalog import contests, training

Opened = contextlib.AbstractContextManager[cluster.Cluster]


@dataclass
class _BenchRecipe:
    """The schedule is without its game, and its openings are bare, since those name files of this computer."""

    parcel: Parcel
    schedule: dict[str, Any]
    openings: list[tuple[Any, str | None]]
    keeps_moves: bool

    def __call__(self, home: Home) -> Bench:
        game, team = self.parcel.unpack(home, self.schedule["seed"])
        openings = [Position(game, state, path) for state, path in self.openings]
        return Bench(Schedule(game=game, openings=openings, **self.schedule), team, self.keeps_moves)


def for_contest(request: contests.Request, contest: Contest) -> Opened:
    schedule = contest.schedule
    fields = {name: value for name, value in vars(schedule).items() if name not in ("game", "openings")}
    parcel, openings = Parcel.of(request.game, request.agents, contest.names), schedule.openings
    recipe = _BenchRecipe(parcel, fields, [(one._state, one._path) for one in openings], request.record is not None)
    return cluster.opened(str(request.cluster), request.threads or cores(), recipe)


@dataclass
class _MemberRecipe:
    parcel: Parcel
    earlier: str | None
    seed: int

    def __call__(self, home: Home) -> Member:
        game, opponents = self.parcel.unpack(home, self.seed)

        def start(name: str, settings: dict[str, Any], budget: Budget) -> Learner:
            earlier = None if self.earlier is None else agent_file.load(self.parcel.place(self.earlier, home))
            return find_learner(game, name).start(Course(game, settings, budget, opponents, earlier, self.seed))

        return Member(start, home.hurry)


def for_training(request: training.Request, opponents: Sequence[Entrant], earlier: Path | None, seed: int) -> Opened:
    parcel = Parcel.of(request.game, request.against, [name for name, _ in opponents])
    recipe = _MemberRecipe(parcel, parcel.add(earlier) if earlier else None, seed)
    return cluster.opened(str(request.cluster), request.threads or cores(), recipe)
