"""What the computer and `export/programs/link.py` say to each other."""

import enum
from typing import NamedTuple, Protocol

READY = "ready"  # The program's first line.


class Request(enum.StrEnum):
    """Each goes with one number, and does no harm if it is repeated."""

    STATUS = "q"
    TURN_TO = "t"
    STOP = "s"
    SET_ANGLE = "z"
    DISPLAY = "d"  # A number below nought shows an exclamation mark.
    BEEP = "b"  # In hertz.


class Arm(enum.IntEnum):
    """It is `STOPPED` before its first turn, when it was told to, and when the computer fell silent."""

    UNPLUGGED = 0
    ARRIVED = 1
    TURNING = 2
    JAMMED = 3
    STOPPED = 4


class Side(NamedTuple):
    """Without a force sensor, these are of the button that stands in."""

    has_sensor: bool
    down: bool
    presses: int


class Status(NamedTuple):
    """The answer to every request. Presses are counted from the program's start."""

    serial: int
    millivolts: int
    arm: Arm
    angle: int
    sides: dict[int, Side]
    buttons: dict[str, int]


def read_status(line: str) -> Status | None:
    try:
        serial, millivolts, arm, angle, *sides, left, right, centre = map(int, line.split())
        has_1, down_1, presses_1, has_2, down_2, presses_2 = sides
        both = {1: Side(bool(has_1), bool(down_1), presses_1), 2: Side(bool(has_2), bool(down_2), presses_2)}
        return Status(serial, millivolts, Arm(arm), angle, both, {"left": left, "right": right, "centre": centre})
    except ValueError:
        return None


class Link(Protocol):
    """To the program on the hub called `name`. `runs` counts the times that the program has been started."""

    name: str
    firmware: str
    runs: int

    def connect(self) -> None:
        """Have the program running. One that has only been out of reach for a moment goes on."""

    def ask(self, request: Request, number: int = 0) -> Status: ...

    def close(self) -> None:
        """End the program, which stops the motor."""
