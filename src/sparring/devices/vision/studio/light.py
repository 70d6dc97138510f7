"""A lamp, and what a camera makes of its light."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sparring.devices.vision.grid import Image, Points
from sparring.devices.vision.studio import paints


class Lamp(NamedTuple):
    """Shadows fall by `slant` for each square of height. `gain` and `glare` cover the whole picture."""

    slant: Points
    shadow: float
    softness: float
    gain: NDArray[Any]
    glare: NDArray[Any]
    curves: NDArray[Any]  # The camera's response in each colour.
    blur: float
    sharpening: float
    noise: float
    quality: int


def new_lamp(rng: Generator, width: int, height: int) -> Lamp:
    gain = np.exp(rng.uniform(0, 0.3) * paints.clouds(rng, height, width, 3, 3))
    if rng.random() < 0.35:  # Something stands between the lamp and the table.
        edge = (paints.clouds(rng, height, width, 4, 4) - 0.3) * rng.uniform(3, 30)
        gain *= 1 - rng.uniform(0.2, 0.6) * edge.clip(0, 1)
    glare = np.zeros((height, width), np.float32)
    for _ in range(rng.choice(3, p=(0.55, 0.3, 0.15))):
        spot = [
            np.exp(-(((np.arange(size) / size - rng.uniform(0.15, 0.85)) / rng.uniform(0.03, 0.25)) ** 2))
            for size in (height, width)
        ]
        glare += (
            rng.uniform(20, 150)
            * np.outer(*spot).astype(np.float32)
            * (1 + 0.12 * paints.clouds(rng, height, width, 60, 60))
        )
    return Lamp(
        slant=rng.normal(0, 0.6, 2),
        shadow=rng.uniform(0.1, 0.65),
        softness=rng.uniform(0.6, 3),
        gain=gain,
        glare=glare,
        curves=_curves(rng),
        blur=rng.uniform(0.3, 1.15) ** 2 + 0.2,
        sharpening=rng.uniform(0, 1.2) * (rng.random() < 0.3),
        noise=rng.uniform(0.5, 2.4) ** 2,
        quality=int(rng.integers(45, 96)),
    )


def _curves(rng: Generator) -> NDArray[Any]:
    """One room in six is dim, and one light in four has a strong colour."""
    exposure = rng.uniform(0.3, 0.55) if rng.random() < 1 / 6 else rng.uniform(0.55, 1.35)
    warmth = rng.normal(0, 0.3) * (rng.random() < 0.25)
    cast = np.exp(rng.normal(0, 0.09, 3) + np.array([-warmth, 0, warmth]) - abs(warmth) / 2)
    levels = np.linspace(0, 1, 256)[:, None] * exposure * cast
    floor = min(exposure, 1) * (rng.uniform(0, 0.55) ** 2 if rng.random() < 0.5 else -rng.uniform(0, 0.04))
    curves = 255 * (floor + (1 - floor) * levels ** rng.uniform(0.75, 1.3))
    return np.asarray(curves.clip(0, 255), np.uint8).reshape(256, 1, 3)


def exposed(rng: Generator, image: Image, lamp: Lamp) -> Image:
    image = cv2.LUT(cv2.GaussianBlur(paints.shaded(image, lamp.gain), (0, 0), lamp.blur), lamp.curves)
    if lamp.sharpening:
        image = cv2.addWeighted(image, 1 + lamp.sharpening, cv2.GaussianBlur(image, (7, 7), 1.5), -lamp.sharpening, 0)
    noise = np.frombuffer(rng.bytes(image.size), np.uint8).reshape(image.shape)
    spread = lamp.noise * 3.5 / 255
    image = cv2.addWeighted(image, 1, noise, spread, -127.5 * spread)
    packed = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, lamp.quality])[1]
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
