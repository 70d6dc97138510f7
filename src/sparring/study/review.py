"""Judges the moves of a game that has been played."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from sparring.core.agent import Entrant
from sparring.core.position import Game, Move, Position
from sparring.core.proof import Proof, as_fields
from sparring.games.tactics import WINNING
from sparring.search.levels import normalised
from sparring.study.analysis import analysis, proven
from sparring.study.mistakes import given_away, theme_of
from sparring.study.two_seats import has_two_seats
from sparring.table.status import seat_name
from sparring.util.language import capital, tr

MISTAKE, BLUNDER = 0.1, 0.25  # Of the point, given away by one move.
_EARLIEST_DRAW = 20  # Plies. Until then, an agent plays on unless it is losing.
_SLACK, _LOSING = 0.03, 0.15


class Judgement(NamedTuple):
    """`value` is what the mover could expect after its move, and `best` what it could have after `better`.

    For a marked move, `outcomes` has both in words where they are proven. In a game of two it also has a `theme`, and
    the moves that were `good`. `given_away` counts the men that it cost in a game that was lost already.
    """

    ply: int
    seat: int
    move: str
    value: float
    best: float
    better: list[str]
    mark: str
    outcomes: tuple[str | None, str | None] = None, None
    theme: str | None = None
    good: Sequence[str] = ()
    given_away: float = 0.0


def outcome(position: Position, proof: Proof | None) -> str | None:
    """Such as "White wins in 9". As players do, it counts one move for a turn of every seat."""
    if proof is None:
        return None
    if proof.result == "draw":
        return tr("Draw")
    game, wins = position.game, proof.result == "win"
    if not wins and game.seats > 2:
        return capital(tr("{seat} loses", seat=seat_name(game, position.turn)))
    seat = seat_name(game, position.turn if wins else 1 - position.turn)
    count = math.ceil(((proof.plies or 0) - (not wins)) / game.seats)
    return capital(tr("{seat} wins in {count}", seat=seat, count=count) if count > 0 else tr("{seat} wins", seat=seat))


def thoughts(judge: Entrant, position: Position) -> list[dict[str, object]]:
    """An analysis as the app shows it."""
    return [
        {"move": move, "value": value, "line": line, "reason": reason, "margin": margin}
        | as_fields(proof)
        | {"outcome": outcome(position, proof)}
        for move, value, line, reason, margin, proof in proven(judge, position, analysis(judge, position))
    ]


def judged(judge: Entrant, ply: int, position: Position, move: Move, *, prove: bool = True) -> Judgement:
    """The one judge of moves. With `prove`, a marked move gets its `outcomes`, which may take a search of their own."""
    best = (ranked := analysis(judge, position))[0]
    played = next((entry for entry in ranked if entry.move == move), best)
    lost, duel, given = _loss(position, best.value, played.value), has_two_seats(position.game), 0.0
    mark = "??" if lost >= BLUNDER else "?" if lost >= MISTAKE else ""
    good = [entry for entry in ranked if mark and _loss(position, best.value, entry.value) < MISTAKE]
    if duel and not mark and best.value <= 1 - WINNING:
        given, good = given_away(position, ranked, played)
        mark = "?" * bool(good)
    better = good[0] if good else best
    verdict = Judgement(ply, position.turn, str(move), played.value, best.value, better.line, mark)
    if duel and mark:
        theme = theme_of(position, best, played)
        verdict = verdict._replace(theme=theme, good=[entry.move for entry in good], given_away=given)
    if not (mark and prove):
        return verdict
    after, before = (outcome(position, entry.proof) for entry in proven(judge, position, [played, best]))
    return verdict._replace(outcomes=(after, before))


def _loss(position: Position, best: float, played: float) -> float:
    """A share of the range of scores or, where that has no end, of the points still to come."""
    shares = [normalised(position.game.rules, position.turn, value) for value in (best, played)]
    if shares[0] is not None and shares[1] is not None:
        return shares[0] - shares[1]
    now = position.scores[position.turn]
    return (best - played) / max(abs(best - now), abs(played - now), 1e-9)


def takes_draw(game: Game, plies: int, mover_value: float, movers_turn: bool) -> bool:
    """Whether the agents agree to a draw, given what the seat to move can expect and whether that is an agent's."""
    lead = (mover_value - 1 / game.seats) * (1 if movers_turn else -1)
    return lead <= (_SLACK if plies >= _EARLIEST_DRAW or game.rules.small else -_LOSING)
