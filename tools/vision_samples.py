"""Generated pictures with their labels, for the three networks."""

import cv2
import numpy as np

from sparring.devices.vision import nets
from sparring.devices.vision.grid import SIDES, Grid, corners_of
from sparring.devices.vision.studio import boards, light, paints, scene, sets
from sparring.devices.vision.studio.camera import new_camera
from sparring.devices.vision.studio.pieces import Piece

SIZE, STRIDE, PITCH, WINDOW = 384, 4, 24, 8
MOST_CROSSINGS = 121
EMPTY, LIGHT, DARK, HIDDEN, UNLABELLED = range(5)
# A square answers for any piece within the first distance of its centre, counted along the rows and the columns. So a
# piece across a line is found whole from both sides. Up to the second distance, either answer will do.
REACH, BEYOND = 0.7, 0.85
DIAGRAMS, MOMENTS = 0.1, 4


def some_pieces(chance, side, men):
    """An opening, a game or a scatter, on the dark squares as a rule, with a few taken pieces beside the board."""
    parity, kind = chance.choice([1, 0, 2], p=(0.93, 0.05, 0.02) if men.style else (0.7, 0.26, 0.04)), chance.random()
    density, kings = chance.uniform(0.17, 0.93) ** 2, chance.choice([0, 0.15, 0.4], p=(0.3, 0.4, 0.3))
    slop = 0 if men.style else chance.uniform(0.01, 0.1) if parity == 2 else chance.uniform(0.1, 0.52) ** 2
    share = chance.choice([0.5, 0.15, 0.85, 0, 1], p=(0.74, 0.07, 0.07, 0.06, 0.06))
    pieces = []
    for row, col in np.ndindex(side, side):
        home = 0 if row < side // 2 - 1 else 1 if row > side // 2 else None
        present = home is not None if kind < 0.1 else chance.random() < density / (1 + (parity == 2))
        if present and parity in ((row + col) % 2, 2):
            owner = home if kind < 0.35 and home is not None else int(chance.random() < share)
            x, y = _free_place(chance, (col + 0.5, row + 0.5), slop, pieces[-side:], men.radius)
            pieces.append(Piece(x, y, owner, bool(kind > 0.1 and chance.random() < kings)))
    for _ in range(chance.integers(8) * (chance.random() < 0.4 and not men.style)):
        place = chance.uniform(-1, side + 1), chance.choice([-chance.uniform(0.5, 2), side + chance.uniform(0.5, 2)])
        pieces.append(Piece(*place[:: chance.choice([1, -1])], int(chance.integers(2))))
    return pieces


def _free_place(chance, centre, slop, others, radius):
    """Men may touch, but not overlap."""
    for x, y in chance.normal(0, slop, (4, 2)).tolist():
        place = centre[0] + x, centre[1] + y
        apart = all((one.x - place[0]) ** 2 + (one.y - place[1]) ** 2 >= 4 * radius**2 for one in others)
        if apart and abs(x) + abs(y) < REACH and max(abs(x), abs(y)) < 0.5:
            return place
    return centre


def photo(chance, side, size=SIZE, spans=(0.32, 1.06), hands=0.18):
    """The picture, the mask of a hand, the grid, the set and the pieces. With a `side` of 0 there is no board."""
    printed, span = chance.random() < DIAGRAMS, spans[1] - (spans[1] - spans[0]) * chance.random() ** 1.8
    camera = new_camera(chance, size, size, span, side or 8, 25 if printed else 58)
    lamp, paper = light.new_lamp(chance, size, size), paints.tone(chance, (0.08, 0.16), (0, 0.2), (0.85, 1))
    table = paints.page(chance, size, size, paper) if printed else paints.table_top(chance, size, size)
    if chance.random() < (0.5 if printed else 0.08):  # A scan, a screen or a studio.
        lamp = lamp._replace(gain=lamp.gain**0.1, glare=0 * lamp.glare, noise=0.3, blur=0.4)
    kit = side and (sets.diagram(chance, side, paper) if printed else sets.new_set(chance, side))
    pieces = some_pieces(chance, side, kit.men) if kit else []
    hand = chance.uniform(-1, side + 1, 2) if chance.random() < hands and not printed else None
    return *scene.photograph(chance, table, pieces, kit, camera, lamp, hand), camera.grid, kit, pieces


def sample(seed):
    """A picture with its crossings and its playing area. For a board that is read, also a view of 8x8 squares."""
    cv2.setNumThreads(1)
    chance = np.random.default_rng(seed)
    side = int(chance.choice([8, 10, 6, 7, 9, 12, 0], p=(0.69, 0.25, 0.008, 0.008, 0.008, 0.011, 0.025)))
    image, covered, grid, kit, pieces = photo(chance, side)
    crossings, area = np.full((MOST_CROSSINGS, 2), -99, np.float32), np.zeros((SIZE, SIZE), np.uint8)
    if side:
        inner = grid.to_picture(np.array([(x, y) for y in range(1, side) for x in range(1, side)], float))
        crossings[: len(inner)], corners = inner, corners_of(side)
        edge = np.concatenate([np.linspace(*pair, 8) for pair in zip(corners, np.roll(corners, -1, 0), strict=True)])
        paints.fill(area, grid.to_picture(edge), np.full(3, 255.0))
    area = cv2.resize(area, None, fx=1 / STRIDE, fy=1 / STRIDE, interpolation=cv2.INTER_AREA)
    found = {"finder": {"image": image, "crossings": crossings, "area": area}}
    return found | ({"reader": _squares(chance, image, covered, grid, kit, pieces)} if side in SIDES else {})


