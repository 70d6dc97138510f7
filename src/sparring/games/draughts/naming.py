"""What players call squares and moves: `c3-d4` and `d4:f6` in Russian draughts, `11-15` and `15x22` in others."""

import functools
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sparring.games.draughts.squares import Squares, squares_of
from sparring.games.draughts.variants import BLACK, Variant
from sparring.util.language import tr


class Naming(NamedTuple):
    """Each square's name, and the sign that joins those of a capture."""

    names: Mapping[int, str]
    capture: str

    @property
    def numeric(self) -> bool:
        return self.capture == "x"

    def route(self, squares: Iterable[int], *, captures: bool) -> str:
        return (self.capture if captures else "-").join(self.names[square] for square in squares)

    def each(self, bits: int) -> list[str]:
        return sorted((self.names[square] for square in squares_of(bits)), key=lambda name: (len(name), name))

    def listed(self, bits: int) -> str:
        """The squares' names, as a sentence has them."""
        *rest, last = self.each(bits)
        return tr("{rest} and {last}", rest=", ".join(rest), last=last) if rest else last


@functools.cache
def naming_on(squares: Squares, *, numeric: bool) -> Naming:
    return (
        Naming({at: str(number) for at, number in squares.numbers.items()}, "x")
        if numeric
        else Naming(squares.names, ":")
    )


def naming_of(variant: Variant) -> Naming:
    """As its players see it. They use numbers on 10x10, and where Black starts, as in English draughts and pool."""
    return naming_on(variant.squares, numeric=variant.squares.large or variant.first == BLACK)


def stored_naming(variant: Variant) -> Naming:
    """As programs and records get it, which is the same in all variants of one board."""
    return naming_on(variant.squares, numeric=variant.squares.large)
