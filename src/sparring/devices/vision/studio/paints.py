"""Colours, grain and clutter."""

import colorsys
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sparring.devices.vision.grid import Image

Colour = NDArray[np.float64]
_FINE = 4  # OpenCV draws with so many bits after the point.


def tone(
    rng: Generator, hue: tuple[float, float], saturation: tuple[float, float], value: tuple[float, float]
) -> Colour:
    drawn = rng.uniform(*hue) % 1, rng.uniform(*saturation), rng.uniform(*value)
    return np.array([255 * channel for channel in colorsys.hsv_to_rgb(*drawn)[::-1]])


def pale(rng: Generator) -> Colour:
    """White, cream or light wood."""
    return tone(rng, (0.06, 0.16), (0, 0.12) if rng.random() < 0.5 else (0.15, 0.6), (0.65, 1))


def deep(rng: Generator) -> Colour:
    """Black, dark wood or a dark paint."""
    kinds = (
        ((0, 1), (0, 0.3), (0.05, 0.22)),
        ((-0.02, 0.1), (0.35, 0.8), (0.15, 0.55)),
        ((0, 1), (0.2, 0.9), (0.15, 0.5)),
    )
    return tone(rng, *kinds[rng.choice(3, p=(0.45, 0.35, 0.2))])


def vivid(rng: Generator) -> Colour:
    return tone(rng, (-0.03, 0.03) if rng.random() < 0.25 else (0, 1), (0.45, 1), (0.35, 0.95))


def any_colour(rng: Generator) -> Colour:
    return (pale, deep, vivid)[rng.integers(3)](rng)


def lightness(colour: Colour) -> float:
    return float(colour @ (0.114, 0.587, 0.299))


def ink(colour: Colour) -> list[float]:
    return [min(255.0, max(0.0, channel)) for channel in colour.tolist()]


def clouds(rng: Generator, height: int, width: int, down: int, across: int) -> NDArray[Any]:
    """Smooth noise of about unit size, with so many swells each way."""
    return cv2.resize(rng.standard_normal((down, across), np.float32), (width, height), interpolation=cv2.INTER_CUBIC)


def grain(rng: Generator, height: int, width: int) -> NDArray[Any]:
    """Wood, cloth or stone, as a factor near 1."""
    fine, coarse = int(rng.integers(20, 220)), int(rng.integers(2, 40))
    streaks = clouds(rng, height, width, *((fine, coarse) if rng.random() < 0.5 else (coarse, fine)))
    return np.asarray(1 + rng.uniform(0, 0.4) ** 2 * streaks)


def shaded(image: Image, factor: NDArray[Any]) -> Image:
    return cv2.multiply(image, cv2.merge([factor.astype(np.float32)] * 3), dtype=cv2.CV_8U)


def fixed(points: NDArray[Any]) -> NDArray[np.int32]:
    return np.asarray(np.rint(np.minimum(np.maximum(points, -3e4), 3e4) * (1 << _FINE)), np.int32)


def fill(image: Image, points: NDArray[Any], colour: Colour) -> None:
    cv2.fillPoly(image, [fixed(points)], ink(colour), cv2.LINE_AA, _FINE)


def stroke(image: Image, points: NDArray[Any], colour: Colour, width: float = 1, closed: bool = False) -> None:
    cv2.polylines(image, [fixed(points)], closed, ink(colour), max(1, round(width)), cv2.LINE_AA, _FINE)


def page(rng: Generator, height: int, width: int, paper: Colour) -> Image:
    """Paper with lines of print."""
    image, step = np.empty((height, width, 3), np.uint8), int(rng.integers(12, 30))
    cv2.rectangle(image, (0, 0), (width, height), ink(paper), -1)
    for y in range(step, height, step) if rng.random() < 0.6 else ():
        words = "".join(rng.choice(list("abcdefgh12345678-x.  "), width // 8))
        cv2.putText(image, words, (int(rng.integers(-9, 30)), y), cv2.FONT_HERSHEY_SIMPLEX, step / 45, ink(paper / 6))
    return image


def table_top(rng: Generator, height: int, width: int) -> Image:
    """A surface with things lying about, some of which are ruled or blocky as a board is."""
    image = np.empty((height, width, 3), np.uint8)
    cv2.rectangle(image, (0, 0), (width, height), ink(any_colour(rng)), -1)
    for _ in range(rng.integers(14)):
        centre, size, colour = rng.random(2) * (width, height), rng.uniform(8, 160, 2), any_colour(rng)
        angle, kind = rng.uniform(0, 180), rng.integers(6)
        box = np.array(cv2.boxPoints((centre.tolist(), size.tolist(), angle)), np.float64)
        across, down, count = box[1] - box[0], box[3] - box[0], int(rng.integers(3, 11))
        if kind == 0:
            cv2.ellipse(image, (centre.tolist(), (size / 2).tolist(), angle), ink(colour), -1, cv2.LINE_AA)
        elif kind == 1:
            stroke(image, rng.random((4, 2)) * (width, height), colour, rng.uniform(1, 6))
        else:
            fill(image, box, colour)
        other = any_colour(rng)
        for step in np.arange(count + 1) / count if kind in (2, 3) else ():
            stroke(image, box[0] + step * across + np.array([0 * down, down]), other, 1 + (kind == 3) * 3)
            if kind == 2:
                stroke(image, box[0] + step * down + np.array([0 * across, across]), other)
        for x, y in rng.integers(5, size=(10, 2)) if kind == 4 else ():
            fill(image, box[0] + (x * across + y * down + box - box[0]) / 5, other)
    return shaded(image, grain(rng, height, width))
