"""Draws what was seen on the picture."""

import cv2
import numpy as np

from sparring.devices.vision.grid import Image, Points
from sparring.devices.vision.photo import Seen
from sparring.devices.vision.squares import LIGHT


def drawn_on(image: Image, seen: Seen) -> Image:
    """The picture with the grid, a ring on each light piece and a diamond on each dark one. A king has two."""
    picture, grid = image.copy(), seen.grid
    width, steps = max(1, round(grid.pitch / 25)), np.linspace(0, grid.side, 17)

    def line(places: Points, colour: tuple[int, int, int], closed: bool = False) -> None:
        points = [np.rint(grid.to_picture(places)).astype(np.int32)]
        cv2.polylines(picture, points, closed, (0, 0, 0), width + 2, cv2.LINE_AA)
        cv2.polylines(picture, points, closed, colour, width, cv2.LINE_AA)

    for at in range(grid.side + 1):
        across = np.column_stack([steps, np.full_like(steps, at)])
        line(across, (120, 255, 120))
        line(across[:, ::-1], (120, 255, 120))
    for cell, kind in enumerate(seen.kinds):
        centre = np.array([cell % grid.side, cell // grid.side]) + 0.5
        angles = np.linspace(0, 2 * np.pi, 24 if kind == LIGHT else 4, endpoint=False)
        for radius in (0.28, 0.13)[: bool(kind) + int(seen.kings[cell])]:
            colour = (0, 230, 255) if kind == LIGHT else (255, 90, 255)
            line(centre + radius * np.column_stack([np.cos(angles), np.sin(angles)]), colour, True)
        if cell in seen.to_check:
            line(centre + 0.4 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]), (40, 40, 255), True)
    return picture
