"""What all robots share, and their addresses."""

import re
import time
from collections import deque
from collections.abc import Callable
from typing import Any, Literal, NamedTuple, Protocol

from sparring.core.position import Game, Position
from sparring.table.commentary import pronounced
from sparring.table.sitting import Event, Sitting
from sparring.table.stored_boxes import StoredBoxes
from sparring.util.errors import SettingError, SparringError
from sparring.util.language import current, tr
from sparring.util.user_code import is_python_file

SIMULATED = "simulated"
NAO_PORT = 9559
_LINES_KEPT = 6
_UNATTENDED_SECONDS = 60

Say = Callable[[str], None]


class RobotError(SparringError):
    """A robot cannot do what it was asked."""


class LinkLost(RobotError):
    """A robot does not answer."""


class Clock(Protocol):
    """The `time` module, or time that is simulated."""

    def monotonic(self) -> float: ...

    def sleep(self, seconds: float, /) -> None: ...


class Address(NamedTuple):
    """`place` is NAO's host and port, the brick's serial port or usb, the hub's name, `simulated`, or a path."""

    kind: Literal["nao", "nxt", "pybricks", "file"]
    place: str

    @property
    def simulated(self) -> bool:
        return self.place == SIMULATED

    @property
    def tower(self) -> bool:
        return self.kind in ("nxt", "pybricks")


def read_address(text: str) -> Address:
    text = text.strip()
    kind, _, place = text.partition(":")
    kind, place = kind.lower(), place.strip()
    if kind == "pybricks":
        return _hub_address(place)
    place = place.lower() if place.lower() in (SIMULATED, "usb") else place
    if kind == "nxt" and place.isprintable() and place and not place.startswith("//"):
        return Address("nxt", place)
    if kind == "nao" and place == SIMULATED:
        return Address("nao", place)
    host = re.fullmatch(r"(?://)?([A-Za-z0-9][A-Za-z0-9._-]{0,252})(?::([0-9]{1,5}))?/?", place)
    if kind == "nao" and host and 0 < int(host[2] or NAO_PORT) < 1 << 16:
        return Address("nao", f"{host[1]}:{host[2] or NAO_PORT}")
    if is_python_file(text):
        return Address("file", text)
    raise SettingError(
        tr(
            "{text!r} is no robot's address. Give nao://HOST, nxt:usb, nxt:PORT, pybricks:NAME, nao:simulated, "
            "nxt:simulated or a .py file.",
            text=text,
        )
    )


def _hub_address(name: str) -> Address:
    if not name or not name.isprintable() or name.startswith("//"):
        raise SettingError(
            tr('The hub needs its name, as in --robot "pybricks:Pybricks Hub". Pybricks Code shows it as it connects.')
        )
    if name.lower() == SIMULATED:
        raise SettingError(tr("There is no simulated hub. The same tower is simulated as nxt:simulated."))
    return Address("pybricks", name)


class Trouble:
    """A fault is told once. Where nobody plays, nobody may come to mend it, so after a while it is an error."""

    def __init__(self, show: Say, clock: Clock = time) -> None:
        self.text: str | None = None
        self.attended = True
        self._show, self._clock, self._since = show, clock, 0.0

    def report(self, text: str) -> None:
        if self.text is None:
            self.text, self._since = text, self._clock.monotonic()
            self._show(text)
        elif not self.attended and self._clock.monotonic() - self._since > _UNATTENDED_SECONDS:
            raise RobotError(" ".join([self.text, tr("The game is kept. To go on with it, add --resume.")]))

    def clear(self, news: str = "") -> None:
        if self.text and news:
            self._show(news)
        self.text = None


class Robot:
    """A robot at a table. `show` prints a line; the app shows the latest of those too.

    `watched` tells whether anyone is looking at the app.
    """

    kind = "file"
    simulated = False
    boxes: StoredBoxes | None = None

    def __init__(self, game: Game, show: Say, clock: Clock = time) -> None:
        self.game = game
        self.sitting: Sitting | None = None
        self.people: list[int] = []
        self.stage: Literal["playing", "between games", "closed"] = "playing"
        self.watched: Callable[[], bool] = lambda: False
        self._began = time.time()
        self.trouble = Trouble(self.show, clock)
        self._print, self._count = show, 0
        self._lines: deque[dict[str, Any]] = deque(maxlen=_LINES_KEPT)

    def show(self, text: str) -> None:
        self._count += 1
        self._lines.append({"serial": self._count, "text": text, "speech": pronounced(text), "language": current()})
        self._print(text)

    def say(self, text: str) -> None:
        self.show(text)

    def sit(self, sitting: Sitting, people: list[int]) -> None:
        self.sitting, self.people, self.trouble.attended = sitting, people, bool(people)
        sitting.listeners.append(self.on_event)

    def on_event(self, event: Event) -> None:
        """What happens in the game."""

    def touch(self, control: str) -> None:
        """A person works one of a simulated robot's controls."""
        raise SettingError(tr("This robot has no control {name!r} to work from here. Use its own.", name=control))

    def set_up(self, position: Position) -> None:
        """A person moves the pieces in front of a simulated robot."""
        raise SettingError(tr("This robot's pieces cannot be moved from here. Make the move at its table."))

    def picture(self) -> bytes | None:
        """What it last saw, as JPEG."""
        return None

    def shown(self) -> dict[str, Any]:
        """What the app shows of it."""
        facts = {"kind": self.kind, "simulated": self.simulated, "people": self.people, "trouble": self.trouble.text}
        return facts | {"said": list(self._lines), "stage": self.stage, "began": self._began}

    def close(self) -> None:
        """Leave the robot as it was found."""
