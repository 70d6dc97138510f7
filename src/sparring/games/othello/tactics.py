"""Puzzles in Othello: endings that are solved exactly."""

from sparring.core.position import Position
from sparring.games.othello.rules import CORNERS, all_discs, count
from sparring.games.tactics import NODES_A_SECOND, Line, Tactics, positions_of

_EMPTY_CELLS = range(5, 13)


class OthelloTactics(Tactics):
    exact = True

    def judge(self, seconds: float, *, screening: bool = False) -> str:
        return f"best:sims={round(seconds * NODES_A_SECOND)}"

    def suits(self, position: Position) -> bool:
        return count(~all_discs(position._state)) in _EMPTY_CELLS and len(position.moves()) > 2

    def is_trivial(self, start: Position, line: Line) -> bool:
        return len(line) == 1

    def has_gained(self, start: Position, position: Position) -> bool:
        return count(~all_discs(position._state)) <= 1 or position.over

    def themes(self, start: Position, line: Line) -> list[str]:
        final, seat = positions_of(start, line)[-1]._state, start.turn
        free = CORNERS & ~all_discs(start._state)
        found = {
            "sacrifice": count(final[1 - seat] & free),
            "corner": count(final[seat] & free),
            "forced pass": "pass" in line[1::2],
            "ending": count(~all_discs(start._state)) <= _EMPTY_CELLS[-1],
        }
        return [theme for theme, holds in found.items() if holds]
