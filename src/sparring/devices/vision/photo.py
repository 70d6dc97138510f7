"""Reads the position in one photo, knowing nothing of its set."""

from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from sparring.devices.vision import nets
from sparring.devices.vision.finder import find_board, grid_at, track
from sparring.devices.vision.grid import SIDE, Grid, Image, Points
from sparring.devices.vision.nets import sigmoid
from sparring.util.language import tr

EMPTY, LIGHT, DARK = range(3)
CELLS = np.arange(SIDE * SIDE).reshape(SIDE, SIDE)
PLAYED_ON = (CELLS // SIDE + CELLS % SIDE) % 2 == 1  # From White's side.
# For each way that a board can lie, which of the picture's squares a8, b8 ... h1 are. The last four are mirrored.
LAYOUTS = [np.rot90(cells, turn).ravel() for cells in (CELLS, CELLS[:, ::-1]) for turn in range(4)]
KIN = 4.0  # Pieces whose looks lie further apart than this, squared, are of different sides.
_SURE = 2.0  # A logit.
_MOST_PIECES = 12


class Seen(NamedTuple):
    """`kinds` has the squares as the picture shows them. `doubtful` and `hidden` list some of those."""

    grid: Grid
    kinds: NDArray[Any]
    doubtful: list[int]
    hidden: list[int]

    @property
    def rows(self) -> list[str]:
        return ["".join(".wb"[kind] for kind in row) for row in self.kinds.reshape(SIDE, SIDE)]

    @property
    def diagram(self) -> str:
        """The rows, with the file or rank that each row and column is."""
        names = np.empty(SIDE * SIDE, object)
        names[self.layout] = [*map(cell_name, range(SIDE * SIDE))]
        down = int(names[0][1] == names[1][1])  # Which half of its name a square shares with its row.
        lines = [f"{names[SIDE * at][down]}  {' '.join(row)}" for at, row in enumerate(self.rows)]
        return "\n".join([*lines, "   " + " ".join(name[1 - down] for name in names[:SIDE])])

    @property
    def layout(self) -> NDArray[Any]:
        """The one that puts the pieces on the dark squares, and each side nearest its own end."""

        def score(layout: NDArray[Any]) -> tuple[int, float]:
            kinds = self.kinds[layout].reshape(SIDE, SIDE)
            homeward = ((kinds == LIGHT).astype(int) - (kinds == DARK)) * (CELLS // SIDE - 3.5)
            return int((kinds[PLAYED_ON] > 0).sum()), float(homeward.sum())

        return max(LAYOUTS, key=score)

    def fen(self, turn: str = "W") -> str | None:
        """Kings are not told from men, except that one on its last rank must be a king. None if it is no position."""
        kinds, sides = self.kinds[self.layout], []
        for kind, letter, crowning in ((LIGHT, "W", "8"), (DARK, "B", "1")):
            names = sorted(cell_name(cell) for cell in np.flatnonzero(kinds == kind).tolist())
            sides.append(letter + ",".join("K" * (name[1] == crowning) + name for name in names))
        counts = np.bincount(kinds, minlength=3)[1:]
        possible = counts.sum() and counts.max() <= _MOST_PIECES and not kinds[~PLAYED_ON.ravel()].any()
        return ":".join([turn, *sides]) if possible else None


def cell_name(cell: int) -> str:
    return f"{'abcdefgh'[cell % SIDE]}{SIDE - cell // SIDE}"


def see(image: Image, corners: Points | None = None) -> Seen:
    """Given corners are kept, but the squares are read where the board's own lines put them."""
    grid = find_board(image) if corners is None else grid_at(corners, image)
    exact = grid if corners is None else track(image, grid) or grid
    reading = nets.read(image, exact, 4)
    hidden, logits = reading.hidden > 0.5, _likelier_on_one_colour(reading.piece)
    pieces = np.flatnonzero((logits > 0) & ~hidden)
    kinds = np.zeros(SIDE * SIDE, int)
    kinds[pieces] = _sides(reading.look[pieces], reading.tone[pieces])
    return Seen(grid, kinds, np.flatnonzero((abs(logits) < _SURE) & ~hidden).tolist(), np.flatnonzero(hidden).tolist())


def _likelier_on_one_colour(logits: NDArray[Any]) -> NDArray[Any]:
    """If nearly all the pieces stand on squares of one colour, a piece on the other takes more to believe."""
    masks = PLAYED_ON.ravel(), ~PLAYED_ON.ravel()
    unused, used = sorted(masks, key=lambda mask: sigmoid(logits[mask]).sum())
    tidy = (logits[used] > _SURE).sum() >= 4 and (logits[unused] > 2 * _SURE).sum() <= 1
    return np.asarray(logits - 2 * _SURE * unused * tidy)


def _sides(looks: NDArray[Any], tones: NDArray[Any]) -> NDArray[Any]:
    """Split the pieces in two by their looks, unless all look alike and are few enough for one side."""
    if len(looks) > 1:
        along = looks @ np.linalg.svd(looks - looks.mean(axis=0))[2][0]
        splits = [along > cut for cut in np.unique(along)[:-1]]
        spreads = [sum(looks[part].var(axis=0).sum() * part.sum() for part in (split, ~split)) for split in splits]
        split = splits[int(np.argmin(spreads))] if splits else None
        if split is not None and ((looks[split].mean(axis=0) - looks[~split].mean(axis=0)) ** 2).sum() > KIN * 0.6 * (
            len(looks) <= _MOST_PIECES
        ):
            return np.where(split == (np.median(tones[split]) > np.median(tones[~split])), LIGHT, DARK)
    return np.full(len(looks), LIGHT if len(looks) and np.median(tones) > 0.45 else DARK)


def cautions(seen: Seen) -> list[str]:
    """What a person should check."""
    names = {int(square): cell_name(cell) for cell, square in enumerate(seen.layout)}

    def listed(squares: list[int]) -> str:
        return ", ".join(sorted(names[square] for square in squares))

    said = []
    if seen.hidden:
        said.append(tr("Something hides {squares}. What is hidden counts as empty.", squares=listed(seen.hidden)))
    if seen.doubtful:
        said.append(tr("Check {squares}, which I am not sure of.", squares=listed(seen.doubtful)))
    if not seen.kinds.any():
        said.append(tr("No piece can be seen on the board."))
    elif seen.fen() is None:
        said.append(tr("This is no position of draughts: that needs up to 12 pieces a side, on squares of one colour."))
    return said


def drawn_on(image: Image, seen: Seen) -> Image:
    """The picture with the grid, a ring on each light piece and a diamond on each dark one."""
    picture, grid = image.copy(), seen.grid
    width, steps = max(1, round(grid.pitch / 25)), np.linspace(0, SIDE, 17)

    def line(places: Points, colour: tuple[int, int, int], closed: bool = False) -> None:
        points = [np.rint(grid.to_picture(places)).astype(np.int32)]
        cv2.polylines(picture, points, closed, (0, 0, 0), width + 2, cv2.LINE_AA)
        cv2.polylines(picture, points, closed, colour, width, cv2.LINE_AA)

    for at in range(SIDE + 1):
        across = np.column_stack([steps, np.full_like(steps, at)])
        line(across, (120, 255, 120))
        line(across[:, ::-1], (120, 255, 120))
    for cell, kind in enumerate(seen.kinds):
        centre = np.array([cell % SIDE, cell // SIDE]) + 0.5
        if kind:
            angles = np.linspace(0, 2 * np.pi, 24 if kind == LIGHT else 4, endpoint=False)
            line(
                centre + 0.28 * np.column_stack([np.cos(angles), np.sin(angles)]),
                (0, 230, 255) if kind == LIGHT else (255, 90, 255),
                True,
            )
        if cell in seen.doubtful + seen.hidden:
            line(centre + 0.4 * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]), (40, 40, 255), True)
    return picture
