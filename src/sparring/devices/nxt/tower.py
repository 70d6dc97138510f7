"""The tower's machinery: it pushes each cube exactly once, through lost links, jams and restarts."""

import contextlib
import dataclasses
import math
from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeVar

from sparring.devices.nxt import clips, motor
from sparring.devices.nxt.brick import MENU_DEAF, MENU_FLAGS, SENSORS, TURN, Brick
from sparring.devices.nxt.inputs import Buttons, Touch
from sparring.devices.nxt.screen import Screen
from sparring.devices.robot import Clock, LinkLost, RobotError, Trouble
from sparring.table.history import History
from sparring.util.language import tr

T = TypeVar("T")

DIRECTIONS = {1: -1, 2: 1}  # The way that the motor turns to push a cube to each sensor's side.
_KIND = "tower"
_POLL_SECONDS, _RETRY_SECONDS, _AWAKE_SECONDS = 0.02, 0.5, 60


@dataclasses.dataclass
class Progress:
    """Kept in the history before the motor moves. `target` is None while the brick's count of degrees means nothing."""

    game: str = ""
    pushed: int = 0
    target: int | None = None
    turning: bool = False


class Tower:
    """`lines` gives the text for the screen."""

    def __init__(
        self, brick: Brick, history: History, trouble: Trouble, lines: Callable[[], Sequence[str]], clock: Clock
    ) -> None:
        self.brick, self.screen = brick, Screen()
        self.touches = {port: Touch() for port in SENSORS}
        self.angle = 0
        self._history, self._trouble, self._lines, self._clock = history, trouble, lines, clock
        self._buttons, self._to_say = Buttons(), deque[str]()
        self._quiet_at = self._woken_at = -math.inf
        self._address = brick.connect().address
        self.progress = Progress(**history.document(_KIND, self._address).content or {})
        self.clips = clips.clips_on(brick)
        self._take_over()

    def _take_over(self) -> None:
        brick = self.brick
        brick.coast()
        if not all(brick.sensor(port).counting for port in SENSORS):
            self._save(target=None)
            for port in SENSORS:
                brick.count_presses(port)
                self.touches[port].restart()
            self._buttons.forget()
        brick.poke(MENU_FLAGS, bytes([brick.peek(MENU_FLAGS, 1)[0] | MENU_DEAF]))
        self.screen.forget()

    def close(self) -> None:
        with contextlib.suppress(RobotError):
            self.brick.coast()
            self.brick.poke(MENU_FLAGS, bytes([self.brick.peek(MENU_FLAGS, 1)[0] & ~MENU_DEAF]))
            self.screen.clear(self.brick)
        self.brick.close()

    def _save(self, **changes: object) -> None:
        progress = dataclasses.replace(self.progress, **changes)  # type: ignore[arg-type]
        self._history.keep(_KIND, self._address, dataclasses.asdict(progress))
        self.progress = progress

    def _retrying(self, action: Callable[[], T]) -> T:
        """Do it, connecting again as often as that takes. It must do no harm if it is done twice."""
        lost = False
        while True:
            try:
                if lost:
                    self.brick.connect()
                    self._take_over()
                    self._trouble.clear(tr("The brick is back."))
                    lost = False
                return action()
            except LinkLost as error:
                if not lost:
                    self._trouble.clear()
                lost = True
                self._trouble.report(" ".join([str(error), tr("The game waits.")]))
                self._clock.sleep(_RETRY_SECONDS)

    def say(self, clip: str) -> None:
        self._to_say.append(clip)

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
            if clip := self.clips.get(self._to_say.popleft()):
                self.brick.play(clip.file)
                self._quiet_at = now + clip.seconds
            else:
                self.brick.beep()
        if now - self._woken_at > _AWAKE_SECONDS:
            self.brick.keep_awake()
            self._woken_at = now
        self.screen.send_some(self.brick, self._lines())

    def read_touch(self, port: int) -> Touch:
        touch = self.touches[port]
        touch.read(self._retrying(lambda: self.brick.sensor(port)), self._clock.monotonic())
        return touch

    def button(self, *, afresh: bool = False) -> str | None:
        """One that was pressed since the last time. With `afresh`, earlier presses are dropped."""
        if afresh:
            self._buttons.forget()
        return self._retrying(lambda: self._buttons.pressed(self.brick))

    def deliver(self, game: str, sides: Sequence[int]) -> None:
        """`sides` has a sensor's number for each cube that this game has taken. Push those that are still owed."""
        if game != self.progress.game:
            self._begin(game, len(sides))
        while self.progress.pushed < len(sides):
            direction = DIRECTIONS[sides[self.progress.pushed]]
            while not self._retrying(lambda: self._push(direction)):  # noqa: B023
                self._call_for_help()
            self._save(pushed=self.progress.pushed + 1, turning=False)

    def _begin(self, game: str, gone: int) -> None:
        """The arm rests a whole number of turns from where it rested before, also if a turn was broken off."""
        self.angle, target = self._retrying(self.brick.motor).angle, self.progress.target
        nearest = None if target is None else target + TURN * round((self.angle - target) / TURN)
        self._save(game=game, pushed=gone, target=nearest, turning=False)

    def _push(self, direction: int) -> bool:
        if not self.progress.turning:
            rest = self.brick.motor().angle if self.progress.target is None else self.progress.target
            self._save(target=rest + TURN * direction, turning=True)
        if self.progress.target is None:
            return False
        try:
            motor.turn_to(self.brick, self.progress.target, self._clock, lambda angle: setattr(self, "angle", angle))
        except motor.Jammed:
            return False
        return True

    def _call_for_help(self) -> None:
        """The motor does not start again by itself, since fingers may be in the works."""
        by_hand = self.progress.target is None
        text = (
            tr("The brick was switched off in mid-turn. Finish the turn by hand, then press the centre button.")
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
            self._save(target=self._retrying(self.brick.motor).angle)
