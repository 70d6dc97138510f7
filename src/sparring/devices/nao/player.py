"""NAO at the table: a camera, a voice and a listener."""

import contextlib
import contextvars
import functools
import queue
import re
import threading
import time
from collections.abc import Callable
from typing import Any

import cv2

from sparring.core.language import ENGLISH, tr
from sparring.core.position import Game, Position
from sparring.devices.camera import Frame, Frames, Source
from sparring.devices.nao.head import Head
from sparring.devices.nao.link import Link
from sparring.devices.nao.manners import EYES, LANGUAGES, WHITE, Manners
from sparring.devices.nao.simulator import SimulatedNao
from sparring.devices.robot import LinkLost, Robot, RobotError, Say
from sparring.table.commentary import pronounced
from sparring.table.sitting import Ended, Event, Moved
from sparring.vision.finder import NoBoard

TOUCHES = ("FrontTactilTouched", "MiddleTactilTouched", "RearTactilTouched")
_YOUR_TURN, _MY_TURN = 0x00FF00, 0x0040FF
_FRAME_SECONDS, _RETRY_SECONDS, _SPEECH_SECONDS = 0.15, 0.5, 30.0
_ONE_TOUCH_SECONDS = 1.0  # A hand covers several sensors.
_BLINK_SECONDS, _SEARCH_SECONDS, _STILL_SECONDS = 1.5, 8.0, 2.0


class NaoPlayer(Robot):
    """`language` is the one that it speaks, or None. `searching` says whether the referee has lost the board."""

    kind = "nao"

    def __init__(self, link: Link, game: Game, show: Say, on_touch: Callable[[], None]) -> None:
        super().__init__(game, show)
        self.language: str | None = None
        self.searching: Callable[[], bool] = lambda: False
        self.simulated = isinstance(link, SimulatedNao)
        self.link, self.head, self.source = link, Head(link), Source(self._frames(), True)
        self._manners, self._on_touch, self._touched_at = Manners(link), on_touch, 0.0
        self._deeds: queue.Queue[Callable[[], object] | None] = queue.Queue()
        self._linked, self._closed, self._neck = threading.Event(), False, threading.Lock()
        self._eyes, self._nods, self._met = WHITE, 0, False
        self._stilled_at = 0.0

    def wake(self, language: str | None) -> None:
        """It falls back on English, and then on text. Close it afterwards, also if this fails."""
        self.link.connect()
        self._met = True
        installed = self.link.call("ALTextToSpeech", "getAvailableLanguages") if language else []
        self.language = next((one for one in (language, ENGLISH) if one and LANGUAGES[one] in installed), None)
        if language and language != self.language:
            text = tr("NAO has no {language} voice. Install that language on it.", language=LANGUAGES[language])
            self.show(
                " ".join([text, tr("It will speak English.") if self.language else tr("The game goes on in text.")])
            )
        self._attach()
        threading.Thread(target=contextvars.copy_context().run, args=(self._act,), daemon=True).start()

    def _attach(self) -> None:
        self.head.release()
        self._manners.borrow(self.language)
        self.link.listen(TOUCHES[0], self._feel)
        for event in TOUCHES[1:]:
            with contextlib.suppress(RobotError):
                self.link.listen(event, self._feel)
        self._linked.set()
        self._light(self._eyes)

    def _feel(self, pressed: float) -> None:
        if pressed and time.monotonic() - self._touched_at > _ONE_TOUCH_SECONDS:
            self._touched_at = time.monotonic()
            self._on_touch()

    def say(self, text: str) -> None:
        self.show(text)
        if self.language:
            words = re.sub(r"[\\^]", " ", pronounced(text))  # Those would begin commands to the voice.
            self._deeds.put(lambda: self.link.call("ALTextToSpeech", "say", words, seconds=_SPEECH_SECONDS))

    def hear(self, event: Event) -> None:
        if isinstance(event, Moved) and event.seat not in self.people:
            self._deeds.put(self._nod)
        turn = event.position.turn
        self._light(WHITE if isinstance(event, Ended) or turn < 0 else _YOUR_TURN if turn in self.people else _MY_TURN)
        if isinstance(self.link, SimulatedNao):
            self.link.set_up(event.position)

    def _light(self, colour: int) -> None:
        self._eyes = colour
        self._deeds.put(functools.partial(self.link.call, "ALLeds", "fadeRGB", EYES, colour, 0.1))

    def _nod(self) -> None:
        with self._neck:
            self._nods += 1
            self.head.nod()

    def _act(self) -> None:
        """Words and gestures, in their order. What a lost link cut short is done again once it is back."""
        while deed := self._deeds.get():
            while not self._closed:
                try:
                    if self._linked.wait(_RETRY_SECONDS) and not self._closed:
                        deed()
                        break
                except LinkLost:
                    time.sleep(_RETRY_SECONDS)
                except RobotError as error:
                    self.show(str(error))
                    break
            self._deeds.task_done()

    def _keep_still(self) -> None:
        if time.monotonic() - self._stilled_at > _STILL_SECONDS:
            with self._neck:
                if self._manners.hold_still():
                    self.head.turn_back()
                    self._light(self._eyes)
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
                    with self._neck:
                        yield from self.head.find_board()
                    aimed, seen_at = True, time.monotonic()
                with self._neck:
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
        while self._deeds.unfinished_tasks and self._linked.is_set() and time.monotonic() < deadline:
            time.sleep(0.05)

    def close(self) -> None:
        if not self._met:
            return
        self._closed = True
        self.source.frames.close()
        self._deeds.put(None)
        with self._neck:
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
        self._manners.give_back()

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
