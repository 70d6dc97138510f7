"""Finds the board in a picture, and follows it from one picture to the next."""

import re
from collections.abc import Sequence
from itertools import product
from operator import itemgetter

import cv2
import numpy as np

from sparring.devices.vision import lattice, nets
from sparring.devices.vision.grid import SIDES, Grid, Image, Lens, Points, project
from sparring.devices.vision.lattice import Lattice
from sparring.util.errors import SettingError, SparringError
from sparring.util.language import advice, tr

_SIZES = (512, 896, 288)  # The picture's longer side, in the order tried.
_PLENTY, _ANOTHER, _FEWEST = 44, 30, 14  # Crossings, of the 49 that the smaller board has.
_PITCH, _WIDE_MARGIN = 24, 4
_DISTORTIONS, _REFINEMENTS = np.linspace(-0.05, 0.55, 5), (0.05, 0.025)  # Tried first, and then steps from the best.
_FLAT = 6.0  # A picture whose pixels vary less than this shows nothing.
_LARGEST_SIDE = 14
_USUAL, _SQUARE = 0.6, 1.5  # The score of a size that is played on along an axis, and of as many along both.
_STILL = 0.05  # Of a square. A board that seems to have moved less has not.


class NoBoard(SparringError):
    """The picture shows no board that can be played on."""


def find_board(image: Image) -> Grid:
    """Its first corner is the top left one."""
    return survey(image)[0]


def survey(image: Image) -> tuple[Grid, bool]:
    """The plainest board, and whether the picture shows another too."""
    check_exposure(image)
    rough, spare = _rough_grid(image)
    view = rough.rectified(image, _PITCH, _WIDE_MARGIN, samples=2)
    detection = nets.detect(view)
    found = lattice.largest(detection.crossings)
    if found is None or len(found.places) < _FEWEST or not _is_chequered(view, found):
        raise _no_board()
    corner, side = _extent(found, detection)
    places = found.places - corner
    inner = ((places > 0) & (places < side)).all(axis=1)
    if inner.sum() < _FEWEST:
        raise _no_board()
    grid = _fitted(places[inner], rough.to_picture((found.pixels[inner] + 0.5) / _PITCH - _WIDE_MARGIN), image, side)
    _check_whole(grid, image)
    spare = spare[(abs(grid.to_board(spare) / side - 0.5) > 0.6).any(axis=1)]
    other = len(spare) >= _ANOTHER and lattice.largest(spare)
    return min(map(grid.turned, range(4)), key=_lean), bool(other and len(other.places) >= _ANOTHER)


def rough_centre(image: Image) -> Points | None:
    """The middle of as much of a board as the picture shows."""
    try:
        return _rough_grid(image)[0].to_picture(np.full(2, SIDES[0] / 2))
    except NoBoard:
        return None


def check_exposure(image: Image) -> None:
    small = cv2.resize(image, (64, 64), interpolation=cv2.INTER_AREA).reshape(-1, 3)
    if small.std(axis=0).max() < _FLAT:
        raise NoBoard(tr("The picture is blank, so it shows no board. Uncover the lens, or add light."))


def _no_board() -> NoBoard:
    typed = tr("No board can be seen. Show all of it, from higher up or in better light, or give its corners.")
    return NoBoard(advice(typed, page=tr("No board can be seen. Show all of it, from higher up or in better light.")))


def _lean(grid: Grid) -> float:
    first, second, third, fourth = grid.corners
    across, down = second - first + third - fourth, fourth - first + third - second
    return float(-across[0] / np.linalg.norm(across) - down[1] / np.linalg.norm(down))


