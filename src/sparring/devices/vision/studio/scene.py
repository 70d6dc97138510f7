"""Photographs a set: a camera, a lamp, the pieces and perhaps a hand."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from sparring.devices.vision.grid import Grid, Image, Lens, Points
from sparring.devices.vision.studio import paints
from sparring.devices.vision.studio.paints import fill, stroke
from sparring.devices.vision.studio.sets import PITCH, DraughtsSet


class Piece(NamedTuple):
    """It stands at `x` and `y`, in squares from the top left corner. Side 0 is the lighter."""

    x: float
    y: float
    side: int
    king: bool = False


class Camera(NamedTuple):
    """`matrix` projects a point over the board, with heights in squares, to the picture before the lens."""

    matrix: NDArray[Any]
    lens: Lens

    @property
    def grid(self) -> Grid:
        return Grid(self.matrix[:, [0, 1, 3]], self.lens)

    def sees(self, points: Points, height: float = 0.0) -> Points:
        mapped = points @ self.matrix[:, :2].T + height * self.matrix[:, 2] + self.matrix[:, 3]
        return np.asarray(mapped[..., :2] / mapped[..., 2:])

    def nudged(self, rng: Generator, squares: float) -> "Camera":
        """The board slides about so far, and turns a little."""
        move = np.eye(4)
        move[:2, [0, 1, 3]] = cv2.getRotationMatrix2D((4, 4), rng.normal(0, 6 * squares), 1)
        move[:2, 3] += rng.normal(0, squares, 2)
        return Camera(self.matrix @ move, self.lens)


def new_camera(rng: Generator, width: int, height: int, span: float, side: int = 8, steepest: float = 58) -> Camera:
    """The board's longer extent takes up the share `span` of the picture's shorter one."""
    tilt, distance = np.radians(steepest * rng.random() ** 1.3), side * rng.uniform(1.2, 3.5)
    turn = np.pi / 2 * rng.integers(4) + (rng.uniform(-0.8, 0.8) if rng.random() < 0.3 else rng.normal(0, 0.07))
    rotation = np.eye(3)
    for axis in ((0, 0, turn), (-tilt, rng.normal(0, 0.06), 0), (0, 0, rng.normal(0, 0.05))):
        rotation = cv2.Rodrigues(np.array(axis, np.float64))[0] @ rotation
    matrix = np.column_stack([rotation * (1, 1, -1), rotation @ (-side / 2, -side / 2, 0) + (0, 0, distance)])
    lens = Lens(width, height, rng.uniform(-0.04, 0.3) if rng.random() < 0.25 else 0.0)
    corners = Camera(matrix, lens).sees(np.array([(0, 0), (side, 0), (side, side), (0, side)], np.float64))
    low, extent = corners.min(axis=0), np.ptp(corners, axis=0)
    scale = span * min(width, height) / extent.max()
    shift = ((width, height) - scale * extent) * rng.uniform(0.1, 0.9, 2) - scale * low
    return Camera(np.array([[scale, 0, shift[0]], [0, scale, shift[1]], [0, 0, 1]]) @ matrix, lens)


class Lamp(NamedTuple):
    """Shadows fall by `slant` for each square of height. `gain` and `glare` cover the whole picture."""

    slant: Points
    shadow: float
    softness: float
    gain: NDArray[Any]
    glare: NDArray[Any]
    curves: NDArray[Any]  # The camera's response in each colour.
    blur: float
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
    levels = np.linspace(0, 1, 256)[:, None] * rng.uniform(0.55, 1.35) * np.exp(rng.normal(0, 0.09, 3))
    floor = rng.uniform(0, 0.55) ** 2 if rng.random() < 0.5 else -rng.uniform(0, 0.04)
    curves = (255 * (floor + (1 - floor) * levels ** rng.uniform(0.75, 1.3))).clip(0, 255).astype(np.uint8)
    return Lamp(
        slant=rng.normal(0, 0.6, 2),
        shadow=rng.uniform(0.15, 0.65),
        softness=rng.uniform(0.6, 3),
        gain=gain,
        glare=glare,
        curves=curves.reshape(256, 1, 3),
        blur=rng.uniform(0.3, 1.15) ** 2 + 0.2,
        noise=rng.uniform(0.5, 2.4) ** 2,
        quality=int(rng.integers(45, 96)),
    )


def photograph(
    rng: Generator,
    table: Image,
    pieces: Sequence[Piece],
    kit: DraughtsSet | None,
    camera: Camera,
    lamp: Lamp,
    hand: Points | None = None,
) -> tuple[Image, Image]:
    """The picture, and a mask of the hand that reaches for the given place. Without a set there is only the table."""
    image = table.copy()
    covered: Image = np.zeros(table.shape[:2], np.uint8)
    if kit:
        _lay_board(image, kit, camera)
        image = paints.shaded(image, _shadows(image, pieces, kit, camera, lamp))
        for piece in sorted(pieces, key=lambda piece: -float(camera.matrix[2] @ (piece.x, piece.y, 0, 1))):
            _draw_piece(rng, image, piece, kit, camera, lamp)
    image = cv2.add(image, cv2.merge([lamp.glare] * 3), dtype=cv2.CV_8U)
    if hand is not None:
        image = _draw_hand(rng, image, covered, camera, hand)
    if camera.lens.distortion:
        height, width = covered.shape
        sparse = np.dstack(
            np.meshgrid((np.arange(64) + 0.5) * width / 64 - 0.5, (np.arange(64) + 0.5) * height / 64 - 0.5)
        )
        places = cv2.resize(camera.lens.undistort(sparse).astype(np.float32), (width, height))
        image, covered = (
            cv2.remap(one, places[..., 0], places[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            for one in (image, covered)
        )
    return _exposed(rng, image, lamp), covered


def _lay_board(image: Image, kit: DraughtsSet, camera: Camera) -> None:
    """It is laid at twice the size and then averaged, as a sensor would."""
    corner = 0.5 / PITCH - kit.border
    matrix = (
        np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]])
        @ camera.grid.matrix
        @ [[1 / PITCH, 0, corner], [0, 1 / PITCH, corner], [0, 0, 1]]
    )
    large = cv2.resize(image, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
    cv2.warpPerspective(kit.board, matrix, large.shape[1::-1], large, borderMode=cv2.BORDER_TRANSPARENT)
    image[:] = cv2.resize(large, image.shape[1::-1], interpolation=cv2.INTER_AREA)


def _outline(piece: Piece, kit: DraughtsSet, corners: int) -> Points:
    angles = 2 * np.pi * (np.arange(corners) + 0.5) / corners + np.sin(99 * piece.x + 77 * piece.y) / 3
    return np.asarray(kit.radius * np.column_stack([np.cos(angles), np.sin(angles)]))


def _hull(*parts: Points) -> Points:
    return np.asarray(cv2.convexHull(np.concatenate(parts).astype(np.float32))[:, 0], np.float64)


def _shadows(image: Image, pieces: Sequence[Piece], kit: DraughtsSet, camera: Camera, lamp: Lamp) -> NDArray[Any]:
    mask = np.zeros(image.shape[:2], np.uint8)
    for piece in pieces:
        foot = 1.04 * _outline(piece, kit, kit.corners) + piece[:2]
        fill(mask, camera.sees(_hull(foot, foot + lamp.slant * kit.height * (1 + piece.king))), np.full(3, 255.0))
    return np.asarray(1 - np.float32(lamp.shadow / 255) * cv2.GaussianBlur(mask, (0, 0), lamp.softness))


def _draw_piece(rng: Generator, image: Image, piece: Piece, kit: DraughtsSet, camera: Camera, lamp: Lamp) -> None:
    rim, centre = _outline(piece, kit, kit.corners), np.array(piece[:2])
    colour = kit.colours[piece.side] * rng.uniform(0.9, 1.1)
    height = kit.height * (1 + (piece.king and kit.height < 0.35))
    foot, top = camera.sees(centre + rim), camera.sees(centre + rim, height)
    fill(image, _hull(foot, top), colour * (0.85 - 0.6 * lamp.shadow))
    fill(image, top, colour)
    towards = -lamp.slant / (np.linalg.norm(lamp.slant) + 1e-6)
    lit = np.roll(np.arange(len(rim)), len(rim) // 6 - int((rim @ towards).argmax()))[: len(rim) // 3 + 1]
    sheen = 12 + 90 * kit.gloss * rng.random()
    stroke(image, camera.sees(centre + 0.92 * rim[lit], height), colour + sheen)
    for radius, shade in kit.rings:
        fill(image, camera.sees(centre + radius * rim - 0.02 * towards, height), colour * shade + 14 * (shade - 1))
        fill(image, camera.sees(centre + 0.85 * radius * rim, height), colour * (1 + (shade - 1) * kit.gloss))
    if kit.emblem is not None and (piece.king or kit.gloss > 0.3):
        star = _outline(piece, kit, 10) * np.tile([[0.55], [0.25 + 0.3 * (kit.radius > 0.4)]], (5, 1))
        fill(image, camera.sees(centre + star, height), (kit.emblem + colour) / 2 if not piece.king else kit.emblem)
    if rng.random() < kit.gloss:
        spot = centre + kit.radius * (0.5 * towards + rng.normal(0, 0.1, 2)) + rim * rng.uniform(0.06, 0.25, 2)
        fill(image, camera.sees(spot, height), colour + 2 * sheen)


def _draw_hand(rng: Generator, image: Image, covered: Image, camera: Camera, place: Points) -> Image:
    """An arm, a palm and fingers, with their shadow."""
    tip, unit = camera.sees(place, 0.3), camera.grid.pitch * rng.uniform(0.6, 1.3)
    skin, angle = paints.tone(rng, (0.02, 0.1), (0.2, 0.6), (0.3, 1)), rng.uniform(0, 2 * np.pi)
    back, aside = unit * np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    knuckles, sleeve = tip + 1.8 * back, paints.any_colour(rng) if rng.random() < 0.6 else skin
    limbs = [
        (knuckles + 1.5 * back, knuckles + 30 * back, 1.6, skin),
        (knuckles + rng.uniform(3, 6) * back, knuckles + 30 * back, 2.1, sleeve),
    ]
    for finger in (-0.8, -0.3, 0.15, 0.6, 1.1):
        end = tip + rng.uniform(0, 1.2) * back * (finger != 0.15) + (finger - 0.15) * aside * rng.uniform(0.4, 1.6)
        limbs.append((knuckles + finger * aside, end, 0.48, skin * rng.uniform(0.85, 1.05)))
    limbs.append((knuckles + 0.4 * back, knuckles + 1.2 * back, 2.2, skin))
    hand = np.zeros_like(image)
    for start, end, width, colour in limbs:
        stroke(covered, np.array([start, end]), np.full(3, 255.0), width * unit)
        for share, shade in ((1.15, 0.7), (0.8, 0.88), (0.5, 1.0)):
            stroke(hand, np.array([start, end]), colour * shade, share * width * unit)
    shadow = cv2.blur(np.roll(covered, (rng.normal(0, 0.7, 2) * unit).astype(int), (0, 1)), (15, 15))
    image = paints.shaded(image, 1 - np.float32(rng.uniform(0.1, 0.5) / 255) * shadow)
    smear = (int(rng.integers(1, 8)),) * 2
    weight = cv2.blur(covered, smear).astype(np.float32) / 255
    return cv2.blendLinear(cv2.blur(hand, (5, 5)), image, weight, 1 - weight)


def _exposed(rng: Generator, image: Image, lamp: Lamp) -> Image:
    image = cv2.LUT(cv2.GaussianBlur(paints.shaded(image, lamp.gain), (0, 0), lamp.blur), lamp.curves)
    noise = np.float32(lamp.noise * 3.5) * (rng.random(image.shape, np.float32) - np.float32(0.5))
    packed = cv2.imencode(".jpg", cv2.add(image, noise, dtype=cv2.CV_8U), [cv2.IMWRITE_JPEG_QUALITY, lamp.quality])[1]
    return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))
