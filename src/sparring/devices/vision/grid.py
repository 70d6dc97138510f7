"""Where a board lies in a picture."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]  # Rows, columns, and blue, green and red from 0 to 255.
Points = NDArray[np.float64]

SIDES = 8, 10  # The boards that are read, by their squares along an edge.
MARGIN = 1  # Squares around the board in a straightened picture.


def corners_of(side: int) -> Points:
    return np.array([(0, 0), (side, 0), (side, side), (0, side)], np.float64)


def project(matrix: NDArray[Any], points: NDArray[Any]) -> Points:
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    return np.asarray(mapped[..., :2] / mapped[..., 2:])


@dataclass(frozen=True)
class Lens:
    """With a positive `distortion`, straight lines bow outwards from the picture's centre."""

    width: int
    height: int
    distortion: float = 0.0

    def _radial(self, points: Points) -> tuple[Points, Points, Points]:
        centre = np.array([self.width, self.height]) / 2
        offsets = points - centre
        return centre, offsets, (offsets**2).sum(axis=-1, keepdims=True) / (centre**2).sum()

    def undistort(self, points: Points) -> Points:
        centre, offsets, radius_squared = self._radial(points)
        return centre + offsets / np.maximum(1 - self.distortion * radius_squared, 0.1)

    def distort(self, points: Points) -> Points:
        centre, offsets, radius_squared = self._radial(points)
        return np.asarray(centre + offsets * 2 / (1 + np.sqrt(np.maximum(1 + 4 * self.distortion * radius_squared, 0))))


@dataclass(frozen=True)
class Grid:
    """`matrix` takes a place on the board, in squares from the top left corner, to the picture before the lens."""

    matrix: NDArray[Any]
    lens: Lens
    side: int

    @classmethod
    def of_corners(cls, corners: Points, image: Image, side: int) -> "Grid":
        matrix = cv2.getPerspectiveTransform(corners_of(side).astype(np.float32), corners.astype(np.float32))
        return cls(matrix, Lens(image.shape[1], image.shape[0]), side)

    @property
    def corners(self) -> Points:
        return self.to_picture(corners_of(self.side))

    @property
    def pitch(self) -> float:
        """About how many pixels wide a square is."""
        return float(np.sqrt(cv2.contourArea(self.corners.astype(np.float32)))) / self.side

    def to_picture(self, places: Points) -> Points:
        return self.lens.distort(project(self.matrix, places))

    def to_board(self, pixels: Points) -> Points:
        return project(np.linalg.inv(self.matrix), self.lens.undistort(pixels))

    def turned(self, quarters: int) -> "Grid":
        """The same board, with the corner that many places clockwise as its first."""
        turn = np.array([[0, -1, self.side], [1, 0, 0], [0, 0, 1]], np.float64)
        return Grid(self.matrix @ np.linalg.matrix_power(turn, quarters % 4), self.lens, self.side)

    def rectified(self, image: Image, pitch: int, margin: int = MARGIN, samples: int = 3) -> Image:
        """The board as from above, with squares of so many pixels. Each is the mean of up to `samples` each way."""
        fine = pitch * int(np.clip(round(self.pitch / pitch), 1, samples))
        count, coarse = (self.side + 2 * margin) * fine, 8  # The map is smooth, so one pixel in 64 is worked out.
        steps = (np.arange(-1, count // coarse + 1) + 0.5) * coarse / fine - margin
        with np.errstate(all="ignore"):  # Beside a steep board, a place may lie on the horizon.
            pixels = self.to_picture(np.dstack(np.meshgrid(steps, steps)))
        sparse = np.nan_to_num(pixels).clip(-3e4, 3e4).astype(np.float32)
        places = cv2.resize(sparse, None, fx=coarse, fy=coarse)[coarse:-coarse, coarse:-coarse]
        view = cv2.remap(image, places[..., 0], places[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return cv2.resize(view, None, fx=pitch / fine, fy=pitch / fine, interpolation=cv2.INTER_AREA)
