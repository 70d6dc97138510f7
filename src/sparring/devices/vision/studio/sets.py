"""Invents a draughts set: its board and its pieces."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from sparring.devices.vision.grid import Image
from sparring.devices.vision.studio import boards
from sparring.devices.vision.studio.boards import PITCH
from sparring.devices.vision.studio.paints import Colour, any_colour, deep, lightness, pale, tone, vivid
from sparring.devices.vision.studio.pieces import Men


class DraughtsSet(NamedTuple):
    """The `border` is in squares."""

    board: Image
    border: float
    men: Men


def _two(rng: Generator, apart: float, plain: float) -> tuple[Colour, Colour]:
    """Two colours that can be told apart, the lighter first. So large a share are pale against dark."""
    while True:
        kinds = (
            (pale, deep) if rng.random() < plain else ((pale, vivid), (vivid, deep), (vivid, vivid))[rng.integers(3)]
        )
        one, other = sorted((kind(rng) for kind in kinds), key=lightness, reverse=True)
        if np.linalg.norm(one - other) > apart:
            return one, other


def new_set(rng: Generator, side: int = 8) -> DraughtsSet:
    squares, (light, dark) = _two(rng, 55, 0.6), _two(rng, 75, 0.45)
    if rng.random() < 0.15:  # Plastic men, such as blue and green, that differ in little but their hue.
        hue, turn = rng.random(), rng.uniform(0.14, 0.5)
        light, dark = (tone(rng, (one, one), (0.55, 1), (0.45, 0.85)) for one in (hue, hue + turn))
    alike = [square * rng.uniform(0.75, 1.3) + rng.normal(0, 5, 3) for square in squares]
    if rng.random() < 0.35 and np.linalg.norm(light - alike[1]) > 75:  # Often the men are made as the squares are.
        dark = alike[1].clip(4, 255)
        light = alike[0].clip(4, 255) if rng.random() < 0.4 and np.linalg.norm(alike[0] - dark) > 75 else light
    light, dark = sorted((light, dark), key=lightness, reverse=True)
    border = round(PITCH * rng.choice([0.05, rng.uniform(0.15, 0.7), rng.uniform(0.4, 1.3)], p=(0.1, 0.55, 0.35)))
    tall, plain = rng.random() < 0.1, rng.random() < 0.25
    grooves = [(rng.uniform(0.15, 0.9), rng.normal(0, 0.6)) for _ in range(0 if plain else rng.integers(6))]
    height = rng.uniform(*(0.35, 0.75) if tall else (0.06, 0.33) if rng.random() < 0.88 else (0.3, 0.45))
    men = Men(
        colours=(light, dark),
        radius=rng.uniform(0.2, 0.36) if tall else rng.uniform(0.25, 0.48),
        height=height,
        taper=rng.uniform(0.35, 1) if tall and rng.random() < 0.6 else 1.0,
        corners=int(rng.choice([24, 8, 4], p=(0.92, 0.05, 0.03))),
        grooves=grooves,
        bevel=rng.uniform(0, 0.4) if plain else rng.uniform(0.2, 1.2),
        emblem=any_colour(rng) if rng.random() < 0.25 else None,
        stacked=not tall and rng.random() < 0.85,
        gloss=rng.random() ** 2 * (0.3 if plain else 1),
        grain=rng.uniform(0, 0.35) ** 2,
    )
    return DraughtsSet(boards.aged(rng, boards.made(rng, side, border, squares), side, border), border / PITCH, men)


def diagram(rng: Generator, side: int, paper: Colour) -> DraughtsSet:
    border, black = int(rng.integers(6, 50)), paper * rng.uniform(0, 0.25)
    colours = (paper, black) if rng.random() < 0.75 else (pale(rng), deep(rng) if rng.random() < 0.7 else black)
    men = Men(colours, rng.uniform(0.32, 0.46), 0, style=int(rng.integers(1, 1 << 30)))
    return DraughtsSet(boards.printed(rng, side, border, paper), border / PITCH, men)


def plain_set(rng: Generator, side: int = 8) -> DraughtsSet:
    """Cream and dark red men on a board of buff and green."""
    buff, green, cream, red = np.array([(170, 210, 230), (70, 110, 50), (215, 235, 245), (35, 35, 150)], np.float64)
    men = Men((cream, red), 0.38, 0.18, grooves=[(0.7, 0.6)], gloss=0.2)
    return DraughtsSet(boards.made(rng, side, PITCH // 2, (buff, green)), 0.5, men)
