"""Training runs and matches: each has a worker process while it runs, and a document in the history."""

import contextlib
import itertools
import os
import threading
import time
from collections.abc import Callable, Collection
from http import HTTPStatus
from pathlib import Path
from typing import Any

from sparring.catalog.agents import find_agent
from sparring.catalog.games import in_full
from sparring.core.agent import Agent, MoveValue, optionally
from sparring.core.position import Game, Move, Position
from sparring.formats.agent_file import SUFFIX
from sparring.table.history import History, new_id
from sparring.util import atomic
from sparring.util.errors import FileError, SettingError, SparringError
from sparring.util.language import mark, tr
from sparring.web import limits
from sparring.web.feeds import Feed
from sparring.web.limits import Refusal
from sparring.web.worker_process import WorkerEnded, WorkerProcess

RUN = "run:"
TRAINING, MATCH = "training", "match"
_KIND = "job"
_SET_UP_SECONDS, _SAVING_SECONDS, _KEEPING_SECONDS = 8, 60, 5
_MOST_THREADS = 8
_DIED = mark("The worker process died, perhaps for lack of memory. Resume it, or ask for less.")
_UNLEARNED = mark("It has learned nothing yet. Let it train for a moment.")


class Job:
    """`facts` is what the API shows, and `order` what a worker needs. A `deleted` run is on no list, but plays on."""

    def __init__(self, name: str, facts: dict[str, Any], order: dict[str, Any], file: Path, deleted: bool) -> None:
        self.id, self.facts, self.order, self.file, self.deleted = name, facts, order, file, deleted
        self.worker: WorkerProcess | None = None
        self.ending: dict[str, Any] | None = None
        self.kept_at = 0.0

    @property
    def running(self) -> bool:
        return self.worker is not None

    @property
    def identity(self) -> dict[str, Any]:
        """What tells one run from another."""
        return {key: self.facts[key] for key in ("name", "learner", "began")} | {"deleted": self.deleted}

    @property
    def agents(self) -> list[str]:
        """A run's opponents, or a match's players."""
        return list(self.facts["against" if self.facts["kind"] == TRAINING else "agents"])

    def saved_file(self) -> Path:
        """The agent as it is now."""
        if (worker := self.worker) and self.facts["kind"] == TRAINING and self.facts["moves"]:
            with contextlib.suppress(WorkerEnded):
                worker.ask(ask="save")
        if not self.file.exists():
            raise Refusal(HTTPStatus.CONFLICT, tr(_UNLEARNED))
        return self.file


