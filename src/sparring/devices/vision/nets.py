"""Runs the three small networks, which `tools/train_vision.py` makes."""

import functools
import math
import threading
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from sparring.devices.vision.grid import MARGIN, Image, Points

_STRIDE, _MULTIPLE = 4, 16
PITCH, COARSE = 24, 12  # Pixels a square, for the reader and for the comparer.
BLACK_LEVEL = 16.0  # Added to each pixel, so that noise in the dark does not count as a change.
_LEAST_NOISE = 0.004
_FAINTEST = -1.0  # The logit of the faintest crossing that counts.
_lock = threading.Lock()


class Detection(NamedTuple):
    """The points where four squares meet, and for each 4x4 pixels how likely they are to be playing area."""

    crossings: Points
    area: NDArray[Any]

    def area_at(self, pixels: Points) -> NDArray[Any]:
        """Outside the picture, it is as likely as not."""
        cells = np.floor(np.nan_to_num(pixels).clip(-1e4, 1e4) / _STRIDE).astype(int)
        inside = ((cells >= 0) & (cells < self.area.shape[::-1])).all(axis=-1)
        cells = cells * inside[..., None]
        return np.where(inside, self.area[cells[..., 1], cells[..., 0]], 0.5)


class Reading(NamedTuple):
    """For each square, row by row: a piece's logit, the chance that it is hidden, and a piece's lightness and look.

    Pieces of one side have looks that lie close together. `king` is a logit, and `offset` how far right and down the
    piece is from the square's centre.
    """

    piece: NDArray[Any]
    hidden: NDArray[Any]
    tone: NDArray[Any]
    look: NDArray[Any]
    king: NDArray[Any]
    offset: NDArray[Any]

    @property
    def side(self) -> int:
        return math.isqrt(len(self.piece))

    def of(self, squares: NDArray[Any]) -> "Reading":
        return Reading(*(part[squares] for part in self))


class Changes(NamedTuple):
    """For each square, the logits that a piece has come or gone, and that one of the other side has taken its place."""

    occupancy: NDArray[Any]
    side: NDArray[Any]


@functools.lru_cache(12)
def _net(name: str, shape: tuple[int, ...]) -> Any:
    """One for each size of picture, since a change of size is slow. It is read as bytes, which any path allows."""
    return cv2.dnn.readNetFromONNX(np.fromfile(Path(__file__).with_name("models") / f"{name}.onnx", np.uint8))


def _run(name: str, image: Image) -> NDArray[Any]:
    with _lock:
        net = _net(name, image.shape)
        net.setInput(np.ascontiguousarray(image.transpose(2, 0, 1)[None], np.float32))
        return np.array(net.forward()[0], np.float64)


def sigmoid(logits: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(1 / (1 + np.exp(-logits.clip(-30, 30))))


def detect(image: Image) -> Detection:
    below, beside = (-size % _MULTIPLE for size in image.shape[:2])
    heat, right, down, area = _run("finder", cv2.copyMakeBorder(image, 0, below, 0, beside, cv2.BORDER_REPLICATE))
    rows, cols = np.nonzero((heat == cv2.dilate(heat, np.ones((3, 3), np.uint8))) & (heat > _FAINTEST))
    points = _STRIDE * np.column_stack([cols + right[rows, cols], rows + down[rows, cols]]) + (_STRIDE - 1) / 2
    return Detection(points[np.argsort(-heat[rows, cols])], sigmoid(area))


def read(view: Image, turns: int = 1) -> Reading:
    """The mean over 1, 2 or 4 turns of the board, since the network's slips depend on which way up it sees a square."""
    found = np.mean([_read_turned(view, turn) for turn in range(0, 4, 4 // turns)], axis=0)
    empty, piece, hidden, tone, *look, king, right, down = found.reshape(len(found), -1)
    covered = sigmoid(hidden - np.logaddexp(empty, piece))
    return Reading(piece - empty, covered, tone, np.column_stack(look), king, np.column_stack([right, down]))


def _read_turned(view: Image, quarters: int) -> NDArray[Any]:
    found = np.rot90(_run("reader", np.rot90(view, quarters).copy()), -quarters, (1, 2))
    offsets = (found[11] + 1j * found[12]) * 1j**quarters
    found[11:] = offsets.real, offsets.imag
    return found


def middles(view: Image, inset: int) -> Image:
    """Each square's pixels, less so many along its edges: (squares, height, width, 3)."""
    count = len(view) // PITCH
    squares = view.reshape(count, PITCH, count, PITCH, 3).swapaxes(1, 2)[MARGIN:-MARGIN, MARGIN:-MARGIN]
    return np.concatenate(squares[:, :, inset:-inset, inset:-inset])


def coarse(view: Image) -> Image:
    return cv2.resize(view, None, fx=COARSE / PITCH, fy=COARSE / PITCH, interpolation=cv2.INTER_AREA)


def comparison(then: Image, now: Image, occupied: NDArray[Any]) -> Image:
    """The comparer's ten channels, from two coarse views and the squares that had a piece in the first.

    They are the first view, the ratio of the two, that ratio again in units of its usual size, and the pieces.
    """
    old = cv2.log(then + np.float32(BLACK_LEVEL))
    ratio = cv2.log(now + np.float32(BLACK_LEVEL)) - old
    ratio -= np.median(ratio[COARSE:-COARSE:5, COARSE:-COARSE:5], axis=(0, 1))
    noise = np.median(abs(ratio[COARSE:-COARSE:5, COARSE:-COARSE:5])) + np.float32(_LEAST_NOISE)
    pieces = np.pad(occupied, MARGIN).repeat(COARSE, 0).repeat(COARSE, 1).astype(np.float32)
    return np.dstack([old - old.mean(), 3 * ratio, np.arcsinh(ratio / (2 * noise)), pieces])


def compare(then: Image, now: Image, occupied: NDArray[Any]) -> Changes:
    side = math.isqrt(len(occupied))
    return Changes(*_run("comparer", comparison(then, now, occupied.reshape(side, side))).reshape(2, -1))
