"""What an agent thinks of each move of a position."""

from collections.abc import Sequence
from typing import NamedTuple

from sparring.core.agent import Entrant, MoveValue, optionally
from sparring.core.errors import AgentError, SettingError, SparringError
from sparring.core.position import Position


class Entry(NamedTuple):
    """A move, with the play that the agent expects from it on, and its reason if the agent gives one."""

    move: str
    value: float
    line: list[str]
    reason: str | None


def check_judge(judge: Entrant) -> None:
    if not hasattr(judge.agent, "analyse"):
        raise SettingError(f"{judge.name} puts no values on moves. Use one that does, such as best or mcts.")


def analysis(judge: Entrant, position: Position) -> list[Entry]:
    """The best move first."""
    return entries(judge, position, optionally(judge.agent, "analyse", position))


def entries(judge: Entrant, position: Position, ranked: Sequence[MoveValue]) -> list[Entry]:
    name, agent = judge
    try:
        values = [(position.move(move), float(value)) for move, value in ranked]
    except (SparringError, TypeError, ValueError) as error:
        raise AgentError(f"{name} gave a bad analysis. Return a list of (move, value), the best first.") from error
    return [
        Entry(
            str(move),
            value,
            [*map(str, optionally(agent, "line", position, move) or [move])],
            optionally(agent, "explain", position, move),
        )
        for move, value in values
    ]
