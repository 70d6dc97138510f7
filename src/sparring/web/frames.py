"""A position as the page shows it."""

from typing import Any

from sparring.core.position import Move, Position
from sparring.games.connect_four import ConnectFour
from sparring.games.draughts.refusals import why_capture
from sparring.games.draughts.rules import Draughts
from sparring.games.draughts.state import board_in
from sparring.games.four_in_a_row import FourInARow
from sparring.games.lines import all_lines
from sparring.games.tic_tac_toe import TicTacToe
from sparring.table.status import describe, remark
from sparring.web.gestures import gesture, motion


def picture(position: Position, last: tuple[Position, Move] | None = None) -> dict[str, Any]:
    """What stands where, and how it got there if `last` is the move that led here."""
    return {"cells": [*map(int, position.game._rules.cells(position._state))], "motion": last and motion(*last)}


def frame(position: Position, last: tuple[Position, Move] | None = None) -> dict[str, Any]:
    shown = picture(position, last)
    return shown | {
        "text": str(position),
        "shown": position._shown(),
        "turn": position.turn,
        "over": position.over,
        "scores": position.scores,
        "status": describe(position),
        "remark": remark(position),
        "moves": [{"move": str(move), **gesture(position, move)} for move in position.moves()],
        "forced": _forced(position),
        "winning": _winning(position, shown["cells"]) if position.over else [],
    }


def _forced(position: Position) -> str | None:
    rules = position.game._rules
    if not isinstance(rules, Draughts) or rules.huffing:
        return None
    return why_capture(rules.laws, board_in(position._state), [move._code for move in position.moves()])


def _winning(position: Position, cells: list[int]) -> list[int]:
    rules = position.game._rules
    if not isinstance(rules, ConnectFour | FourInARow | TicTacToe):
        return []
    length = rules.k if isinstance(rules, FourInARow) else 4 if isinstance(rules, ConnectFour) else 3
    runs = (run for run in all_lines(rules.geometry, length) if cells[run[0]] and len({cells[at] for at in run}) == 1)
    return sorted({cell for run in runs for cell in run})
