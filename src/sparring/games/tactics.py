"""What a coach knows of a game: which puzzles are worth setting, where they end, and what they are about."""

from collections.abc import Sequence

from sparring.core.agent import MoveValue
from sparring.core.position import Game, Move, Position
from sparring.util.language import mark, tr

WINNING = 0.75  # A value from which a win is likelier than a draw.
NODES_A_SECOND = 5_000_000  # The engine is limited by its nodes, so that a seed finds the same puzzles on any machine.

THEMES = {
    "sacrifice": mark("sacrifice"),
    "long capture": mark("long capture"),
    "breakthrough": mark("breakthrough"),
    "trapped king": mark("trapped king"),
    "blockade": mark("blockade"),
    "attack": mark("attack"),
    "hanging piece": mark("hanging piece"),
    "double threat": mark("double threat"),
    "forcing moves": mark("forcing moves"),
    "quiet move": mark("quiet move"),
    "corner": mark("corner"),
    "forced pass": mark("forced pass"),
    "ending": mark("ending"),
    "only move": mark("only move"),
    "missed win": mark("missed win"),
    "missed threat": mark("missed threat"),
    "weak position": mark("weak position"),
}

Line = Sequence[Move | str]


def theme_name(theme: str) -> str:
    return tr(THEMES.get(theme, theme))


def positions_of(start: Position, line: Line) -> list[Position]:
    """The start, and the position after each move."""
    found = [start]
    for move in line:
        found.append(found[-1].play(move))
    return found


def has_won(position: Position, seat: int) -> bool:
    return position.over and position.scores[seat] > position.scores[1 - seat]


def wins_at_once(position: Position) -> bool:
    return any(has_won(position.play(move), position.turn) for move in position.moves())


def wins_next(position: Position, seat: int) -> bool:
    """Whether the seat wins with its next move, whatever the other side does now."""
    replies = (position.play(move) for move in position.moves())
    return all(has_won(one, seat) or (one.turn == seat and wins_at_once(one)) for one in replies)


class Tactics:
    """The default, for any game of two seats. With `exact`, a puzzle rests on solved values and never on estimates."""

    exact = False

    def __init__(self, game: Game) -> None:
        self.game = game

    def judge(self, seconds: float, *, screening: bool = False) -> str:
        """The agent that looks for puzzles. One that is only `screening` need not be right."""
        return f"best:time={seconds:g}"

    def suits(self, position: Position) -> bool:
        """Whether a puzzle may begin here. This is asked before any search."""
        return len(position.moves()) > 1 and not wins_at_once(position)

    def is_trivial(self, start: Position, line: Line) -> bool:
        """Whether the solution is no more than the one move that does not lose at once."""
        others = (start.play(move) for move in start.moves() if move != line[0])
        return len(line) == 1 and all(one.over or wins_at_once(one) for one in others)

    def has_gained(self, start: Position, position: Position) -> bool:
        """Whether the gain is plain, once the solver has moved."""
        return position.over or wins_next(position, start.turn)

    def is_safe(self, start: Position, position: Position, ranked: Sequence[MoveValue]) -> bool:
        """Whether the gain is plain at a turn where the solver has several ways to win."""
        return 2 * sum(value >= WINNING for _, value in ranked) > len(ranked)

    def themes(self, start: Position, line: Line) -> list[str]:
        """What the side to move achieves by a line, as keys of `THEMES`, the most telling first."""
        return []

    def material(self, position: Position, seat: int) -> float:
        """The seat's lead in pieces once the captures that are due have been made, in a game where that counts."""
        return 0.0