def _misplaced(chance, grid, squares):
    corners = corners_of(grid.side).astype(np.float32)
    off = corners + chance.normal(0, squares, (4, 2)).astype(np.float32)
    return Grid(grid.matrix @ cv2.getPerspectiveTransform(corners, off), grid.lens, grid.side)


def _squares(chance, image, covered, grid, kit, pieces):
    """`facts` has a piece's lightness, whether it is a king, and how far right and down it is from the centre."""
    side, found = grid.side, _misplaced(chance, grid, chance.uniform(0.01, 0.08))
    squares, facts = np.full((side, side), EMPTY), np.zeros((side, side, 4), np.float32)
    if pieces:
        known = np.array(pieces, np.float64)
        offsets = known[:, :2] - (np.dstack(np.meshgrid(range(side), range(side))) + 0.5)[:, :, None]
        distances = abs(offsets).sum(axis=3)
        nearest, distance = distances.argmin(axis=2), distances.min(axis=2)
        owners, tones = known[nearest, 2].astype(int), np.array([*map(paints.lightness, kit.men.colours)]) / 255
        squares = np.where(distance < REACH, LIGHT + owners, np.where(distance < BEYOND, UNLABELLED, EMPTY))
        offset = np.take_along_axis(offsets, nearest[..., None, None], 2)[:, :, 0]
        facts = np.dstack([tones[owners], known[nearest, 3], offset]).astype(np.float32)
    share = grid.rectified(covered, 8, 0).reshape(side, 8, side, 8)[:, 1:7, :, 1:7].mean(axis=(1, 3)) / 255
    squares[share > 0.12] = UNLABELLED
    squares[share > 0.3] = HIDDEN
    top, left = chance.integers(side - WINDOW + 1, size=2)
    view = found.rectified(image, PITCH)[top * PITCH :, left * PITCH :][: (WINDOW + 2) * PITCH, : (WINDOW + 2) * PITCH]
    window = slice(top, top + WINDOW), slice(left, left + WINDOW)
    return {"view": view.copy(), "squares": squares[window].copy(), "facts": facts[window].copy()}


def sitting(seed):
    """Coarse views of one board as a game goes on, with its squares. Most sets are those with faint dark men."""
    cv2.setNumThreads(1)
    chance = np.random.default_rng(seed)
    kit, faint = sets.new_set(chance), chance.random() < 0.6
    if faint:
        middle = round(kit.border * boards.PITCH) + boards.PITCH // 2
        square = np.median(kit.board[middle, middle + boards.PITCH :: 2 * boards.PITCH][:4], axis=0)
        dark = (square * chance.uniform(0.75, 1.3) + chance.normal(0, 4, 3)).clip(4, 255)
        kit = kit._replace(men=kit.men._replace(colours=(kit.men.colours[0], dark)))
    camera = home = new_camera(chance, SIZE, SIZE, chance.uniform(0.7, 1), 8, 50)
    table, lamp = paints.table_top(chance, SIZE, SIZE), light.new_lamp(chance, SIZE, SIZE)
    grid, slop, density = _misplaced(chance, camera.grid, 0.03), chance.uniform(0.02, 0.14), chance.uniform(0.1, 0.8)
    dark_squares, pieces = [at for at in np.ndindex(8, 8) if sum(at) % 2], {}

    def put(at, owner):
        x, y = np.array(at[::-1]) + 0.5 + chance.normal(0, slop, 2).clip(-0.35, 0.35)
        pieces[at] = Piece(x, y, int(owner), chance.random() < 0.06)

    for at in (at for at in dark_squares if chance.random() < density):
        put(at, chance.random() < 0.6)
    views, squares = [], np.zeros((MOMENTS, 8, 8), np.int64)
    for moment in range(MOMENTS):
        for at in (dark_squares[index] for index in chance.choice(32, chance.integers(5), replace=False)):
            if at not in pieces:
                put(at, chance.random() < 0.7)
            elif (luck := chance.random()) < 0.75:
                del pieces[at]
            else:  # It is only touched, or else captured.
                put(at, pieces[at].side ^ (luck > 0.9))
        if chance.random() < 0.2:
            camera = home.nudged(chance, chance.uniform(0.01, 0.15))
            grid = _misplaced(chance, camera.grid, chance.uniform(0.005, 0.035))
        if (luck := chance.random()) < 0.12:
            lamp = light.new_lamp(chance, SIZE, SIZE)
        elif luck < 0.3:  # A person leans over the table.
            lamp = lamp._replace(gain=lamp.gain * light.new_lamp(chance, SIZE, SIZE).gain ** chance.uniform(0.1, 0.8))
        image = scene.photograph(chance, table, [*pieces.values()], kit, camera, lamp)[0]
        views.append(nets.coarse(grid.rectified(image, PITCH)))
        for at, piece in pieces.items():
            squares[moment][at] = LIGHT + piece.side
    return {"comparer": {"views": np.array(views), "squares": squares}}
