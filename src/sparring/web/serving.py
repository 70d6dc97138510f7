"""Runs the app until Ctrl-C, or alongside a robot."""

import asyncio
import contextlib
import socket
import sys
import threading
import time
from collections.abc import Callable, Collection, Iterator

import uvicorn

from sparring.web import limits
from sparring.web.app import new_app
from sparring.web.event_loop import new_loop
from sparring.web.site import Site

_SWITCH_SECONDS = 0.001  # A thread that compiles or draws must soon let a waiting request have the interpreter.
_WARM_UP_AFTER = 1.0  # The first page has the processor to itself.
_LAST_UPDATE_SECONDS, _STOPPING_SECONDS = 0.5, 3.0


def _server(site: Site, names: Collection[str]) -> uvicorn.Server:
    config = uvicorn.Config(
        new_app(site, names),
        log_level="warning",
        lifespan="off",
        ws="websockets-sansio",
        ws_max_size=limits.SOCKET_BYTES,
        ws_per_message_deflate=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=1,
    )
    sys.setswitchinterval(_SWITCH_SECONDS)
    return uvicorn.Server(config)


def _run(server: uvicorn.Server, listener: socket.socket) -> None:
    with asyncio.Runner(loop_factory=new_loop) as runner:
        runner.run(server.serve([listener]))


def serve(
    site: Site, listener: socket.socket, names: Collection[str], warm_up: bool, on_ready: Callable[[], None]
) -> None:
    server = _server(site, names)
    ahead = threading.Timer(_WARM_UP_AFTER, site.compiling.warm_up, [site.games])
    if warm_up:
        ahead.start()
    try:
        on_ready()
        _run(server, listener)
    finally:
        ahead.cancel()


@contextlib.contextmanager
def alongside(site: Site, listener: socket.socket, names: Collection[str]) -> Iterator[None]:
    """Serve on another thread, while this one has work of its own."""
    server = _server(site, names)
    (thread := threading.Thread(target=_run, args=(server, listener), daemon=True)).start()
    try:
        yield
    finally:
        if site.robot_feed.watched:
            time.sleep(_LAST_UPDATE_SECONDS)
        server.should_exit = True
        thread.join(_STOPPING_SECONDS)
