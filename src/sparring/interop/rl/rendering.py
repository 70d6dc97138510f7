"""A position as text or as an array of pixels."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core import drawing
from sparring.core.geometry import Geometry
from sparring.core.position import Position
from sparring.core.sketch import sketch
from sparring.util.errors import unknown
from sparring.util.fonts import font

MODES = ["ansi", "human", "rgb_array"]
METADATA = {"render_modes": MODES, "render_fps": 2}
_CELL, _PAPER, _INK, _LINE = 48, "#eee8dc", "#333333", "#8a8070"
_TEXT_SIZE = 480, 48
_FINER = 2  # Slanting lines are drawn so much larger, and then smoothed by shrinking.


def check_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in MODES:
        raise unknown("render_mode", str(mode), MODES)
    return mode


def render(position: Position, mode: str | None) -> str | NDArray[np.uint8] | None:
    if mode == "human":
        print(_text(position), end="\n\n", flush=True)
    return _text(position) if mode == "ansi" else _pixels(position) if mode == "rgb_array" else None


def _text(position: Position) -> str:
    rules = position.game.rules
    if (board := rules.geometry) is None:
        return rules.write_position(position._state) or " ".join(map(str, position._state.tolist()))
    looks = [board.looks[kind] for kind in rules.cells(position._state)]
    if not board._is_plain():
        rows = sketch(board, looks, [look.plain or look.label for look in looks])
        return "\n".join("".join(sign.text for sign in row).rstrip() for row in rows)
    labels = ["" if cell in board.holes else look.plain or look.label or "." for cell, look in enumerate(looks)]
    width = max(map(len, labels)) + 1
    return "\n".join(
        " " * (row * width // 2 if board.shape == "hex" else 0)
        + "".join(label.rjust(width) for label in labels[row * board.cols : (row + 1) * board.cols])
        for row in range(board.rows)
    )


def _pixels(position: Position) -> NDArray[Any]:
    from PIL import Image, ImageDraw

    rules = position.game.rules
    if (board := rules.geometry) is None:
        ImageDraw.Draw(image := Image.new("RGB", _TEXT_SIZE, _PAPER)).text((8, 14), _text(position), _INK, font(16))
        return np.array(image)
    if not board._is_plain():
        return _drawn(board, rules.cells(position._state))
    shift = _CELL // 2 * (board.shape == "hex")
    size = board.cols * _CELL + shift * (board.rows - 1) + 1, board.rows * _CELL + 1
    pen = ImageDraw.Draw(image := Image.new("RGB", size, "white"))
    for cell, kind in enumerate(rules.cells(position._state)):
        if cell not in board.holes:
            (row, col), look = divmod(cell, board.cols), board.looks[kind]
            x, y = col * _CELL + row * shift, row * _CELL
            pen.rectangle((x, y, x + _CELL, y + _CELL), look.background or _PAPER, _LINE)
            letters = font(44 if len(look.label) == 1 else min(24, 72 // max(1, len(look.label))))
            pen.text((x + _CELL / 2, y + _CELL / 2), look.label, look.colour or _INK, letters, "mm")
    return np.array(image)


def _drawn(board: Geometry, cells: list[int]) -> NDArray[Any]:
    """Points, edges and sides, as in the SVG."""
    from PIL import Image, ImageDraw

    scale, (width, height) = _FINER * _CELL / drawing.CELL, drawing.extent(board)
    image = Image.new("RGB", (round(scale * width), round(scale * height)), "white")
    pen = ImageDraw.Draw(image, "RGBA")
    for mark in drawing.marks(board, cells):
        points, radius = [(scale * x, scale * y) for x, y in mark.points], scale * mark.width / 2
        if not radius:
            pen.polygon(points, mark.colour, mark.border or None, _FINER)
            continue
        pen.line(points, mark.colour, round(2 * radius))
        for x, y in points:
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), mark.colour)
    for cell, look in drawing.lettered(board, cells):
        (x, y), size = drawing.centre(board, cell), min(24 if board.lines else 36, 60 // len(look.label))
        pen.text((scale * x, scale * y), look.label, look.colour or _INK, font(_FINER * max(size, 1)), "mm")
    return np.array(image.reduce(_FINER))
