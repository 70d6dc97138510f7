"""The server's event loop, which must outlast a browser that vanishes.

On Windows, asyncio stops listening for good if a connection breaks while it is being accepted, and prints a traceback
for each that breaks later. Its other loop has neither fault, but fails beyond 512 sockets.
"""

import asyncio
import sys
from typing import Any

if sys.platform == "win32":
    import socket

    # ERROR_NETNAME_DELETED, ERROR_SEM_TIMEOUT, ERROR_CONNECTION_ABORTED, WSAECONNABORTED, WSAECONNRESET, WSAENOTCONN.
    _PEER_GONE = (64, 121, 1236, 10053, 10054, 10057)

    class _Proactor(asyncio.IocpProactor):
        def accept(self, listener: socket.socket) -> asyncio.Future[Any]:
            return asyncio.ensure_future(self._next_unbroken(listener))

        async def _next_unbroken(self, listener: socket.socket) -> Any:
            while True:
                try:
                    return await super().accept(listener)
                except OSError as error:
                    if error.winerror not in _PEER_GONE:
                        raise

    def _report(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        if getattr(context.get("exception"), "winerror", None) not in _PEER_GONE:
            loop.default_exception_handler(context)

    def new_loop() -> asyncio.AbstractEventLoop:
        loop = asyncio.ProactorEventLoop(_Proactor())
        loop.set_exception_handler(_report)
        return loop

else:
    new_loop = asyncio.new_event_loop
