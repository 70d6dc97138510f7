"""English draughts as OpenSpiel's `checkers`."""

import dataclasses
import itertools
import re
from collections.abc import Sequence
from typing import Any

from sparring.arena.outside.bridge import Bridge, action_text
from sparring.core.position import Move, Position

_TURNED = str.maketrans("abcdefgh12345678", "hgfedcba87654321")


class Checkers(Bridge):
    """There each jump is an action, and the first side sits at the bottom."""

    def __init__(self) -> None:
        super().__init__("checkers", _jump)

    def move(self, state: Any, position: Position, actions: Sequence[int]) -> Move | None:
        state, mover, squares = state.clone(), state.current_player(), list[str]()
        for action in actions:
            squares += (jump := self._text(state, action).split())[bool(squares) :]
            state.apply_action(action)
        goes_on = state.current_player() == mover and self._text(state, state.legal_actions()[0]).startswith(jump[1])
        return None if goes_on else position.move("-".join(squares))

    def actions(self, state: Any, move: Move) -> list[int]:
        state, found = state.clone(), []
        for origin, target in itertools.pairwise(re.split("[-:]", str(move))):
            found += super().actions(state, dataclasses.replace(move, _text=f"{origin} {target}"))
            state.apply_action(found[-1])
        return found

    def reopened(self, position: Position) -> Position:
        return position.game.parse(position._without_history()) if position.over else position


def _jump(state: Any, action: int) -> str:
    squares = action_text(state, action).translate(_TURNED)
    return f"{squares[:2]} {squares[2:]}"
