"""What the tower needs of a brick. Any call may raise `LinkLost`."""

from typing import NamedTuple, Protocol

SENSORS = (1, 2)
TURN = 360  # Degrees to push out one cube.


class Memory(NamedTuple):
    """A place in one of the firmware's IO maps."""

    module: int
    offset: int


SCREEN = Memory(0x000A0001, 119)
BUTTONS = Memory(0x00040001, 0)  # Eight bytes of counts for each button, and then each one's state.
MENU_FLAGS = Memory(0x000C0001, 26)
BUTTON_NAMES = ("exit", "right", "left", "centre")
BUTTON_STATES, DOWN = 32, 0x80
MENU_DEAF, MENU_REDRAW = 0x02, 0x08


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

    def drive(self, power: int, degrees: int) -> None:
        """The brick itself cuts the power after so many degrees from where the motor is."""

    def brake(self) -> None: ...

    def coast(self) -> None: ...

    def count_presses(self, port: int) -> None: ...

    def sensor(self, port: int) -> Sensor: ...

    def peek(self, place: Memory, size: int) -> bytes: ...

    def poke(self, place: Memory, data: bytes) -> None: ...

    def play(self, file: str) -> None: ...

    def beep(self) -> None: ...

    def files(self) -> dict[str, int]:
        """The sound files, with their sizes."""

    def upload(self, file: str, data: bytes) -> None: ...

    def delete(self, file: str) -> None: ...
