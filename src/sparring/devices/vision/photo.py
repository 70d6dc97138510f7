"""Reads the position in one photo, knowing nothing of its set."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.devices.vision import nets, pieces
from sparring.devices.vision.finder import find_board, grid_at, track
from sparring.devices.vision.grid import Grid, Image, Points
from sparring.devices.vision.squares import (
    DARK,
    LIGHT,
    Edge,
    Layout,
    cell_name,
    in_order,
    layouts,
    most_pieces,
    played_on,
)
from sparring.util.language import tr

# Logits. A square is doubtful unless its piece or its emptiness is this sure, and so is a king or a man.
_SURE, _SURE_KING, _SURE_MAN = 3.0, 4.0, -0.5
_SURE_IN_A_HARD_PICTURE = 4.5  # Where one square is doubtful, others are likelier to be wrong too.
_KING = 1.0  # Kings are rarer in games than in the training pictures.
_OFF_THE_PATH = 4.0  # Against a piece on the other colour, where nearly all stand on one.
# For a way that the board may lie: each rank that a piece is nearer home, White at the bottom, a1 on White's left, and
# each man that is not on the rank where it would be crowned.
_HOMEWARD, _FACING, _UNMIRRORED, _UNCROWNED = 0.25, 1.5, 1.5, 2.0


class Seen(NamedTuple):
    """`kinds` and `kings` have the squares as the picture shows them, and the lists name some of those.

    On a `doubtful` square a piece may be missed, invented or of the wrong side.
    """

    grid: Grid
    layout: Layout
    kinds: NDArray[Any]
    kings: NDArray[Any]
    sides_alike: bool
    doubtful: list[int]
    doubtful_kings: list[int]
    hidden: list[int]

    @property
    def to_check(self) -> list[int]:
        return sorted({*self.doubtful, *self.doubtful_kings, *self.hidden})

    @property
    def rows(self) -> list[str]:
        letters = np.array(list(".wb.WB"))[self.kinds + 3 * self.kings]
        return ["".join(row) for row in letters.reshape(self.grid.side, -1)]

    def cells(self, squares: list[int]) -> list[int]:
        """Squares of the picture, counted as White sees the board."""
        return sorted(np.argsort(self.layout.squares)[squares].tolist())

    def names(self, squares: list[int]) -> list[str]:
        return in_order(cell_name(cell, self.grid.side) for cell in self.cells(squares))

    @property
    def diagram(self) -> str:
        """The rows, with the file or rank that each row and column is."""
        side = self.grid.side
        ranks, files = divmod(np.argsort(self.layout.squares).reshape(side, side), side)
        names = np.array([np.array(list("abcdefghij"))[files], (side - ranks).astype(str)])
        down = int(ranks[0, 0] == ranks[0, 1])  # Which half of its name a square shares with its row.
        lines = [f"{name:<3}{' '.join(row)}" for name, row in zip(names[down, :, 0], self.rows, strict=True)]
        return "\n".join([*lines, "   " + " ".join(names[1 - down, 0])])

    @property
    def is_position(self) -> bool:
        kinds, side = self.kinds[self.layout.squares], self.grid.side
        counts = np.bincount(kinds, minlength=3)[1:]
        return bool(counts.sum() and counts.max() <= most_pieces(side) and not kinds[~played_on(side)].any())

    def fen(self, turn: str = "W") -> str:
        """Of the pieces on the squares that are played on. One on its last rank must be a king."""
        kinds, kings, side = self.kinds[self.layout.squares], self.kings[self.layout.squares], self.grid.side
        parts = [turn]
        for kind, letter, last_row in ((LIGHT, "W", 0), (DARK, "B", side - 1)):
            cells = {cell_name(cell, side): cell for cell in np.flatnonzero((kinds == kind) & played_on(side)).tolist()}
            crowned = {name for name, cell in cells.items() if kings[cell] or cell // side == last_row}
            parts.append(letter + ",".join("K" * (name in crowned) + name for name in in_order(cells)))
        return ":".join(parts)


def see(image: Image, corners: Points | None = None, white: Edge | None = None) -> Seen:
    """Given corners are kept, but the squares are read where the board's own lines put them."""
    grid = find_board(image) if corners is None else grid_at(corners, image)
    exact = grid if corners is None else track(image, grid) or grid
    reading = nets.read(view := exact.rectified(image, nets.PITCH), 4)
    used = pieces.squares_in_use(reading)
    found = pieces.placed(reading, used).piece
    tidy = (found[used] > 0).sum() >= 4 and (found[~used] > _OFF_THE_PATH).sum() <= 1
    hidden, logits = reading.hidden > 0.5, found - _OFF_THE_PATH * ~used * tidy
    present, unsure = (logits > 0) & ~hidden, (abs(logits) < _SURE) & ~hidden
    doubtful = (abs(logits) < (_SURE_IN_A_HARD_PICTURE if unsure.any() else _SURE)) | pieces.glare(view, used)
    own, kinds, crowns = reading.of(present), np.zeros(len(logits), int), np.full(len(logits), -np.inf)
    shades, hues = pieces.colours(view, reading, used)
    sides = pieces.sides(own.look, own.tone, shades[present], hues[present], most_pieces(grid.side))
    kinds[present], crowns[present] = sides.kinds, own.king
    doubtful[present] |= sides.doubtful
    kings, perhaps = crowns > _KING, (crowns > _SURE_MAN) & (crowns < _SURE_KING)
    lists = (np.flatnonzero(mask).tolist() for mask in (doubtful & ~hidden, perhaps & ~doubtful, hidden & used))
    return Seen(grid, _likeliest_layout(kinds, kings, grid.side, white), kinds, kings, sides.alike, *lists)


def _likeliest_layout(kinds: NDArray[Any], kings: NDArray[Any], side: int, white: Edge | None) -> Layout:
    """The pieces stand on the dark squares, and each side is nearer its own end."""
    rows = np.arange(side * side) // side

    def score(layout: Layout) -> tuple[int, float]:
        laid, men = kinds[layout.squares], ~kings[layout.squares]
        homeward = (((laid == LIGHT).astype(int) - (laid == DARK)) * (rows - (side - 1) / 2) * men).sum()
        uncrowned = (men & (((laid == LIGHT) & (rows == 0)) | ((laid == DARK) & (rows == side - 1)))).sum()
        usual = _FACING * (layout.white == "bottom") + _UNMIRRORED * (not layout.mirrored)
        return int((laid[played_on(side)] > 0).sum()), float(_HOMEWARD * homeward - _UNCROWNED * uncrowned + usual)

    return max((one for one in layouts(side) if white in (None, one.white)), key=score)


def cautions(seen: Seen) -> list[str]:
    """What a person should check."""
    hidden, doubtful, kings = (", ".join(seen.names(one)) for one in (seen.hidden, seen.doubtful, seen.doubtful_kings))
    said = []
    if hidden:
        said.append(tr("Something hides {squares}. What is hidden counts as empty.", squares=hidden))
    if doubtful:
        said.append(tr("Check {squares}, which I am not sure of.", squares=doubtful))
    if kings:
        said.append(tr("Check {squares}, where I cannot tell a king from a man.", squares=kings))
    if seen.sides_alike:
        said.append(tr("Both sides are about as light. Check which of them is White."))
    if not seen.kinds.any():
        said.append(tr("No piece can be seen on the board."))
    elif not seen.is_position:
        text = tr(
            "This is no position of draughts: that needs up to {count} pieces a side, on squares of one colour.",
            count=most_pieces(seen.grid.side),
        )
        said.append(text)
    return said
