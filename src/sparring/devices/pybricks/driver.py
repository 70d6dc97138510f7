"""Works the tower through a hub, whose program counts the presses and steers the motor."""

import contextlib
import time
from collections.abc import Callable, Mapping

from sparring.devices.pybricks.protocol import Arm, Link, Request, Status
from sparring.devices.robot import Clock, LinkLost, RobotError
from sparring.devices.tower.driver import SIDES, Display, Driver, Jammed, Touch, Wording
from sparring.util.language import mark, tr

# A hub counts degrees from about nought when it is switched on. Ours are counted from here, so the angle itself tells
# whether the count has lasted, and the hub's storage is left to the programs that play alone.
_ORIGIN = 10_000_000
_HERTZ = {"turn": 880, "take": 523, "win": 1319}
_BEEP_SECONDS, _POLL_SECONDS = 0.15, 0.02


class HubDriver(Driver):
    kind = "pybricks"
    simulated = False
    wording = Wording(
        back=mark("The hub is back. If a press of yours has not counted, press again."),
        count_lost=mark(
            "The hub was switched off or its motor unplugged in mid-turn. Finish the turn by hand, then press the "
            "centre button."
        ),
        use_buttons=mark("Press the hub's button, or type left, right, Enter for the centre, or quit."),
    )

    def __init__(self, link: Link, clock: Clock = time) -> None:
        self.link = link
        self.ports: Mapping[int, str] = {1: "E", 2: "F"}
        self._clock, self._run = clock, 0
        self._touches = {side: Touch() for side in SIDES}
        self._presses: dict[int, int] = {}
        self._buttons: dict[str, int] | None = None
        self._has_sensor: dict[int, bool] = {}
        self._hinted: dict[int, bool] = {}

    def connect(self) -> str:
        """A hub's Bluetooth address changes, so it is known by its name."""
        self.link.connect()
        if self._run != self.link.runs:
            self._run, self._presses, self._buttons = self.link.runs, {}, None
            for touch in self._touches.values():
                touch.presses = 0  # It may be the first of two, and the second went uncounted.
        self._ask(Request.STOP)
        return f"{self.kind}:{self.link.name}"

    def close(self) -> None:
        self.link.close()

    def _ask(self, request: Request = Request.STATUS, number: int = 0) -> Status:
        status = self.link.ask(request, number)
        for side, (has_sensor, down, presses) in status.sides.items():
            touch, fresh = self._touches[side], max(0, presses - self._presses.get(side, 0))
            touch.presses, touch.faulty = touch.presses + fresh, down
            if fresh or down:
                touch.active_at = self._clock.monotonic()
            self._presses[side], self._has_sensor[side] = presses, has_sensor
        return status

    def millivolts(self) -> int:
        return self._ask().millivolts

    def counting(self) -> bool:
        status = self._ask()
        return status.arm != Arm.UNPLUGGED and status.angle > _ORIGIN // 2

    def start_counting(self) -> None:
        self._ask(Request.SET_ANGLE, _ORIGIN)

    def angle(self) -> int | None:
        status = self._ask()
        return None if status.arm == Arm.UNPLUGGED else status.angle - _ORIGIN

    def turn_to(self, target: int, on_angle: Callable[[int], None] = lambda _: None) -> None:
        arm = Arm.STOPPED
        try:
            while arm in (Arm.STOPPED, Arm.TURNING):
                status = self._ask(Request.TURN_TO, target + _ORIGIN) if arm == Arm.STOPPED else self._ask()
                if (arm := status.arm) in (Arm.TURNING, Arm.ARRIVED):
                    on_angle(status.angle - _ORIGIN)
                self._clock.sleep(_POLL_SECONDS)
        except LinkLost:  # The hub stops the motor itself.
            raise
        except BaseException:
            with contextlib.suppress(RobotError):
                self._ask(Request.STOP)
            raise
        if arm != Arm.ARRIVED:
            raise Jammed

    def read_touch(self, side: int) -> Touch:
        self._ask()
        return self._touches[side]

    def has_sensor(self, side: int) -> bool:
        return self._has_sensor[side]

    def sensor_fault(self, side: int) -> str:
        if self.has_sensor(side):
            return tr("The force sensor on port {port} is stuck. Free it.", port=self.ports[side])
        return tr("The hub's {button} is stuck. Free it.", button=_stand_in(side))

    def sensor_hint(self, side: int, waited: float) -> str | None:
        """Each side hears once what to press, and again if that changes."""
        if self._hinted.get(side) == self.has_sensor(side):
            return None
        self._hinted[side] = self.has_sensor(side)
        if self.has_sensor(side):
            return tr("Press the force sensor on port {port}, once for each cube.", port=self.ports[side])
        return self.stand_in(side)

    def stand_in(self, side: int) -> str:
        return tr(
            "There is no force sensor on port {port}, so the hub's {button} stands in for it.",
            port=self.ports[side],
            button=_stand_in(side),
        )

    def button(self) -> str | None:
        now = self._ask().buttons
        last, self._buttons = self._buttons or now, now
        return next((name for name in now if now[name] > last[name]), None)

    def forget_buttons(self) -> None:
        self._buttons = None

    def say(self, phrase: str) -> float:
        self._ask(Request.BEEP, _HERTZ[phrase.partition("_")[0]])
        return _BEEP_SECONDS

    def show(self, display: Display) -> None:
        self._ask(Request.DISPLAY, -1 if display.trouble else display.cubes)

    def tap(self, control: str) -> bool:
        return False


def _stand_in(side: int) -> str:
    return tr("left button") if side == 1 else tr("right button")
