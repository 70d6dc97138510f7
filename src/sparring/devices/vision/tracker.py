"""Watches one board through a game. It learns which way the board lies and how each side's pieces look."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from sparring.devices.vision import nets
from sparring.devices.vision.finder import NoBoard, check_exposure, find_board, grid_at, track
from sparring.devices.vision.grid import MARGIN, Grid, Image, Points
from sparring.devices.vision.nets import Changes, Reading, sigmoid
from sparring.devices.vision.pieces import KIN, glare, placed, squares_in_use
from sparring.devices.vision.squares import DARK, EMPTY, LIGHT, layouts, played_on
from sparring.util.language import tr

Kinds = NDArray[Any]  # For a8, b8 ... h1: empty, White's or Black's.

_FLOOR = 1e-3  # No square is ever more certain than this, so that no one square decides.
# Where there is a certain picture to compare with, a square's logit of a change is the sum of the comparer's, how far
# the reader's logit has moved, and how far that contradicts the position. These are their weights, and their limits.
_COMPARED, _MOVED, _CONTRADICTED, _BIAS = 0.8, 0.45, 0.45, 0.5
_MOST_COMPARED, _MOST_READ = 9.0, 8.0
_UNTOUCHED = 3.0  # The logits against a change where the hand was not seen. Such a change is more often of the light.
_PLAIN = 2.0  # A logit.
_JITTER = 3.0  # Logits. A reading that moves further between two frames is of something new.
_OFF_THE_PATH = 1.0  # The logits against a piece on a square that is not played on.
_GLARE_SQUARES = 3  # So few may be hidden by glare or a fingertip, and leave a move elsewhere plain to see.
_ALIKE_TONES = 0.2


class Sight(NamedTuple):
    """`odds` has the chance of each kind on each square."""

    odds: NDArray[Any]

    def of(self, kinds: Kinds) -> NDArray[Any]:
        return np.asarray(self.odds[np.arange(len(kinds)), kinds])

    def cost(self, kinds: Kinds) -> float:
        return float(-np.log(self.of(kinds)).sum())

    def from_the_other_side(self) -> "Sight":
        return Sight(self.odds[::-1, [EMPTY, DARK, LIGHT]])


class _Certain(NamedTuple):
    """The last picture that was certain: its squares as the picture has them, their logits, and its coarse view."""

    kinds: Kinds
    logits: NDArray[Any]
    view: Image


class BoardTracker:
    def __init__(self, side: int) -> None:
        self.side, self._played_on = side, played_on(side)
        self.grid: Grid | None = None
        self.layout: NDArray[Any] | None = None
        self._corners: Points | None = None
        self._reading: Reading | None = None
        self._looks, self._tones = np.zeros((2, 6)), np.zeros(2)
        self._view: Image = np.zeros(0)
        self._learned: _Certain | None = None
        self._changes: Changes | None = None
        self._shape: tuple[int, ...] = ()
        self._glare = np.zeros(side * side, bool)  # Squares that are taken on trust at the start.
        self._touched = np.zeros(side * side, bool)  # The squares near a hand, since the last certain picture.

    @property
    def mirrored(self) -> bool:
        """Whether the pieces stand on the other squares, so that a1 is on White's right."""
        return self.layout is not None and any(
            one.mirrored and np.array_equal(self.layout, one.squares) for one in layouts(self.side)
        )

    @property
    def sides_alike(self) -> bool:
        return bool(abs(self._tones[0] - self._tones[1]) < _ALIKE_TONES)

    def place(self, corners: Points | None) -> None:
        """Take a person's word for where the board is, or with None look for it again."""
        self._corners, self.grid, self.layout = corners, None, None

    def look(self, image: Image, *, closely: bool) -> None:
        """Raises `NoBoard` if it has lost the board."""
        before, self._reading = self._reading, None
        check_exposure(image)
        if self._corners is not None and (self.grid is None or image.shape != self._shape):
            self.grid = grid_at(self._corners, image, [self.side])
        self._shape, old = image.shape, self.grid
        self.grid = (old and track(image, old)) or self._redetect(image, old)
        view = self.grid.rectified(image, nets.PITCH)
        reading, self._view, self._changes = nets.read(view, 4 if closely else 2), nets.coarse(view), None
        used = squares_in_use(reading) if self.layout is None else self._played_on[np.argsort(self.layout)]
        self._glare = glare(view, used) if self._learned is None else np.zeros_like(used)
        self._reading = _smoothed(placed(reading, used), None if closely else before)
        if self.covered:
            hand = (reading.hidden > 0.3).reshape(self.side, -1).astype(np.uint8)
            self._touched |= cv2.dilate(hand, np.ones((3, 3), np.uint8)).ravel() > 0

    def _redetect(self, image: Image, old: Grid | None) -> Grid:
        try:
            grid = find_board(image)
        except NoBoard:
            if old and (self._corners is not None or _hidden(nets.read(old.rectified(image, nets.PITCH))) > 3):
                return old  # An arm may hide so much that the board cannot be found.
            raise
        if grid.side != self.side:
            text = tr(
                "This board is {seen} by {seen}, and the game needs {side} by {side}. Change the board or the game.",
                seen=grid.side,
                side=self.side,
            )
            raise NoBoard(text)
        if old is None:
            return grid
        spokes = old.corners - old.corners.mean(axis=0)
        return max(
            map(grid.turned, range(4)), key=lambda one: ((one.corners - one.corners.mean(axis=0)) * spokes).sum()
        )

    @property
    def covered(self) -> bool:
        """Whether a hand is over the board."""
        return self.hidden > _GLARE_SQUARES

    @property
    def hidden(self) -> int:
        """How many squares are."""
        assert self._reading
        return _hidden(self._reading)

    def orient(self, kinds: Kinds) -> Sight:
        """Lay the board the way in which it looks most like this position, with the lighter side as White."""
        assert self._reading
        reading, tries = self._reading, list[tuple[float, int, Any]]()
        self._learned = None
        for layout in layouts(self.side):
            self.layout = layout.squares
            self._looks = self._median_looks(kinds, 1)
            apart = ((self._looks[0] - self._looks[1]) ** 2).sum() > KIN / 2
            tones = [
                np.median(reading.tone[self.layout][kinds == side]) if (kinds == side).any() else 0.5
                for side in (LIGHT, DARK)
            ]
            tries.append(
                (self.sight(kinds).cost(kinds) + 5 * (not apart) + 5 * (tones[0] < tones[1]), len(tries), tones)
            )
        _, best, self._tones[:] = min(tries)
        self.layout = layouts(self.side)[best].squares
        self._looks = self._median_looks(kinds, 1)
        return self.sight(kinds)

    def swap_sides(self) -> None:
        assert self.layout is not None
        self.layout, self._looks, self._tones = self.layout[::-1], self._looks[::-1], self._tones[::-1]
        self._learned = None

    def sight(self, known: Kinds, *, compared: bool = True) -> Sight:
        """The latest picture. Most pieces are still where they were `known` to be, and show each side in this light.

        Unless it is `compared` with the last certain one, it is the reader's alone.
        """
        assert self._reading
        assert self.layout is not None
        piece, hidden, _, look, *_ = self._reading.of(self.layout)
        lighter = ((look[:, None] - self._median_looks(known, 3)) ** 2).sum(axis=2) @ (-1, 1)
        if self._learned and compared:
            kinds, changes = self._learned.kinds[self.layout], self._compared(self._learned)
            piece = np.where(kinds == EMPTY, 1, -1) * changes.occupancy[self.layout]
            kept = np.choose(kinds, (0, -1, 1)) * changes.side[self.layout]
            lighter = np.where(kinds == EMPTY, lighter, lighter.clip(-_MOST_READ, _MOST_READ) / 2 + kept)
        else:
            hidden = np.maximum(hidden, self._glare[self.layout])
        present, light = sigmoid(piece - _OFF_THE_PATH * ~self._played_on), sigmoid(lighter)
        odds = np.column_stack([1 - present, present * light, present * (1 - light)])
        return Sight(np.maximum(odds * (1 - hidden[:, None]) + hidden[:, None] / 3, _FLOOR))

    def _compared(self, then: _Certain) -> Changes:
        """What has changed since the last certain picture, by both networks and by where the hand went.

        A square that contradicted the position then, and agrees with it now, was wrong and has been put right.
        """
        assert self._reading
        if self._changes is None:
            sign, now = np.where(then.kinds == EMPTY, -1, 1), self._reading.piece
            for square in np.flatnonzero((sign * then.logits < -_PLAIN / 2) & (sign * now > _PLAIN)).tolist():
                top, left = (nets.COARSE * (MARGIN + at) for at in divmod(square, self.side))
                area = slice(top, top + nets.COARSE), slice(left, left + nets.COARSE)
                then.logits[square], then.view[area] = now[square], self._view[area]
            found = nets.compare(then.view, self._view, then.kinds != EMPTY)
            was, read = (sign * logits.clip(-_MOST_READ, _MOST_READ) for logits in (then.logits, now))
            compared = found.occupancy.clip(-_MOST_COMPARED, _MOST_COMPARED)
            changed = _COMPARED * compared + _MOVED * (was - read) - _CONTRADICTED * read + _BIAS
            unlikely = _UNTOUCHED * ~self._touched * self._touched.any()
            self._changes = Changes(changed - unlikely, found.side.clip(-_MOST_COMPARED, _MOST_COMPARED) - unlikely)
        return self._changes

    def learn(self, kinds: Kinds) -> None:
        """The latest picture shows this position. A square that reads poorly is allowed for until it changes."""
        if self._reading and self.layout is not None:
            shown = kinds[np.argsort(self.layout)]
            # A square that is hidden counts as misread, so that it is learned once it shows what it should.
            logits = np.where(
                self._reading.hidden > 0.3, np.where(shown == EMPTY, _PLAIN, -_PLAIN), self._reading.piece
            )
            self._learned = _Certain(shown, logits, self._view.copy())
            self._looks, self._changes = self._median_looks(kinds, 1), None
            self._touched[:] = False

    def _median_looks(self, kinds: Kinds, fewest: int) -> NDArray[Any]:
        assert self._reading
        assert self.layout is not None
        piece, hidden, _, look, *_ = self._reading.of(self.layout)
        samples = [look[(kinds == side) & (piece > 0) & (hidden < 0.3)] for side in (LIGHT, DARK)]
        return np.array(
            [
                np.median(some, axis=0) if len(some) >= fewest else old
                for some, old in zip(samples, self._looks, strict=True)
            ]
        )


def _hidden(reading: Reading) -> int:
    return int((reading.hidden > 0.5).sum())


def _smoothed(new: Reading, old: Reading | None) -> Reading:
    """The mean of two frames, on the squares where they differ only as noise makes them."""
    if old is None:
        return new
    same = (abs(new.piece - old.piece) < _JITTER) & (np.maximum(new.hidden, old.hidden) < 0.5)
    same &= ((new.look - old.look) ** 2).sum(axis=1) < _JITTER
    return new._replace(
        piece=np.where(same, (new.piece + old.piece) / 2, new.piece),
        look=np.where(same[:, None], (new.look + old.look) / 2, new.look),
    )
