"""Reads the position in one photo, knowing nothing of its set."""

import math
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from sparring.devices.vision import nets, pieces
from sparring.devices.vision.finder import grid_at, survey, track
from sparring.devices.vision.grid import Grid, Image, Points
from sparring.devices.vision.squares import (
    DARK,
    EMPTY,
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
_HARD_PICTURE = 1.25  # So much more is asked once one square is doubtful, since others are then likelier to be wrong.
_KING = 1.0  # Kings are rarer in games than in the training pictures.
_OFF_THE_PATH = 4.0  # Against a piece on the other colour, where nearly all stand on one.
_HATCHED = 15.0  # Levels of grey, by which a blur changes the middle of a square.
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
    other_boards: bool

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
        """The rows, with the file or rank that each row and column is, and on the large board each row's numbers."""
        side = self.grid.side
        ranks, files = divmod(np.argsort(self.layout.squares).reshape(side, side), side)
        names = np.array([np.array(list("abcdefghij"))[files], (side - ranks).astype(str)])
        down = int(ranks[0, 0] == ranks[0, 1])  # Which half of its name a square shares with its row.
        lines = [f"{name:<3}{' '.join(row)}" for name, row in zip(names[down, :, 0], self.rows, strict=True)]
        if side > 8:
            cells, numbered = (side * ranks + files).tolist(), played_on(side)
            numbers = (" ".join(f"{cell_name(at, side):>2}" for at in row if numbered[at]) for row in cells)
            lines = [f"{line}    {row}" for line, row in zip(lines, numbers, strict=True)]
        return "\n".join([*lines, "   " + " ".join(names[1 - down, 0])])

    @property
    def is_position(self) -> bool:
        kinds, side = self.kinds[self.layout.squares], self.grid.side
        counts = np.bincount(kinds, minlength=3)[1:]
        return bool(counts.sum() and counts.max() <= most_pieces(side) and not kinds[~played_on(side)].any())

    @property
    def promoted(self) -> list[int]:
        """The pieces that look like men, but stand on their last rank."""
        squares, side = self.layout.squares, self.grid.side
        on_it = _on_the_last_rank(self.kinds[squares], side) & ~self.kings[squares] & played_on(side)
        return sorted(squares[on_it].tolist())

    def fen(self, turn: str = "W") -> str:
        """Of the pieces on the squares that are played on. One on its last rank must be a king."""
        kinds, side, parts = self.kinds[self.layout.squares], self.grid.side, [turn]
        kings = self.kings[self.layout.squares] | _on_the_last_rank(kinds, side)
        for kind, letter in ((LIGHT, "W"), (DARK, "B")):
            cells = {cell_name(cell, side): cell for cell in np.flatnonzero((kinds == kind) & played_on(side)).tolist()}
            parts.append(letter + ",".join("K" * int(kings[cells[name]]) + name for name in in_order(cells)))
        return ":".join(parts)


def see(image: Image, corners: Points | None = None, white: Edge | None = None) -> Seen:
    """Given corners are kept, but the squares are read where the board's own lines put them.

    If the sides are alike in lightness, White is the one that is nearer the given edge.
    """
    grid, others = survey(image) if corners is None else (grid_at(corners, image), False)
    exact = grid if corners is None else track(image, grid) or grid
    reading = nets.read(view := _softened(exact.rectified(image, nets.PITCH)), 4)
    used = pieces.squares_in_use(reading)
    found = pieces.placed(reading, used).piece
    tidy = (found[used] > 0).sum() >= 4 and (found[~used] > _OFF_THE_PATH).sum() <= 1
    hidden, logits = reading.hidden > 0.5, found - _OFF_THE_PATH * ~used * tidy
    present = (logits > 0) & ~hidden
    doubtful = _between(np.where(hidden, np.inf, logits), -_SURE, _SURE) | pieces.glare(view, used)
    own, kinds, crowns = reading.of(present), np.zeros(len(logits), int), np.full(len(logits), -np.inf)
    shades, hues = pieces.colours(view, reading, used)
    sides = pieces.sides(own, shades[present], hues[present], most_pieces(grid.side))
    kinds[present], crowns[present] = sides.kinds, own.king
    doubtful[present] |= sides.doubtful
    perhaps = _between(crowns, _SURE_MAN, _SURE_KING)
    kings = crowns > _KING
    unsure, unsure_kings, unseen = (
        np.flatnonzero(mask).tolist() for mask in (doubtful & ~hidden, perhaps & ~doubtful, hidden & used)
    )
    namings = [kinds, np.choose(kinds, (EMPTY, DARK, LIGHT))][: 1 + bool(white and sides.alike)]
    kinds, layout = max(
        ((named, one) for named in namings for one in layouts(grid.side) if white in (None, one.white)),
        key=lambda pair: _likelihood(pair[0], pair[1], kings),
    )
    return Seen(grid, layout, kinds, kings, sides.alike, unsure, unsure_kings, unseen, others)


def _between(logits: NDArray[Any], no: float, yes: float) -> NDArray[Any]:
    """The squares that are not sure either way."""
    more = _HARD_PICTURE * ((logits > no) & (logits < yes)).any()
    return np.asarray((logits > no - more) & (logits < yes + more))


def _softened(view: Image) -> Image:
    """A diagram's coarse hatching is blurred towards grey. Any other board is left as it is."""
    soft = cv2.GaussianBlur(view, (0, 0), 1.2)
    detail = nets.middles(cv2.absdiff(view, soft), 8)[..., 1].mean(axis=(1, 2))
    return soft if np.quantile(detail, 0.8) > _HATCHED else view


def _on_the_last_rank(laid: NDArray[Any], side: int) -> NDArray[Any]:
    rows = np.arange(side * side) // side
    return np.asarray(((laid == LIGHT) & (rows == 0)) | ((laid == DARK) & (rows == side - 1)))


def _likelihood(kinds: NDArray[Any], layout: Layout, kings: NDArray[Any]) -> tuple[int, float]:
    """Of a way that the board may lie. The pieces stand on the dark squares, and each side is nearer its own end."""
    laid, men, side = kinds[layout.squares], ~kings[layout.squares], math.isqrt(len(kinds))
    rows = np.arange(side * side) // side
    homeward = (((laid == LIGHT).astype(int) - (laid == DARK)) * (rows - (side - 1) / 2) * men).sum()
    uncrowned = (men & _on_the_last_rank(laid, side)).sum()
    usual = _FACING * (layout.white == "bottom") + _UNMIRRORED * (not layout.mirrored)
    return int((laid[played_on(side)] > 0).sum()), float(_HOMEWARD * homeward - _UNCROWNED * uncrowned + usual)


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
    if seen.is_position and (promoted := ", ".join(seen.names(seen.promoted))):
        text = tr(
            "I made kings of {squares}, on the last rank. If that is wrong, say where White sits.", squares=promoted
        )
        said.append(text)
    if seen.sides_alike:
        said.append(tr("Both sides are about as light. If I took the wrong one for White, say where White sits."))
    if seen.other_boards:
        said.append(tr("The picture shows more than one board, and I read just one. To choose, cut the others away."))
    if not seen.kinds.any():
        said.append(tr("No piece can be seen on the board."))
    elif not seen.is_position:
        text = tr(
            "This is no position of draughts: that needs up to {count} pieces a side, on squares of one colour.",
            count=most_pieces(seen.grid.side),
        )
        said.append(text)
    return said
