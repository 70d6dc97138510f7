"""What the tower needs of the brick or hub that works it."""

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Protocol

from sparring.devices.robot import RobotError

SIDES = (1, 2)  # Side 1 is the robot's.
TURN = 360  # Degrees to push out one cube.
COLUMNS = 16  # Of a line on the screen.


class Jammed(RobotError):
    """The motor did not get there."""


@dataclasses.dataclass
class Touch:
    """One side's sensor. `presses` are those that have not been used yet. It is `faulty` if that lasts."""

    presses: int = 0
    active_at: float = -math.inf
    faulty: bool = False


class Display(NamedTuple):
    """A screen shows the lines. A few lights show the cubes that are left, or that something is wrong."""

    lines: Sequence[str]
    cubes: int
    trouble: bool


class Wording(NamedTuple):
    """The messages that name the device, not yet translated."""

    back: str
    count_lost: str
    use_buttons: str


class Driver(Protocol):
    """Any call that reaches the device may raise `LinkLost`. `ports` names the port of each side's sensor."""

    kind: str
    simulated: bool
    ports: Mapping[int, str]
    wording: Wording

    def connect(self) -> str:
        """Take it over, with the motor stopped, also after the link was lost. Returns a name that it keeps for good."""

    def close(self) -> None:
        """Stop the motor, and leave it as it was found."""

    def counting(self) -> bool:
        """Whether it has counted every degree since `start_counting`. Switching it off ends that."""

    def start_counting(self) -> None: ...

    def angle(self) -> int | None:
        """None if the motor is known to be unplugged."""

    def turn_to(self, target: int, on_angle: Callable[[int], None] = ...) -> None:
        """Turn to an absolute angle, or raise `Jammed`. Whatever happens, the motor is left without power."""

    def read_touch(self, side: int) -> Touch:
        """The same object each time, brought up to date."""

    def sensor_fault(self, side: int) -> str:
        """What to say of a sensor that stays faulty."""

    def sensor_hint(self, side: int, waited: float) -> str | None:
        """What to say, if anything, to a person who has not pressed for so many seconds."""

    def button(self) -> str | None:
        """`left`, `right` or `centre`, if it was pressed since the last time."""

    def forget_buttons(self) -> None: ...

    def say(self, phrase: str) -> float:
        """Begin one of `PHRASES`, or a beep for it. Returns the seconds until the next may begin."""

    def show(self, display: Display) -> None:
        """It is called all the time, and must be brief."""

    def tap(self, control: str) -> bool:
        """Work a simulated control. Returns whether there is one of that name."""
