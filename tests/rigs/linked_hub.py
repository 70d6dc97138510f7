"""A hub behind a stand-in for Bluetooth: its firmware's protocol, a tower, and real MicroPython for what it is sent.

Time is simulated. It passes in `sleep`, and with each message to the hub.
"""

import asyncio
import errno
import json
import struct
import subprocess
import threading
from pathlib import Path
from types import SimpleNamespace

from bleak.exc import BleakError
from pybricksdev.ble import pybricks as profile
from rigs.hub import HEAP, MICROPYTHON

STAND_IN = Path(__file__).with_name("micropython") / "linked.py"
PRIME, TECHNIC = 0x81, 0x80
_STOP, _START_REPL, _INPUT = 0, 2, 6
_RAW, _CANCEL, _RUN, _PASTE = b"\1\3\4\5"
_REPL_ID = 128
_LONGEST_WRITE, _LONGEST_EVENT, _INPUT_BYTES, _SLOTS = 158, 20, 63, 5
_TICK_MS, _REPORT_MS, _STALL_MS, _MESSAGE_SECONDS = 10, 500, 200, 0.03
_HELD, _BOUNCES = 0.13, (0, 0.01, 0.02)  # A contact changes at each of these times, as it closes or opens.


class Arm:
    """`angle` is from straight down, and a cube falls at the top. The firmware's count is `angle - zero`."""

    def __init__(self):
        self.angle, self.zero, self.cubes, self.jammed = 0, -37, [], False
        self.target, self.speed, self.stalled_for = None, 0, 0

    def step(self):
        if self.target is None or self.target == self.angle:
            return
        self.stalled_for = self.stalled_for + _TICK_MS if self.jammed else 0
        most = 0 if self.jammed else self.speed * _TICK_MS // 1000
        self.move_to(self.angle + max(-most, min(most, self.target - self.angle)))

    def move_to(self, angle):
        before, after = (self.angle + 180) // 360, (angle + 180) // 360
        self.angle, self.cubes = angle, self.cubes + [1 if after > before else -1] * abs(after - before)

    def forget_turns(self):
        """An absolute encoder knows only where in a turn it is."""
        self.zero = self.angle - ((self.angle + 37 + 180) % 360 - 180)


class Hardware:
    """Its methods are what a program can do."""

    def __init__(self):
        self.arm, self.plugged, self.millivolts = Arm(), "AEF", 8100
        self.shown, self.beeps, self.sounding = [], [], False
        self.motor_open, self.stop_button = False, "CENTER"

    def check_motor(self):
        if "A" not in self.plugged:
            self.arm.target = None
            raise OSError(errno.ENODEV, "")

    def open_motor(self, port, reset_angle):
        assert port == "A"
        self.check_motor()
        if self.motor_open:
            raise OSError(errno.EBUSY, "")
        self.motor_open = True
        if reset_angle:
            self.arm.forget_turns()

    def close_motor(self):
        self.motor_open, self.arm.target = False, None

    def reset_angle(self, angle):
        self.check_motor()
        self.arm.zero, self.arm.target = self.arm.angle - angle, None

    def run_target(self, speed, target):
        self.check_motor()
        self.arm.speed, self.arm.target, self.arm.stalled_for = speed, target + self.arm.zero, 0

    def stop_motor(self):
        self.check_motor()
        self.arm.target = None

    def display(self, what):
        self.shown.append(what)

    def beep(self, frequency, duration):
        assert duration <= 0, "Presses would be missed meanwhile."
        self.sounding = duration < 0
        self.beeps += [frequency] * self.sounding

    def set_stop_button(self, button):
        self.stop_button = button


