"""2048 as OpenSpiel has it."""

import re
from typing import Any

from sparring.arena.outside.bridge import Bridge, action_text
from sparring.core.position import Move

_LARGEST_TILE = 1 << 17


class TileBridge(Bridge):
    def __init__(self) -> None:
        super().__init__("2048", _tile_move, max_tile=_LARGEST_TILE)

    def actions(self, state: Any, move: Move) -> list[int]:
        """OpenSpiel fails to list a slide that only merges a tile which the last slide made, but it plays it."""
        return super().actions(state, move) if state.is_chance_node() else [move._code]


def _tile_move(state: Any, action: int) -> str:
    if not state.is_chance_node():
        return action_text(state, action)
    tile, row, col = map(int, re.findall(r"\d+", action_text(state, action)))
    return f"{tile}@{'abcd'[col - 1]}{5 - row}"
