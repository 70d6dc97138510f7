"""Judges the moves of a game that has been played."""

from typing import NamedTuple

from sparring.catalog.analysis import Entry
from sparring.catalog.annotation import BLUNDER, MISTAKE
from sparring.core.position import Game, Move, Position
from sparring.search.levels import chance

_EARLIEST_DRAW = 20  # Plies. Until then, an agent plays on unless it is losing.
_SLACK, _LOSING = 0.03, 0.15


class Judgement(NamedTuple):
    """`value` is what the mover could expect after its move, and `best` what it could have after `better`."""

    ply: int
    seat: int
    move: str
    value: float
    best: float
    better: list[str]
    mark: str


def judged(ply: int, position: Position, move: Move, ranked: list[Entry]) -> Judgement:
    best = ranked[0]
    played = next((entry for entry in ranked if entry.move == move), best)
    lost = _loss(position, best.value, played.value)
    mark = "??" if lost >= BLUNDER else "?" if lost >= MISTAKE else ""
    return Judgement(ply, position.turn, str(move), played.value, best.value, best.line, mark)


def _loss(position: Position, best: float, played: float) -> float:
    """A share of the range of scores or, where that has no end, of the points still to come."""
    shares = [chance(position.game._rules, position.turn, value) for value in (best, played)]
    if shares[0] is not None and shares[1] is not None:
        return shares[0] - shares[1]
    now = position.scores[position.turn]
    return (best - played) / max(abs(best - now), abs(played - now), 1e-9)


def takes_draw(game: Game, plies: int, mover_value: float, movers_turn: bool) -> bool:
    """Whether the agents agree to a draw, given what the seat to move can expect and whether that is an agent's."""
    lead = (mover_value - 1 / game.seats) * (1 if movers_turn else -1)
    return lead <= (_SLACK if plies >= _EARLIEST_DRAW or game._rules.small else -_LOSING)
