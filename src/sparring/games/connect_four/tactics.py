"""Puzzles in Connect Four: solved exactly, and ending in a threat that cannot be met."""

from collections.abc import Sequence

from sparring.core.agent import MoveValue
from sparring.core.position import Position
from sparring.games.connect_four.rules import PLAYED, landing_cells, winning_cells
from sparring.games.tactics import NODES_A_SECOND, Line, Tactics, positions_of, wins_next

_FEWEST_STONES = 16  # With fewer, an exact search takes too long.


class ConnectFourTactics(Tactics):
    exact = True

    def judge(self, seconds: float, *, screening: bool = False) -> str:
        return f"best:sims={round(seconds * NODES_A_SECOND)}"

    def suits(self, position: Position) -> bool:
        return position._state[PLAYED] >= _FEWEST_STONES and super().suits(position)

    def is_safe(self, start: Position, position: Position, ranked: Sequence[MoveValue]) -> bool:
        return False

    def themes(self, start: Position, line: Line) -> list[str]:
        reached = positions_of(start, line)[1::2]
        threats = [bool(winning_cells(int(one._state[start.turn])) & landing_cells(one._state)) for one in reached]
        pairs = zip(reached, threats, strict=True)
        found = {
            "double threat": any(threat and not one.over and wins_next(one, start.turn) for one, threat in pairs),
            "forcing moves": len(threats) > 1 and all(threats),
            "quiet move": not threats[0],
        }
        return [theme for theme, holds in found.items() if holds]
