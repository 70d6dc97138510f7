"""How each move is made by pointing at cells, and how it looks when it is made."""

import functools
import re
from itertools import pairwise
from typing import Any

from sparring.core.geometry import Geometry
from sparring.core.position import Move, Position
from sparring.games.draughts.notation import routes, victims_of
from sparring.games.draughts.rules import Draughts
from sparring.games.draughts.squares import NAMES, between, squares_of
from sparring.games.draughts.state import board_in
from sparring.games.sticks import LEFT, Sticks
from sparring.games.tiles.layout import SLIDES
from sparring.games.tiles.rules import Tiles
from sparring.web.boards import has_gravity


def gesture(position: Position, move: Move) -> dict[str, Any]:
    """`paths` are the ways to make it, by the cells to pick in turn; a move with none gets a button.

    In a capture, `takes` has the piece that each leg of each path jumps.
    """
    rules, board = position.game._rules, position.game._rules.geometry
    if board is None:
        return {"paths": []}
    cells = _cells(board._replace(looks=()))
    if isinstance(rules, Draughts):
        pieces = board_in(position._state)
        ways, victims = list(routes(rules.laws, pieces, move._code)), victims_of(pieces, move._code)
        jumped = [[square for leg in pairwise(way) for square in squares_of(between(*leg) & victims)] for way in ways]
        return {
            key: [[cells[NAMES[square]] for square in way] for way in squares]
            for key, squares in (("paths", ways), ("takes", jumped))
        }
    if isinstance(rules, Sticks):
        return {"paths": [[int(position._state[LEFT]) - move._code]]}
    if has_gravity(rules):
        stones = rules.cells(position._state)
        column = range(move._code % board.cols, len(stones), board.cols)
        return {"paths": [[max(cell for cell in column if not stones[cell])]]}
    text = str(move)
    path = [cells[name] for name in ([text] if text in cells else re.findall(r"[a-z]\d+", text)) if name in cells]
    return {"paths": [path] if path else []}


@functools.lru_cache(64)
def _cells(board: Geometry) -> dict[str, int]:
    return {board.name(cell): cell for cell in range(board.rows * board.cols) if cell not in board.holes}


def motion(position: Position, move: Move) -> dict[str, Any]:
    """The `path` of the move with what it `takes`, or in a slide where each tile goes."""
    rules = position.game._rules
    if isinstance(rules, Tiles) and move._code < SLIDES:
        return {"path": [], "takes": [], "slides": _slides(rules, rules.cells(position._state), move._code)}
    made = gesture(position, move)
    return {"path": next(iter(made["paths"]), []), "takes": next(iter(made.get("takes", [])), []), "slides": []}


def _slides(rules: Tiles, ranks: list[int], direction: int) -> list[tuple[int, int]]:
    found = []
    for line in rules.lines[direction].tolist():
        filled = open_rank = 0
        for cell in (cell for cell in line if cell >= 0 and ranks[cell]):
            merges = rules.merges(open_rank, ranks[cell])
            filled, open_rank = filled + (not merges), 0 if merges else ranks[cell]
            found.append((cell, line[filled - 1]))
    return found
