"""The tower's machinery: it pushes each cube exactly once, through lost links, jams and restarts."""

import dataclasses
import math
from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeVar

from sparring.devices.robot import Clock, LinkLost, Trouble
from sparring.devices.tower.driver import TURN, Display, Driver, Jammed, Touch
from sparring.table.history import History
from sparring.util.language import tr

T = TypeVar("T")

DIRECTIONS = {1: -1, 2: 1}  # The way that the motor turns to push a cube to each side.
_KIND = "tower"
_POLL_SECONDS, _RETRY_SECONDS = 0.02, 0.5


@dataclasses.dataclass
class Progress:
    """Kept in the history before the motor moves. `target` is None while the motor's count of degrees means nothing."""

    game: str = ""
    pushed: int = 0
    target: int | None = None
    turning: bool = False


class Tower:
    """`display` gives what is to be shown, and `lines` has the text of it that was shown last."""

    def __init__(
        self, driver: Driver, history: History, trouble: Trouble, display: Callable[[], Display], clock: Clock
    ) -> None:
        self.angle = 0
        self.lines: Sequence[str] = ()
        self._driver, self._history, self._trouble = driver, history, trouble
        self._display, self._clock = display, clock
        self._to_say, self._quiet_at = deque[str](), -math.inf
        self._address = driver.connect()
        self.progress = Progress(**history.document(_KIND, self._address).content or {})
        self._check_count()

    def _check_count(self) -> None:
        """The old target is dropped before a new count begins, so that the two can never be taken together."""
        if not self._driver.counting():
            self._save(target=None)
            self._driver.start_counting()

    def _save(self, **changes: object) -> None:
        progress = dataclasses.replace(self.progress, **changes)  # type: ignore[arg-type]
        self._history.keep(_KIND, self._address, dataclasses.asdict(progress))
        self.progress = progress

    def _retrying(self, action: Callable[[], T]) -> T:
        """Do it, connecting again as often as that takes. It must do no harm if it is done twice."""
        lost: type[LinkLost] | None = None
        while True:
            try:
                if lost:
                    self._driver.connect()
                    self._check_count()
                    self._trouble.clear(tr(self._driver.wording.back))
                    lost = None
                return action()
            except LinkLost as error:
                if type(error) is not lost:  # Another kind of fault has another remedy.
                    self._trouble.clear()
                lost = type(error)
                self._trouble.report(" ".join([str(error), tr("The game waits.")]))
                self._clock.sleep(_RETRY_SECONDS)

    def say(self, phrase: str) -> None:
        self._to_say.append(phrase)

    def idle(self) -> None:
        """A moment's work on the sound and the screen."""
        self._retrying(self._update_outputs)
        self._clock.sleep(_POLL_SECONDS)

    def pause(self, seconds: float = 0.0) -> None:
        """For so long, and until all has been said."""
        until = self._clock.monotonic() + seconds
        while self._to_say or self._clock.monotonic() < max(until, self._quiet_at):
            self.idle()

    def _update_outputs(self) -> None:
        now = self._clock.monotonic()
        if self._to_say and now >= self._quiet_at:
            self._quiet_at = now + self._driver.say(self._to_say.popleft())
        display = self._display()
        self._driver.show(display)
        self.lines = display.lines

    def read_touch(self, side: int) -> Touch:
        return self._retrying(lambda: self._driver.read_touch(side))

    def button(self, *, afresh: bool = False) -> str | None:
        """One that was pressed since the last time. With `afresh`, earlier presses are dropped."""
        if afresh:
            self._driver.forget_buttons()
        return self._retrying(self._driver.button)

    def deliver(self, game: str, sides: Sequence[int]) -> None:
        """`sides` has the side of each cube that this game has taken. Push those that are still owed."""
        if game != self.progress.game:
            self._begin(game, len(sides))
        while self.progress.pushed < len(sides):
            direction = DIRECTIONS[sides[self.progress.pushed]]
            while not self._retrying(lambda: self._push(direction)):  # noqa: B023
                self._call_for_help()
            self._save(pushed=self.progress.pushed + 1, turning=False)

    def _begin(self, game: str, gone: int) -> None:
        """The arm rests a whole number of turns from where it rested before, also if a turn was broken off."""
        self._retrying(self._check_count)
        angle, target = self._retrying(self._driver.angle), self.progress.target
        nearest = None if target is None or angle is None else target + TURN * round((angle - target) / TURN)
        self.angle = angle or 0
        self._save(game=game, pushed=gone, target=nearest, turning=False)

    def _push(self, direction: int) -> bool:
        self._check_count()
        if not self.progress.turning:
            rest = self._driver.angle() if self.progress.target is None else self.progress.target
            if rest is None:
                return False
            self._save(target=rest + TURN * direction, turning=True)
        if self.progress.target is None:
            return False
        try:
            self._driver.turn_to(self.progress.target, lambda angle: setattr(self, "angle", angle))
        except Jammed:
            return False
        return True

    def _call_for_help(self) -> None:
        """The motor does not start again by itself, since fingers may be in the works."""
        plugged = self._retrying(self._driver.angle) is not None
        by_hand = plugged and self.progress.turning and self.progress.target is None
        text = (
            tr(self._driver.wording.count_lost)
            if by_hand
            else tr(
                "The motor on port A is jammed or unplugged, and has stopped. Free it, then press the centre button."
            )
        )
        self._trouble.clear()
        self._trouble.report(text)
        self.button(afresh=True)
        while self.button() != "centre":
            self._trouble.report(text)
            self.idle()
        self._trouble.clear()
        if by_hand:
            self._retrying(self._check_count)
            self._save(target=self._retrying(self._driver.angle))
