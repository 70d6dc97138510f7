"""Draws a board as SVG, from the game's own description of it."""

import math
from html import escape
from typing import NamedTuple

from sparring.core.geometry import Geometry, Look

Point = tuple[float, float]

CELL = 56
PAPER, DISC = "#eee8dc", "\u25cf"
_MARGIN = 22
_LINE, _FAINT, _INK = "#8a8070", "#00000022", "#333333"
_PIECE = 0.72 * CELL


class Mark(NamedTuple):
    """A polygon, or with a `width` a stroke with round ends. A stroke of one point is a disc."""

    points: list[Point]
    colour: str
    width: float = 0
    border: str = ""


def svg(board: Geometry | None, cells: list[int], text: str) -> str:
    """A picture of the position, or its text if the game has no geometry."""
    if board is None:
        return frame(10 * len(text) + _MARGIN, 2 * _MARGIN, text, [label(5 * len(text) + 11, _MARGIN, text, 14)])
    width, height = extent(board)
    parts = pieces(board, cells) + (numbers(board) if board.numbers else coordinates(board))
    shifted = f'<g transform="translate({_MARGIN} 2)">{"".join(parts)}</g>'
    return frame(width + _MARGIN + 2, height + _MARGIN + 2, text, [shifted])


def coordinates(board: Geometry) -> list[str]:
    parts, (left, below) = [], clearance(board)
    for row in range(board.rows):
        x, y = centre(board, row * board.cols)
        parts.append(label(x - CELL * 0.7 - left, y, board.row_name(row), 12))
    for col in range(board.cols):
        x, y = centre(board, (board.rows - 1) * board.cols + col)
        parts.append(label(x, y + CELL * 0.75 + below, board.col_name(col), 12))
    return parts


def clearance(board: Geometry) -> Point:
    """How much further left and down the coordinates stand, to clear the coloured sides."""
    return (CELL * (0.5 if board.shape == "hex" else 0.25), CELL * 0.27) if board.sides else (0, 0)


def numbers(board: Geometry) -> list[str]:
    """Each in its cell's top left corner."""
    centres = (centre(board, cell) for cell in range(board.rows * board.cols))
    inset = CELL * 0.35
    return [label(x - inset, y - inset, board.number(cell), 12, "#222") for cell, (x, y) in enumerate(centres)]


