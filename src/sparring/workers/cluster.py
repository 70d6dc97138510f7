"""A Dask cluster, as threads that each call one worker. A worker may be lost at any time."""

from __future__ import annotations

import asyncio
import concurrent.futures
import contextlib
import itertools
import logging
import pickle
import pkgutil
import platform
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from sparring.util import stopping
from sparring.util.errors import ClusterError, SettingError
from sparring.util.threads import start_daemon
from sparring.workers import job_state
from sparring.workers.connection import connected

R = TypeVar("R")

_POLL_SECONDS = 0.5  # Between two questions to the scheduler about its workers.
_SILENCE_SECONDS = 20.0
_FIRST_WORKER_SECONDS, _NO_WORKER_SECONDS = 4.0, 30.0
_ANSWER_SECONDS = 4.0
# Sparring's and Python's, in calls that a worker can make whatever it has installed.
_VERSIONS: tuple[tuple[Any, ...], ...] = (pkgutil.resolve_name, "sparring:__version__"), (platform.python_version,)
_log = logging.getLogger("sparring")


class WorkerLost(Exception):
    """The work that it had must be done again."""


class Slot(NamedTuple):
    """One of a worker's threads."""

    worker: str
    number: int


@contextlib.contextmanager
def opened(address: str, local_workers: int, factory: Callable[[job_state.JobState], Any]) -> Iterator[Cluster]:
    """Each worker is sent the `factory` once, and makes from it the object that each of its slots works with."""
    with connected(address, local_workers) as client, contextlib.closing(Cluster(client, address, factory)) as cluster:
        cluster.await_workers(_FIRST_WORKER_SECONDS)
        yield cluster


