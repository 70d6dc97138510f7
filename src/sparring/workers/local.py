"""A Dask cluster on this computer, which no other computer or account can use."""

import contextlib
import logging
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sparring.util import stopping
from sparring.util.errors import ClusterError

_LOOPBACK = "127.0.0.1"
_STARTING_SECONDS, _STOPPING_SECONDS = 120, 4


@contextlib.contextmanager
def local_cluster(count: int) -> Iterator[tuple[str, Any]]:
    """Gives the scheduler's address and the credentials for it, once `count` workers are there.

    Dask always starts HTTP servers, which ask for no credentials, so they get no routes. Its scratch folder is on the
    workers' import path, so that is private too.
    """
    import dask
    import distributed

    security = distributed.Security.temporary()
    with (
        tempfile.TemporaryDirectory(prefix="sparring-", ignore_cleanup_errors=True) as folder,
        dask.config.set({"distributed.scheduler.http.routes": [], "temporary-directory": folder}),
        distributed.LocalCluster(
            n_workers=0,
            host=_LOOPBACK,
            protocol="tls",
            security=security,
            silence_logs=logging.CRITICAL + 1,
            scheduler_kwargs={"dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"},
        ) as cluster,
        _workers(_command(cluster.scheduler_address, security, Path(folder)), count) as workers,
    ):
        deadline = time.monotonic() + _STARTING_SECONDS
        while len(cluster.scheduler.workers) < count:
            if time.monotonic() > deadline or any(worker.poll() is not None for worker in workers):
                raise ClusterError("The local workers do not start. Run `dask worker --help` to see why.")
            time.sleep(stopping.POLL_SECONDS)
        yield cluster.scheduler_address, security


def _command(scheduler: str, security: Any, folder: Path) -> list[str]:
    """Every account can read a command line, so the credentials go in files."""
    options = {"host": _LOOPBACK, "dashboard-address": f"{_LOOPBACK}:0", "local-directory": folder}
    options |= {"nthreads": 1, "memory-limit": 0, "death-timeout": 30}
    credentials = {"ca-file": security.tls_ca_file, "cert": security.tls_worker_cert, "key": security.tls_worker_key}
    for name, text in credentials.items():
        (folder / name).write_text(text, "ascii")
        options[f"tls-{name}"] = folder / name
    words = [f"--{name}={value}" for name, value in options.items()]
    return [sys.executable, "-m", "distributed.cli.dask_worker", scheduler, "--no-nanny", "--no-dashboard", *words]


@contextlib.contextmanager
def _workers(command: list[str], count: int) -> Iterator[list[subprocess.Popen[bytes]]]:
    """They are programs of their own, so they neither run the user's script again nor get its Ctrl-C."""
    settings = {"DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False", "DASK_DISTRIBUTED__WORKER__HTTP__ROUTES": "[]"}
    options: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL) | stopping.OWN_GROUP
    workers: list[subprocess.Popen[bytes]] = []
    try:
        for _ in range(count):
            workers.append(subprocess.Popen(command, env=os.environ | settings, **options))
        yield workers
    finally:
        for worker in workers:
            worker.terminate()
        for worker in workers:
            with contextlib.suppress(subprocess.TimeoutExpired):
                worker.wait(_STOPPING_SECONDS)
            worker.kill()
            worker.wait()