def _rough_grid(image: Image) -> tuple[Grid, Points]:
    """A grid whose squares are the board's, with its middle near the board's middle, and all the crossings seen."""
    best, crossings = None, np.zeros((0, 2))
    for size in _SIZES:
        scale = size / max(image.shape[:2])
        shape = [max(1, round(scale * length)) for length in image.shape[1::-1]]
        small = cv2.resize(image, shape, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
        found = lattice.largest(points := nets.detect(small).crossings)
        if found and (best is None or len(found.places) > len(best.places)):
            best, crossings = Lattice(found.places, (found.pixels + 0.5) / scale - 0.5), (points + 0.5) / scale - 0.5
        if best and len(best.places) >= _PLENTY:
            break
    if best is None or len(best.places) < _FEWEST // 2 or np.ptp(best.places, axis=0).min() < 2:
        raise _no_board()
    places = best.places - np.rint(best.places.mean(axis=0)) + SIDES[0] / 2
    return _fitted(places, best.pixels, image, SIDES[0], bends=False), crossings


def _is_chequered(view: Image, found: Lattice) -> bool:
    """Whether two colours alternate round the crossings, as they do not in a grid of mere lines."""
    quarters = np.array([(1, 1), (-1, -1), (1, -1), (-1, 1)]) / 6
    x, y = np.rint(project(found.matrix, found.places[:, None] + quarters)).clip(0, len(view) - 1).astype(int).T
    shades = cv2.blur(view, (_PITCH // 5 + 1,) * 2)[y, x].astype(float)  # A diagram's hatching is grey only on average.
    contrasts = np.einsum("q,qpc,p->pc", (1, 1, -1, -1), shades, (-1) ** found.places.sum(axis=1))
    usual = np.median(contrasts, axis=0)
    return bool(np.linalg.norm(usual) > 2 * _FLAT and (contrasts @ usual > 0).mean() > 0.75)


def _extent(found: Lattice, detection: nets.Detection) -> tuple[Points, int]:
    """Where in the lattice the board begins, and its side. Its crossings and its area vote for every place and size."""
    lines = np.arange(-3, int(found.places.max()) + 4)
    centres = np.dstack(np.meshgrid(lines, lines, indexing="ij")) + 0.5
    area = detection.area_at(project(found.matrix, centres)) - 0.5
    spans = []
    for axis in (0, 1):
        others = found.places[:, 1 - axis]
        inside = (lines >= others.min()) & (lines < others.max())
        votes = area.compress(inside, axis=1 - axis).mean(axis=1 - axis)
        counts = np.array([(found.places[:, axis] == line).sum() for line in lines])
        spans.append(_best_spans(votes, 3 * (counts / counts.max() - 0.35)))

    def score(sizes: tuple[int, ...]) -> float:
        return spans[0][sizes[0]][0] + spans[1][sizes[1]][0] + _SQUARE * (sizes[0] == sizes[1])

    one, other = max(product(*spans), key=score)
    if one != other or one not in SIDES:
        text = tr(
            "The board that can be seen is {one} by {other} squares. Show a whole board of 8 by 8 or 10 by 10.",
            one=one,
            other=other,
        )
        raise NoBoard(text)
    return np.array([lines[span[one][1]] for span in spans], np.float64), one


def _best_spans(votes: Points, crossed: Points) -> dict[int, tuple[float, int]]:
    """For each number of squares along one axis, the score of its best place, and that place."""
    return {
        size: max(
            (float(votes[at : at + size].sum() + crossed[at + 1 : at + size].sum() + _USUAL * (size in SIDES)), at)
            for at in range(len(votes) - size + 1)
        )
        for size in range(3, min(len(votes), _LARGEST_SIDE) + 1)
    }


def _fitted(places: Points, pixels: Points, image: Image, side: int, *, bends: bool = True) -> Grid:
    """The lens is taken to bulge only if that fits far better."""

    def fit(distortion: float) -> tuple[float, Grid]:
        lens = Lens(image.shape[1], image.shape[0], distortion)
        grid = Grid(Lattice(places, lens.undistort(pixels)).matrix, lens, side)
        return float(np.linalg.norm(grid.to_picture(places) - pixels, axis=1).mean()), grid

    miss, plain = fit(0.0)
    if not bends or len(places) <= 30:
        return plain
    best = min(map(fit, _DISTORTIONS), key=itemgetter(0))
    for step in _REFINEMENTS:
        best = min(best, *(fit(best[1].lens.distortion + way) for way in (-step, step)), key=itemgetter(0))
    return best[1] if best[0] < 0.75 * miss else plain


def _check_whole(grid: Grid, image: Image) -> None:
    inset = 0.35  # A corner may be cut off, as long as the piece on its square shows.
    pixels = grid.to_picture(np.array(list(product((inset, grid.side - inset), repeat=2))))
    near_horizon = np.abs(grid.corners).max() > 2 * max(image.shape)  # Then a third of a square may be any length.
    if near_horizon or not ((pixels >= 0) & (pixels < image.shape[1::-1])).all():
        raise NoBoard(tr("Part of the board is outside the picture. Move the camera back."))


def track(image: Image, grid: Grid) -> Grid | None:
    """The board, if it is about where it was."""
    detection = nets.detect(grid.rectified(image, _PITCH))
    exact = (detection.crossings + 0.5) / _PITCH - 1
    places = np.rint(exact)
    errors = np.abs(exact - places).max(axis=1)
    near = (errors < 0.3) & ((places > 0) & (places < grid.side)).all(axis=1)
    centres = (np.dstack(np.meshgrid(*[np.arange(grid.side + 2)] * 2)) + 0.5) * _PITCH
    area = detection.area_at(centres)
    edges = [(one[1, 1:-1].mean(), one[0, 1:-1].mean()) for one in (area, area[::-1], area.T, area.T[::-1])]
    if near.sum() < max(_FEWEST, 0.8 * len(exact)) or any(inside < 0.3 or outside > 0.7 for inside, outside in edges):
        return None
    if np.quantile(errors[near], 0.8) < _STILL:
        return grid
    return Grid(Lattice(places[near], grid.lens.undistort(grid.to_picture(exact[near]))).matrix, grid.lens, grid.side)


def read_corners(text: str) -> Points:
    """Eight numbers, however they are set apart."""
    numbers = re.findall(r"-?\d{1,6}(?:\.\d+)?", text.replace("\u2212", "-"))
    if len(numbers) != 8:
        raise SettingError(tr('The corners are four pairs of pixels. Write them like "110,20 360,20 430,240 50,245".'))
    return np.array(numbers, np.float64).reshape(4, 2)


def grid_at(corners: Points, image: Image, sides: Sequence[int] = SIDES) -> Grid:
    """The board with these corners, of the size whose squares alternate most.

    If the corners do not go round it clockwise, they are put in order from the top left.
    """
    edges = np.roll(corners, -1, axis=0) - corners
    turns = edges[:, 0] * np.roll(edges[:, 1], -1) - edges[:, 1] * np.roll(edges[:, 0], -1)
    ordered = (
        corners if (turns > 0).all() else corners[np.argsort(np.arctan2(*(corners - corners.mean(axis=0)).T[::-1]))]
    )
    outline = ordered.astype(np.float32)
    if not cv2.isContourConvex(outline) or cv2.contourArea(outline) < (4 * SIDES[0]) ** 2:
        raise SettingError(tr("These corners enclose no board. Give the four corners of the playing area."))
    grid = max((Grid.of_corners(ordered, image, side) for side in sides), key=lambda one: _alternation(image, one))
    try:
        _check_whole(grid, image)
    except NoBoard:
        raise SettingError(
            tr("These corners lie outside the picture. Give them in its pixels, from its top left.")
        ) from None
    return grid


def _alternation(image: Image, grid: Grid) -> float:
    """How far the two colours of squares differ. Their corners are the least covered by pieces."""
    view = grid.rectified(image, 8, 0).reshape(grid.side, 8, grid.side, 8, 3).astype(float)
    rims = view[:, [1, 6]][:, :, :, [1, 6]].mean(axis=(1, 3))
    signs = (-1) ** np.indices(rims.shape[:2]).sum(axis=0)
    return float(np.linalg.norm((rims * signs[..., None]).mean(axis=(0, 1))))
