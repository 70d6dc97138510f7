"""Opponents that a person can beat: a strong agent's values, followed with deliberate mistakes."""

import math
from collections.abc import Sequence

from sparring.core.agent import Agent, MoveValue, choices, optionally
from sparring.core.position import Move, Position
from sparring.core.random import stream, uniform
from sparring.core.rules import Rules

_SURE = 0.01  # A chance nearer than this to 0 or 1 counts as a logit of its own, so that slips stay possible.
_POINTS_SPREAD = 3.0  # Where scores have no range, the best and the worst move lie this many logits apart.
_NEAR, _NEAR_IF_SOLVED = 0.04, 0.25  # An adaptive opponent draws among the moves about this near to its aim.
_MARGIN = 0.3  # It keeps this share of a full lead, since a search overrates the moves that it has hardly tried.
_PATIENCE = 4.0  # The points that it hands back before it plays to win.


def normalised(rules: Rules, seat: int, value: float) -> float | None:
    """A value as a share of the seat's range, if that is finite."""
    low, high = rules.seat_range(seat)
    return (value - low) / (high - low) if math.isfinite(high - low) and high > low else None


class _Sampler:
    """Draws a move by lot, with odds that come from the strong agent's values."""

    def __init__(self, agent: Agent) -> None:
        self._agent, self._stream = agent, stream(0)

    def reset(self, seed: int) -> None:
        self._stream = stream(seed)
        optionally(self._agent, "reset", seed)

    def prepare(self) -> None:
        optionally(self._agent, "prepare")

    def release(self) -> None:
        optionally(self._agent, "release")

    def observe(self, position: Position, move: Move) -> None:
        optionally(self._agent, "observe", position, move)

    def analyse(self, position: Position) -> list[MoveValue]:
        return list(optionally(self._agent, "analyse", position))

    def proof(self, position: Position, move: Move) -> object:
        return optionally(self._agent, "proof", position, move)

    def expected_margin(self, position: Position, move: Move) -> object:
        return optionally(self._agent, "expected_margin", position, move)

    def line(self, position: Position, move: Move) -> list[Move]:
        return list(optionally(self._agent, "line", position, move) or [move])

    def _ranked(self, position: Position) -> list[MoveValue]:
        """By what the agent plays for. With several seats, that makes one that has lost still block."""
        return list(optionally(self._agent, "utilities", position) or self.analyse(position))

    def _draw(self, logits: Sequence[float]) -> int:
        odds = [math.exp(logit - max(logits)) for logit in logits]
        spot = sum(odds) * uniform(self._stream)
        for index, share in enumerate(odds):
            spot -= share
            if spot < 0:
                return index
        return 0


class Careless(_Sampler):
    """Softmax sampling. A move that is `temperature` logits worse than another is played e times less often."""

    def __init__(self, agent: Agent, temperature: float) -> None:
        super().__init__(agent)
        self._temperature = temperature

    def spawn(self) -> "Careless":
        return Careless(optionally(self._agent, "spawn"), self._temperature)

    def choose(self, position: Position) -> Move:
        if len(moves := choices(position)) == 1:
            return moves[0]
        ranked = self._ranked(position)
        logits = _logits(position, [value for _, value in ranked])
        # Among moves that all win for certain, only the first is sure to make progress.
        if logits[0] >= _logit(1.0) and position.game.rules._shares_point and not position.game.rules.small:
            logits[0] += self._temperature * math.log(logits.count(logits[0]))
        return ranked[self._draw([logit / self._temperature for logit in logits])].move


class Adaptive(_Sampler):
    """Plays the move that leaves the game level, and its best when it is behind.

    Its aim rises with each advantage that it hands back, so that whoever keeps erring does lose in the end.
    """

    _given = _kept = 0.0

    def reset(self, seed: int) -> None:
        super().reset(seed)
        self._given = self._kept = 0.0

    def spawn(self) -> "Adaptive":
        return Adaptive(optionally(self._agent, "spawn"))

    def choose(self, position: Position) -> Move:
        if len(moves := choices(position)) == 1:
            return moves[0]
        ranked, rules = self._ranked(position), position.game.rules
        shares = [normalised(rules, position.turn, value) or 0.0 for _, value in ranked]
        fair = 1 / rules.seats if rules._shares_point else 0.5
        aim = fair + (1 - fair) * ((self._given / _PATIENCE) ** 2 + (0 if rules.small else _MARGIN))
        # A solved game has no small concessions, so there it draws lots only once for each win that it is offered.
        near, enough = (_NEAR_IF_SOLVED, max(aim, self._kept)) if rules.small else (_NEAR, aim)
        pick = 0 if shares[0] <= enough else self._draw([-abs(share - aim) / near for share in shares])
        self._given, self._kept = self._given + shares[0] - shares[pick], shares[pick]
        return ranked[pick].move


def _logit(share: float) -> float:
    share = min(max(share, _SURE), 1 - _SURE)
    return math.log(share / (1 - share))


def _logits(position: Position, values: Sequence[float]) -> list[float]:
    shares = [normalised(position.game.rules, position.turn, value) for value in values]
    if None in shares:
        return [_POINTS_SPREAD * (value - max(values)) / (max(values) - min(values) or 1) for value in values]
    return [_logit(share or 0.0) for share in shares]
