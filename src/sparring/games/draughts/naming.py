"""What players call squares and moves: `c3-d4` and `d4:f6` in Russian draughts, `11-15` and `15x22` in English."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sparring.core.language import tr
from sparring.games.draughts.squares import NAMES, NUMBERS, squares_of
from sparring.games.draughts.variants import BLACK, Variant


class Naming(NamedTuple):
    """Each square's name, and the sign that joins those of a capture."""

    names: Mapping[int, str]
    capture: str

    def route(self, squares: Iterable[int], *, captures: bool) -> str:
        return (self.capture if captures else "-").join(self.names[square] for square in squares)

    def each(self, bits: int) -> list[str]:
        return sorted((self.names[square] for square in squares_of(bits)), key=lambda name: (len(name), name))

    def listed(self, bits: int) -> str:
        """The squares' names, as a sentence has them."""
        *rest, last = self.each(bits)
        return tr("{rest} and {last}", rest=", ".join(rest), last=last) if rest else last


ALGEBRAIC = Naming(NAMES, ":")
NUMERIC = Naming({square: str(number) for square, number in NUMBERS.items()}, "x")


def naming_of(variant: Variant) -> Naming:
    """Where Black starts, as in English draughts and pool, players use numbers."""
    return NUMERIC if variant.first == BLACK else ALGEBRAIC