class Cluster:
    def __init__(self, client: Any, address: str, factory: Callable[[job_state.JobState], Any]) -> None:
        import cloudpickle

        try:
            self._factory: bytes = cloudpickle.dumps(factory)
        except (pickle.PicklingError, TypeError, AttributeError) as error:
            raise SettingError(f"An agent cannot be sent to the workers: {error}. Put it in a .py file.") from error
        self._client, self._address, self._job, self._keys = client, address, uuid.uuid4().hex, itertools.count()
        self._threads: dict[str, int] = {}
        self._checked, self._opening_locks = set[str](), dict[str, threading.Lock]()
        self._opened, self._closed = set[str](), threading.Event()
        self._failure: ClusterError | None = None
        self._poll_workers()
        threading.Thread(target=self._watch, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        self._broadcast(job_state.close_job)

    def cut_short(self) -> None:
        """Ask every worker to hand in what it has."""
        self._broadcast(job_state.cut_short)

    def _broadcast(self, function: Callable[[str], None]) -> None:
        if not self._failure:
            with contextlib.suppress(Exception):  # A worker that does not hear it is gone anyway.
                self._ask(self._client.run, function, self._job, on_error="ignore").result(_ANSWER_SECONDS)

    def _ask(self, method: Callable[..., Any], *values: object, **options: object) -> concurrent.futures.Future[Any]:
        """Dask's own waiting can neither be cancelled nor relied on to end."""

        async def ask() -> Any:
            return await method(*values, **options)

        return asyncio.run_coroutine_threadsafe(ask(), self._client.loop.asyncio_loop)

    def _poll_workers(self) -> None:
        try:
            threads = self._ask(self._client.nthreads).result(_SILENCE_SECONDS)
            new = list(threads.keys() - self._checked)
            ours, python = (self._on_each(new, *question) for question in _VERSIONS)
        except Exception as error:  # Dask raises many kinds when a connection breaks.
            raise ClusterError(f"The scheduler at {self._address} is lost. Start it and its workers again.") from error
        for worker in (worker for worker in ours if isinstance(python.get(worker), str)):
            if not isinstance(ours[worker], OSError):  # It has just gone.
                _check_version(worker, ours[worker], python[worker])
                self._checked.add(worker)
        self._threads = {worker: count for worker, count in threads.items() if worker in self._checked}

    def _on_each(self, workers: list[str], *call: Any) -> dict[str, Any]:
        if not workers:
            return {}
        return dict(self._ask(self._client.run, *call, workers=workers, on_error="return").result(_SILENCE_SECONDS))

    def _watch(self) -> None:
        try:
            while not self._closed.wait(_POLL_SECONDS):
                self._poll_workers()
        except ClusterError as error:
            self._failure = error

    def workers(self) -> dict[str, int]:
        """The threads of each worker that is there now."""
        if self._failure:
            raise ClusterError(str(self._failure))
        return self._threads

    def await_workers(self, seconds: float = _NO_WORKER_SECONDS) -> dict[str, int]:
        deadline = time.monotonic() + seconds
        while not (found := self.workers()):
            if time.monotonic() > deadline:
                raise ClusterError(
                    f"The scheduler at {self._address} has no workers. Start some with: dask worker {self._address}"
                )
            stopping.check()
            time.sleep(stopping.POLL_SECONDS)
        return found

    def call(self, slot: Slot, function: Callable[..., R], *values: object) -> R:
        """`function(object, *values)`, with the slot's object."""
        worker = slot.worker
        try:
            with self._opening_locks.setdefault(worker, threading.Lock()):
                if worker not in self._opened:
                    self._submit(worker, job_state.open_job, self._factory)
                    self._opened.add(worker)
            result: R = self._submit(worker, job_state.call, slot.number, pickle.dumps((function, values), protocol=5))
        except WorkerLost:
            if worker in self._opened:
                self._opened.discard(worker)
                _log.warning("The worker at %s is lost. Its work goes to the others.", worker)
            raise
        return result

    def _submit(self, worker: str, function: Callable[..., Any], *values: object) -> Any:
        from distributed import KilledWorker

        key, answer = f"sparring-{self._job}-{next(self._keys)}", None
        try:
            task = self._client.submit(function, self._job, *values, key=key, workers=[worker])
            answer = self._ask(self._client.gather, task)
            while not concurrent.futures.wait([answer], stopping.POLL_SECONDS).done:
                stopping.check()
                if worker not in self.workers():
                    raise WorkerLost
            return answer.result()
        except (job_state.JobLost, KilledWorker):
            raise WorkerLost from None
        except (Exception, asyncio.CancelledError) as error:
            if isinstance(error, concurrent.futures.CancelledError | OSError) or self._client.status != "running":
                self._poll_workers()
                if worker not in self._threads:
                    raise WorkerLost from None
            raise
        finally:
            if answer:
                answer.cancel()

    def keep_busy(self, job: Callable[[Slot], None]) -> None:
        """Run the job on a thread for each slot, also of workers that join later, until it returns on any of them."""
        running: dict[Slot, threading.Thread] = {}
        failures, over = list[BaseException](), threading.Event()

        def work(slot: Slot) -> None:
            stopping.signal.set(over)
            try:
                job(slot)
            except WorkerLost:
                time.sleep(2 * _POLL_SECONDS)
                return
            except stopping.Stopped:
                pass
            except BaseException as error:
                failures.append(error)
            over.set()

        try:
            while not over.is_set():
                stopping.check()
                for slot in (Slot(one, at) for one, threads in self.await_workers().items() for at in range(threads)):
                    if slot not in running or not running[slot].is_alive():
                        running[slot] = start_daemon(work, slot)
                over.wait(_POLL_SECONDS / 2)
        finally:
            over.set()
            for thread in running.values():
                thread.join(_POLL_SECONDS)
        if failures:
            raise failures[0]


def _check_version(worker: str, version: object, python: str) -> None:
    own, own_python = (function(*values) for function, *values in _VERSIONS)
    if version != own or python.split(".")[:2] != own_python.split(".")[:2]:
        has = f"Sparring {version}" if isinstance(version, str) else "no Sparring"
        raise ClusterError(
            f"The worker at {worker} has {has} on Python {python}, and this is Sparring {own} on Python {own_python}. "
            "Install the same versions everywhere, and start the workers again."
        )
