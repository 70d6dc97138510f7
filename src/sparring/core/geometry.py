"""How a game describes its board to learners and front ends."""

import functools
import re
from collections.abc import Sequence
from itertools import pairwise, permutations, product
from typing import Literal, NamedTuple

from sparring.util.language import tr

Permutation = tuple[int, ...]


class Look(NamedTuple):
    """How one kind of piece is drawn. Colours are CSS hex codes; an empty one means the default.

    `plain` stands in for the label where there is no colour to tell pieces apart.
    """

    label: str
    colour: str = ""
    background: str = ""
    plain: str = ""


class Symmetry(NamedTuple):
    """A rearrangement that leaves the game the same.

    The image of a position has as feature `i` the original's feature `features[i]`, and its action `a` does
    what the original's action `actions[a]` does.
    """

    features: Permutation
    actions: Permutation

    @classmethod
    def of_cells(cls, cells: Sequence[int], features: int, actions: int) -> "Symmetry":
        """The symmetry of a game whose first features and first actions are its cells. The rest stay in place."""
        return cls((*cells, *range(len(cells), features)), (*cells, *range(len(cells), actions)))


class Geometry(NamedTuple):
    """A board of cells, numbered row by row from the top left. `looks[kind]` draws a cell of that kind.

    Each row of a hex board lies half a cell to the right of the one above. `holes` are cells that are no part of
    the board. With `a1=None` the rows have no numbers, and with `letters=""` the columns have no names.
    Where players number the cells, `numbers` has each one's number or 0, and boards show those instead of coordinates.

    With `lines`, the cells are points, and each line runs through the cells that it lists. On a board of `edges`, dots
    alternate with edges in one row, and edges with boxes in the next. `sides` has the index of a look for the top,
    right, bottom and left sides, which take its colour, or 0 for none.
    """

    rows: int
    cols: int
    looks: tuple[Look, ...]
    shape: Literal["square", "hex", "edges"] = "square"
    a1: Literal["bottom", "top"] | None = "bottom"
    letters: str = "abcdefghijklmnopqrstuvwxyz"
    holes: tuple[int, ...] = ()
    numbers: tuple[int, ...] = ()
    lines: tuple[tuple[int, ...], ...] = ()
    sides: tuple[int, ...] = ()

    def row_name(self, row: int) -> str:
        """What labels a row, counted from the top."""
        return "" if self.a1 is None else str(self.rows - row if self.a1 == "bottom" else row + 1)

    def col_name(self, col: int) -> str:
        """What labels a column, counted from the left."""
        return self.letters[col : col + 1]

    def _cells_by_name(self) -> dict[str, int]:
        return _cells_by_name(
            Geometry(self.rows, self.cols, (), a1=self.a1, letters=self.letters, holes=(*self.holes,))
        )

    def name(self, cell: int) -> str:
        """A cell's name, such as `b2`."""
        row, col = divmod(int(cell), self.cols)
        return self.col_name(col) + self.row_name(row)

    def number(self, cell: int) -> str:
        """The number that players know a cell by, if it has one."""
        return str(self.numbers[cell] or "") if self.numbers else ""

    def cell(self, name: str) -> int | None:
        """The cell with this name, or None if the board has no such cell."""
        return next((cell for cell in self._cells() if self.name(cell) == name), None)

    def step(self, cell: int, down: int, right: int) -> int:
        """The cell so many rows down and columns to the right, or -1 if that is off the board."""
        row, col = cell // self.cols + down, cell % self.cols + right
        inside = 0 <= row < self.rows and 0 <= col < self.cols and row * self.cols + col not in self.holes
        return row * self.cols + col if inside else -1

    def why_not_empty(self, name: str) -> str | None:
        """Why nothing can go on a cell that is not free, or None if `name` does not look like a cell."""
        if not re.fullmatch(r"[a-z]\d{1,2}", name):
            return None
        return tr("{cell} is off the board", cell=name) if self.cell(name) is None else tr("{cell} is taken", cell=name)

    def symmetries(self) -> list[Permutation]:
        """The turns and reflections that map the board onto itself, with its lines and sides, the identity first."""
        cells, found = self._cells(), []
        places = [divmod(cell, self.cols) for cell in cells]
        top, left = map(min, zip(*places, strict=True))
        for image in self._images(places):
            least_row, least_col = map(min, zip(*image, strict=True))
            moved = [(row - least_row + top, col - least_col + left) for row, col in image]
            if set(moved) == set(places):
                sources = {cell: row * self.cols + col for cell, (row, col) in zip(cells, moved, strict=True)}
                found.append(tuple(sources.get(cell, cell) for cell in range(self.rows * self.cols)))
        return [image for image in dict.fromkeys(found) if self._marked(image) == self._marked(found[0])]

    def _marked(self, image: Permutation) -> set[tuple[int, frozenset[int]]]:
        """Where an image puts each link, and each side with its look."""
        marked = [*((0, link) for link in self._links()), *((kind, cells) for _, kind, cells in self._sides())]
        return {(kind, frozenset(image[cell] for cell in cells)) for kind, cells in marked}

    def _links(self) -> list[tuple[int, int]]:
        """The pairs of points that are neighbours on a line."""
        return [(int(one), int(other)) for line in self.lines for one, other in pairwise(line)]

    def _sides(self) -> list[tuple[int, int, range]]:
        """Each coloured side's number, clockwise from the top, with its look and its cells."""
        cells, cols = range(self.rows * self.cols), self.cols
        along = cells[:cols], cells[cols - 1 :: cols], cells[-cols:], cells[::cols]
        return [(side, int(kind), along[side]) for side, kind in enumerate(self.sides) if kind]

    def _side_colour(self, kind: int) -> str:
        """The look's background where that sets it apart from an empty cell, and else its colour."""
        look = self.looks[kind]
        return look.background if look.background not in ("", self.looks[0].background) else look.colour or "#555555"

    def _part(self, cell: int) -> str:
        """What a cell is: a point, a dot, an edge that runs across or down, or a box, as on any grid."""
        if self.shape != "edges":
            return "point" if self.lines else "box"
        row, col = divmod(cell, self.cols)
        return ("dot", "across", "down", "box")[row % 2 * 2 + col % 2]

    def _is_plain(self) -> bool:
        """Whether it is a grid of cells and no more."""
        return not (self.lines or self.sides or self.shape == "edges")

    def _cells(self) -> list[int]:
        return [cell for cell in range(self.rows * self.cols) if cell not in self.holes]

    def _images(self, places: list[tuple[int, int]]) -> list[list[tuple[int, int]]]:
        if self.shape == "hex":  # A hex grid has three axes, which may trade places.
            axes = [(row, col, -row - col) for row, col in places]
            turns = product(permutations(range(3), 2), (1, -1))
            return [[(sign * at[one], sign * at[other]) for at in axes] for (one, other), sign in turns]
        flips = product((0, 1), (1, -1), (1, -1))
        return [[(down * at[swap], across * at[1 - swap]) for at in places] for swap, down, across in flips]


@functools.lru_cache(64)
def _cells_by_name(board: Geometry) -> dict[str, int]:
    return {board.name(cell): cell for cell in range(board.rows * board.cols) if cell not in board.holes}
