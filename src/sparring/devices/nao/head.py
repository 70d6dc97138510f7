"""NAO's head: its two cameras, finding the board with them, and nodding."""

import contextlib
import time
from collections.abc import Generator

import numpy as np

from sparring.devices.nao.link import Link, try_call
from sparring.devices.nao.saved_state import HEAD_SPEED, JOINTS
from sparring.devices.robot import RobotError
from sparring.devices.vision.finder import NoBoard, check_exposure, find_board, rough_centre
from sparring.devices.vision.grid import Image
from sparring.util.language import tr

TOP, BOTTOM = 0, 1
FIELD = np.array([1.064, 0.831])  # What a camera sees across and down, in radians.
_LIMITS = np.array([(-0.8, -0.672), (0.8, 0.515)])  # Of yaw and pitch.
_VGA, _BGR, _FRAMES_A_SECOND = 2, 13, 10
_PLACES = ((TOP, 0.45), (TOP, 0.0), (BOTTOM, 0.0), (BOTTOM, 0.45))  # The camera and the pitch, in the order tried.
_CORRECTIONS, _CENTRED = 5, 0.03
_MOVING_SECONDS, _NOD, _NOD_SECONDS = 0.6, 0.15, 0.25


class Head:
    def __init__(self, link: Link) -> None:
        self.latest: Image | None = None
        self._link, self._handle, self._camera = link, "", TOP
        self._angles = np.zeros(2)

    def release(self) -> None:
        """One name serves only six subscriptions, so none may be left behind."""
        if self._handle:
            try_call(self._link, "ALVideoDevice", "unsubscribe", self._handle)  # A restarted robot refuses.
            self._handle = ""

    def picture(self) -> Image:
        call = self._link.call
        self._handle = self._handle or call(
            "ALVideoDevice", "subscribeCamera", "sparring", self._camera, _VGA, _BGR, _FRAMES_A_SECOND
        )
        given = call("ALVideoDevice", "getImageRemote", self._handle) if self._handle else None
        with contextlib.suppress(TypeError, ValueError, IndexError):
            if (image := np.frombuffer(given[6], np.uint8).reshape(given[1], given[0], 3)).size:  # type: ignore[index]
                self.latest = image
                return image
        self.release()
        raise RobotError(tr("NAO's camera gives no picture. Close other programs that use it, or restart NAO."))

    def turn(self, yaw: float, pitch: float, seconds: float = _MOVING_SECONDS) -> None:
        for joint, angle in zip(JOINTS, np.clip((yaw, pitch), *_LIMITS).tolist(), strict=True):
            self._link.call("ALMotion", "setAngles", joint, angle, HEAD_SPEED)
        time.sleep(seconds)

    def turn_back(self) -> None:
        """To where it found the board."""
        self.turn(*self._angles)

    def nod(self) -> None:
        yaw, pitch = self._angles
        self.turn(yaw, pitch - _NOD if pitch + _NOD > _LIMITS[1, 1] else pitch + _NOD, _NOD_SECONDS)
        self.turn(yaw, pitch, _NOD_SECONDS)

    def find_board(self) -> Generator[None, None, None]:
        """Tilt until some of a board shows, and then towards its middle. It yields after each look."""
        failure = NoBoard(tr("NAO sees no board. Put it on the floor or a low table, straight in front of NAO."))
        for camera, pitch in _PLACES:
            if camera != self._camera:
                self.release()
            self._camera, wanted, whole = camera, np.array([0.0, pitch]), None
            for _ in range(_CORRECTIONS):
                self._angles = np.clip(wanted, *_LIMITS)
                self.turn(*self._angles)
                check_exposure(image := self.picture())
                try:
                    middle, whole = find_board(image).corners, self._angles
                    middle = (middle.min(axis=0) + middle.max(axis=0)) / 2
                except NoBoard as error:
                    if (middle := rough_centre(image)) is None:  # type: ignore[assignment]
                        break
                    failure = error
                yield
                wanted = self._angles + (middle / image.shape[1::-1] - 0.5) * FIELD * (-1, 1)
                if abs(np.clip(wanted, *_LIMITS) - self._angles).max() < _CENTRED:
                    break
            if whole is not None:
                if whole is not self._angles:
                    self._angles = whole
                    self.turn(*whole)
                return
            yield
        raise failure
