"""Agents that do not search."""

from sparring.core import randomness
from sparring.core.agent import MoveValue, choices
from sparring.core.position import Move, Position


class First:
    """Plays the first legal move."""

    def choose(self, position: Position) -> Move:
        return choices(position)[0]

    def spawn(self) -> "First":
        return self


class Random:
    """Plays each legal move equally often."""

    def __init__(self, seed: int = 0) -> None:
        self.reset(seed)

    def reset(self, seed: int) -> None:
        self._stream = randomness.stream(seed)

    def choose(self, position: Position) -> Move:
        return self._any(choices(position))

    def spawn(self) -> "Random":
        return type(self)()

    def _any(self, moves: list[Move]) -> Move:
        return moves[randomness.below(self._stream, len(moves))]


class Greedy(Random):
    """Takes an immediate win, or in a game for points the most points at once. Otherwise plays at random."""

    def choose(self, position: Position) -> Move:
        ranked = self.analyse(position)
        return self._any([move for move, value in ranked if value == ranked[0].value])

    def analyse(self, position: Position) -> list[MoveValue]:
        values = [MoveValue(move, position.play(move).scores[position.turn]) for move in choices(position)]
        return sorted(values, key=lambda entry: -entry.value)
