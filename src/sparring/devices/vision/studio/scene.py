"""Photographs a set: the board, the pieces and perhaps a hand."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from sparring.devices.vision.grid import Image, Points
from sparring.devices.vision.studio import paints
from sparring.devices.vision.studio.boards import PITCH
from sparring.devices.vision.studio.camera import Camera
from sparring.devices.vision.studio.light import Lamp, exposed
from sparring.devices.vision.studio.paints import stroke
from sparring.devices.vision.studio.pieces import Piece, set_out
from sparring.devices.vision.studio.sets import DraughtsSet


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
        image = set_out(image, pieces, kit.men, camera, lamp)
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
    return exposed(rng, image, lamp), covered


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
