"""Gives each piece that the reader has found one square, and one of the two sides."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from sparring.devices.vision.grid import MARGIN, Image
from sparring.devices.vision.nets import BLACK_LEVEL, PITCH, Reading, middles, sigmoid
from sparring.devices.vision.squares import DARK, LIGHT, played_on

KIN = 4.0  # Pieces whose looks lie further apart than this, squared, are of different sides.
_ABSENT = -8.0  # The logit of a piece that belongs to another square.
_SAME_PIECE = 0.5  # Squares. Two detections that are nearer than this are of one piece.
_OVER_THE_LINE = 0.62  # Squares. A piece that is further than this from a centre has left that square.
_ONE_SIDE, _TWO_SIDES = 0.3 * KIN, 1.2 * KIN  # Between these, two groups of looks may or may not be one side.
_PALE, _DEEP = 0.6, 0.33  # A lone side with a lightness between these could be either.
_AS_LIGHT, _BURNT_OUT = 0.04, 240
_LAMP = 0.6  # How much of the light's unevenness is taken out of a colour. Glare, which adds, needs less than shade.
_SCATTER = 0.2  # If a side's colours scatter so much, as a share of their distance from the other's, they count half.
_CROWNED = 3.0  # A logit. A painted crown is plainer than a stack.
_BETWEEN = 0.55  # A piece that leans less than this to its side is doubtful.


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
    logits, spots, homes = reading.piece.copy(), _places(reading), np.flatnonzero(used)
    centres = spots - reading.offset
    for square in np.flatnonzero(~used & (logits > _ABSENT)):
        home = homes[np.linalg.norm(centres[homes] - spots[square], axis=1).argmin()]
        gap = abs(spots[square] - centres[home]).max()
        if reading.piece[home] > 0 and np.linalg.norm(spots[home] - spots[square]) < _SAME_PIECE:
            logits[home if (gap + abs(reading.offset[home]).max()) / 2 > _OVER_THE_LINE else square] = _ABSENT
        elif gap < _OVER_THE_LINE:  # Only the other square has found it, which leaves it in doubt.
            logits[home], logits[square] = max(logits[home], min(logits[square], 0)), _ABSENT
    return reading._replace(piece=logits)


def colours(view: Image, reading: Reading, used: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """Where each piece stands: the lightness from 0 to 1, and the log of the colour against free squares nearby."""
    spots, free = _places(reading), (~used & (reading.piece < 0)).reshape(reading.side, -1, 1)
    own = _colours_at(view, spots)
    squares = np.log(_colours_at(view, spots - reading.offset) + BLACK_LEVEL).reshape(len(free), -1, 3)
    light = cv2.GaussianBlur(np.dstack([squares * free, free]), (3, 3), 0).reshape(-1, 4)
    return own @ (0.114, 0.587, 0.299) / 255, np.log(own + BLACK_LEVEL) - _LAMP * light[:, :3] / (light[:, 3:] + 1e-6)


def _colours_at(view: Image, spots: NDArray[Any]) -> NDArray[Any]:
    x, y = np.rint(PITCH * (spots + MARGIN + 0.5)).astype(int).T[..., None, None]
    near = np.arange(-PITCH // 8, PITCH // 8 + 1)
    return np.asarray(
        np.median(view[(y + near[:, None]).clip(0, len(view) - 1), (x + near).clip(0, len(view) - 1)], (1, 2))
    )


def glare(view: Image, used: NDArray[Any]) -> NDArray[Any]:
    """The dark squares that are burnt out white, where a piece would not show."""
    darkest = np.quantile(middles(view, 4)[:, ::2, ::2].min(axis=3), 0.1, axis=(1, 2))
    return np.asarray(used & (darkest > _BURNT_OUT) & (np.median(darkest[used]) < 0.8 * np.median(darkest[~used])))


def _places(reading: Reading) -> NDArray[Any]:
    """In squares from the first square's centre."""
    return np.asarray(np.indices((reading.side,) * 2)[::-1].reshape(2, -1).T + reading.offset)


def sides(own: Reading, shades: NDArray[Any], hues: NDArray[Any], most: int) -> Sides:
    """Split the pieces in two by their looks, unless all look alike and are no more than the `most` that a side has.

    `shades` and `hues` are from `colours`. Hues are a second opinion, but for a king, whose crown may be painted.
    """
    looks, tones, split = own.look, own.tone, _best_split(own.look)
    if split is not None:
        centres = np.array([looks[~split].mean(axis=0), looks[split].mean(axis=0)])
        apart, fewer = ((centres[0] - centres[1]) ** 2).sum(), split == (split.mean() < 0.5)
        unclear = fewer & (_ONE_SIDE < apart < _TWO_SIDES)
        if apart > 0.6 * KIN * (len(looks) <= most):
            by_look = _leaning(looks, split)
            leaning = by_look + np.where(own.king > _CROWNED, _vote(tones[:, None], split), _vote(hues, split))
            between = (abs(leaning) < _BETWEEN) | (leaning * by_look < _BETWEEN**2)
            lightness = 0.7 * tones + 0.3 * shades
            lighter = np.median(lightness[split]) - np.median(lightness[~split])
            kinds = np.where((leaning > 0) == (lighter > 0), LIGHT, DARK)
            return Sides(kinds, unclear | between | (apart < _ONE_SIDE), bool(abs(lighter) < _AS_LIGHT))
    tone = float(np.median(tones)) if len(tones) else 0.0
    doubtful = np.full(len(looks), _DEEP < tone < _PALE) | (split is not None and unclear)
    return Sides(np.full(len(looks), LIGHT if tone > (_PALE + _DEEP) / 2 else DARK), doubtful)


def _leaning(features: NDArray[Any], split: NDArray[Any]) -> NDArray[Any]:
    """Where each lies between the middles of the two groups, which are at -1 and 1."""
    one, other = np.median(features[~split], axis=0), np.median(features[split], axis=0)
    return np.asarray((2 * features - one - other) @ (other - one) / (((other - one) ** 2).sum() + 1e-6))


def _vote(features: NDArray[Any], split: NDArray[Any]) -> NDArray[Any]:
    """From -1 to 1. It is the weaker, the more each group scatters."""
    leaning = _leaning(features, split)
    return np.asarray(leaning.clip(-1, 1) / (1 + (np.median(abs(abs(leaning) - 1)) / _SCATTER) ** 2))


def _best_split(looks: NDArray[Any]) -> NDArray[Any] | None:
    """The cut across their main axis that leaves the least spread."""
    if len(looks) < 2:
        return None
    along = looks @ np.linalg.svd(looks - looks.mean(axis=0), full_matrices=False)[2][0]
    splits = [along > cut for cut in np.unique(along)[:-1]]
    spreads = [sum(looks[part].var(axis=0).sum() * part.sum() for part in (split, ~split)) for split in splits]
    return splits[int(np.argmin(spreads))] if splits else None
