"""NAO at the table: a camera, a voice and a listener."""

import contextlib
import functools
import queue
import re
import threading
import time
from collections.abc import Callable
from typing import Any

import cv2

from sparring.core.position import Game, Position
from sparring.devices.camera import Frame, Frames, Source
from sparring.devices.nao.head import Head
from sparring.devices.nao.link import Link
from sparring.devices.nao.saved_state import EYES, LANGUAGES, WHITE, SavedState
from sparring.devices.nao.simulator import SimulatedNao
from sparring.devices.robot import LinkLost, Robot, RobotError, Say
from sparring.devices.vision.finder import NoBoard
from sparring.games.draughts.rules import Draughts
from sparring.table.commentary import pronounced
from sparring.table.sitting import Ended, Event, Moved
from sparring.util.errors import SettingError
from sparring.util.language import ENGLISH, tr
from sparring.util.threads import start_daemon

TOUCHES = ("FrontTactilTouched", "MiddleTactilTouched", "RearTactilTouched")
_YOUR_TURN, _MY_TURN = 0x00FF00, 0x0040FF
_FRAME_SECONDS, _RETRY_SECONDS, _SPEECH_SECONDS = 0.15, 0.5, 30.0
_ONE_TOUCH_SECONDS = 1.0  # A hand covers several sensors.
_BLINK_SECONDS, _SEARCH_SECONDS, _STILL_SECONDS = 1.5, 8.0, 2.0


def check_game(game: Game) -> None:
    if not isinstance(game.rules, Draughts):
        raise SettingError(tr("NAO plays only draughts. Give the game as draughts."))
    if game.rules.laws.squares.large:
        raise SettingError(tr("NAO plays only on boards of 8x8. Give the game as draughts."))


