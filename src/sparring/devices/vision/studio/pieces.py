"""Draws the pieces: turned men with their shadows, stacked kings, and the symbols of a diagram."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from sparring.devices.vision.grid import Image, Points
from sparring.devices.vision.studio import paints
from sparring.devices.vision.studio.camera import Camera
from sparring.devices.vision.studio.light import Lamp
from sparring.devices.vision.studio.paints import Colour, fill, ink, stroke

Face = NDArray[np.float32]  # A square picture of a piece's top: blue, green and red times opacity, and opacity.
_REACH = 1.2  # From a face's centre to its edge, in radii.
_CROWN = np.array([(-5, 3), (-6, -3), (-2.5, 0), (0, -5), (2.5, 0), (6, -3), (5, 3)]) / 10
_STAR = np.array([(math.sin(at * math.pi / 5), -math.cos(at * math.pi / 5)) for at in range(10)])
_STAR *= np.tile([[0.6], [0.27]], (5, 1))


class Piece(NamedTuple):
    """It stands at `x` and `y`, in squares from the top left corner. Side 0 is the lighter."""

    x: float
    y: float
    side: int
    king: bool = False

    def quirk(self, number: int) -> float:
        """From -1 to 1. It stays the same for as long as the piece is left alone."""
        return math.sin((99 + 31 * number) * self.x + (77 + 17 * number) * self.y)


class Men(NamedTuple):
    """Lengths are in squares, and `colours` has the lighter side first. With a `style`, they are a diagram's symbols.

    A king is two men if they are `stacked`, and otherwise has a crown on top.
    """

    colours: tuple[Colour, Colour]
    radius: float
    height: float
    taper: float = 1.0
    corners: int = 24
    grooves: Sequence[tuple[float, float]] = ()  # Each has its share of the radius, and its depth.
    bevel: float = 0.6
    emblem: Colour | None = None
    stacked: bool = True
    gloss: float = 0.0
    grain: float = 0.0
    style: int = 0


def set_out(image: Image, pieces: Sequence[Piece], men: Men, camera: Camera, lamp: Lamp) -> Image:
    size = int(np.clip(2.4 * _REACH * men.radius * camera.grid.pitch, 12, 96))
    kinds = {(piece.side, piece.king and not (men.stacked and men.height)) for piece in pieces}
    faces = {kind: _symbol(men, *kind, size) if men.style else _turned(men, *kind, size, lamp) for kind in kinds}
    angles = 2 * np.pi * (np.arange(men.corners) + 0.5) / men.corners
    rim = men.radius * np.column_stack([np.cos(angles), np.sin(angles)])
    if men.height:
        image = paints.shaded(image, _shadows(image, pieces, men, rim, camera, lamp))
    for piece in sorted(pieces, key=lambda piece: -float(camera.matrix[2] @ (piece.x, piece.y, 0, 1))):
        stack, centre = bool(piece.king and men.stacked and men.height), np.array(piece[:2])
        for level in range(1 + stack):
            centre = centre + level * 0.07 * np.array([piece.quirk(2), piece.quirk(3)]) ** 3
            shade = 1 + 0.08 * piece.quirk(level) * bool(men.height)
            if men.height:
                _draw_flank(image, centre, rim, level * men.height, men, shade * men.colours[piece.side], camera, lamp)
            axes = centre + _REACH * men.radius * men.taper * np.array([(-1, -1), (1, -1), (-1, 1)])
            face = faces[piece.side, piece.king and not stack]
            _draw_face(image, face, camera.sees(axes, (level + 1) * men.height), shade)
    return image


def _hull(*parts: Points) -> Points:
    return np.asarray(cv2.convexHull(np.concatenate(parts).astype(np.float32))[:, 0], np.float64)


def _shadows(image: Image, pieces: Sequence[Piece], men: Men, rim: Points, camera: Camera, lamp: Lamp) -> NDArray[Any]:
    mask, white = np.zeros(image.shape[:2], np.uint8), np.full(3, 255.0)
    shapes = [_hull(1.04 * rim, men.taper * rim + lamp.slant * men.height * count) for count in (1, 1 + men.stacked)]
    for piece in pieces:
        fill(mask, camera.sees(shapes[int(piece.king)] + piece[:2]), white)
    return np.asarray(1 - np.float32(lamp.shadow / 255) * cv2.GaussianBlur(mask, (0, 0), lamp.softness))


def _draw_flank(
    image: Image, centre: Points, rim: Points, base: float, men: Men, colour: Colour, camera: Camera, lamp: Lamp
) -> None:
    """The upper man of a stack has a dark seam under it. The side towards the lamp is lighter."""
    foot, top = camera.sees(centre + rim, base), camera.sees(centre + men.taper * rim, base + men.height)
    fill(image, _hull(foot, top), colour * (0.95 - 0.7 * lamp.shadow))
    lit = rim @ lamp.slant < -0.5 * men.radius * math.hypot(*lamp.slant)
    if lit.sum() > 1:
        fill(image, _hull(foot[lit], top[lit]), colour * (0.98 - 0.25 * lamp.shadow))
    if base:
        stroke(image, foot, colour * (0.85 - 0.45 * men.bevel), closed=True)


def _draw_face(image: Image, face: Face, corners: Points, shade: float) -> None:
    """`corners` are the pixels of the face's top left, top right and bottom left."""
    (x, y), across, down = corners[0], (corners[1] - corners[0]) / len(face), (corners[2] - corners[0]) / len(face)
    xs, ys = np.vstack([corners, corners[1] + corners[2] - corners[0]]).T.tolist()
    left, top = max(0, int(min(xs))), max(0, int(min(ys)))
    patch = image[top : max(0, int(max(ys)) + 2), left : max(0, int(max(xs)) + 2)]
    if patch.size:
        matrix = np.column_stack([across, down, (across + down) / 2 + (x - left, y - top)])
        laid = cv2.warpAffine(face, matrix, patch.shape[1::-1])
        patch[:] = np.minimum(patch * (1 - laid[..., 3:]) + np.float32(shade) * laid[..., :3], 255)


