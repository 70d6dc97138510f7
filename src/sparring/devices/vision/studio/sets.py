"""Invents a draughts set: its board and its pieces."""

from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from sparring.devices.vision.grid import SIDE, Image
from sparring.devices.vision.studio import paints
from sparring.devices.vision.studio.paints import Colour, any_colour, deep, ink, lightness, pale, vivid

PITCH = 48  # Pixels a square in the board's own picture.


class DraughtsSet(NamedTuple):
    """Lengths are in squares. `colours` has the lighter side first, and `rings` each groove's radius and shade."""

    board: Image
    border: float
    colours: tuple[Colour, Colour]
    radius: float
    height: float
    corners: int
    rings: list[tuple[float, float]]
    emblem: Colour | None
    gloss: float


def _two(rng: Generator, apart: float, plain: float) -> tuple[Colour, Colour]:
    """Two colours that can be told apart, the lighter first. So large a share are pale against dark."""
    while True:
        kinds = (
            (pale, deep) if rng.random() < plain else ((pale, vivid), (vivid, deep), (vivid, vivid))[rng.integers(3)]
        )
        one, other = sorted((kind(rng) for kind in kinds), key=lightness, reverse=True)
        if np.linalg.norm(one - other) > apart:
            return one, other


def new_set(rng: Generator, side: int = SIDE) -> DraughtsSet:
    squares, (light, dark) = _two(rng, 55, 0.6), _two(rng, 75, 0.45)
    alike = [square * rng.uniform(0.75, 1.3) + rng.normal(0, 5, 3) for square in squares]
    if rng.random() < 0.35 and np.linalg.norm(light - alike[1]) > 75:  # Often the men are made as the squares are.
        dark = alike[1].clip(4, 255)
        light = alike[0].clip(4, 255) if rng.random() < 0.4 and np.linalg.norm(alike[0] - dark) > 75 else light
    light, dark = sorted((light, dark), key=lightness, reverse=True)
    border = float(rng.choice([0.05, rng.uniform(0.15, 0.7), rng.uniform(0.4, 1.3)], p=(0.1, 0.55, 0.35)))
    tall = rng.random() < 0.12
    rings = [(radius, rng.uniform(0.6, 1.35)) for radius in sorted(rng.uniform(0.2, 0.9, rng.integers(5)))[::-1]]
    return DraughtsSet(
        board=_board(rng, side, round(border * PITCH), squares),
        border=round(border * PITCH) / PITCH,
        colours=(light, dark),
        radius=rng.uniform(0.2, 0.36) if tall else rng.uniform(0.28, 0.48),
        height=rng.uniform(0.35, 0.75) if tall else rng.uniform(0.04, 0.3),
        corners=int(rng.choice([24, 8, 4], p=(0.9, 0.06, 0.04))),
        rings=rings,
        emblem=any_colour(rng) if rng.random() < 0.25 else None,
        gloss=rng.random() ** 2,
    )


def plain_set(rng: Generator) -> DraughtsSet:
    """Cream and dark red men on a board of buff and green."""
    buff, green, cream, red = np.array([(170, 210, 230), (70, 110, 50), (215, 235, 245), (35, 35, 150)], np.float64)
    board = _board(rng, SIDE, PITCH // 2, (buff, green))
    return DraughtsSet(board, 0.5, (cream, red), 0.38, 0.18, 24, [(0.7, 0.8)], None, 0.2)


def _board(rng: Generator, side: int, border: int, squares: tuple[Colour, Colour]) -> Image:
    size = side * PITCH + 2 * border
    image = np.empty((size, size, 3), np.uint8)
    frame = squares[rng.integers(2)] if rng.random() < 0.5 else any_colour(rng)
    cv2.rectangle(image, (0, 0), (size, size), ink(frame), -1)
    _decorate(rng, image, side, border)
    unevenness, inset = rng.uniform(0, 0.3) ** 2, int(rng.integers(1, 3)) if rng.random() < 0.25 else 0
    if inset or rng.random() < 0.3:
        edge = border - int(rng.integers(1, 5))
        cv2.rectangle(image, (edge, edge), (size - edge - 1, size - edge - 1), ink(any_colour(rng)), -1)
    for row in range(side):
        for col in range(side):
            x, y, far = border + col * PITCH + inset, border + row * PITCH + inset, PITCH - 1 - 2 * inset
            colour = squares[(row + col) % 2] * (1 + unevenness * rng.standard_normal())
            cv2.rectangle(image, (x, y), (x + far, y + far), ink(colour), -1)
    if rng.random() < 0.15:  # The squares are numbered, or marked.
        writing, scale = ink(any_colour(rng)), rng.uniform(0.3, 0.5)
        for number in range(side * side // 2):
            row = 2 * number // side
            place = border + (2 * number % side + 1 - row % 2) * PITCH + 3, border + row * PITCH + 14
            cv2.putText(image, str(number + 1), place, cv2.FONT_HERSHEY_SIMPLEX, scale, writing)
    if rng.random() < 0.35:  # It folds.
        fold = np.array([(size / 2, 0), (size / 2, size)])
        paints.stroke(image, fold[:, :: rng.choice([1, -1])], any_colour(rng), rng.uniform(1, 3))
    return paints.shaded(image, paints.grain(rng, size, size))


def _decorate(rng: Generator, image: Image, side: int, border: int) -> None:
    size = len(image)
    for _ in range(rng.integers(4)):
        edge = int(rng.integers(border + 1))
        cv2.rectangle(image, (edge, edge), (size - edge, size - edge), ink(any_colour(rng)), int(rng.integers(1, 9)))
    colour, kind = ink(any_colour(rng)), rng.integers(4)
    step = PITCH if kind == 0 else int(rng.integers(8, 24))
    for along in range(border + step // 2, size - border, step) if kind < 2 and border > 10 else ():
        for off in (border // 2, size - border // 2):
            for x, y in ((along, off), (off, along)):
                if kind:
                    cv2.circle(image, (x, y), min(step, border) // 3, colour, 2 if step % 2 else -1)
                else:
                    cv2.putText(
                        image,
                        "ABCDEFGH12345678"[rng.integers(16)],
                        (x - 6, y + 6),
                        0,
                        min(border / 36, 0.9),
                        colour,
                        2,
                    )
