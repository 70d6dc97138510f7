"""The brick's screen."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from sparring.devices.nxt.brick import MENU_DRAWING, MENU_STATE, MENU_WAITING, SCREEN, Brick
from sparring.util.fonts import font

WIDTH, HEIGHT = 100, 64
_STATUS_ROWS, _LINE = 8, 11  # The firmware keeps the top rows for its battery and Bluetooth.
_CHUNK = 50
_CHUNK_STARTS = range(WIDTH * _STATUS_ROWS // 8, WIDTH * HEIGHT // 8, _CHUNK)


def pixels(lines: Sequence[str]) -> bytes:
    """Each byte is a column of eight pixels, with the top one in its lowest bit."""
    pen = ImageDraw.Draw(image := Image.new("1", (WIDTH, HEIGHT)))
    for at, line in enumerate(lines):
        pen.text((1, _STATUS_ROWS + _LINE * at), line, 1, font(10))
    return np.packbits(np.array(image), axis=0, bitorder="little").tobytes()


class Screen:
    """All of it takes a second to send, so it goes a changed piece at a time, between other work."""

    def __init__(self) -> None:
        self.lines: Sequence[str] = ()
        self._pixels = b""
        self._sent: dict[int, bytes] = {}
        self._dirty: list[int] = []

    def forget(self) -> None:
        self._sent, self._dirty = {}, []

    def clear(self, brick: Brick) -> None:
        """Wipe it, and have the brick draw its menu, which it would do only at the next press of a button."""
        self.forget()
        for at in _CHUNK_STARTS:
            brick.poke(SCREEN._replace(offset=SCREEN.offset + at), bytes(_CHUNK))
        if brick.peek(MENU_STATE, 1)[0] == MENU_WAITING:
            brick.poke(MENU_STATE, bytes([MENU_DRAWING]))

    def send_some(self, brick: Brick, lines: Sequence[str]) -> None:
        """A picture is finished before the next is begun, so that a quick count cannot starve the rest."""
        if not self._dirty:
            if lines != self.lines or not self._pixels:
                self.lines, self._pixels = lines, pixels(lines)
            self._dirty = [at for at in _CHUNK_STARTS if self._sent.get(at) != self._pixels[at : at + _CHUNK]]
        if self._dirty:
            at = self._dirty[0]
            brick.poke(SCREEN._replace(offset=SCREEN.offset + at), self._pixels[at : at + _CHUNK])
            self._sent[self._dirty.pop(0)] = self._pixels[at : at + _CHUNK]
