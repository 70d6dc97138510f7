"""Between our moves and OpenSpiel's actions, in the games that both have."""

import itertools
import re
from collections.abc import Callable, Sequence
from typing import Any

from sparring.core import extras
from sparring.core.errors import SettingError
from sparring.core.position import Game, Move, Position

Text = Callable[[Any, int], str]

_LONGEST_GO = 2000
_LARGEST_TILE = 1 << 17
_TURNED = str.maketrans("abcdefgh12345678", "hgfedcba87654321")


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


class _Checkers(Bridge):
    """There each jump is an action, and the first side sits at the bottom."""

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
            found += super().actions(state, Move(0, f"{origin} {target}"))
            state.apply_action(found[-1])
        return found

    def reopened(self, position: Position) -> Position:
        return position.game.parse(position._without_history()) if position.over else position


class _Tiles(Bridge):
    def actions(self, state: Any, move: Move) -> list[int]:
        """OpenSpiel fails to list a slide that only merges a tile which the last slide made, but it plays it."""
        return super().actions(state, move) if state.is_chance_node() else [move._code]


def _written(state: Any, action: int) -> str:
    return str(state.action_to_string(state.current_player(), action)).lower()


def _tile_move(state: Any, action: int) -> str:
    if not state.is_chance_node():
        return _written(state, action)
    tile, row, col = map(int, re.findall(r"\d+", _written(state, action)))
    return f"{tile}@{'abcd'[col - 1]}{5 - row}"


def _jump(state: Any, action: int) -> str:
    squares = _written(state, action).translate(_TURNED)
    return f"{squares[:2]} {squares[2:]}"


def bridge_for(game: Game) -> Bridge:
    given: dict[str, Any] = game.settings
    board = game._rules.geometry
    match game.name if game._rules.__module__.startswith("sparring.") else None, given:
        case "tic-tac-toe", _ if board:
            return Bridge("tic_tac_toe", lambda _, action: board.name(action))
        case "connect-four", _:
            return Bridge("connect_four", lambda _, action: str(action + 1))
        case "four-in-a-row", {"players": 2, "gravity": False} if board:
            return Bridge("mnk", lambda _, action: board.name(action), m=given["cols"], n=given["rows"], k=given["k"])
        case "othello", {"players": 2}:
            return Bridge("othello", _written)
        case "go", {"players": 2}:
            sizes = {"board_size": given["size"], "komi": float(given["komi"]), "max_game_length": _LONGEST_GO}
            return Bridge("go", lambda state, action: _written(state, action)[2:], **sizes)
        case "sticks", {"players": 2} if given["take"] >= given["pile"]:
            piles = {"pile_sizes": f"{given['pile']};0", "is_misere": given["misere"]}
            return Bridge("nim", lambda state, action: re.findall(r"\d+", _written(state, action))[1], **piles)
        case "2048", {"rows": 4, "cols": 4, "evil": "off"}:
            return _Tiles("2048", _tile_move, max_tile=_LARGEST_TILE)
        case "draughts", {"variant": "english", "huffing": False}:
            return _Checkers("checkers", _jump)
    raise SettingError(
        f"OpenSpiel has no {game}. Both have 2048, and for two seats tic-tac-toe, connect-four, four-in-a-row without "
        "gravity, othello, go, English draughts, and sticks where a move may take the whole pile."
    )