def pieces(board: Geometry, cells: list[int]) -> list[str]:
    """The cells and what stands on them, without coordinates."""
    parts = [*map(element, marks(board, cells))]
    for cell, look in lettered(board, cells):
        size = 40 if len(look.label) == 1 else min(26, 84 // len(look.label))
        parts.append(label(*centre(board, cell), look.label, size * 2 // 3 if board.lines else size, look.colour))
    return parts


def lettered(board: Geometry, cells: list[int]) -> list[tuple[int, Look]]:
    """The cells that show their look's label. `marks` draws all the rest."""
    looks = ((cell, board._part(cell), board.looks[kind]) for cell, kind in enumerate(cells) if cell not in board.holes)
    return [
        (cell, look)
        for cell, part, look in looks
        if look.label and (part == "box" or (part == "point" and look.label != DISC))
    ]


def marks(board: Geometry, cells: list[int]) -> list[Mark]:
    """All of a picture but its text, from the bottom up."""
    found = [Mark(band(board, side), board._side_colour(kind)) for side, kind, _ in board._sides()]
    looks = {cell: board.looks[kind] for cell, kind in enumerate(cells) if cell not in board.holes}
    if board.shape != "edges" and not board.lines:
        return found + [Mark(corners(board, cell), look.background or PAPER, 0, _LINE) for cell, look in looks.items()]
    paper = board.looks[0].background or PAPER
    found.append(Mark(_rim(board, 0.5), paper))
    found += [Mark([centre(board, cell) for cell in link], _INK, 2.5) for link in board._links()]
    for cell in sorted(looks, key=lambda cell: ("box", "across", "down", "dot", "point").index(board._part(cell))):
        look, part, spot = looks[cell], board._part(cell), [centre(board, cell)]
        if part == "box":
            found.append(Mark(corners(board, cell, 2), look.background or paper))
        elif part in ("across", "down"):
            drawn = bool(look.label.strip())
            found.append(Mark(ends(board, cell), (look.colour or _INK) if drawn else _FAINT, 9 if drawn else 2))
        elif part == "dot" or not (look.label.strip() or look.background not in ("", paper)):
            found.append(Mark(spot, _INK, 15 if part == "dot" else 11))
        else:
            fill = (look.colour or _INK) if look.label == DISC else look.background or paper
            found += [Mark(spot, _INK, _PIECE + 3), Mark(spot, fill, _PIECE)]
    return found


def element(mark: Mark) -> str:
    colour = escape(mark.colour)
    if mark.width:
        path = "L".join(f"{x:.1f} {y:.1f}" for x, y in (*mark.points, mark.points[-1]))
        return f'<path d="M{path}" fill="none" stroke="{colour}" stroke-width="{mark.width:g}" stroke-linecap="round"/>'
    points = " ".join(f"{round(x)},{round(y)}" for x, y in mark.points)
    return f'<polygon points="{points}" fill="{colour}" stroke="{mark.border or "none"}"/>'


def extent(board: Geometry) -> Point:
    """The width and height of what `pieces` draws."""
    (x, y), (left, top) = centre(board, board.rows * board.cols - 1), centre(board, 0)
    return x + left, y + top


def centre(board: Geometry, cell: int) -> Point:
    return _place(board, *divmod(cell, board.cols))


def _place(board: Geometry, row: float, col: float) -> Point:
    """The picture starts at the origin, with its sides or the paper under its points."""
    if board.shape == "hex":
        reach = _band_reach(board) if board.sides else 0.5 if board.lines else 0
        left, top = (1.5 * reach, 1.5 * reach) if reach else (0.5, 1)
        return (col + left + row / 2) * CELL, (top + 1.5 * row) * CELL / math.sqrt(3)
    reach = _band_reach(board) if board.sides else 0.5
    return (col + reach) * CELL, (row + reach) * CELL


def _band_reach(board: Geometry) -> float:
    return 0.9 if board.shape == "hex" else 0.7


def _rim(board: Geometry, reach: float) -> list[Point]:
    """The corners of the board, clockwise from the top left, so many cells beyond the centres of its own."""
    bottom, right = board.rows - 1 + reach, board.cols - 1 + reach
    return [_place(board, *at) for at in ((-reach, -reach), (-reach, right), (bottom, right), (bottom, -reach))]


def band(board: Geometry, side: int) -> list[Point]:
    """A coloured side, which begins with its two outer corners. The cells cover the inner part."""
    outer, inner = _rim(board, _band_reach(board)), _rim(board, 0)
    return [outer[side], outer[(side + 1) % 4], inner[(side + 1) % 4], inner[side]]


def ends(board: Geometry, edge: int) -> list[Point]:
    """The two dots that an edge joins."""
    step = 1 if board._part(edge) == "across" else board.cols
    return [centre(board, edge - step), centre(board, edge + step)]


def corners(board: Geometry, cell: int, scale: float = 1) -> list[Point]:
    (x, y), sides = centre(board, cell), 6 if board.shape == "hex" else 4
    radius = scale * CELL / 2 / math.cos(math.pi / sides)
    angles = [math.pi * (2 * corner + 1) / sides for corner in range(sides)]
    return [(x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles]


def label(x: float, y: float, text: str, size: int, colour: str = "") -> str:
    style = f'font-size="{size}" fill="{escape(colour or "#777")}" text-anchor="middle" dy="0.35em"'
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(text)}</text>' if text else ""


def frame(width: float, height: float, title: str, parts: list[str]) -> str:
    size = f'width="{width:.0f}" height="{height:.0f}" viewBox="0 0 {width:.0f} {height:.0f}"'
    size += ' font-family="sans-serif" role="img"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}><title>{escape(title)}</title>{"".join(parts)}</svg>'
