"""Between our moves and OpenSpiel's actions, in the games that both have."""

from collections.abc import Callable, Sequence
from typing import Any

from sparring.core.position import Move, Position
from sparring.util import extras

Text = Callable[[Any, int], str]


class Bridge:
    """`text` gives our notation for an action in a state."""

    def __init__(self, name: str, text: Text, **parameters: object) -> None:
        extras.require("openspiel")
        import pyspiel

        self.game, self._text = pyspiel.load_game(name, parameters), text
        self.start = self.game.new_initial_state

    def move(self, state: Any, position: Position, actions: Sequence[int]) -> Move | None:
        """The move that these actions make, or None if more must follow."""
        return position.move(self._text(state, actions[0]))

    def actions(self, state: Any, move: Move) -> list[int]:
        return [next(action for action in state.legal_actions() if self._text(state, action) == move)]

    def reopened(self, position: Position) -> Position:
        """The position, without a draw that only our rules know."""
        return position


def action_text(state: Any, action: int) -> str:
    return str(state.action_to_string(state.current_player(), action)).lower()
