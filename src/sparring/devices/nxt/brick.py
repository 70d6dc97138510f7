"""What the tower needs of a brick. Any call may raise `LinkLost`."""

import enum
from typing import NamedTuple, Protocol

SENSORS = (1, 2)


class Memory(NamedTuple):
    """A place in one of the firmware's IO maps."""

    module: int
    offset: int


SCREEN = Memory(0x000A0001, 119)
BUTTONS = Memory(0x00040001, 0)  # Eight bytes of counts for each button, and then each one's state.
MENU_FLAGS = Memory(0x000C0001, 26)
MENU_STATE = Memory(0x000C0001, 27)
BUTTON_NAMES = ("exit", "right", "left", "centre")
BUTTON_STATES, DOWN = 32, 0x80
MENU_DEAF = 0x02  # A flag: the menu ignores all buttons but the exit.
MENU_DRAWING, MENU_WAITING = 6, 7  # States.


class Mode(enum.IntFlag):
    """Of a motor's port, as the firmware numbers them."""

    COAST = 0
    ON = 1
    BRAKE = 2
    REGULATED = 4


class Identity(NamedTuple):
    name: str
    address: str
    free_bytes: int


class Motor(NamedTuple):
    angle: int
    driven: bool


class Sensor(NamedTuple):
    """A brick that has been switched off is no longer `counting`."""

    counting: bool
    valid: bool
    down: bool
    presses: int


class Brick(Protocol):
    def connect(self) -> Identity:
        """Also after the link was lost."""

    def close(self) -> None: ...

    def keep_awake(self) -> None: ...

    def millivolts(self) -> int: ...

    def motor(self) -> Motor: ...

    def set_output(self, power: int, mode: Mode, limit: int = 0) -> None:
        """`limit` is in degrees, and 0 is none."""

    def drive(self, power: int, degrees: int) -> None:
        """The brick itself cuts the power after so many degrees from where the motor is."""
        # The firmware counts a limit from the last limit, not from where the motor came to rest. A run without
        # one makes the two agree, and at this power nothing moves.
        self.set_output(1 if power > 0 else -1, Mode.ON | Mode.BRAKE)
        self.set_output(power, Mode.ON | Mode.BRAKE, degrees)

    def brake(self) -> None:
        """Short the windings. Regulated at power 0, the motor would be a servo, and swing about where it was."""
        self.set_output(0, Mode.ON | Mode.BRAKE)

    def coast(self) -> None:
        self.set_output(0, Mode.COAST)

    def count_presses(self, port: int) -> None: ...

    def sensor(self, port: int) -> Sensor: ...

    def peek(self, place: Memory, size: int) -> bytes: ...

    def poke(self, place: Memory, data: bytes) -> None: ...

    def play(self, file: str) -> None: ...

    def beep(self) -> None: ...

    def files(self) -> dict[str, int]:
        """The sound files, with their sizes."""

    def upload(self, file: str, data: bytes) -> None:
        """If it is broken off, no part of the file is left."""

    def delete(self, file: str) -> None: ...
