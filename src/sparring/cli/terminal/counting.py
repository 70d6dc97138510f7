"""What the terminal says and understands while a game is counted."""

import re

from sparring.core.position import Game
from sparring.games.counting import Count
from sparring.table.counting import Counting
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.util.text_input import latin


def dead_stones(game: Game, count: Count) -> str:
    board = game.rules.geometry
    assert board is not None
    listed = ", ".join(map(board.name, sorted(count.dead)))
    return tr("Dead stones: {cells}.", cells=listed) if listed else tr("No stone is dead.")


def toggle(game: Game, counting: Counting, typed: str) -> None:
    """Change the mark of the chain on each cell that is named."""
    board, before = game.rules.geometry, counting.count.dead
    assert board is not None
    cells = [board.cell(name) for name in re.findall(r"[^\s,]+", latin(typed))]
    if None in cells:
        raise SettingError(tr("{text!r} is not a cell. Name a stone, or type ok or undo.", text=typed))
    for cell in cells:
        counting.mark(cell or 0, dead=cell not in before)
