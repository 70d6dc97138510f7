"""Where a picture is taken from."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sparring.devices.vision.grid import Grid, Lens, Points, corners_of


class Camera(NamedTuple):
    """`matrix` projects a point over the board, with heights in squares, to the picture before the lens."""

    matrix: NDArray[Any]
    lens: Lens
    side: int

    @property
    def grid(self) -> Grid:
        return Grid(self.matrix[:, [0, 1, 3]], self.lens, self.side)

    def sees(self, points: Points, height: float = 0.0) -> Points:
        mapped = points @ self.matrix[:, :2].T + height * self.matrix[:, 2] + self.matrix[:, 3]
        return np.asarray(mapped[..., :2] / mapped[..., 2:])

    def nudged(self, rng: Generator, squares: float) -> "Camera":
        """The board slides about so far, and turns a little."""
        move = np.eye(4)
        move[:2, [0, 1, 3]] = cv2.getRotationMatrix2D((self.side / 2,) * 2, rng.normal(0, 6 * squares), 1)
        move[:2, 3] += rng.normal(0, squares, 2)
        return Camera(self.matrix @ move, self.lens, self.side)


def new_camera(rng: Generator, width: int, height: int, span: float, side: int = 8, steepest: float = 58) -> Camera:
    """The board's longer extent takes up the share `span` of the picture's shorter one."""
    tilt, distance = np.radians(steepest * rng.random() ** 1.3), side * rng.uniform(1.2, 3.5)
    turn = np.pi / 2 * rng.integers(4) + (rng.uniform(-0.8, 0.8) if rng.random() < 0.3 else rng.normal(0, 0.07))
    rotation = np.eye(3)
    for axis in ((0, 0, turn), (-tilt, rng.normal(0, 0.06), 0), (0, 0, rng.normal(0, 0.05))):
        rotation = cv2.Rodrigues(np.array(axis, np.float64))[0] @ rotation
    matrix = np.column_stack([rotation * (1, 1, -1), rotation @ (-side / 2, -side / 2, 0) + (0, 0, distance)])
    lens = Lens(width, height, rng.uniform(-0.04, 0.3) if rng.random() < 0.25 else 0.0)
    corners = Camera(matrix, lens, side).sees(corners_of(side))
    low, extent = corners.min(axis=0), np.ptp(corners, axis=0)
    scale = span * min(width, height) / extent.max()
    shift = ((width, height) - scale * extent) * rng.uniform(0.1, 0.9, 2) - scale * low
    return Camera(np.array([[scale, 0, shift[0]], [0, scale, shift[1]], [0, 0, 1]]) @ matrix, lens, side)
