"""Gives each piece that the reader has found one square, and one of the two sides."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from sparring.devices.vision.grid import MARGIN, Image
from sparring.devices.vision.nets import PITCH, Reading, sigmoid
from sparring.devices.vision.squares import DARK, LIGHT, played_on

KIN = 4.0  # Pieces whose looks lie further apart than this, squared, are of different sides.
_ABSENT = -8.0  # The logit of a piece that belongs to another square.
_SAME_PIECE = 0.5  # Squares. Two detections that are nearer than this are of one piece.
_OVER_THE_LINE = 0.62  # Squares. A piece that is further than this from a centre has left that square.
_ONE_SIDE, _TWO_SIDES = 0.3 * KIN, 1.2 * KIN  # Between these, two groups of looks may or may not be one side.
_PALE, _DEEP = 0.6, 0.33  # A lone side with a lightness between these could be either.
_AS_LIGHT = 0.08


class Sides(NamedTuple):
    """If they are `alike` in lightness, the other may be White."""

    kinds: NDArray[Any]
    doubtful: NDArray[Any]
    alike: bool = False


def squares_in_use(reading: Reading) -> NDArray[Any]:
    """Those of the colour that most pieces stand on."""
    weights, dark = sigmoid(reading.piece) * (1 - abs(reading.offset).max(axis=1)), played_on(reading.side)
    return dark if weights[dark].sum() >= weights[~dark].sum() else ~dark


def placed(reading: Reading, used: NDArray[Any]) -> Reading:
    """A piece across a line is found from both sides. It counts on the square that is `used`, unless it has left it."""
    logits, places, homes = reading.piece.copy(), _places(reading), np.flatnonzero(used)
    centres = places - reading.offset
    for square in np.flatnonzero(~used & (logits > _ABSENT)):
        home = homes[np.linalg.norm(centres[homes] - places[square], axis=1).argmin()]
        gap = abs(places[square] - centres[home]).max()
        if reading.piece[home] > 0 and np.linalg.norm(places[home] - places[square]) < _SAME_PIECE:
            logits[home if (gap + abs(reading.offset[home]).max()) / 2 > _OVER_THE_LINE else square] = _ABSENT
        elif gap < _OVER_THE_LINE:  # Only the other square has found it, which leaves it in doubt.
            logits[home], logits[square] = max(logits[home], min(logits[square], 0)), _ABSENT
    return reading._replace(piece=logits)


def shades(view: Image, reading: Reading) -> NDArray[Any]:
    """The lightness of the picture where each piece stands, from 0 to 1."""
    grey = cv2.blur(cv2.cvtColor(view, cv2.COLOR_BGR2GRAY), (PITCH // 3,) * 2)
    x, y = np.rint(PITCH * (_places(reading) + MARGIN + 0.5)).clip(0, len(grey) - 1).astype(int).T
    return np.asarray(grey[y, x] / 255)


def _places(reading: Reading) -> NDArray[Any]:
    """In squares from the first square's centre."""
    return np.asarray(np.indices((reading.side,) * 2)[::-1].reshape(2, -1).T + reading.offset)


def sides(looks: NDArray[Any], tones: NDArray[Any], shades: NDArray[Any], most: int) -> Sides:
    """Split the pieces in two by their looks, unless all look alike and are no more than the `most` that a side has.

    `tones` is their lightness by the reader, which allows for the light, and `shades` by the picture's pixels.
    """
    split = _best_split(looks)
    if split is not None:
        centres = np.array([looks[~split].mean(axis=0), looks[split].mean(axis=0)])
        apart, fewer = ((centres[0] - centres[1]) ** 2).sum(), split == (split.mean() < 0.5)
        unclear = fewer & (_ONE_SIDE < apart < _TWO_SIDES)
        if apart > 0.6 * KIN * (len(looks) <= most):
            distances = ((looks[:, None] - centres) ** 2).sum(axis=2)
            between = abs(distances[:, 0] - distances[:, 1]) < 0.55 * apart
            lighter = np.median((tones + shades)[split]) - np.median((tones + shades)[~split])
            kinds = np.where(split == (lighter > 0), LIGHT, DARK)
            return Sides(kinds, unclear | between | (apart < _ONE_SIDE), bool(abs(lighter) < _AS_LIGHT))
    tone = float(np.median(tones)) if len(tones) else 0.0
    doubtful = np.full(len(looks), _DEEP < tone < _PALE) | (split is not None and unclear)
    return Sides(np.full(len(looks), LIGHT if tone > (_PALE + _DEEP) / 2 else DARK), doubtful)


def _best_split(looks: NDArray[Any]) -> NDArray[Any] | None:
    """The cut across their main axis that leaves the least spread."""
    if len(looks) < 2:
        return None
    along = looks @ np.linalg.svd(looks - looks.mean(axis=0), full_matrices=False)[2][0]
    splits = [along > cut for cut in np.unique(along)[:-1]]
    spreads = [sum(looks[part].var(axis=0).sum() * part.sum() for part in (split, ~split)) for split in splits]
    return splits[int(np.argmin(spreads))] if splits else None
