"""How a game describes its board to learners and front ends."""

import re
from typing import Literal, NamedTuple

from sparring.core.errors import SettingError

Permutation = tuple[int, ...]


class Look(NamedTuple):
    """How one kind of piece is drawn. Colours are CSS hex codes; an empty one means the default."""

    label: str
    colour: str = ""
    background: str = ""


class Symmetry(NamedTuple):
    """A rearrangement that leaves the game the same.

    The image of a position has as feature `i` the original's feature `features[i]`, and its action `a` does
    what the original's action `actions[a]` does.
    """

    features: Permutation
    actions: Permutation


class Geometry(NamedTuple):
    """A board of cells, numbered row by row from the top left. `looks[kind]` draws a cell of that kind."""

    rows: int
    cols: int
    looks: tuple[Look, ...]
    shape: Literal["square", "hex"] = "square"
    a1: Literal["bottom", "top"] = "bottom"
    letters: str = "abcdefghijklmnopqrstuvwxyz"

    def row_number(self, row: int) -> int:
        """The number that labels a row counted from the top."""
        return self.rows - row if self.a1 == "bottom" else row + 1

    def name(self, cell: int) -> str:
        """A cell's name, such as `b2`."""
        row, col = divmod(int(cell), self.cols)
        return f"{self.letters[col]}{self.row_number(row)}"

    def cell(self, name: str) -> int | None:
        """The cell with this name, or None if the board has no such cell."""
        return next((cell for cell in range(self.rows * self.cols) if self.name(cell) == name), None)

    def why_not_empty(self, name: str) -> str | None:
        """Why nothing can go on a cell that is not free, or None if `name` does not look like a cell."""
        if not re.fullmatch(r"[a-z]\d{1,2}", name):
            return None
        return f"{name} is off the board" if self.cell(name) is None else f"{name} is taken"

    def symmetries(self) -> list[Permutation]:
        """The turns and reflections that map the board onto itself, the identity first."""
        if self.shape != "square":
            raise SettingError("Only a board of square cells knows its symmetries. List them in the game.")
        rows, cols = range(self.rows), range(self.cols)
        flips = [(down, across) for down in (rows, rows[::-1]) for across in (cols, cols[::-1])]
        found = [tuple(row * self.cols + col for row in down for col in across) for down, across in flips]
        if self.rows == self.cols:
            found += [tuple(row * self.cols + col for col in across for row in down) for down, across in flips]
        return found
