"""Generated pictures with their labels, for the two readers."""

import cv2
import numpy as np

from sparring.devices.vision.grid import CORNERS, SIDE, Grid
from sparring.devices.vision.studio import paints, scene, sets

SIZE, STRIDE, PITCH = 384, 4, 24
MOST_CROSSINGS = 121
EMPTY, LIGHT, DARK, HIDDEN, UNLABELLED = range(5)


def some_pieces(chance, side):
    """An opening, a game or a scatter, on the dark squares as a rule, with a few taken pieces beside the board."""
    parity, kind = chance.choice([1, 0, 2], p=(0.65, 0.27, 0.08)), chance.random()
    density, slop, share = (
        chance.uniform(0.03, 0.85),
        chance.uniform(0.01, 0.1),
        chance.choice([0.5, 0.15, 0.85, 0], p=(0.8, 0.08, 0.08, 0.04)),
    )
    pieces = []
    for row in range(side):
        for col in range(side):
            home = 0 if row < side // 2 - 1 else 1 if row > side // 2 else None
            present = home is not None if kind < 0.15 else chance.random() < density / (1 + (parity == 2))
            if present and parity in ((row + col) % 2, 2):
                owner = home if kind < 0.45 and home is not None else int(chance.random() < share)
                pieces.append(
                    scene.Piece(
                        *(chance.normal(0, slop, 2).clip(-0.25, 0.25) + (col + 0.5, row + 0.5)),
                        owner,
                        chance.random() < 0.08,
                    )
                )
    for _ in range(chance.integers(8) * (chance.random() < 0.4)):
        place = chance.uniform(-1, side + 1), chance.choice([-chance.uniform(0.6, 2), side + chance.uniform(0.6, 2)])
        pieces.append(scene.Piece(*place[:: chance.choice([1, -1])], int(chance.integers(2))))
    return pieces


def sample(seed):
    """A picture with its crossings and its playing area. For a board of 8x8, also a straight view and its squares."""
    cv2.setNumThreads(1)
    chance = np.random.default_rng(seed)
    side = int(chance.choice([8, 10, 6, 7, 9, 12, 0], p=(0.87, 0.05, 0.01, 0.01, 0.01, 0.01, 0.04)))
    camera = scene.new_camera(chance, SIZE, SIZE, 1.06 - 0.78 * chance.random() ** 1.6, side or SIDE)
    kit, pieces = (sets.new_set(chance, side), some_pieces(chance, side)) if side else (None, [])
    hand = chance.uniform(-1, 9, 2) if chance.random() < 0.22 else None
    table, lamp = paints.table_top(chance, SIZE, SIZE), scene.new_lamp(chance, SIZE, SIZE)
    image, covered = scene.photograph(chance, table, pieces, kit, camera, lamp, hand)

    crossings, area = np.full((MOST_CROSSINGS, 2), -99, np.float32), np.zeros((SIZE, SIZE), np.uint8)
    if side:
        inner = camera.grid.to_picture(np.array([(x, y) for y in range(1, side) for x in range(1, side)], float))
        crossings[: len(inner)] = inner
        edge = np.concatenate([np.linspace(*pair, 8) for pair in zip(CORNERS, np.roll(CORNERS, -1, 0), strict=True)])
        paints.fill(area, camera.grid.to_picture(edge * side / SIDE), np.full(3, 255.0))
    found = {
        "image": image,
        "crossings": crossings,
        "area": cv2.resize(area, None, fx=1 / STRIDE, fy=1 / STRIDE, interpolation=cv2.INTER_AREA),
    }
    found |= {
        "view": np.zeros((10 * PITCH, 10 * PITCH, 3), np.uint8),
        "squares": np.full((SIDE, SIDE), UNLABELLED),
        "tones": np.zeros((SIDE, SIDE), np.float32),
    }
    return found | (_squares(chance, image, covered, camera.grid, kit, pieces) if side == SIDE else {})


def _squares(chance, image, covered, grid, kit, pieces):
    off = CORNERS + chance.normal(0, chance.uniform(0.01, 0.09), (4, 2))
    found = Grid(
        grid.matrix @ cv2.getPerspectiveTransform(CORNERS.astype(np.float32), off.astype(np.float32)), grid.lens
    )
    squares, tones = np.full((SIDE, SIDE), EMPTY), np.zeros((SIDE, SIDE), np.float32)
    for x, y, owner, _ in pieces:
        if 0 < x < SIDE and 0 < y < SIDE:
            squares[int(y), int(x)], tones[int(y), int(x)] = LIGHT + owner, paints.lightness(kit.colours[owner]) / 255
    share = grid.rectified(covered, 8, 0).reshape(SIDE, 8, SIDE, 8)[:, 1:7, :, 1:7].mean(axis=(1, 3)) / 255
    squares[share > 0.12] = UNLABELLED
    squares[share > 0.3] = HIDDEN
    return {"view": found.rectified(image, PITCH), "squares": squares, "tones": tones}