class NaoPlayer(Robot):
    """`language` is the one that it speaks, or None. `searching` says whether the referee has lost the board."""

    kind = "nao"

    def __init__(self, link: Link, game: Game, show: Say, on_touch: Callable[[], None]) -> None:
        super().__init__(game, show)
        self.language: str | None = None
        self.searching: Callable[[], bool] = lambda: False
        self.simulated = isinstance(link, SimulatedNao)
        self.link, self.head, self.source = link, Head(link), Source(self._frames(), True)
        self._saved_state, self._on_touch, self._touched_at = SavedState(link), on_touch, 0.0
        self._actions: queue.Queue[Callable[[], object] | None] = queue.Queue()
        self._linked, self._closed, self._head_lock = threading.Event(), False, threading.Lock()
        self._eyes, self._nods, self._contacted = WHITE, 0, False
        self._stilled_at = 0.0

    def wake(self, language: str | None) -> None:
        """It falls back on English, and then on text. Close it afterwards, also if this fails."""
        self.link.connect()
        self._contacted = True
        installed = self.link.call("ALTextToSpeech", "getAvailableLanguages") if language else []
        self.language = next((one for one in (language, ENGLISH) if one and LANGUAGES[one] in installed), None)
        if language and language != self.language:
            text = tr("NAO has no {language} voice. Install that language on it.", language=LANGUAGES[language])
            self.show(
                " ".join([text, tr("It will speak English.") if self.language else tr("The game goes on in text.")])
            )
        self._attach()
        start_daemon(self._act)

    def _attach(self) -> None:
        self.head.release()
        self._saved_state.borrow(self.language)
        self.link.listen(TOUCHES[0], self._on_sensor)
        for event in TOUCHES[1:]:
            with contextlib.suppress(RobotError):
                self.link.listen(event, self._on_sensor)
        self._linked.set()
        self._set_eyes(self._eyes)

    def _on_sensor(self, pressed: float) -> None:
        if pressed and time.monotonic() - self._touched_at > _ONE_TOUCH_SECONDS:
            self._touched_at = time.monotonic()
            self._on_touch()

    def say(self, text: str) -> None:
        self.show(text)
        if self.language:
            words = re.sub(r"[\\^]", " ", pronounced(text))  # Those would begin commands to the voice.
            self._actions.put(lambda: self.link.call("ALTextToSpeech", "say", words, seconds=_SPEECH_SECONDS))

    def on_event(self, event: Event) -> None:
        if isinstance(event, Moved) and event.seat not in self.people:
            self._actions.put(self._nod)
        turn = event.position.turn
        nobody = isinstance(event, Ended) or turn < 0
        self._set_eyes(WHITE if nobody else _YOUR_TURN if turn in self.people else _MY_TURN)
        if isinstance(self.link, SimulatedNao):
            self.link.set_up(event.position)

    def _set_eyes(self, colour: int) -> None:
        self._eyes = colour
        self._actions.put(functools.partial(self.link.call, "ALLeds", "fadeRGB", EYES, colour, 0.1))

    def _nod(self) -> None:
        with self._head_lock:
            self._nods += 1
            self.head.nod()

    def _act(self) -> None:
        """Words and gestures, in their order. What a lost link cut short is done again once it is back."""
        while action := self._actions.get():
            while not self._closed:
                try:
                    if self._linked.wait(_RETRY_SECONDS) and not self._closed:
                        action()
                        break
                except LinkLost:
                    time.sleep(_RETRY_SECONDS)
                except RobotError as error:
                    self.show(str(error))
                    break
            self._actions.task_done()

    def _keep_still(self) -> None:
        if time.monotonic() - self._stilled_at > _STILL_SECONDS:
            with self._head_lock:
                if self._saved_state.hold_still():
                    self.head.turn_back()
                    self._set_eyes(self._eyes)
            self._stilled_at = time.monotonic()

    def _frames(self) -> Frames:
        aimed, seen_at, pictured_at = False, 0.0, time.monotonic()
        while True:
            began = time.monotonic()
            try:
                if not self._linked.is_set():
                    self.link.connect()
                    self._attach()
                    self.trouble.clear(tr("NAO is back."))
                self._keep_still()
                if not aimed:
                    with self._head_lock:
                        yield from self.head.find_board()
                    aimed, seen_at = True, time.monotonic()
                with self._head_lock:
                    frame = Frame(self.head.picture(), pictured_at := time.monotonic(), False)
                self.trouble.clear(tr("The picture is back."))
                yield frame
                seen_at = seen_at if self.searching() else pictured_at
                aimed = pictured_at - seen_at < _SEARCH_SECONDS
                time.sleep(max(0.0, began + _FRAME_SECONDS - time.monotonic()))
            except (RobotError, NoBoard) as error:
                if isinstance(error, LinkLost) and self._linked.is_set():
                    self._linked.clear()
                    self.trouble.clear()
                    aimed = False
                if isinstance(error, LinkLost) or time.monotonic() - pictured_at > _BLINK_SECONDS:
                    self.trouble.report(" ".join([str(error), tr("The game waits.")]))
                time.sleep(_RETRY_SECONDS)
                yield None

    def finish(self) -> None:
        """Wait until all has been said, unless the link is gone."""
        self.source.frames.close()
        deadline = time.monotonic() + _SPEECH_SECONDS
        while self._actions.unfinished_tasks and self._linked.is_set() and time.monotonic() < deadline:
            time.sleep(0.05)

    def close(self) -> None:
        if not self._contacted:
            return
        self._closed = True
        self.source.frames.close()
        self._actions.put(None)
        with self._head_lock:
            try:
                try:
                    self._give_back()
                except LinkLost:
                    self.link.connect()
                    self._give_back()
            except LinkLost:
                self.show(tr("NAO could not be put back as it was. Restart it before its next use."))
            finally:
                self.link.close()

    def _give_back(self) -> None:
        self.head.release()
        self._saved_state.give_back()

    def touch(self, control: str) -> None:
        if control == "head" and isinstance(self.link, SimulatedNao):
            self.link.touch()
        elif control == "next" and self.stage == "between games":
            self._on_touch()
        else:
            super().touch(control)

    def set_up(self, position: Position) -> None:
        if isinstance(self.link, SimulatedNao):
            self.link.set_up(position)
        else:
            super().set_up(position)

    def picture(self) -> bytes | None:
        return None if (image := self.head.latest) is None else cv2.imencode(".jpg", image)[1].tobytes()

    def shown(self) -> dict[str, Any]:
        return super().shown() | {
            "eyes": f"#{self._eyes:06x}",
            "nods": self._nods,
            "seeing": self.head.latest is not None,
        }
