"""Checks a NAO."""

import contextlib
import threading

from sparring.devices.checks import Findings, check
from sparring.devices.nao.head import Head
from sparring.devices.nao.link import Link, QiLink
from sparring.devices.nao.player import TOUCHES
from sparring.devices.nao.saved_state import LANGUAGES, SavedState
from sparring.devices.nao.simulator import SimulatedNao
from sparring.devices.robot import Address, RobotError, Say
from sparring.util.language import tr

_TOUCH_SECONDS = 5


def examine(address: Address, language: str | None, ask: Say) -> Findings:
    link: Link = SimulatedNao() if address.simulated else QiLink(address.place)
    head, saved_state = Head(link), SavedState(link)

    def connection() -> str:
        link.connect()
        saved_state.borrow(None)
        return tr("NAO answers at {place}.", place=address.place)

    def speech() -> str:
        assert language
        if LANGUAGES[language] not in (installed := link.call("ALTextToSpeech", "getAvailableLanguages")):
            raise RobotError(
                tr("NAO has no {language} voice. Install that language on it.", language=LANGUAGES[language])
            )
        return ", ".join(installed)

    def camera() -> str:
        height, width, _ = head.picture().shape
        return tr("{width} by {height} pixels.", width=width, height=height)

    def board() -> str:
        for _ in head.find_board():
            pass
        return tr("NAO sees all of it.")

    def touch() -> str:
        link.listen(TOUCHES[0], lambda _: touched.set())
        ask(tr("Touch the front of NAO's head."))
        if isinstance(link, SimulatedNao):
            link.touch()
        if not touched.wait(_TOUCH_SECONDS):
            raise RobotError(tr("No touch was felt. Use a bare hand, or restart NAO. Enter does the same in a game."))
        return tr("It works.")

    touched = threading.Event()
    try:
        if (yield from check(tr("connection"), connection)):
            if language:
                yield from check(tr("speech"), speech)
            if (yield from check(tr("NAO's camera"), camera)):
                yield from check(tr("board"), board)
            yield from check(tr("head sensor"), touch)
    finally:
        with contextlib.suppress(RobotError):
            head.release()
            saved_state.give_back()
        link.close()
