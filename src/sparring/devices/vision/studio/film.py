"""Films a game on an invented set, with hands, changes of light and nudges."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from sparring.devices.vision.grid import Image, Points
from sparring.devices.vision.studio import light, paints, scene, sets
from sparring.devices.vision.studio.camera import new_camera
from sparring.devices.vision.studio.pieces import Piece

_SIZE = 640, 480
_SLOP = 0.06  # How far from a square's centre a piece is put, in squares.
_WOOD = (105, 135, 160)
_NEUTRAL = np.repeat(np.arange(256, dtype=np.uint8), 3).reshape(256, 1, 3)
_NUDGES, _NEW_LIGHTS = 0.08, 0.06  # The share of moves that come with each.


class Film:
    """A board has each square's kind, by rows from the far left: empty, a light or dark man, a light or dark king.

    With `calm`, the set is plain to see, the light is even, and nothing is nudged.
    """

    def __init__(self, seed: int, *, calm: bool = False, side: int = 8) -> None:
        self._rng = rng = np.random.default_rng(seed)
        self._calm, self._side = calm, side
        self._set = sets.plain_set(rng, side) if calm else sets.new_set(rng, side)
        self.camera = self._home = new_camera(rng, *_SIZE, rng.uniform(0.7, 0.88), side, 30 if calm else 50)
        self._table, self._lamp = paints.table_top(rng, *_SIZE[::-1]), self._new_lamp()
        if calm:
            self._table = (0.1 * self._table + _WOOD).astype(np.uint8)
        self._pieces: dict[int, Piece] = {}
        self._kinds = np.zeros(side * side, int)

    def _new_lamp(self) -> light.Lamp:
        lamp = light.new_lamp(self._rng, *_SIZE)
        even = {"gain": lamp.gain**0.2, "glare": 0 * lamp.glare, "curves": _NEUTRAL, "blur": 0.6, "quality": 90}
        return lamp._replace(**even) if self._calm else lamp

    def still(self, kinds: ArrayLike, hand: int | None = None) -> Image:
        """The board at rest, or with a hand on a cell. Pieces that have not changed stay just where they were."""
        kinds = np.array(kinds) % 5
        for cell in np.flatnonzero(kinds != self._kinds).tolist():
            self._pieces.pop(cell, None)
            if kinds[cell]:
                x, y = self._centre(cell) + self._rng.normal(0, _SLOP, 2).clip(-0.2, 0.2)
                self._pieces[cell] = Piece(x, y, (kinds[cell] - 1) % 2, bool(kinds[cell] > 2))
        self._kinds, place = kinds, None if hand is None else self._centre(hand)
        pieces = list(self._pieces.values())
        return scene.photograph(self._rng, self._table, pieces, self._set, self.camera, self._lamp, place)[0]

    def making(self, kinds: ArrayLike) -> Iterator[Image]:
        """A hand brings the board to this position: it lifts pieces one by one, and puts them down.

        After each step, the hand is away for a moment.
        """
        wanted, now = np.array(kinds) % 5, self._kinds.copy()
        gone, come = np.flatnonzero((now != wanted) & (wanted == 0)), np.flatnonzero((now != wanted) & (wanted > 0))
        movers = [cell for cell in gone if come.size and now[cell] % 2 == wanted[come[0]] % 2]
        for cell in [*movers, *come, *(cell for cell in gone if cell not in movers)]:
            now[cell] = wanted[cell]
            yield self.still(now, int(cell))
            if (now != wanted).any():
                yield self.still(now)
        if not self._calm and self._rng.random() < _NUDGES:
            self.camera = self._home.nudged(self._rng, 0.15)
        if not self._calm and self._rng.random() < _NEW_LIGHTS:
            self._lamp = self._new_lamp()

    def _centre(self, cell: int) -> Points:
        return np.array([cell % self._side + 0.5, cell // self._side + 0.5])
