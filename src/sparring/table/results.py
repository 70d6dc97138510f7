"""How a game at a table came out, which can differ from what its last position says."""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from sparring.core.position import Position
from sparring.core.rules import Rules, has_winners

Cause = Literal["resigned", "time"]
Scores = tuple[float, ...]


class Verdict(NamedTuple):
    """How a game ended that the rules did not end. `seat` is the one that lost it so, or that called it off."""

    reason: Cause | Literal["agreed", "forfeit", "aborted"]
    seat: int | None


class Departure(NamedTuple):
    """A person who left a game that the others went on with."""

    reason: Cause
    seat: int


class Result(NamedTuple):
    """It has no `scores` while the game is unfinished, or if that was called off. `dead` has the dead stones' cells."""

    scores: Scores | None = None
    verdict: Verdict | None = None
    departures: tuple[Departure, ...] = ()
    dead: frozenset[int] = frozenset()

    @property
    def final(self) -> bool:
        return self.scores is not None or self.verdict is not None

    @property
    def gone(self) -> set[int]:
        return {departure.seat for departure in self.departures}

    @property
    def winners(self) -> list[int] | None:
        """None if nobody has won: a stand-in has, or there are no scores. In a draw, the list is empty."""
        stayed = {seat: score for seat, score in enumerate(self.scores or ()) if seat not in self.gone}
        if not stayed or (self.departures and not any(stayed.values())):
            return None
        top = [seat for seat, score in stayed.items() if score == max(stayed.values())]
        return top if len(top) < len(stayed) else []

    def ended(self, rules: Rules, scores: Sequence[float], verdict: Verdict | None = None) -> "Result":
        """Whoever left scores nothing. Their part of a shared point goes to those that they would share it with."""
        if not self.departures:
            return self._replace(scores=tuple(scores), verdict=verdict)
        lowest = rules.score_range[0]
        nothing = float(lowest) if math.isfinite(lowest) else min(0.0, *scores)
        kept = [nothing if seat in self.gone else score for seat, score in enumerate(scores)]
        scale = sum(scores) / sum(kept) if rules._shares_point and any(kept) else 1.0
        return self._replace(scores=tuple(scale * score for score in kept), verdict=verdict)

    def without(self, position: Position, reason: Cause, seat: int) -> "Result":
        """The game goes on if two seats remain. The last one takes the point, or in a game for points those stand."""
        rules = position.game.rules
        rest = set(range(rules.seats)) - self.gone - {seat}
        if len(rest) > 1:
            return self._replace(departures=(*self.departures, Departure(reason, seat)))
        wins = has_winners(rules) and rules._shares_point
        scores = [float(one in rest) for one in range(rules.seats)] if wins else position.scores
        return self.ended(rules, scores, Verdict(reason, seat))
