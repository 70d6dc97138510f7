"""A position as the page shows it."""

from collections.abc import Iterable
from typing import Any

from sparring.core.position import Move, Position
from sparring.games.registry import profile_of
from sparring.table.status import describe, remark


def picture(position: Position, last: tuple[Position, Move] | None = None) -> dict[str, Any]:
    """What stands where, and how it got there if `last` is the move that led here."""
    return {"cells": [*map(int, position.game.rules.cells(position._state))], "motion": last and motion(*last)}


def frame(position: Position, last: tuple[Position, Move] | None = None) -> dict[str, Any]:
    profile = profile_of(position.game)
    return picture(position, last) | {
        "text": str(position),
        "shown": position._shown(),
        "turn": position.turn,
        "over": position.over,
        "scores": position.scores,
        "status": describe(position),
        "remark": remark(position),
        "moves": [{"move": str(move), **profile.gesture(position, move)} for move in position.moves()],
        "forced": profile.forced(position),
        "winning": profile.winning_cells(position) if position.over else [],
    }


def motion(position: Position, move: Move) -> dict[str, Any]:
    """The `path` of the move with what it `takes`, or in a slide where each tile goes."""
    profile = profile_of(position.game)
    made = profile.gesture(position, move)
    path, takes = (next(iter(made.get(key, [])), []) for key in ("paths", "takes"))
    return {"path": path, "takes": takes, "slides": profile.slides(position, move)}


def frames(start: Position, line: Iterable[Move | str]) -> list[dict[str, Any]]:
    """The position after each move, with that `move`."""
    found = []
    for text in line:
        move = start.move(text)
        found.append(frame(reached := start.play(move), (start, move)) | {"move": str(move)})
        start = reached
    return found
