"""Borrows NAO's head, eyes and voice, and gives them back as they were."""

from typing import Any

from sparring.devices.nao import habits
from sparring.devices.nao.habits import Call, Habit
from sparring.devices.nao.link import Link
from sparring.devices.robot import LinkLost, RobotError

LANGUAGES = {"en": "English", "ru": "Russian"}
JOINTS = ("HeadYaw", "HeadPitch")
HEAD_SPEED = 0.25  # Of the greatest.
EYES, WHITE = "FaceLeds", 0xFFFFFF

_UNKNOWN = object()


class Manners:
    def __init__(self, link: Link) -> None:
        self._link = link
        self._habits: list[Habit] = []
        self._undo: dict[str | Habit, Call] = {}  # The first finding counts: a later one would be our own doing.

    def _try(self, *call: Any) -> Any:
        """Versions of NAOqi differ in what they offer."""
        try:
            return self._link.call(*call)
        except LinkLost:
            raise
        except RobotError:
            return _UNKNOWN

    def borrow(self, language: str | None) -> None:
        """Autonomous Life is left alone, since switching it off lets the robot sink down."""
        self._note_habits()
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

    def _note_habits(self) -> None:
        """All are asked about before any is stopped, since stopping one may stop another."""
        can_pause = self._try(*habits.AWARENESS.question) is not _UNKNOWN
        every = habits.AWARENESS if can_pause else habits.OLD_AWARENESS, *habits.OTHERS
        answers = {habit: self._try(*habit.question) for habit in every}
        self._habits = [habit for habit in every if answers[habit] is not _UNKNOWN]
        self._undo |= {habit: habit.resume for habit in every if answers[habit] == habit.on}

    def hold_still(self) -> bool:
        """Stop its habits, and return whether it had any. Each change of Autonomous Life's state brings them back."""
        stopped = [self._try(*habit.stop) for habit in self._habits if self._try(*habit.question) == habit.on]
        return any(answer is not _UNKNOWN for answer in stopped)

    def give_back(self) -> None:
        for name, call in reversed(list(self._undo.items())):
            self._try(*call)
            del self._undo[name]