class LinkedHub(Hardware):
    """`each` is called as time passes. While it is `stalled`, nothing gets through either way, and the link holds.

    `repl` is None, "prompt", "paste" or "program". It reads `pace` bytes a tick.
    """

    def __init__(self, folder, monkeypatch):
        super().__init__()
        self.name, self.kind, self.firmware, self.protocol = "Club Hub", PRIME, "4.0.1", "1.5.0"
        self.on, self.in_range, self.stalled, self.bluetooth_error = True, True, False, None
        self.repl, self.pace, self.commands, self.client, self.process = None, _INPUT_BYTES, set(), None, None
        self.each, self.ms, self.lock = lambda: None, 0, threading.RLock()
        self._folder, self._line, self._input, self._changes = folder, b"", b"", {}
        self._began = self._wakes = 0
        monkeypatch.setattr("pybricksdev.ble.BleakScanner", SimpleNamespace(find_device_by_filter=self._find))
        monkeypatch.setattr("pybricksdev.connections.pybricks.BleakClient", lambda _, **how: Client(self, **how))

    async def _find(self, wanted, timeout, service_uuids):
        """A hub advertises only while it has no computer and runs no program."""
        if self.bluetooth_error:
            raise self.bluetooth_error
        device = SimpleNamespace(name=self.name, address=f"5E:00:00:00:00:{self.ms % 256:02X}")
        heard = self.on and self.in_range and not (self.client or self.repl)
        advertisement = SimpleNamespace(local_name=self.name, service_uuids=[profile.PYBRICKS_SERVICE_UUID])
        return device if heard and wanted(device, advertisement) else None

    def monotonic(self):
        return self.ms / 1000

    def sleep(self, seconds):
        with self.lock:
            for _ in range(round(1000 * seconds / _TICK_MS)):
                self.ms += _TICK_MS
                self.arm.step()
                if self.stop_button in self._down():
                    self.end_program()
                if self.process and self.ms >= self._wakes:
                    self._run_program()
                self._run_repl()
                if self.ms % _REPORT_MS == 0:
                    self.report()
                self.each()
        assert self.ms < 1_000_000

    def tap(self, control, after=0.0, held=_HELD):
        """A port's letter, or a button's name."""
        times = [self.monotonic() + after + change + bounce for change in (0, held) for bounce in _BOUNCES]
        self._changes.setdefault(control, []).extend(round(1000 * time) for time in times)

    def _down(self):
        return [control for control, times in self._changes.items() if sum(time <= self.ms for time in times) % 2]

    def go_out_of_range(self):
        self.in_range = False
        self.drop_link()

    def drop_link(self):
        client, self.client = self.client, None
        if client:
            client.loop.call_soon_threadsafe(client.on_disconnect, client)

    def switch_off(self):
        self.end_program()
        self.drop_link()
        self.on, self._input = False, b""
        self.arm.forget_turns()

    def command(self, code, data):
        self.commands.add(code)
        if code == _STOP:
            self.end_program()
        elif code == _INPUT:
            if len(self._input + data) > _INPUT_BYTES:
                raise BleakError("Busy")
            self._input += data
        elif self.repl:
            raise BleakError("Busy")
        elif code == _START_REPL:
            self._input = self._input if self._is_old() else b""
            self.repl = "prompt"
            self.report()
            self._write(b"Pybricks MicroPython")
            self.prompt()

    def _is_old(self):
        return self.firmware < "4"

    def prompt(self):
        self._kill()
        self.repl, self._line = "prompt", b""
        self._write(b"\r\n>>> ")

    def system_exit(self):
        if not self._is_old():
            self.end_program()

    def _run_repl(self):
        """At the prompt, Ctrl-A, Ctrl-D and Ctrl-E count only on an empty line. There is no raw REPL."""
        echo = b""
        while self._input and self.repl in ("prompt", "paste") and len(echo) < self.pace:
            byte, self._input = self._input[0], self._input[1:]
            if byte == _CANCEL:
                self.prompt()
            elif self.repl == "paste" and byte == _RUN:
                self._write(echo + b"\r\n")
                return self._start_program()
            elif self.repl == "paste" or byte >= ord(" "):
                self._line += bytes([byte])
                echo += b"\r\n=== " if byte == ord("\r") else bytes([byte])
            elif byte == _PASTE and not self._line:
                self.repl = "paste"
                self._write(b"\r\npaste mode; Ctrl-C to cancel, Ctrl-D to finish\r\n=== ")
            elif byte in (_RAW, _RUN) and not self._line:
                self.end_program()
        return self._write(echo)

    def _start_program(self):
        (program := self._folder / "program.py").write_bytes(self._line)
        command = [MICROPYTHON, "-X", f"heapsize={HEAP}", STAND_IN, program]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.repl, self._began, self._wakes = "program", self.ms, self.ms
        assert json.loads(self.process.stdout.readline()) == ["wait", 0]

    def _kill(self):
        process, self.process = self.process, None
        if process:
            process.kill()
            process.communicate()

    def end_program(self):
        with self.lock:
            if self.repl:
                self._kill()
                self.close_motor()
                self.repl, self.sounding, self.stop_button = None, False, "CENTER"
                self.report()

    close = end_program

    def _run_program(self):
        """Until it waits again."""
        error = 0
        while self.process:
            print(json.dumps(self._readings() | {"error": error}), file=self.process.stdin, flush=True)
            if not (line := self.process.stdout.readline()):
                return self.end_program()
            (name, *values), error = json.loads(line), 0
            if name == "wait":
                self._wakes = self.ms + values[0]
                return None
            try:
                getattr(self, name)(*values)
            except OSError as refusal:
                error = refusal.errno
        return None

    def _readings(self):
        arm, typed, self._input = self.arm, self._input, b""
        motor = {"angle": arm.angle - arm.zero, "done": arm.target in (None, arm.angle)}
        motor["stalled"] = arm.stalled_for > _STALL_MS
        rest = {"time": self.ms - self._began, "millivolts": self.millivolts, "plugged": self.plugged}
        return motor | rest | {"input": list(typed), "down": self._down()}

    def print(self, text):
        self._write(f"{text}\r\n".encode())

    def _write(self, data):
        for start in range(0, len(data), _LONGEST_EVENT - 1):
            self._notify(b"\1" + data[start : start + _LONGEST_EVENT - 1])

    def report(self):
        self._notify(struct.pack("<BIBB", 0, bool(self.repl) << 6, _REPL_ID, 0))

    def _notify(self, event):
        if self.client and self.client.on_event and not self.stalled:
            self.client.loop.call_soon_threadsafe(self.client.on_event, 0, bytearray(event))