def _turned(men: Men, side: int, crowned: bool, size: int, lamp: Lamp) -> Face:
    """Its grooves and its bevel catch the light on one slope, and are in shade on the other."""
    steps = _REACH * ((np.arange(size, dtype=np.float32) + 0.5) * 2 / size - 1)
    x, y = steps, steps[:, None]
    radius, angle, sector = np.hypot(x, y), np.arctan2(y, x), 2 * np.pi / men.corners
    outward = radius * np.cos((angle + sector / 2) % sector - sector / 2) / math.cos(sector / 2)
    slope, hollow = men.bevel * np.exp(6 * np.minimum(outward - 1, 0)), np.zeros_like(radius)
    for place, depth in men.grooves:
        bump = np.exp(-(((radius - place) / 0.08) ** 2))
        slope, hollow = slope + depth * bump, hollow + abs(depth) * bump
    lit = slope * np.cos(angle - math.atan2(-lamp.slant[1], -lamp.slant[0])) * min(1, 0.3 + math.hypot(*lamp.slant))
    fibres = np.sin(14 * x + 9 * y + 2 * np.sin(3 * y + side)) + np.sin(5 * x + 3 * y + 5 * side)
    shade = 1 + 0.3 * lit - 0.15 * hollow - 0.1 * abs(slope) + men.grain * fibres
    sheen = (8 + 150 * men.gloss) * np.maximum(lit, 0) ** 2 + 8 * hollow + 14 * men.gloss
    towards = 0.45 * lamp.slant / (0.3 + math.hypot(*lamp.slant))
    sheen += 220 * max(0, men.gloss - 0.4) * np.exp(-((x + towards[0]) ** 2 + (y + towards[1]) ** 2) / 0.04)
    colour = np.tile(men.colours[side].astype(np.float32), (size, size, 1))
    # Where kings are stacked, every man may bear the emblem. Otherwise it is what tells a king.
    if crowned or (men.emblem is not None and men.stacked):
        mask, opposite = np.zeros((size, size), np.uint8), 255 - men.colours[side]
        shape = _STAR if men.radius > 0.37 else _CROWN
        fill(mask, size * (0.5 + shape / (2 * _REACH)) - 0.5, np.full(3, 255.0))
        inked = opposite if paints.lightness(men.colours[side]) < 80 else men.colours[side] / 5
        emblem = inked if men.emblem is None else men.emblem
        strength = 1.0 if crowned else 0.25 + 0.5 * men.gloss
        colour += (emblem.astype(np.float32) - colour) * (mask * np.float32(strength / 255))[..., None]
    opacity = (0.5 + (1 - outward) * size / (2 * _REACH)).clip(0, 1)[..., None]
    colours = np.maximum(colour * shade[..., None] + sheen[..., None], 0)
    return np.dstack([colours * opacity, opacity]).astype(np.float32)


def _symbol(men: Men, side: int, king: bool, size: int) -> Face:
    """A disc from above, or a draughtsman from the side. A king is two of those, or has a ring or a crown."""
    rng, unit = np.random.default_rng(men.style), 80
    canvas, middle = np.zeros((round(2 * _REACH * unit),) * 2 + (4,), np.uint8), round(_REACH * unit)
    body, paper, black = ([*ink(colour), 255] for colour in (men.colours[side], men.colours[0], men.colours[1] / 2))
    width, slanted, haloed, ringed = int(rng.integers(4, 12)), *(rng.random(3) < (0.45, 0.35, 0.5))
    flat, thick, crown = round(unit * rng.uniform(0.4, 0.65)), round(unit * rng.uniform(0.2, 0.42)), rng.random() < 0.5
    line = paper if side and (haloed or slanted or ringed) else black

    def oval(y: int, radius: float, colour: list[float], thickness: int) -> None:
        axes = round(radius * unit), round(radius * (flat if slanted else unit))
        cv2.ellipse(canvas, (middle, y), axes, 0, 0, 360, colour, thickness)

    tops = [middle] if not slanted else [middle, middle - thick] if king else [middle - thick // 2]
    drops = range(thick if slanted else 0, -1, -2)
    for top, drop in ((top, drop) for top in tops for drop in drops if haloed):
        oval(top + drop, 1.14, paper, -1)
    for top in tops:
        for drop in drops:
            oval(top + drop, 1, black if not drop or not side else line, -1)
        for drop in (drop for drop in drops if drop < thick - width or not slanted):
            oval(top + drop, 1 - width / unit, body, -1)
        if slanted:
            oval(top, 1 - width / unit / 2, line, width)
        if ringed:
            oval(top, 0.68, line, max(3, width // 2))
    if king and not slanted:
        mark = paper if side else black
        if crown:
            cv2.fillPoly(canvas, [(middle + unit * (_CROWN if width % 2 else _STAR)).astype(np.int32)], mark)
        else:
            oval(middle, 0.38 if ringed else 0.55, mark, -1 if width % 3 == 0 else width + 2)
    face = cv2.resize(canvas, (size, size), interpolation=cv2.INTER_AREA).astype(np.float32)
    face[..., 3] /= 255
    return face
