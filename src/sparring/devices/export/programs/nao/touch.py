"""The sensors on NAO's head. A thread watches them, since a touch may be over before the next picture."""

import threading
from collections import deque

from .robot import REFUSED

FRONT, BACK = "FrontTactilTouched", "RearTactilTouched"
_POLL_SECONDS, _LONG_HOLD = 0.05, 60  # Three seconds of polls.


class Touch(object):
    """A hand that stays on the back of the head sets `stopping`."""

    def __init__(self, robot, stopping):
        self._robot, self._stopping, self._touches = robot, stopping, deque(maxlen=1)
        self._thread = threading.Thread(target=self._feel)
        self._thread.start()

    def take(self):
        """The sensor that was last touched, once."""
        return self._touches.pop() if self._touches else None

    def _feel(self):
        touched, held = set(), 0
        while not self._stopping.wait(_POLL_SECONDS):
            values = [(sensor, self._robot.try_call("ALMemory", "getData", sensor)) for sensor in (FRONT, BACK)]
            now = {sensor for sensor, value in values if value and value is not REFUSED}
            if len(touched) == 1 and not now:  # A hand on both means neither yes nor no.
                self._touches.append(min(touched))
            touched = touched | now if now else set()
            held = held + 1 if BACK in now else 0
            if held > _LONG_HOLD:
                self._stopping.set()

    def close(self):
        self._stopping.set()
        self._thread.join()
