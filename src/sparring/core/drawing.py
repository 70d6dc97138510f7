"""Draws a board as SVG, from the game's own description of it."""

import math
from html import escape

from sparring.core.geometry import Geometry

_CELL = 56
_MARGIN = 22


def svg(board: Geometry | None, cells: list[int], text: str) -> str:
    """A picture of the position, or its text if the game has no geometry."""
    if board is None:
        return _frame(10 * len(text) + _MARGIN, 2 * _MARGIN, text, [_label(5 * len(text) + 11, _MARGIN, text, 14)])
    lean, rise = (_CELL / 2, _CELL * math.sqrt(3) / 2) if board.shape == "hex" else (0, _CELL)
    parts = []
    for cell, kind in enumerate(cells):
        row, col = divmod(cell, board.cols)
        x, y = _MARGIN + (col + 0.5) * _CELL + row * lean, _CELL * 0.6 + row * rise
        look = board.looks[kind]
        corners = " ".join(f"{x + dx:.1f},{y + dy:.1f}" for dx, dy in _corners(board))
        parts.append(f'<polygon points="{corners}" fill="{escape(look.background or "#eee8dc")}" stroke="#8a8070"/>')
        parts.append(_label(x, y, look.label, min(26, 84 // max(1, len(look.label))), look.colour))
        if col == 0:
            parts.append(_label(x - _CELL * 0.7, y, str(board.row_number(row)), 12))
        if row == board.rows - 1:
            parts.append(_label(x, y + _CELL * 0.75, board.letters[col], 12))
    width = _MARGIN + board.cols * _CELL + (board.rows - 1) * lean + 2
    return _frame(width, (board.rows - 1) * rise + _CELL * 1.6, text, parts)


def _corners(board: Geometry) -> list[tuple[float, float]]:
    sides = 6 if board.shape == "hex" else 4
    radius = _CELL / 2 / math.cos(math.pi / sides)
    angles = [math.pi * (2 * corner + 1) / sides for corner in range(sides)]
    return [(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]


def _label(x: float, y: float, text: str, size: int, colour: str = "") -> str:
    style = f'font-size="{size}" fill="{escape(colour or "#777")}" text-anchor="middle" dominant-baseline="central"'
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(text)}</text>'


def _frame(width: float, height: float, title: str, parts: list[str]) -> str:
    size = f'width="{width:.0f}" height="{height:.0f}" font-family="sans-serif" role="img"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}><title>{escape(title)}</title>{"".join(parts)}</svg>'
