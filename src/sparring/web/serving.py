"""Runs the app until Ctrl-C."""

import socket
import sys
import threading
from collections.abc import Callable, Collection

import uvicorn

from sparring.web.app import new_app
from sparring.web.site import Site

_SWITCH_SECONDS = 0.001  # A thread that compiles or draws must soon let a waiting request have the interpreter.
_WARM_UP_AFTER = 1.0  # The first page has the processor to itself.


def serve(
    site: Site, server: socket.socket, names: Collection[str], warm_up: bool, on_ready: Callable[[], None]
) -> None:
    config = uvicorn.Config(
        new_app(site, names),
        log_level="warning",
        lifespan="off",
        ws="websockets-sansio",
        ws_max_size=1 << 12,
        ws_per_message_deflate=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=1,
    )
    sys.setswitchinterval(_SWITCH_SECONDS)
    ahead = threading.Timer(_WARM_UP_AFTER, site.notices.warm_up, [site.shelf])
    if warm_up:
        ahead.start()
    try:
        on_ready()
        uvicorn.Server(config).run([server])
    finally:
        ahead.cancel()
