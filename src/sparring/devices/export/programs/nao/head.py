"""NAO's two cameras, and aiming them at the board."""

from __future__ import division

import itertools
import time

from .language import tr
from .picture import Picture
from .robot import HEAD_SPEED, JOINTS, MOVING_SECONDS, REFUSED
from .settings import FIELD

_TOP, _BOTTOM = 0, 1
_PLACES = (_TOP, 0.45), (_TOP, 0.0), (_BOTTOM, 0.0), (_BOTTOM, 0.45)  # The camera and the pitch, in the order tried.
PLACES = len(_PLACES)
_LIMITS = (-0.8, 0.8), (-0.672, 0.515)  # Of yaw and pitch.
_VGA, _RGB, _FRAMES_A_SECOND = 2, 11, 5
_PICTURE_SECONDS, _CENTRED = 0.25, 0.04
_BETWEEN_CHECKS, _BLINK = 8, 4  # In pictures.


class Stopped(Exception):
    pass


class Head(object):
    def __init__(self, robot, stopping):
        self._robot, self._stopping, self._places = robot, stopping, itertools.cycle(_PLACES)
        self._camera, self._handle, self._angles, self._pictures, self._taken_at = _TOP, None, (0.0, 0.0), 0, 0.0

    def release(self):
        """One name serves only six subscriptions, so none may be left behind."""
        if self._handle:
            self._robot.try_call("ALVideoDevice", "unsubscribe", self._handle)
        self._handle = None

    def check_running(self):
        if self._stopping.is_set():
            raise Stopped

    def picture(self):
        """The next one, however long that takes."""
        failures = 0
        while True:
            time.sleep(max(0.0, min(self._taken_at - time.time(), 0.0) + _PICTURE_SECONDS))
            self.check_running()
            self._pictures += 1
            if self._pictures % _BETWEEN_CHECKS == 0 and self._robot.hold_still():
                self.turn(self._angles)
            self._taken_at, picture = time.time(), self._take()
            if picture:
                return picture
            self.release()
            failures += 1
            if failures == _BLINK:
                self._robot.say(tr("NAO's camera gives no picture. Close other programs that use it, or restart NAO."))

    def _take(self):
        call = self._robot.try_call
        if not self._handle:
            handle = call("ALVideoDevice", "subscribeCamera", "sparring", self._camera, _VGA, _RGB, _FRAMES_A_SECOND)
            self._handle = None if handle is REFUSED else handle
        image = self._handle and call("ALVideoDevice", "getImageRemote", self._handle)
        if image and image is not REFUSED and image[6] and len(image[6]) == 3 * image[0] * image[1]:
            return Picture(image[0], image[1], image[6])
        return None

    def turn(self, angles):
        self._angles = _reachable(angles)
        for joint, angle in zip(JOINTS, self._angles):
            self._robot.call("ALMotion", "setAngles", joint, angle, HEAD_SPEED)
        time.sleep(MOVING_SECONDS)

    def look_elsewhere(self):
        camera, pitch = next(self._places)
        if camera != self._camera:
            self.release()
        self._camera = camera
        self.turn((0.0, pitch))

    def centre_on(self, grid):
        """Returns whether it had to turn."""
        (x, y), (width, height), (yaw, pitch) = grid.at(4, 4), grid.size, self._angles
        wanted = _reachable((yaw - (x / width - 0.5) * FIELD[0], pitch + (y / height - 0.5) * FIELD[1]))
        if max(abs(wanted[0] - yaw), abs(wanted[1] - pitch)) < _CENTRED:
            return False
        self.turn(wanted)
        return True


def _reachable(angles):
    return [min(max(angle, low), high) for angle, (low, high) in zip(angles, _LIMITS)]
