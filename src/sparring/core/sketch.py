"""Draws a board of points, of edges or with coloured sides in characters."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from sparring.core.geometry import Geometry, Look

_PAPER = Look("")


class Sign(NamedTuple):
    """One place in a row of text. It has the colours of its `look`, or with None lies outside the board."""

    text: str
    look: Look | None = None
    cell: int | None = None


def sketch(
    board: Geometry,
    looks: Sequence[Look],
    labels: Sequence[str],
    brackets: Mapping[int, str] | None = None,
    *,
    named: bool = False,
    turned: bool = False,
) -> list[list[Sign]]:
    """Rows of signs, from each cell's look and label. `brackets` has a pair of characters to put round some cells."""
    texts = {cell: _text(board, cell, looks[cell], labels[cell]) for cell in board._cells()}
    canvas = _Canvas(board, max(map(len, texts.values())), turned)
    for one, other in board._links():
        canvas.join(divmod(one, board.cols), divmod(other, board.cols))
    for cell, text in texts.items():
        row, col = divmod(cell, board.cols)
        if board._part(cell) == "across" and text == "-":
            canvas.join((row, col - 1), (row, col + 1), looks[cell])
    for side, kind, _ in board._sides():
        canvas.border(side, board.looks[kind]._replace(colour=board._side_colour(kind), background=""))
    for cell, text in texts.items():
        pair = (brackets or {}).get(cell, "  " if board._part(cell) == "box" else "")
        canvas.write(canvas.place(*divmod(cell, board.cols)), pair[:1] + text + pair[1:], looks[cell], cell)
    if named and not board.numbers:
        canvas.name()
    return canvas.rows()


def _text(board: Geometry, cell: int, look: Look, label: str) -> str:
    part = board._part(cell)
    if part == "dot":
        return "+"
    if part in ("across", "down") and look.label.strip():
        return "-" if part == "across" else "|"
    return label.strip() or board.number(cell) or (" " if board.shape == "edges" else ".")


class _Canvas:
    """Signs by their line and column of text. Points have a line between their rows, for the links."""

    def __init__(self, board: Geometry, longest: int, turned: bool) -> None:
        self._board, self._way = board, -1 if turned else 1
        self._high = 2 if board.lines else 1
        self._wide = longest + 2 if board.shape == "edges" else (longest + 4) // 2 * 2
        rim = bool(board.sides)
        (top, left), (bottom, right) = sorted(
            (self.place(-rim, -rim), self.place(board.rows - 1 + rim, board.cols - 1 + rim))
        )
        paper = product(range(top, bottom + 1), range(left - (longest + 1) // 2, right + longest // 2 + 2))
        self._signs = dict.fromkeys(paper, Sign(" ", _PAPER))

    def place(self, row: int, col: int) -> tuple[int, int]:
        lean = row * self._wide // 2 if self._board.shape == "hex" else 0
        return self._way * row * self._high, self._way * (col * self._wide + lean)

    def write(self, place: tuple[int, int], text: str, look: Look | None, cell: int | None = None) -> None:
        for x, character in enumerate(text, place[1] - (len(text) - 1) // 2):
            self._signs[place[0], x] = Sign(character, look, cell)

    def join(self, one: tuple[int, int], other: tuple[int, int], look: Look = _PAPER, level: str = "-") -> None:
        (y, x), (end_y, end_x) = self.place(*one), self.place(*other)
        down, right = end_y - y, end_x - x
        stroke = level if not down else "|" if not right else "\\" if down * right > 0 else "/"
        steps = abs(down or right)
        for step in range(1, steps):
            place = y + down * step // steps, x + round(right * step / steps)
            self._signs[place] = Sign(stroke if self._signs[place].text in (" ", stroke) else "+", look)

    def border(self, side: int, look: Look) -> None:
        """A side runs one cell outside the board, with its look's label half way along."""
        rows, cols = self._board.rows, self._board.cols
        corners = (-1, -1), (-1, cols), (rows, cols), (rows, -1)
        one, other = corners[side], corners[(side + 1) % 4]
        self.join(one, other, look, "=")
        (y, x), (end_y, end_x) = sorted((self.place(*one), self.place(*other)))
        down = (end_y - y) // 2
        middle = y + down, x + round((end_x - x) * (down / (end_y - y) if down else 0.5))
        self.write(middle, f"={look.plain or look.label}=", look)

    def name(self) -> None:
        """Writes the coordinates outside the paper."""
        board, (_, left, bottom, _) = self._board, self._bounds()
        for row in range(board.rows):
            self.write((self.place(row, 0)[0], left - 2), f"{board.row_name(row):>2} ", None)
        for col in range(board.cols):
            last = board.rows - 1 if self._way > 0 else 0
            self.write((bottom + 1, self.place(last, col)[1]), board.col_name(col), None)

    def rows(self) -> list[list[Sign]]:
        top, left, bottom, right = self._bounds()
        return [[self._signs.get((y, x), Sign(" ")) for x in range(left, right + 1)] for y in range(top, bottom + 1)]

    def _bounds(self) -> tuple[int, int, int, int]:
        ys, xs = zip(*self._signs, strict=True)
        return min(ys), min(xs), max(ys), max(xs)
