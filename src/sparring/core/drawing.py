"""Draws a board as SVG, from the game's own description of it."""

import math
from html import escape

from sparring.core.geometry import Geometry

CELL = 56
_MARGIN = 22


def svg(board: Geometry | None, cells: list[int], text: str) -> str:
    """A picture of the position, or its text if the game has no geometry."""
    if board is None:
        return frame(10 * len(text) + _MARGIN, 2 * _MARGIN, text, [label(5 * len(text) + 11, _MARGIN, text, 14)])
    width, height = extent(board)
    parts = pieces(board, cells) + (numbers(board) if board.numbers else coordinates(board))
    shifted = f'<g transform="translate({_MARGIN} 2)">{"".join(parts)}</g>'
    return frame(width + _MARGIN + 2, height + _MARGIN + 2, text, [shifted])


def coordinates(board: Geometry) -> list[str]:
    parts = []
    for row in range(board.rows):
        x, y = centre(board, row * board.cols)
        parts.append(label(x - CELL * 0.7, y, board.row_name(row), 12))
    for col in range(board.cols):
        x, y = centre(board, (board.rows - 1) * board.cols + col)
        parts.append(label(x, y + CELL * 0.75, board.col_name(col), 12))
    return parts


def numbers(board: Geometry) -> list[str]:
    """Each in its cell's top left corner."""
    centres = (centre(board, cell) for cell in range(board.rows * board.cols))
    inset = CELL * 0.35
    return [label(x - inset, y - inset, board.number(cell), 12, "#222") for cell, (x, y) in enumerate(centres)]


def pieces(board: Geometry, cells: list[int]) -> list[str]:
    """The cells and what stands on them, without coordinates."""
    parts = []
    for cell, kind in enumerate(cells):
        if cell in board.holes:
            continue
        (x, y), look = centre(board, cell), board.looks[kind]
        parts.append(
            f'<polygon points="{outline(board, cell)}" fill="{escape(look.background or "#eee8dc")}" stroke="#8a8070"/>'
        )
        parts.append(
            label(x, y, look.label, 40 if len(look.label) == 1 else min(26, 84 // max(1, len(look.label))), look.colour)
        )
    return parts


def extent(board: Geometry) -> tuple[float, float]:
    """The width and height of what `pieces` draws."""
    (x, y), (_, top) = centre(board, board.rows * board.cols - 1), centre(board, 0)
    return x + CELL / 2, y + top


def centre(board: Geometry, cell: int) -> tuple[float, float]:
    row, col = divmod(cell, board.cols)
    if board.shape == "hex":
        return (col + 0.5 + row / 2) * CELL, (1 + 1.5 * row) * CELL / math.sqrt(3)
    return (col + 0.5) * CELL, (row + 0.5) * CELL


def outline(board: Geometry, cell: int) -> str:
    """A cell's corners, as a polygon's points."""
    x, y = centre(board, cell)
    return " ".join(f"{round(x + dx)},{round(y + dy)}" for dx, dy in _corners(board))


def _corners(board: Geometry) -> list[tuple[float, float]]:
    sides = 6 if board.shape == "hex" else 4
    radius = CELL / 2 / math.cos(math.pi / sides)
    angles = [math.pi * (2 * corner + 1) / sides for corner in range(sides)]
    return [(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]


def label(x: float, y: float, text: str, size: int, colour: str = "") -> str:
    style = f'font-size="{size}" fill="{escape(colour or "#777")}" text-anchor="middle" dy="0.35em"'
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(text)}</text>' if text else ""


def frame(width: float, height: float, title: str, parts: list[str]) -> str:
    size = f'width="{width:.0f}" height="{height:.0f}" viewBox="0 0 {width:.0f} {height:.0f}"'
    size += ' font-family="sans-serif" role="img"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}><title>{escape(title)}</title>{"".join(parts)}</svg>'
