"""The games that a coach's tools are for."""

import functools
import random

from sparring.core.position import Game
from sparring.core.rules import CHANCE
from sparring.games.registry import is_built_in
from sparring.util.errors import SettingError
from sparring.util.language import tr

_WATCHED_PLIES = 200


def has_two_seats(game: Game) -> bool:
    """Whether two play each other for one point."""
    return game.seats == 2 and game.rules._shares_point


def check_two_seats(game: Game) -> None:
    if not has_two_seats(game):
        raise SettingError(
            tr("This is for games in which two play to win, and {game} is not one. Choose another.", game=game)
        )


def check_no_chance(game: Game) -> None:
    check_two_seats(game)
    if has_chance(game):
        raise SettingError(tr("Chance has a say in {game}, so no move wins by force. Choose another game.", game=game))


@functools.lru_cache(64)
def has_chance(game: Game) -> bool:
    """As far as one random game shows. No built-in game of two has any."""
    position, chance = game.start(), random.Random(0)
    for _ in range(0 if is_built_in(game) else _WATCHED_PLIES):
        if position.over or position.turn == CHANCE:
            break
        position = position.play(chance.choice(position.moves()))
    return position.turn == CHANCE
