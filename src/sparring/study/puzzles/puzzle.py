"""A puzzle, and how hard it is."""

import math
import random
from collections.abc import Sequence
from typing import NamedTuple

from sparring.core.position import Game, Position
from sparring.games.registry import profile_of
from sparring.games.tactics import THEMES, Line, positions_of, theme_name
from sparring.table.status import seat_name
from sparring.util.errors import unknown
from sparring.util.language import capital, tr

_BASE, _A_HALVING, _A_PLY, _HARDEST = 500, 90, 50, 2600
_NEAR = 60  # In points of rating.


class Puzzle(NamedTuple):
    """`solution` has both sides' moves, the solver's first and last.

    A pupil's own mistake is a puzzle of one move, which need not win, and which `also` lists other good moves for.
    """

    position: str
    solution: Sequence[str]
    themes: Sequence[str]
    rating: int
    source: str = ""
    also: Sequence[str] | None = None

    def as_fields(self) -> dict[str, object]:
        return {key: value for key, value in self._asdict().items() if value not in ("", None)}

    def task(self, game: Game) -> str:
        seat = seat_name(game, game.parse(self.position).turn)
        if self.also is None:
            return capital(tr("{seat} to move and win.", seat=seat))
        return capital(tr("{seat} to move. Find a better move than the one in your game.", seat=seat))


def new_puzzle(start: Position, line: Line, source: str = "") -> Puzzle:
    themes = profile_of(start.game).tactics.themes(start, line) or ["only move"]
    return Puzzle(start._without_history(), [*map(str, line)], themes, estimated_rating(start, line), source)


def estimated_rating(start: Position, line: Line) -> int:
    """On the Elo scale, by how unlikely a guesser is to find the solution, and by how far one must look."""
    turns = [position for position in positions_of(start, line)[:-1] if position.turn == start.turn]
    halvings = sum(math.log2(len(position.moves())) for position in turns)
    return min(round(round(_BASE + _A_HALVING * halvings + _A_PLY * len(line)), -1), _HARDEST)


def known_theme(text: str) -> str:
    """A theme's key, from that or from its name in the user's language."""
    keys = {name: theme for theme in THEMES for name in (theme, theme_name(theme))}
    if (name := " ".join(text.lower().replace("-", " ").split())) not in keys:
        raise unknown("theme", text, THEMES)
    return keys[name]


def choose(
    puzzles: Sequence[Puzzle], count: int, theme: str | None, rating: int | None, chance: random.Random
) -> list[Puzzle]:
    """Some at random, near the rating if there is one, and the easiest first. If all are wanted, in their order."""
    fitting = [one for one in puzzles if not theme or theme in one.themes]
    if len(fitting) <= count:
        return fitting
    fitting.sort(key=lambda one: abs(chance.gauss(0, _NEAR) + (0 if rating is None else one.rating - rating)))
    return sorted(fitting[:count], key=lambda one: one.rating)
