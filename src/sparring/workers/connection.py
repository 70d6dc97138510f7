"""Connects to a Dask scheduler."""

import contextlib
import logging
import warnings
from collections.abc import Iterator
from typing import Any

from sparring.util import extras
from sparring.util.errors import ClusterError
from sparring.workers.local import local_cluster

LOCAL = "local"
_USUAL_PORT = 8786
_CONNECTING_SECONDS = 4
_NOISY = "distributed", "distributed.client", "asyncio"  # They tell of every lost worker in tracebacks.
_SETTINGS = {"distributed.admin.large-graph-warning-threshold": "1 TB", "distributed.worker.profile.enabled": False}


@contextlib.contextmanager
def connected(address: str, local_workers: int) -> Iterator[Any]:
    extras.require("cluster")
    import dask
    import distributed

    with contextlib.ExitStack() as stack:
        stack.enter_context(dask.config.set(_SETTINGS))
        for log in map(logging.getLogger, _NOISY):
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL + 1)
        options = {"timeout": _CONNECTING_SECONDS, "set_as_default": False, "direct_to_workers": False}
        if address.strip().lower() == LOCAL:
            address, security = stack.enter_context(local_cluster(local_workers))
            options |= {"security": security, "direct_to_workers": True}
        try:
            with warnings.catch_warnings(action="ignore"):  # Versions that differ get an error of our own.
                client = distributed.Client(_with_port(address), **options)
        except Exception as error:  # Dask raises many kinds for a bad address.
            raise ClusterError(
                f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give the address that "
                "it prints, with its credentials in Dask's configuration. Or give --cluster local."
            ) from error
        try:
            yield client
        finally:
            with contextlib.suppress(Exception):  # The scheduler may be gone.
                client.close(_CONNECTING_SECONDS)


def _with_port(address: str) -> str:
    address = address.strip().rstrip("/")
    return address if address.rpartition(":")[2].isdigit() and ":" in address else f"{address}:{_USUAL_PORT}"
