"""What a few random games show about a game: its length, its size and the range of its features."""

import functools
import math
import random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Game

_GAMES, _PLIES = 40, 600  # It stops at the first.


class Sizing(NamedTuple):
    decisions: float  # In an average game.
    digits: float  # Of the number of possible games, roughly.
    novelty: float  # The share of decisions made in a position not met before.
    highest: NDArray[np.int64]  # Of each feature.


@functools.cache
def size_up(game: Game) -> Sizing:
    rules, chance, seen = game._rules, random.Random(0), set[int]()
    features = np.zeros(len(rules.feature_ranges), np.int64)
    highest, games, decisions, digits = features.copy(), 0, 0, 0.0
    while games < _GAMES and decisions < _PLIES:
        position, games = game.start(), games + 1
        for _ in range(min(rules.max_plies, 10 * _PLIES)):
            if position.over:
                break
            if position.turn >= 0:
                rules.features(position._state, position.turn, features)
                highest, decisions = np.maximum(highest, features), decisions + 1
                digits += math.log10(len(position.moves()))
                seen.add(rules.key(position._state))
            position = position.play(chance.choice(position.moves()))
    return Sizing(decisions / games, digits / games, len(seen) / max(decisions, 1), highest)
