"""Draws a position in the terminal, from the game's own description of it."""

from rich.cells import cell_len
from rich.console import Console
from rich.style import Style
from rich.text import Text

from sparring.core.geometry import Geometry, Look
from sparring.core.position import Position
from sparring.core.sketch import sketch
from sparring.games.counting import Count

_EMPTY, _INK, _NUMBER_INK = "#e4ddd0", "#776e65", "#3a2510"
_TALL_WIDTH = 7


def draw(
    position: Position,
    console: Console,
    *,
    spare: int,
    cursor: int | None = None,
    before: Position | None = None,
    turned: bool = False,
    count: Count | None = None,
) -> Text:
    """The board with its coordinates or its cells' numbers, with tall cells if that leaves `spare` lines.

    `cursor` is a cell to put in square brackets. A piece that has arrived since `before` gets round ones. A `turned`
    board is seen from the top. With a `count`, dead stones are crosses, and territory has its owner's small letter.
    """
    rules = position.game.rules
    board = rules.geometry
    if board is None:
        return Text(position._without_history())
    looks = [board.looks[kind] for kind in rules.cells(position._state)]
    coloured = bool(console.color_system) and not console.no_color
    labels = [_label(look, coloured, console.encoding) for look in looks]
    for cell in _few_moves(position, board, labels):
        labels[cell] = "*"
    if count:
        _mark_count(board, count, looks, labels)
    newest = _newest(before, position)
    if not board._is_plain():
        return _sketched(board, looks, labels, cursor, newest, turned)
    fits = 3 * board.rows + spare < console.height and _TALL_WIDTH * board.cols + 3 <= console.width
    tall = coloured and fits and board.shape == "square"
    width = max(_TALL_WIDTH if tall else 3 + (board.shape == "hex"), *(cell_len(label) + 2 for label in labels))
    digits = len(str(max(board.numbers))) if board.numbers else 0
    picture = Text()
    order = slice(None, None, -1 if turned else 1)
    for row in range(board.rows)[order]:
        for line, middle in enumerate((False, True, False) if tall else (True,)):
            name = board.row_name(row) if middle and not board.numbers else ""
            picture.append(f"{name:>2} {_lean(board, row, width)}", "dim")
            for cell in range(row * board.cols, (row + 1) * board.cols)[order]:
                look, label = looks[cell], labels[cell]
                label = f"[{label or ' '}]" if cell == cursor else f"({label})" if cell == newest else label or "."
                style = Style(
                    color=look.colour or _INK, bgcolor=look.background or _EMPTY, bold=True, reverse=cell == cursor
                )
                hidden = cell in board.holes
                text = _centred(label if middle and not hidden else "", width)
                if board.numbers and not line:  # In a tall cell's corner, or else before the piece.
                    picture.append(board.number(cell).rjust(digits), style + Style(color=_NUMBER_INK, bold=False))
                    text = text[digits:] if tall else text
                picture.append(text, "" if hidden else style)
            picture.append("\n")
    if board.numbers:
        return picture[:-1]
    letters = "".join(_centred(board.col_name(col), width) for col in range(board.cols)[order])
    return picture.append(f"   {_lean(board, board.rows - 1, width)}{letters}".rstrip(), "dim")


def _sketched(
    board: Geometry, looks: list[Look], labels: list[str], cursor: int | None, newest: int | None, turned: bool
) -> Text:
    """A board of points, of edges or with sides."""
    brackets = {cell: pair for cell, pair in ((newest, "()"), (cursor, "[]")) if cell is not None}
    paper, lines = board.looks[0].background or _EMPTY, []
    for row in sketch(board, looks, labels, brackets, named=True, turned=turned):
        lines.append(line := Text())
        for text, look, cell in row:
            pointed = cursor is not None and cell == cursor
            inked = look and Style(
                color=look.colour or _INK, bgcolor=look.background or paper, bold=True, reverse=pointed
            )
            line.append(text, inked or "dim")
    return Text("\n").join(lines)


def _label(look: Look, coloured: bool, encoding: str) -> str:
    printable = look.label.encode(encoding, "ignore").decode(encoding) == look.label
    return look.label if coloured and printable else look.plain or look.label


def _mark_count(board: Geometry, count: Count, looks: list[Look], labels: list[str]) -> None:
    for owner, cells in zip(board.looks[1:], count.territory, strict=False):
        for cell in cells - count.dead:
            looks[cell], labels[cell] = owner, owner.plain.lower()
    for cell in count.dead:
        labels[cell] = "x"


def _few_moves(position: Position, board: Geometry, labels: list[str]) -> list[int]:
    """The empty cells that are moves, where most are not."""
    moves, empty = set(map(str, position.moves())), [cell for cell, label in enumerate(labels) if not label]
    if not board._is_plain():
        empty = [cell for cell in empty if cell not in board.holes and (board.shape != "edges" or cell % 2)]
    playable = [cell for cell in empty if board.a1 and board.name(cell) in moves]
    return playable if position.turn >= 0 and len(playable) < len(empty) / 2 else []


def _newest(before: Position | None, position: Position) -> int | None:
    rules = position.game.rules
    if before is None or rules.shortcuts:
        return None
    pairs = list(enumerate(zip(rules.cells(before._state), rules.cells(position._state), strict=True)))
    changed = [cell for cell, (old, new) in pairs if new and old != new]
    filled = changed if len(changed) == 1 else [cell for cell, (old, new) in pairs if new and not old]
    return filled[0] if len(filled) == 1 else None


def _centred(text: str, width: int) -> str:
    room = width - cell_len(text)
    return " " * (room // 2) + text + " " * (room - room // 2)


def _lean(board: Geometry, row: int, width: int) -> str:
    return " " * (row * width // 2 if board.shape == "hex" else 0)