class Client:
    """In place of Bleak's, under pybricksdev's own class."""

    def __init__(self, hub, disconnected_callback):
        self.hub, self.on_disconnect, self.on_event = hub, disconnected_callback, None
        self.loop = asyncio.get_running_loop()

    async def connect(self):
        self.hub.client = self

    async def disconnect(self):
        if self.hub.client is self:
            self.hub.client = None
            self.on_disconnect(self)

    async def read_gatt_char(self, uuid):
        return {
            profile.FW_REV_UUID: self.hub.firmware.encode(),
            profile.SW_REV_UUID: self.hub.protocol.encode(),
            profile.PNP_ID_UUID: struct.pack("<BHHH", 1, 0x0397, self.hub.kind, 0),
            profile.PYBRICKS_HUB_CAPABILITIES_UUID: struct.pack("<HIIB", _LONGEST_WRITE, 0b100011, 51_000, _SLOTS),
        }[uuid]

    async def start_notify(self, uuid, callback):
        if uuid == profile.PYBRICKS_COMMAND_EVENT_UUID:
            self.on_event = callback
            self.hub.report()

    async def write_gatt_char(self, uuid, data, response):
        assert (uuid, response, len(data) <= _LONGEST_WRITE) == (profile.PYBRICKS_COMMAND_EVENT_UUID, True, True)
        with self.hub.lock:
            if self.hub.client is self and not self.hub.stalled:
                self.hub.command(data[0], bytes(data[1:]))
            self.hub.sleep(_MESSAGE_SECONDS)
            linked = self.hub.client is self
        await asyncio.sleep(0)
        if not linked:
            raise BleakError("Not connected")
