"""A brick with a tower on it: a motor, contacts that bounce, a screen and a flash."""

import threading
import time
from collections import deque
from dataclasses import dataclass, field

from sparring.devices.nxt import brick
from sparring.devices.nxt.brick import Brick, Identity, Memory, Mode, Motor, Sensor
from sparring.devices.nxt.clips import FLASH_BYTES
from sparring.devices.nxt.inputs import DEBOUNCE_SECONDS
from sparring.devices.nxt.simulated_motor import STEP, SimulatedMotor, SimulatedOutput
from sparring.devices.robot import Clock

_HELD, _BETWEEN = 0.13, 0.15  # Seconds that a tap lasts, and the least between two.
_BOUNCES = (0, 0.004, 0.008, 0.014, 0.018)  # A contact changes at each of these times, as it closes or opens.
_MAPS = {brick.SCREEN.module: 1720, brick.BUTTONS.module: 36, brick.MENU_FLAGS.module: 40}


@dataclass
class SimulatedTouch:
    """It counts as the firmware does: on release, and deaf for a while after each change."""

    plugged: bool = True
    counting: bool = False
    closed: bool = False
    down: bool = False
    presses: int = 0
    deaf_until: float = 0.0
    free_at: float = 0.0
    changes: deque[float] = field(default_factory=deque)

    def tap(self, now: float) -> None:
        start = max(now, self.free_at)
        self.free_at = start + _HELD + _BETWEEN
        if self.plugged:
            self.changes.extend(start + held + bounce for held in (0, _HELD) for bounce in _BOUNCES)

    def step(self, now: float) -> None:
        while self.changes and self.changes[0] <= now:
            self.changes.popleft()
            self.closed = not self.closed
        if self.closed != self.down and now >= self.deaf_until:
            self.down, self.deaf_until = self.closed, now + DEBOUNCE_SECONDS
            self.presses += self.counting and not self.down


class SimulatedBrick(Brick):
    """Its time passes when it is asked something. `played` has the sound files that it was told to play."""

    def __init__(self, clock: Clock = time) -> None:
        self.flash: dict[str, bytes] = {}
        self.played = deque[str](maxlen=1000)
        self.arm = SimulatedMotor()
        self._clock, self._now, self._lock = clock, clock.monotonic(), threading.RLock()
        self.restart()

    def restart(self) -> None:
        """Switch it off and on."""
        self.arm.power, self.arm.speed, self.zero = 0, 0.0, self.arm.angle
        self.output = SimulatedOutput(self.zero)
        self.touches = {port: SimulatedTouch() for port in brick.SENSORS}
        self.maps = {module: bytearray(size) for module, size in _MAPS.items()}
        self.poke(brick.MENU_STATE, bytes([brick.MENU_WAITING]))

    def catch_up(self) -> None:
        with self._lock:
            now, touches = self._clock.monotonic(), self.touches.values()
            while self._now + STEP <= now:
                turning = self.arm.power or self.arm.speed or self.output.regulated
                if not (turning or any(one.changes or one.down for one in touches)):
                    self._now = now
                    break
                self._now += STEP
                self.output.step(self.arm)
                for touch in touches:
                    touch.step(self._now)

    def tap(self, control: str) -> bool:
        """Press and release `sensor-1`, `sensor-2` or a button. Returns whether it has that control."""
        with self._lock:
            self.catch_up()
            if control in brick.BUTTON_NAMES:
                counts, at = self.maps[brick.BUTTONS.module], 8 * brick.BUTTON_NAMES.index(control)
                counts[at] = (counts[at] + 1) % 256
            elif touch := {f"sensor-{port}": one for port, one in self.touches.items()}.get(control):
                touch.tap(self._now)
            else:
                return False
            return True

    def connect(self) -> Identity:
        return Identity("Simulated", "00:16:53:00:00:00", FLASH_BYTES - sum(map(len, self.flash.values())))

    def close(self) -> None:
        self.catch_up()

    keep_awake = close

    def millivolts(self) -> int:
        return 8200

    def motor(self) -> Motor:
        self.catch_up()
        return Motor(round(self.arm.angle - self.zero), self.output.running and bool(self.output.power))

    def set_output(self, power: int, mode: Mode, limit: int = 0) -> None:
        with self._lock:
            self.catch_up()
            self.output.set(self.arm, power, mode, limit)

    def count_presses(self, port: int) -> None:
        self.touches[port].counting = True

    def sensor(self, port: int) -> Sensor:
        self.catch_up()
        touch = self.touches[port]
        return Sensor(touch.counting, True, touch.closed, touch.presses)

    def peek(self, place: Memory, size: int) -> bytes:
        return bytes(self.maps[place.module][place.offset : place.offset + size])

    def poke(self, place: Memory, data: bytes) -> None:
        self.maps[place.module][place.offset : place.offset + len(data)] = data

    def play(self, file: str) -> None:
        self.played.append(file)

    def beep(self) -> None:
        self.play("")

    def files(self) -> dict[str, int]:
        return {file: len(data) for file, data in self.flash.items()}

    def upload(self, file: str, data: bytes) -> None:
        self.flash[file] = data

    def delete(self, file: str) -> None:
        del self.flash[file]
