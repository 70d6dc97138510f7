"""A real hub, through pybricksdev: finding it, starting the program, and talking to that.

The program is pasted into the firmware's REPL, which runs it from RAM. A download would replace the program in a slot.
"""

import asyncio
import contextlib
import re
from collections.abc import AsyncIterator, Callable
from typing import Any

from pybricksdev.ble import find_device
from pybricksdev.ble.lwp3.bytecodes import HubKind
from pybricksdev.ble.pybricks import PYBRICKS_COMMAND_EVENT_UUID, Command, StatusFlag
from pybricksdev.connections import ConnectionState
from pybricksdev.connections.pybricks import PybricksHubBLE

from sparring.devices.export.template import TEMPLATES
from sparring.devices.pybricks.protocol import READY, Request, Status, read_status
from sparring.devices.robot import LinkLost, RobotError
from sparring.util.language import tr

REPLY_SECONDS = 2.0
_SEARCH_SECONDS, _CONNECT_SECONDS, _START_SECONDS = 10.0, 30.0, 8.0
_HEARTBEAT_SECONDS = 0.2
_OLDEST_FIRMWARE = 3, 3  # The first with `read_input_byte`.
_INPUT_BYTES = 63  # What the hub's input buffer holds. It refuses a write that does not fit.
_CANCEL, _RUN, _PASTE = "\x03", "\x04", "\x05"  # Ctrl-C, Ctrl-D and Ctrl-E. These hubs have no raw REPL.
_PROMPT, _PASTE_PROMPT = ">>> ", "=== "
_SERIALS = 1000  # With three digits, a request fits the 19 bytes that every hub takes at once.


class Stopped(LinkLost):
    """The program has ended, as it also does when the hub is being switched off."""


class Connection:
    """All of it runs in one event loop. The state is that of the hub's last reports."""

    def __init__(self, name: str) -> None:
        self.name, self.firmware, self.runs = name, "", 0
        self._hub: Any = None
        self._held, self._failure = b"", ""
        self._echo: bytes | None = None  # The REPL's output, while the program is being pasted.
        self._running: bool | None = None  # Any program. None until the hub has said.
        self._ready = self._ended = False  # Ours.
        self._serial, self._asked_at = 0, 0.0
        self._status: Status | None = None
        self._news, self._writing = asyncio.Event(), asyncio.Lock()
        self._heartbeat: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        """A program that has only been out of reach is tried first, since it has gone on counting presses."""
        if self._linked() and self._ready:
            with contextlib.suppress(LinkLost):
                await self.ask(Request.STATUS, 0)
                return
        if not self._linked():
            await self._open()
        try:
            await self._start()
        except Stopped:
            raise
        except LinkLost:
            await self._stop()  # A hub that is left in its REPL cannot be found again.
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
        await self._stop()
        await self._disconnect()

    async def _stop(self) -> None:
        with contextlib.suppress(LinkLost):
            async with self._exchange(REPLY_SECONDS):
                if self.runs and self._linked():
                    await self._hub.stop_user_program()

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
        hub, self._ready = self._hub, False
        async with self._exchange(REPLY_SECONDS):
            await self._until(lambda: self._running is not None)
            if self._running:
                await hub.stop_user_program()
                await self._until(lambda: not self._running)
        self._held, self._failure, self._ended = b"", "", False
        self.runs += 1
        await self._paste(_program())
        async with self._exchange(_START_SECONDS):
            await hub.write_string(_RUN)
            await self._until(lambda: self._ready or self._ended or self._failure)
        if not self._ready:
            raise self._stopped()

    async def _paste(self, program: str) -> None:
        """The REPL echoes each byte that it has read, which is the only flow control."""
        try:
            self._echo = b""
            async with self._exchange(_START_SECONDS):
                # Before Pybricks 4, pybricksdev's `start_user_program` drops the REPL's id and starts a stored program.
                await self._hub.write_gatt_char(PYBRICKS_COMMAND_EVENT_UUID, bytes([Command.START_REPL]), True)
            await self._type("", _PROMPT)
            await self._type(_CANCEL + _PASTE, _PASTE_PROMPT)  # Before Pybricks 4, unread input outlasts a program.
            for start in range(0, len(program), _INPUT_BYTES):
                part = program[start : start + _INPUT_BYTES]
                await self._type(part, part)
        finally:
            self._echo = None

    async def _type(self, text: str, answer: str) -> None:
        async with self._exchange(REPLY_SECONDS):
            if text:
                self._echo = b""
                await self._hub.write_string(text)
            await self._until(lambda: self._ended or answer.encode() in (self._echo or b""))
        if self._ended:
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
        self._news.set()
        if self._echo is not None:
            self._echo += data
            return
        *lines, self._held = (self._held + data).split(b"\n")
        for line in (line.decode(errors="replace").strip() for line in lines):
            if line == READY:
                self._ready = not self._ended  # Once ours has ended, this is a run that the hub's button began.
            elif (status := read_status(line)) and status.serial == self._serial:
                self._status = status
            elif re.match(r"\w*Error\b", line) and line.isprintable():
                self._failure = line


def _program() -> str:
    """Without comments and blank lines, which take time to send."""
    return re.sub(r"\s*#.*|\n(?=\n)", "", (TEMPLATES / "link.py").read_text(encoding="utf-8"))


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
