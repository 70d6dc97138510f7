"""A real hub, through pybricksdev: finding it, loading the program, and talking to that."""

import asyncio
import contextlib
import subprocess
from collections.abc import AsyncIterator, Callable
from typing import Any

from pybricksdev.ble import find_device
from pybricksdev.ble.lwp3.bytecodes import HubKind
from pybricksdev.ble.pybricks import StatusFlag
from pybricksdev.compile import compile_multi_file
from pybricksdev.connections import ConnectionState
from pybricksdev.connections.pybricks import PybricksHubBLE

from sparring.devices.export.template import TEMPLATES
from sparring.devices.pybricks.protocol import READY, Request, Status, read_status
from sparring.devices.robot import LinkLost, RobotError
from sparring.util.language import tr

REPLY_SECONDS = 2.0
_SEARCH_SECONDS, _CONNECT_SECONDS, _LOAD_SECONDS, _START_SECONDS = 10.0, 30.0, 60.0, 8.0
_HEARTBEAT_SECONDS = 0.2
_OLDEST_FIRMWARE = 3, 3  # The first with `read_input_byte`.
_MPY_VERSION = 6
_SERIALS = 1000  # With three digits, a request fits the 19 bytes that every hub takes at once.


class Stopped(LinkLost):
    """The program has ended, as it also does when the hub is being switched off."""


class WrongSlot(LinkLost):
    """Loading the program now would replace a second one of the hub's own."""


class Connection:
    """All of it runs in one event loop. The state is that of the hub's last reports."""

    def __init__(self, name: str) -> None:
        self.name, self.firmware, self.runs = name, "", 0
        self._hub: Any = None
        self._program, self._held, self._failure = b"", b"", ""
        self._slot: int | None = None
        self._running: bool | None = None  # Any program. None until the hub has said.
        self._ready = self._ended = False  # Ours.
        self._serial, self._asked_at = 0, 0.0
        self._status: Status | None = None
        self._news, self._writing = asyncio.Event(), asyncio.Lock()
        self._heartbeat: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        """A program that has only been out of reach is tried first, since it has gone on counting presses."""
        self._program = self._program or await _compiled()
        if self._linked() and self._ready:
            with contextlib.suppress(LinkLost):
                await self.ask(Request.STATUS, 0)
                return
        if not self._linked():
            await self._open()
        try:
            await self._start()
        except (Stopped, WrongSlot):
            raise
        except LinkLost:
            await self._disconnect()
            raise
        self._heartbeat = self._heartbeat or asyncio.create_task(self._beat())

    async def ask(self, request: Request, number: int) -> Status:
        """An answer to an earlier request, which a stall has held up, is passed over."""
        self._serial, self._status = (self._serial + 1) % _SERIALS, None
        async with self._exchange(REPLY_SECONDS):
            await self._write(f"{self._serial} {request} {number}\n")
            await self._until(lambda: self._status or self._failure or not self._ready)
        if self._status is None:
            raise self._stopped()
        return self._status

    async def close(self) -> None:
        if self._heartbeat:
            self._heartbeat.cancel()
        with contextlib.suppress(LinkLost):
            async with self._exchange(REPLY_SECONDS):
                if self._slot is not None and self._linked():
                    await self._hub.stop_user_program()
        await self._disconnect()

    def _linked(self) -> bool:
        return bool(self._hub and self._hub.connection_state_observable.value == ConnectionState.CONNECTED)

    async def _open(self) -> None:
        await self._disconnect()
        device = await _find(self.name)
        self._running, self._ready = None, False
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                self._hub = hub = PybricksHubBLE(device)
                hub.connection_state_observable.subscribe(lambda _: self._news.set())
                hub.stdout_observable.subscribe(self._on_output)
                hub.status_observable.subscribe(self._on_status)
                self._running = None  # Subscribing gives a blank status that no hub has sent.
                await hub.connect()
        except Exception as error:  # Each system's Bluetooth has errors of its own.
            await self._disconnect()
            if "protocol version" in str(error):
                raise _wrong_firmware(self.name, hub.fw_version) from None
            text = tr(
                "Cannot connect to the hub {name}: {cause}. Bring it nearer, or switch it off and on.",
                name=self.name,
                cause=_cause(error),
            )
            raise LinkLost(text) from None
        self.firmware = str(hub.fw_version)
        if hub.hub_kind != HubKind.TECHNIC_LARGE:
            raise RobotError(
                tr("{name} is another kind of hub. The tower needs a SPIKE Prime or a Robot Inventor.", name=self.name)
            )
        if hub.fw_version.release < _OLDEST_FIRMWARE:
            raise _wrong_firmware(self.name, hub.fw_version)

    async def _disconnect(self) -> None:
        """Through the client itself: pybricksdev leaves it connected when its own greeting fails."""
        hub, self._hub, self._ready = self._hub, None, False
        if hub:
            with contextlib.suppress(Exception):
                await asyncio.wait_for(hub._client_disconnect(), REPLY_SECONDS)

    async def _start(self) -> None:
        """A program goes into the slot that the hub shows, and its buttons change that while no program runs."""
        hub, self._ready = self._hub, False
        async with self._exchange(REPLY_SECONDS):
            await self._until(lambda: self._running is not None)
            if self._running:
                await hub.stop_user_program()
                await self._until(lambda: not self._running)
        if self._slot not in (None, hub._selected_slot):
            raise WrongSlot(
                tr(
                    "The hub shows another slot, whose program would be lost. Choose slot {slot} with its left and "
                    "right buttons.",
                    slot=(self._slot or 0) + 1,
                )
            )
        self._slot, self._held, self._failure, self._ended = hub._selected_slot, b"", "", False
        self.runs += 1
        async with self._exchange(_LOAD_SECONDS):
            await hub.download_user_program(self._program)
        async with self._exchange(_START_SECONDS):
            await hub.start_user_program()
            await self._until(lambda: self._ready or self._ended or self._failure)
        if not self._ready:
            raise self._stopped()

    async def _beat(self) -> None:
        """The program stops the motor, and then ends, when it hears nothing."""
        while True:
            await asyncio.sleep(_HEARTBEAT_SECONDS)
            if self._ready and asyncio.get_running_loop().time() - self._asked_at >= _HEARTBEAT_SECONDS / 2:
                with contextlib.suppress(LinkLost):
                    async with self._exchange(REPLY_SECONDS):
                        await self._write("\n")

    async def _write(self, line: str) -> None:
        async with self._writing:
            self._asked_at = asyncio.get_running_loop().time()
            if self._ready and self._linked():
                await self._hub.write(line.encode())

    async def _until(self, condition: Callable[[], object]) -> None:
        while True:
            if not self._linked():
                raise ConnectionError
            if condition():
                return
            self._news.clear()
            await self._news.wait()

    @contextlib.asynccontextmanager
    async def _exchange(self, seconds: float) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(seconds):
                yield
        except Exception:  # Each system's Bluetooth has errors of its own.
            if self._linked():
                raise LinkLost(tr("The hub does not answer. Check that it is on, in range and charged.")) from None
            raise LinkLost(tr("The link to the hub is lost. Check that it is on, and bring it nearer.")) from None

    def _stopped(self) -> RobotError:
        if self._failure:
            return RobotError(
                tr(
                    "The program on the hub failed: {cause}. Install the newest firmware from code.pybricks.com.",
                    cause=self._failure,
                )
            )
        return Stopped(tr("The program on the hub has stopped."))

    def _on_status(self, flags: int) -> None:
        running = bool(flags & StatusFlag.USER_PROGRAM_RUNNING)
        if self._running and not running:
            self._ready, self._ended = False, True
        self._running = running
        self._news.set()

    def _on_output(self, data: bytes) -> None:
        *lines, self._held = (self._held + data).split(b"\n")
        for line in (line.decode(errors="replace").strip() for line in lines):
            if line == READY:
                self._ready = not self._ended  # Once ours has ended, this is a run that the hub's button began.
            elif (status := read_status(line)) and status.serial == self._serial:
                self._status = status
            elif line.partition(":")[0].endswith("Error") and line.isprintable():
                self._failure = line
        self._news.set()


