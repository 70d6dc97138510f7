"""Borrows NAO's head, eyes and voice, and gives them back as they were."""

import functools

from sparring.devices.nao import abilities
from sparring.devices.nao.abilities import Ability, Call
from sparring.devices.nao.link import REFUSED, Link, try_call

LANGUAGES = {"en": "English", "ru": "Russian"}
JOINTS = ("HeadYaw", "HeadPitch")
HEAD_SPEED = 0.25  # Of the greatest.
EYES, WHITE = "FaceLeds", 0xFFFFFF


class SavedState:
    def __init__(self, link: Link) -> None:
        self._link, self._try = link, functools.partial(try_call, link)
        self._abilities: list[Ability] = []
        self._undo: dict[str | Ability, Call] = {}  # The first finding counts: a later one would be our own doing.

    def borrow(self, language: str | None) -> None:
        """Autonomous Life is left alone, since switching it off lets the robot sink down."""
        self._save_abilities()
        self.hold_still()
        stiffness = self._try("ALMotion", "getStiffnesses", "Head")
        if isinstance(stiffness, list) and stiffness:
            self._undo.setdefault("stiffness", ("ALMotion", "setStiffnesses", "Head", stiffness[0]))
        for joint in JOINTS:
            if isinstance(angles := self._try("ALMotion", "getAngles", joint, False), list) and angles:
                self._undo.setdefault(joint, ("ALMotion", "setAngles", joint, angles[0], HEAD_SPEED))
        self._link.call("ALMotion", "setStiffnesses", "Head", 1.0)
        self._undo["eyes"] = ("ALLeds", "fadeRGB", EYES, WHITE, 0.1)
        if language:
            if isinstance(spoken := self._try("ALTextToSpeech", "getLanguage"), str):
                self._undo.setdefault("language", ("ALTextToSpeech", "setLanguage", spoken))
            self._link.call("ALTextToSpeech", "setLanguage", LANGUAGES[language])

    def _save_abilities(self) -> None:
        """All are asked about before any is stopped, since stopping one may stop another."""
        can_pause = self._try(*abilities.AWARENESS.question) is not REFUSED
        every = abilities.AWARENESS if can_pause else abilities.OLD_AWARENESS, *abilities.OTHERS
        answers = {ability: self._try(*ability.question) for ability in every}
        self._abilities = [ability for ability in every if answers[ability] is not REFUSED]
        self._undo |= {ability: ability.resume for ability in every if answers[ability] == ability.on}

    def hold_still(self) -> bool:
        """Stop its abilities, and return whether any was on. Each change of Autonomous Life's state restarts them."""
        stopped = [
            self._try(*ability.stop) for ability in self._abilities if self._try(*ability.question) == ability.on
        ]
        return any(answer is not REFUSED for answer in stopped)

    def give_back(self) -> None:
        for name, call in reversed(list(self._undo.items())):
            self._try(*call)
            del self._undo[name]
