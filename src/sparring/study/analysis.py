"""What an agent thinks of each move of a position."""

import itertools
import math
from collections.abc import Sequence
from numbers import Integral, Real
from typing import NamedTuple, get_args

from sparring.core.agent import Entrant, MoveValue, optionally
from sparring.core.position import Move, Position
from sparring.core.proof import Proof, Result, haste
from sparring.util.errors import AgentError, SettingError, SparringError


class Entry(NamedTuple):
    """A move, with the play that the agent expects from it on, and its reason if the agent gives one."""

    move: str
    value: float
    line: list[str]
    reason: str | None
    margin: float | None = None  # The mover's final lead, such as the disc difference.
    proof: Proof | None = None  # Only `proven` looks for one, since a distance may take a search of its own.


def check_judge(judge: Entrant) -> None:
    if not hasattr(judge.agent, "analyse"):
        raise SettingError(f"{judge.name} puts no values on moves. Use one that does, such as best or mcts.")


def analysis(judge: Entrant, position: Position) -> list[Entry]:
    """The best move first."""
    return entries(judge, position, optionally(judge.agent, "analyse", position))


def proven(judge: Entrant, position: Position, ranked: Sequence[Entry]) -> list[Entry]:
    """These entries of the judge's last analysis, with their proofs. Of equal values, the soonest win leads."""
    found = [entry._replace(proof=_proof(judge, position, entry.move)) for entry in ranked]
    runs = itertools.groupby(found, key=lambda entry: entry.value)
    return [entry for _, run in runs for entry in sorted(run, key=lambda entry: haste(entry.proof))]


def _proof(judge: Entrant, position: Position, move: str) -> Proof | None:
    match optionally(judge.agent, "proof", position, position.move(move)):
        case None:
            return None
        case (result, None) if result in get_args(Result):
            return Proof(result)
        case (result, Integral() as plies) if result in get_args(Result) and int(plies) > 0:
            return Proof(result, int(plies))
    raise AgentError(f'{judge.name} gave a bad proof. Return None, or one such as Proof("win", 9) or Proof("draw").')


def _margin(judge: Entrant, position: Position, move: Move) -> float | None:
    lead = optionally(judge.agent, "expected_margin", position, move)
    if lead is not None and not (isinstance(lead, Real) and math.isfinite(lead)):
        raise AgentError(f"{judge.name} gave a bad margin. Return None, or a number.")
    return None if lead is None else float(lead)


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
            _margin(judge, position, move),
        )
        for move, value in values
    ]
