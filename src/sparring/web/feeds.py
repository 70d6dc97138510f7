"""Pushes a thing's state to the pages that show it."""

import asyncio
import contextlib
from collections.abc import Callable

from starlette.websockets import WebSocket, WebSocketDisconnect

from sparring.util.errors import SparringError
from sparring.web import limits

_TRY_AGAIN_LATER, GONE = 1013, 4404
_listening = 0


class Feed:
    """Any thread may say that the thing has changed. A slow page skips states, so nothing queues up for it."""

    def __init__(self) -> None:
        self._wakers: set[Callable[[], object]] = set()

    @property
    def watched(self) -> bool:
        return bool(self._wakers)

    def changed(self) -> None:
        for wake in self._wakers.copy():
            with contextlib.suppress(RuntimeError):  # The server is shutting down.
                wake()

    async def stream(self, socket: WebSocket, state: Callable[[], object], pause: float = 0.0) -> None:
        """Send the state now and after each change, at most once in `pause` seconds, until the page leaves."""
        global _listening
        if _listening >= limits.LISTENERS:
            return await socket.close(_TRY_AGAIN_LATER)
        loop, dirty = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> object:
            return loop.call_soon_threadsafe(dirty.set)

        leaving = asyncio.ensure_future(_answer_pings(socket))
        leaving.add_done_callback(lambda _: dirty.set())
        self._wakers.add(wake)
        _listening += 1
        try:
            while not leaving.done():
                dirty.clear()
                await socket.send_json(await asyncio.to_thread(state))
                await asyncio.sleep(pause)
                await dirty.wait()
        except SparringError:
            await socket.close(GONE)
        except (WebSocketDisconnect, RuntimeError):
            pass
        finally:
            _listening -= 1
            self._wakers.discard(wake)
            leaving.cancel()


async def _answer_pings(socket: WebSocket) -> None:
    """A page cannot see the protocol's own pings, so it sends this one to learn whether the link is still there."""
    with contextlib.suppress(WebSocketDisconnect, RuntimeError):
        while (message := await socket.receive())["type"] != "websocket.disconnect":
            if message.get("text") == "ping":
                await socket.send_text("pong")
