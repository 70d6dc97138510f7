"""Works the tower through a brick, which runs no program: the computer steers the motor and draws the screen."""

import contextlib
import math
import time
from collections.abc import Callable, Mapping

from sparring.devices.nxt import clips, motor
from sparring.devices.nxt.brick import MENU_DEAF, MENU_FLAGS, Brick
from sparring.devices.nxt.inputs import Buttons, TouchSensor
from sparring.devices.nxt.screen import Screen
from sparring.devices.nxt.simulator import SimulatedBrick
from sparring.devices.robot import Clock, RobotError
from sparring.devices.tower.driver import SIDES, Display, Driver, Touch, Wording
from sparring.util.language import mark, tr

_AWAKE_SECONDS = 60
_UNPROVEN_SECONDS, _PROVEN_SECONDS = 4.0, 45.0


class BrickDriver(Driver):
    """Each side's sensor is on the port of the same number."""

    kind = "nxt"
    wording = Wording(
        back=mark("The brick is back."),
        count_lost=mark(
            "The brick was switched off in mid-turn. Finish the turn by hand, then press the centre button."
        ),
        use_buttons=mark("Press the brick's button, or type left, right, Enter for the centre, or quit."),
    )

    def __init__(self, brick: Brick, clock: Clock = time) -> None:
        self.simulated = isinstance(brick, SimulatedBrick)
        self.ports: Mapping[int, str] = {side: str(side) for side in SIDES}
        self.clips: dict[str, clips.Clip] = {}
        self._brick, self._clock, self._screen, self._buttons = brick, clock, Screen(), Buttons()
        self._touches = {side: TouchSensor() for side in SIDES}
        self._counting = self._taken_over = False
        self._woken_at = -math.inf

    def connect(self) -> str:
        brick = self._brick
        address = brick.connect().address
        brick.coast()
        if not self._taken_over:
            self.clips, self._taken_over = clips.clips_on(brick), True
        self._counting = all(brick.sensor(side).counting for side in SIDES)
        brick.poke(MENU_FLAGS, bytes([brick.peek(MENU_FLAGS, 1)[0] | MENU_DEAF]))
        self._screen.forget()
        return address

    def close(self) -> None:
        brick, taken_over, self._taken_over = self._brick, self._taken_over, False
        with contextlib.closing(brick), contextlib.suppress(RobotError):
            if taken_over:
                brick.coast()
                brick.poke(MENU_FLAGS, bytes([brick.peek(MENU_FLAGS, 1)[0] & ~MENU_DEAF]))
                self._screen.clear(brick)

    def counting(self) -> bool:
        """A brick forgets its sensors' mode when it forgets the motor's angle."""
        return self._counting

    def start_counting(self) -> None:
        for side in SIDES:
            self._brick.count_presses(side)
            self._touches[side].restart()
        self._buttons.forget()
        self._counting = True

    def angle(self) -> int:
        return self._brick.motor().angle

    def turn_to(self, target: int, on_angle: Callable[[int], None] = lambda _: None) -> None:
        motor.turn_to(self._brick, target, self._clock, on_angle)

    def read_touch(self, side: int) -> Touch:
        self._touches[side].read(self._brick.sensor(side), self._clock.monotonic())
        return self._touches[side]

    def sensor_fault(self, side: int) -> str:
        return tr("Touch sensor {port} is missing or stuck. Check it and its cable in port {port}.", port=side)

    def sensor_hint(self, side: int, waited: float) -> str | None:
        """A brick cannot tell a missing touch sensor from one that is not pressed."""
        if self.simulated or waited <= (_PROVEN_SECONDS if self._touches[side].proven else _UNPROVEN_SECONDS):
            return None
        return tr("No press has come from touch sensor {port}. If you did press, check its cable.", port=side)

    def button(self) -> str | None:
        return self._buttons.pressed(self._brick)

    def forget_buttons(self) -> None:
        self._buttons.forget()

    def say(self, phrase: str) -> float:
        if clip := self.clips.get(phrase):
            self._brick.play(clip.file)
            return clip.seconds
        self._brick.beep()
        return 0.0

    def show(self, display: Display) -> None:
        if (now := self._clock.monotonic()) - self._woken_at > _AWAKE_SECONDS:
            self._brick.keep_awake()
            self._woken_at = now
        self._screen.send_some(self._brick, display.lines)

    def tap(self, control: str) -> bool:
        return isinstance(self._brick, SimulatedBrick) and self._brick.tap(control)
