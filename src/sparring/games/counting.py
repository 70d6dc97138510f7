"""Scoring by agreement: games such as Go, which people stop before the dead stones have been captured."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from sparring.util.language import tr, trn
from sparring.util.units import write_number


class Tally(NamedTuple):
    """One seat's points."""

    stones: int
    territory: int
    komi: float

    @property
    def total(self) -> float:
        return self.stones + self.territory + self.komi

    def __str__(self) -> str:
        terms = [
            trn("{count} stone", "{count} stones", self.stones),
            tr("{points} territory", points=self.territory),
            *([tr("{points} komi", points=write_number(self.komi, "g"))] if self.komi else []),
        ]
        return f"{' + '.join(terms).replace('+ -', '- ')} = {write_number(self.total, 'g')}"


class Count(NamedTuple):
    """The result with the stones on the `dead` cells taken off. The other fields go by seat."""

    dead: frozenset[int]
    territory: tuple[frozenset[int], ...]
    tallies: tuple[Tally, ...]
    scores: tuple[float, ...]

    def sums(self, names: Sequence[str]) -> str:
        return " ".join(f"{name}: {tally}." for name, tally in zip(names, self.tallies, strict=True))


class Counter(Protocol):
    """Counts one position. `dead` and `expected_scores` search, and the rest is quick."""

    def dead(self) -> frozenset[int]:
        """The cells of the stones that could not escape capture."""
        ...

    def expected_scores(self) -> tuple[float, ...]:
        """The score that each seat can expect if the game is played out."""
        ...

    def chain(self, cell: int) -> frozenset[int]:
        """The stones that live or die with the one on this cell, or none if it is empty."""
        ...

    def count(self, dead: frozenset[int]) -> Count: ...
