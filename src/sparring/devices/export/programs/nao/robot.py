"""Borrows NAO's voice, eyes and neck, and gives them back as they were."""

import time

from .notation import pronounced
from .settings import ABILITIES, AWARENESS, VOICES

JOINTS, HEAD_SPEED = ("HeadYaw", "HeadPitch"), 0.25
MOVING_SECONDS = 0.8
WHITE, GREEN, BLUE = 0xFFFFFF, 0x00FF00, 0x0040FF
REFUSED = object()


class Robot(object):
    def __init__(self, make_proxy, logger):
        self._make_proxy, self._logger, self._proxies = make_proxy, logger, {}
        self._undo, self._abilities, self._eyes = [], [], WHITE

    def call(self, service, method, *values):
        if service not in self._proxies:
            self._proxies[service] = self._make_proxy(service)
        return getattr(self._proxies[service], method)(*values)

    def try_call(self, *call):
        """For what some robots lack, and the game can do without."""
        try:
            return self.call(*call)
        except (RuntimeError, AttributeError):
            return REFUSED

    def borrow_voice(self, language):
        """Whether it has that language."""
        if VOICES.get(language) not in self.call("ALTextToSpeech", "getAvailableLanguages"):
            return False
        self._undo.append(("ALTextToSpeech", "setLanguage", self.call("ALTextToSpeech", "getLanguage")))
        self.call("ALTextToSpeech", "setLanguage", VOICES[language])
        return True

    def borrow_head(self):
        """Autonomous Life is left alone, since switching it off lets the robot sink down."""
        awareness = [ability for ability in AWARENESS if self.try_call(*ability[0]) is not REFUSED][:1]
        # All are asked about before any is stopped, since stopping one may stop another.
        for question, stop, resume, on in awareness + ABILITIES:
            answer = self.try_call(*question)
            self._abilities += [] if answer is REFUSED else [(question, stop, on)]
            self._undo += [resume] if answer == on else []
        self.hold_still()
        self._undo.append(("ALMotion", "setStiffnesses", "Head", self.call("ALMotion", "getStiffnesses", "Head")[0]))
        for joint in JOINTS:
            for angle in self.call("ALMotion", "getAngles", joint, False):
                self._undo.append(("ALMotion", "setAngles", joint, angle, HEAD_SPEED))
        self._undo.append(("ALLeds", "fadeRGB", "FaceLeds", WHITE, 0.1))
        self.call("ALMotion", "setStiffnesses", "Head", 1.0)

    def hold_still(self):
        """Stop what moves it unasked, and return whether any of that was on. Autonomous Life restarts it at times."""
        stopped = [self.try_call(*stop) for question, stop, on in self._abilities if self.try_call(*question) == on]
        if stopped:
            self.light(self._eyes)
        return any(answer is not REFUSED for answer in stopped)

    def light(self, colour):
        self._eyes = colour
        self.try_call("ALLeds", "fadeRGB", "FaceLeds", colour, 0.1)

    def say(self, text):
        self._logger.info(text)
        self.call("ALTextToSpeech", "say", pronounced(text))

    def give_back(self):
        while self._undo:
            call = self._undo.pop()
            if call[1] == "setStiffnesses":
                time.sleep(MOVING_SECONDS)  # A head that goes limp stops on its way back.
            if self.try_call(*call) is REFUSED:
                self._logger.warning("Could not restore %s.%s" % call[:2])
