"""Opens a cluster for a contest or a training run, and says what its workers make."""

import contextlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from sparring.arena.contest import Contest
from sparring.arena.runner import Runner
from sparring.arena.schedule import Schedule
from sparring.catalog.learners import find_learner
from sparring.catalog.lineup import AgentLike
from sparring.core.position import Position
from sparring.formats import agent_file
from sparring.learn.cluster.replica import Replica
from sparring.learn.learner import Budget, Learner, RunConfig
from sparring.runs.payload import Payload
from sparring.workers import cluster
from sparring.workers.executor import cores
from sparring.workers.job_state import JobState

Opened = contextlib.AbstractContextManager[cluster.Cluster]


def for_contest(
    address: str, threads: int | None, agents: Sequence[AgentLike], contest: Contest, *, keeps_moves: bool
) -> Opened:
    schedule = contest.schedule
    fields = {name: value for name, value in vars(schedule).items() if name not in ("game", "openings")}
    bare = [(one._state, one._path) for one in schedule.openings]
    factory = partial(_new_runner, Payload(schedule.game, agents, contest.names), fields, bare, keeps_moves)
    return cluster.opened(address, threads or cores(), factory)


def _new_runner(
    payload: Payload, fields: dict[str, Any], bare: list[tuple[Any, str | None]], keeps_moves: bool, job: JobState
) -> Runner:
    """The schedule's `fields` lack its game, and its openings are `bare`, since those name files of this computer."""
    game, team = payload.unpack(job, fields["seed"])
    openings = [Position(game, state, path) for state, path in bare]
    return Runner(Schedule(game=game, openings=openings, **fields), team, keeps_moves)


def for_training(address: str, threads: int | None, payload: Payload, earlier: Path | None, seed: int) -> Opened:
    factory = partial(_new_replica, payload, payload.add(earlier) if earlier else None, seed)
    return cluster.opened(address, threads or cores(), factory)


def _new_replica(payload: Payload, earlier: str | None, seed: int, job: JobState) -> Replica:
    game, opponents = payload.unpack(job, seed)

    def start(name: str, settings: dict[str, Any], budget: Budget) -> Learner:
        file = None if earlier is None else agent_file.load(payload.place(earlier, job))
        return find_learner(game, name).start(RunConfig(game, settings, budget, opponents, file, seed))

    return Replica(start, job.cut_short)