async def _compiled() -> bytes:
    try:
        return bytes(await compile_multi_file(str(TEMPLATES / "link.py"), _MPY_VERSION))
    except (OSError, subprocess.CalledProcessError) as error:
        raise RobotError(
            tr("The hub's program cannot be compiled: {cause}. Install mpy-cross-v6 again.", cause=_cause(error))
        ) from None


async def _find(name: str) -> Any:
    try:
        return await find_device(name, timeout=_SEARCH_SECONDS)
    except TimeoutError:
        text = tr(
            "No hub called {name} is in reach. Switch it on, stop its program, disconnect it from Pybricks Code, and "
            "check the name, capitals too. It needs the firmware from code.pybricks.com, not LEGO's.",
            name=name,
        )
    except Exception as error:  # Each system's Bluetooth has errors of its own.
        text = tr(
            "Bluetooth LE cannot be used: {cause}. Switch it on, and allow this program to use it. Linux needs BlueZ.",
            cause=_cause(error),
        )
    raise LinkLost(text)


def _wrong_firmware(name: str, version: object) -> RobotError:
    return RobotError(
        tr(
            "The hub {name} has Pybricks {version}, which Sparring cannot use. Install version 4 from "
            "code.pybricks.com.",
            name=name,
            version=version,
        )
    )


def _cause(error: Exception) -> str:
    """Bleak puts a code after its text."""
    text = error.args[0] if error.args and isinstance(error.args[0], str) else str(error)
    return text.rstrip(".") or type(error).__name__
