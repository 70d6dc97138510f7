"""Compares the board's pixels with how they were. That holds on any set, also one that the networks read poorly."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.devices.vision.nets import Reading

_BLACK_LEVEL = 24.0  # Added to each pixel, so that noise in the dark does not count as a change.
_NOISE, _MOST_NOISE = 0.008, 0.15  # Usual differences: the least that is assumed, and one at which nothing can be told.
_EVEN = 2.0  # A square that differs this many times as much as its like has as likely changed as not.
_SLOPE, _MOST_AGAINST, _MOST_FOR = 3.0, 1.5, 2.5
_FEWEST_ALIKE = 5
_JITTER = 3.0  # Logits. A reading that moves further between two frames is of something new.


def evidence(now: NDArray[Any], then: NDArray[Any], groups: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
    """For each square's patch, the logit that its content has changed, and from 0 to 1 how far the light is the same.

    Squares of one group looked alike then.
    """
    ratios = np.log((now + _BLACK_LEVEL) / (then + _BLACK_LEVEL))[:, 1:-1, 1:-1]
    differences = np.sqrt(((ratios - np.median(ratios, axis=(0, 1, 2))) ** 2).mean(axis=(1, 2, 3)))
    usual = np.full(len(groups), _MOST_NOISE)
    for alike in (groups == group for group in np.unique(groups)):
        if alike.sum() >= _FEWEST_ALIKE:
            usual[alike] = np.median(differences[alike])
    logits = _SLOPE * np.log((differences + _NOISE / 8) / (usual + _NOISE) / _EVEN)
    calm = (1 - usual / _MOST_NOISE).clip(0)
    return logits.clip(-_MOST_AGAINST, _MOST_FOR) * calm, calm


def smoothed(new: Reading, old: Reading | None) -> Reading:
    """The mean of two frames, on the squares where they differ only as noise makes them."""
    if old is None:
        return new
    same = (abs(new.piece - old.piece) < _JITTER) & (np.maximum(new.hidden, old.hidden) < 0.5)
    same &= ((new.look - old.look) ** 2).sum(axis=1) < _JITTER
    return new._replace(
        piece=np.where(same, (new.piece + old.piece) / 2, new.piece),
        look=np.where(same[:, None], (new.look + old.look) / 2, new.look),
    )
