"""A robot in a user's own `.py` file."""

import time

import numpy as np

from sparring.core.agent import optionally
from sparring.core.position import Game
from sparring.devices.camera import Frame, Frames, Source
from sparring.devices.robot import Robot, RobotError, Say
from sparring.table.commentary import pronounced
from sparring.table.sitting import Event, Moved
from sparring.util.language import tr
from sparring.util.paths import user_path
from sparring.util.user_code import defined_in, run_file

_METHODS = ("say", "move", "picture", "close")
_FRAME_SECONDS = 0.1


class UserRobot(Robot):
    """The file's class may have `say(text)`, `move(position, move)`, `picture()` and `close()`."""

    def __init__(self, file: str, game: Game, show: Say, *, silent: bool) -> None:
        super().__init__(game, show)
        module = run_file(user_path(file), RobotError)
        found = defined_in(module, lambda kind: any(hasattr(kind, name) for name in _METHODS))
        if len(found) != 1:
            raise RobotError(tr("{name} must define one robot: a class with say, move or picture.", name=file))
        self._own, self._silent = optionally(module, found[0].__name__), silent
        self.source = Source(self._frames(), True) if hasattr(self._own, "picture") else None

    def say(self, text: str) -> None:
        self.show(text)
        if not self._silent:
            optionally(self._own, "say", pronounced(text))

    def on_event(self, event: Event) -> None:
        if isinstance(event, Moved) and self.sitting and event.seat not in self.people:
            optionally(self._own, "move", *self.sitting.steps[-1][:2])

    def close(self) -> None:
        optionally(self._own, "close")

    def _frames(self) -> Frames:
        while True:
            time.sleep(_FRAME_SECONDS)
            if (image := optionally(self._own, "picture")) is None:
                yield None
            elif isinstance(image, np.ndarray) and image.dtype == np.uint8 and image.shape[2:] == (3,) and image.size:
                yield Frame(np.ascontiguousarray(image), time.monotonic(), False)
            else:
                raise RobotError(tr("picture() gave no picture. Return None, or rows, columns and 3 colours as uint8."))