class Jobs:
    def __init__(self, history: History) -> None:
        self.feed = Feed()
        self._history, self._lock = history, threading.Lock()
        self._folder = history.path.parent / "runs"
        self._jobs = {name: self._job(name, **kept) for name, kept in history.documents(_KIND).items()}
        for job in self._jobs.values():
            if job.facts["state"] == "running":
                job.facts |= {"state": "paused" if job.facts["kind"] == TRAINING else "done", "notice": None}

    def _job(self, name: str, facts: dict[str, Any], order: dict[str, Any], deleted: bool = False) -> Job:
        return Job(name, {"name": "", "runs": {}} | facts, order, self._folder / f"{name}{SUFFIX}", deleted)

    def all(self) -> list[Job]:
        return [job for job in reversed(self._jobs.copy().values()) if not job.deleted]

    def find(self, name: str, kind: str | None = None) -> Job:
        if (job := self._jobs.get(name)) is None or job.deleted or kind not in (None, job.facts["kind"]):
            raise limits.not_found()
        return job

    def run_of(self, agent: str, *, even_deleted: bool = False) -> Job:
        """The run that an agent such as `run:ID` stands for."""
        job = self._jobs.get(agent.removeprefix(RUN))
        if job is None or job.facts["kind"] != TRAINING or (job.deleted and not even_deleted):
            raise Refusal(HTTPStatus.NOT_FOUND, tr("This opponent's run has been deleted. Choose another opponent."))
        return job

    def identities(self, agents: Collection[str]) -> dict[str, Any]:
        """Of the runs among these agents."""
        return {RUN + job.id: job.identity for job in self._jobs.copy().values() if RUN + job.id in agents}

    def name_of(self, agent: str) -> str:
        """Empty for an agent that is no run."""
        return str(self.identities([agent]).get(agent, {}).get("name", ""))

    def needed(self) -> set[str]:
        """The agents that runs and matches are playing, or may play again."""
        return {agent for job in self.all() if job.running or job.facts["kind"] == TRAINING for agent in job.agents}

    def unused_name(self, wished: str, renamed: Job | None = None) -> str:
        """The name, with a number if another run has it. Without a wish, it is little more than a number."""
        names = [job.facts["name"] for job in self.all() if job.facts["kind"] == TRAINING and job is not renamed]
        if wished:
            tries = (f"{wished} {number}" if number > 1 else wished for number in itertools.count(1))
        else:
            tries = (tr("Run {number}", number=number) for number in itertools.count(len(names) + 1))
        return next(name for name in tries if name not in names)

    def rename(self, job: Job, name: str) -> None:
        self._keep(job, name=self.unused_name(name, job))
        self.feed.changed()

    def start(self, kind: str, game: Game, facts: dict[str, Any], order: dict[str, Any]) -> Job:
        """A mistake that the worker finds while it sets up is raised here."""
        with self._lock:
            if len(self.all()) >= limits.JOBS_KEPT:
                raise limits.too_many(
                    tr("{count} runs and matches are kept. Delete some first.", count=limits.JOBS_KEPT)
                )
            self._check_room()
            begun = {"kind": kind, "began": time.time(), "games": 0, "moves": 0, "notice": None}
            job = self._job(new_id(), begun | facts, {"kind": kind, "game": in_full(game), **order})
            worker = self._launch(job, job.order)
            self._jobs[job.id] = job
        worker.ready.wait(_SET_UP_SECONDS)
        if job.facts["state"] == "failed":
            self._discard(job)
            raise SettingError(job.facts["error"])
        self.feed.changed()
        return job

    def pause(self, job: Job) -> None:
        if worker := job.worker:
            worker.stop()
            worker.ended.wait(_SAVING_SECONDS)

    def resume(self, job: Job, seconds: float | None, against: list[str]) -> None:
        """Go on for so long, or for what is left of the run, or else for as long again."""
        with self._lock:
            if job.running:
                return
            self._check_room()
            left = job.facts["seconds"] - job.facts["spent"]
            seconds = seconds or (left if left > 0.01 and job.facts["state"] != "done" else job.order["seconds"])
            job.facts["seconds"] = job.facts["spent"] + seconds
            self._launch(job, job.order | {"seconds": seconds, "against": against})
        self.feed.changed()

    def delete(self, job: Job, needed: Collection[str]) -> None:
        """If its agent is among the `needed`, it keeps what it has learned until `purge`."""
        if RUN + job.id not in needed:
            self._discard(job)
            return
        if worker := job.worker:
            with contextlib.suppress(WorkerEnded):
                worker.ask(ask="save")  # This waits for the first round, before which a pause would save nothing.
        self.pause(job)
        job.deleted = True
        self._keep(job)
        self.feed.changed()

    def purge(self, needed: Collection[str]) -> None:
        """Remove the deleted runs, but for those that are needed."""
        for job in self._jobs.copy().values():
            if job.deleted and RUN + job.id not in needed:
                self._discard(job)

    def _discard(self, job: Job) -> None:
        if worker := job.worker:
            worker.kill()
        self._history.discard(_KIND, job.id)
        self._jobs.pop(job.id, None)
        atomic.remove(job.file)
        self.feed.changed()

    def close(self) -> None:
        for job in self.all():
            self.pause(job)

    def _check_room(self) -> None:
        if sum(job.running for job in self.all()) >= limits.JOBS:
            raise limits.too_many(tr("{count} runs or matches are going on. Pause one, or wait.", count=limits.JOBS))

    def _keep(self, job: Job, **changes: object) -> None:
        """The changes to its facts are stored before they are shown."""
        document = {"facts": job.facts | changes, "order": job.order}
        self._history.keep(_KIND, job.id, document | {"deleted": True} if job.deleted else document)
        job.facts |= changes

    def _launch(self, job: Job, order: dict[str, Any]) -> WorkerProcess:
        with contextlib.suppress(OSError):  # The worker says what is wrong with it.
            self._folder.mkdir(exist_ok=True)
        self._keep(job, state="running", error=None)
        spare = max(1, (os.cpu_count() or 1) - 1)  # One core is left to the games.
        worker = job.worker = WorkerProcess(order | {"file": str(job.file), "threads": min(spare, _MOST_THREADS)})
        worker.listen(lambda message: self._on_message(job, message))
        return worker

    def _on_message(self, job: Job, message: dict[str, Any] | None) -> None:
        """A job counts as running until its process has ended, so that it can be resumed as soon as it is not."""
        if message is None:
            assert job.worker
            stopped = "paused" if job.facts["kind"] == TRAINING else "done"
            quiet = {"state": stopped} if job.worker.succeeded else {"state": "failed", "error": tr(_DIED)}
            job.facts |= (job.ending or quiet) | {"notice": None}
            job.ending, job.worker = None, None
        elif "state" in message:
            job.ending = message
        else:
            job.facts |= message
        if message is None or time.monotonic() - job.kept_at > _KEEPING_SECONDS:
            job.kept_at = time.monotonic()
            with contextlib.suppress(SparringError):
                self._keep(job)
        self.feed.changed()


class TrainingAgent:
    """Plays as a training run's agent does at this very moment, without search."""

    def __init__(self, job: Job, game: Game) -> None:
        self._job, self._game, self._seed = job, game, 0
        self._stored: tuple[int, Agent] | None = None

    def reset(self, seed: int) -> None:
        self._seed = seed

    def choose(self, position: Position) -> Move | str:
        return self._ask("choose", position, lambda agent: agent.choose(position))  # type: ignore[no-any-return]

    def analyse(self, position: Position) -> list[MoveValue]:
        ranked = self._ask("analyse", position, lambda agent: optionally(agent, "analyse", position))
        return [MoveValue(position.move(move), value) for move, value in ranked]

    def _ask(self, question: str, position: Position, at_rest: Callable[[Agent], Any]) -> Any:
        self._seed += 1
        if worker := self._job.worker:
            self._stored = None
            with contextlib.suppress(WorkerEnded):
                return worker.ask(ask=question, game=in_full(self._game), position=str(position), seed=self._seed)
        if not (file := self._job.file).exists():
            raise FileError(tr(_UNLEARNED))
        if self._stored is None or self._stored[0] != file.stat().st_mtime_ns:
            self._stored = file.stat().st_mtime_ns, find_agent(f"{file}:depth=1", self._game, self._seed)
        return at_rest(self._stored[1])
