"""A NAO in front of a generated board. Its services have the names and answers of NAOqi's."""

import itertools
import threading
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

import cv2
import numpy as np

from sparring.core.position import Position
from sparring.devices.nao.head import FIELD
from sparring.devices.nao.link import REPLY_SECONDS
from sparring.devices.nao.simulated_life import Life, Version
from sparring.devices.robot import RobotError
from sparring.devices.vision.grid import Image
from sparring.devices.vision.studio.film import Film

_BOARD_AT = np.array([0.08, 0.33])  # The yaw and pitch at which the top camera has the board in its middle.
_BOTTOM_CAMERA = 0.693  # It points so much lower, in radians.
_MOST_HANDLES, _RGB = 6, 11


class Board:
    """The set on the table. A hand makes each change, over the next few pictures."""

    def __init__(self, seed: int) -> None:
        self._film, self._lock = Film(seed, calm=True), threading.Lock()
        self._cells: Sequence[int] | None = None
        self._coming = deque[Image]()
        self._still = self._film.still(np.zeros(64, int))

    def set_up(self, position: Position) -> None:
        self.lay_out(list(position.game.rules.cells(position._state)))

    def lay_out(self, cells: list[int]) -> None:
        """The kinds from a8 to h1, which need not be a position."""
        with self._lock:
            if cells != self._cells:
                self._coming = deque(itertools.islice(self._film.making(cells), 3) if self._cells else ())
                self._cells, self._still = cells, self._film.still(cells)

    def picture(self) -> Image:
        with self._lock:
            return self._coming.popleft() if self._coming else self._still


class Video:
    def __init__(self, board: Board, life: Life) -> None:
        self.handles: dict[str, tuple[int, int]] = {}
        self.blind = False
        self._board, self._life, self._numbers = board, life, itertools.count()

    def subscribeCamera(self, name: str, camera: int, resolution: int, colours: int, rate: int) -> str:
        if len(self.handles) >= _MOST_HANDLES:
            return ""
        self.handles[handle := f"{name}_{next(self._numbers)}"] = camera, colours
        return handle

    def unsubscribe(self, handle: str) -> bool:
        return self.handles.pop(handle, None) is not None

    def getImageRemote(self, handle: str) -> tuple[Any, ...] | None:
        if self.blind or handle not in self.handles:
            return None
        (camera, colours), image = self.handles[handle], self._board.picture()
        size = image.shape[1::-1]
        self._life.step()
        gaze = np.array(list(self._life.motion.angles.values())) + np.array([0, _BOTTOM_CAMERA * camera])
        shift = np.rint((_BOARD_AT - gaze) * (-1, 1) / FIELD * size)
        image = cv2.warpAffine(image, np.column_stack([np.eye(2), shift]), size, borderMode=cv2.BORDER_REPLICATE)
        pixels = (image[..., ::-1] if colours == _RGB else image).tobytes()
        return *size, 3, colours, 0, 0, pixels, camera, 0.0, 0.0, 0.0, 0.0


class Speech:
    def __init__(self) -> None:
        self.language, self.installed = "English", ["English", "Russian"]
        self.said = deque[str](maxlen=1000)

    def getAvailableLanguages(self) -> list[str]:
        return self.installed

    def getLanguage(self) -> str:
        return self.language

    def setLanguage(self, language: str) -> None:
        if language not in self.installed:
            raise RuntimeError(f"The language {language} is not installed")
        self.language = language

    def say(self, text: str) -> None:
        self.said.append(text)


class SimulatedNao:
    """It is its own link."""

    def __init__(self, seed: int = 1, version: Version = "2.8") -> None:
        self.board, self.life = Board(seed), Life(version)
        self.set_up = self.board.set_up
        self.services = self.life.services | {"ALVideoDevice": Video(self.board, self.life), "ALTextToSpeech": Speech()}
        self._listeners: dict[str, Callable[[float], None]] = {}

    def connect(self) -> None:
        self._listeners.clear()

    close = connect

    def call(self, service: str, method: str, *values: object, seconds: float = REPLY_SECONDS) -> Any:
        try:
            return getattr(self.services[service], method)(*values)
        except (KeyError, AttributeError, RuntimeError) as error:
            raise RobotError(str(error)) from None

    def listen(self, event: str, hear: Callable[[float], None]) -> None:
        self._listeners[event] = hear

    def touch(self) -> None:
        for pressed, hear in itertools.product((1.0, 0.0), list(self._listeners.values())):
            hear(pressed)
