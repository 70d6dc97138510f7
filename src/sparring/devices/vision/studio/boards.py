"""Invents a board, as it looks from above. A `border` is in pixels, and `squares` has the lighter colour first."""

import cv2
import numpy as np
from numpy.random import Generator

from sparring.devices.vision.grid import Image
from sparring.devices.vision.studio import paints
from sparring.devices.vision.studio.paints import Colour, any_colour, ink

PITCH = 48  # Pixels a square.


def made(rng: Generator, side: int, border: int, squares: tuple[Colour, Colour]) -> Image:
    """A new one, of card or wood."""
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


def aged(rng: Generator, image: Image, side: int, border: int) -> Image:
    """With veneer, mottling, stains, worn squares and scratches, each in some boards."""
    size, inner = len(image), slice(border, border + side * PITCH)
    factor = np.ones((size, size), np.float32)
    if rng.random() < 0.45:
        factor[inner, inner] += rng.uniform(0.1, 0.42) ** 2 * _veneer(rng, side)
    for _ in range(rng.choice(3, p=(0.5, 0.35, 0.15))):
        swells = int(side * np.exp(rng.uniform(0, 2.2)))
        factor += rng.uniform(0.1, 0.38) ** 2 * paints.clouds(rng, size, size, swells, swells)
    image = paints.shaded(image, factor)
    if rng.random() < 0.15:
        _wear(rng, image, side, border)
    for _ in range(rng.integers(1, 14) * (rng.random() < 0.45)):
        _stain(rng, image, rng.uniform(border, size - border, 2))
    colour = ink(any_colour(rng))
    for _ in range(rng.integers(30) * (rng.random() < 0.25)):
        start = rng.uniform(0, size, 2)
        end = start + rng.normal(0, rng.choice([1, 8, 40]), 2)
        cv2.line(image, start.astype(int).tolist(), end.astype(int).tolist(), colour, 1, cv2.LINE_AA)
    return image


def _veneer(rng: Generator, side: int) -> Image:
    """Each square is cut from another place of one plank, and may be turned."""
    plank = paints.clouds(rng, 4 * PITCH, 4 * PITCH, int(rng.integers(16, 130)), int(rng.integers(2, 14)))
    if rng.random() < 0.4:  # The rings of the tree come to the surface in arcs.
        plank = 0.6 * plank + np.sin(rng.uniform(4, 16) * paints.clouds(rng, 4 * PITCH, 4 * PITCH, 5, 3))
    squares, turning = np.empty((side, PITCH, side, PITCH), np.float32), rng.integers(3)
    for (row, col), (x, y, chance) in zip(
        np.ndindex(side, side), rng.integers(3 * PITCH, size=(side**2, 3)), strict=True
    ):
        cut = plank[y : y + PITCH, x : x + PITCH]
        squares[row, :, col] = cut.T if (0, row + col, chance)[turning] % 2 else cut
    return squares.reshape(side * PITCH, -1)


def _wear(rng: Generator, image: Image, side: int, border: int) -> None:
    """The paint has gone from the middle of the squares that are played on."""
    steps = (np.arange(PITCH, dtype=np.float32) + 0.5) / PITCH - 0.5
    middle, bare = np.exp(-(steps[:, None] ** 2 + steps**2) / rng.uniform(0.02, 0.1)), paints.pale(rng)
    roughness, most = paints.clouds(rng, 2 * PITCH, 2 * PITCH, 30, 30), rng.uniform(0.1, 0.5)
    for row, col in np.ndindex(side, side):
        if (row + col) % 2:
            x, y = rng.integers(PITCH, size=2)
            weight = most * rng.random() * middle * (1 + 0.6 * roughness[y : y + PITCH, x : x + PITCH])
            _tint(image[border + row * PITCH :, border + col * PITCH :][:PITCH, :PITCH], bare, weight)


def _stain(rng: Generator, image: Image, centre: Image) -> None:
    """A blot, a knot or the ring of a cup. It may be as large and as round as a man, but has no sharp, even edge."""
    radius = PITCH * np.exp(rng.uniform(-2.2, 0.2))
    (left, top), (right, bottom) = ((centre + sign * 1.8 * radius).astype(int).clip(0) for sign in (-1, 1))
    patch = image[top : bottom + 1, left : right + 1]
    y, x = (np.arange(length, dtype=np.float32) + low for length, low in zip(patch.shape, (top, left), strict=False))
    distance = np.hypot((x - centre[0]) * rng.uniform(0.7, 1.4), (y[:, None] - centre[1])) / radius
    roughness, kind = rng.uniform(0, 0.3), rng.random()
    distance = distance + roughness * paints.clouds(rng, len(y), len(x), 5, 5)
    if kind < 0.12:
        weight = np.exp(-(((distance - 1) / rng.uniform(0.04, 0.15)) ** 2))
    else:
        weight = (0.5 + (1 - distance) / (rng.uniform(0.1, 1.4) + 0.3 - roughness)).clip(0, 1)
        weight *= 1 + 0.4 * np.sin(14 * distance) * (kind > 0.88)
    colour = (paints.pale, paints.deep, any_colour)[rng.integers(3)](rng)
    _tint(patch, colour, rng.uniform(0.1, 0.7) * weight)


def _tint(patch: Image, colour: Colour, weight: Image) -> None:
    patch[:] = patch + (colour.astype(np.float32) - patch) * weight.clip(0, 1)[..., None]


def printed(rng: Generator, side: int, border: int, paper: Colour) -> Image:
    """A diagram in a book or on a screen. Its dark squares are tinted, hatched or dotted."""
    size, black = side * PITCH + 2 * border, paper * rng.uniform(0, 0.25)
    y, x = np.ogrid[-border : size - border, -border : size - border]
    inside = (np.minimum(x, y) >= 0) & (np.maximum(x, y) < side * PITCH)
    dark, step, kind = inside & ((x // PITCH + y // PITCH) % 2 == 1), int(rng.integers(4, 11)), rng.integers(6)
    tint = paper * rng.uniform(0.3, 0.82) if rng.random() < 0.6 else (paper + 2 * paints.vivid(rng)) / 3
    light = paper if rng.random() < 0.7 else paints.pale(rng)
    if kind < 2:
        lines = (x + y) % step < step * rng.uniform(0.2, 0.45)
        dark, tint = dark & (lines if kind or step > 7 else lines | ((x - y) % step == 0)), black
    image = np.array([paper, light, tint], np.uint8)[inside.astype(np.uint8) + dark]
    for gap in (0, int(rng.integers(3, 8)))[: rng.choice(3, p=(0.15, 0.55, 0.3))]:
        cv2.rectangle(image, (border - gap,) * 2, (size - border + gap,) * 2, ink(black), int(rng.integers(1, 5)))
    for at in range(border, size - border, PITCH) if rng.random() < 0.25 else ():
        cv2.line(image, (at, border), (at, size - border), ink(black))
        cv2.line(image, (border, at), (size - border, at), ink(black))
    for at in range(side) if border > 20 and rng.random() < 0.6 else ():
        along = border + at * PITCH + PITCH // 3
        cv2.putText(image, str(side - at), (border - 22, along + 14), cv2.FONT_HERSHEY_SIMPLEX, 0.55, ink(black))
        cv2.putText(image, chr(97 + at), (along, size - border + 19), cv2.FONT_HERSHEY_SIMPLEX, 0.6, ink(black))
    return np.asarray(image)
