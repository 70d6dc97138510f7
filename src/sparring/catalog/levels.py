"""How much each level thinks, and how carefully it plays."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from sparring.core.agent import Agent
from sparring.core.position import Game, Position
from sparring.core.rules import CHANCE, has_winners
from sparring.games.profile import Effort
from sparring.games.registry import profile_of
from sparring.search.baselines import Random
from sparring.search.levels import Adaptive, Careless, normalised
from sparring.util.errors import SettingError
from sparring.util.language import tr

Best = Callable[[Game, Mapping[str, object]], Agent]


class _Level(NamedTuple):
    temperature: float
    if_solved: float  # Exact values are all or nothing, so they need more.
    effort: Effort


_BETWEEN = {
    "level-2": _Level(2.5, 12, Effort(20, 2)),
    "level-3": _Level(1.2, 6.5, Effort(60, 2)),
    "level-4": _Level(0.6, 4.2, Effort(200, 3)),
    "level-5": _Level(0.3, 3, Effort(1000, 4)),
    "level-6": _Level(0.1, 2.2, Effort(5000, 7)),
}
_ADAPTIVE = Effort(3000, 7)
LEVELS = ("level-1", *_BETWEEN, "level-7")
ADAPTIVE = "adaptive"


def can_adapt(game: Game) -> bool:
    return has_winners(game.rules) and normalised(game.rules, 0, 0) is not None


def level(name: str, game: Game, best: Best) -> Agent:
    if name == ADAPTIVE:
        if not can_adapt(game):
            raise SettingError(tr("{game} is played for points, so no game is close. Choose a level.", game=game.name))
        return Adaptive(best(game, profile_of(game).limits(_ADAPTIVE)))
    if name not in _BETWEEN:
        return Random() if name == LEVELS[0] else best(game, {})
    chosen = _BETWEEN[name]
    if game.rules.small and can_adapt(game):
        return Careless(best(game, {}), chosen.if_solved)
    # Where there are many moves, each is a chance to slip, and a search's values lie close together.
    crowding = max(1.0, len(first_choice(game).moves()) / 8) ** 0.5
    return Careless(best(game, profile_of(game).limits(chosen.effort)), chosen.temperature / crowding)


def first_choice(game: Game) -> Position:
    """A position in which a seat makes the game's first move."""
    position = game.start()
    while position.turn == CHANCE:
        position = position.play(position.moves()[0])
    return position
