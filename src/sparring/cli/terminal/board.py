"""Draws a position in the terminal, from the game's own description of it."""

import math

from rich.console import Console
from rich.style import Style
from rich.text import Text

from sparring.cli.output import number
from sparring.core.geometry import Geometry
from sparring.core.position import Position
from sparring.core.rules import CHANCE

_EMPTY = "#e4ddd0"


def draw(position: Position, console: Console, *, spare: int, cursor: int | None = None) -> Text:
    """The board with its coordinates, with tall cells if that leaves `spare` lines. `cursor` marks a cell."""
    rules = position.game._rules
    board = rules.geometry
    if board is None:
        return Text(str(position))
    looks = [board.looks[kind] for kind in rules.cells(position._state)]
    tall = bool(console.color_system) and not console.no_color and 3 * board.rows + spare < console.height
    width = max(7 if tall else 3, *(len(look.label) + 2 for look in looks))
    picture = Text()
    for row in range(board.rows):
        for middle in (False, True, False) if tall else (True,):
            picture.append(f"{board.row_number(row) if middle else '':>2} {_lean(board, row, width)}", "dim")
            for cell in range(row * board.cols, (row + 1) * board.cols):
                look = looks[cell]
                label = look.label or ("" if cell == cursor else ".")
                label = f"[{label or ' '}]" if cell == cursor else label
                style = Style(color=look.colour or "#776e65", bgcolor=look.background or _EMPTY, bold=True)
                picture.append((label if middle else "").center(width), style + Style(reverse=cell == cursor))
            picture.append("\n")
    letters = "".join(letter.center(width) for letter in board.letters[: board.cols])
    return picture.append(f"   {_lean(board, board.rows - 1, width)}{letters}", "dim")


def _lean(board: Geometry, row: int, width: int) -> str:
    return " " * (row * width // 2 if board.shape == "hex" else 0)


def describe(position: Position) -> str:
    """Whose turn it is or how the game ended, with the points in a game for points."""
    rules, scores = position.game._rules, position.scores
    points = "" if all(map(math.isfinite, rules.score_range)) else f"Score {number(scores[0])}."
    if not position.over:
        mover = "chance" if position.turn == CHANCE else rules.seat_name(position.turn)
        return f"{points} {mover[:1].upper()}{mover[1:]} to move.".strip()
    if points:
        return f"Game over. {points}" + (
            f" Largest tile {rules.milestone(position._state)}." if rules.milestones else ""
        )
    winners = [rules.seat_name(seat) for seat, score in enumerate(scores) if score == max(scores)]
    return f"Game over: {winners[0]} wins." if len(winners) == 1 else "Game over: a draw."
