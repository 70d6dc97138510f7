"""What a few random games show about a game: its length, its size and the range of its features."""

import functools
import math
import random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.geometry import Geometry
from sparring.core.position import Game
from sparring.core.rules import Rules

HIGHEST_CAP = 1023
_HEADROOM = 1.25  # Over the highest value that random games reached, for a feature with no declared range.
_GAMES, _PLIES = 40, 600  # It stops at the first.


class Sizing(NamedTuple):
    decisions: float  # In an average game.
    digits: float  # Of the number of possible games, roughly.
    novelty: float  # The share of decisions made in a position not met before.
    features: NDArray[np.int64]  # (decisions + 1, features)
    points: float  # The size of the largest score, in an average game.


@functools.cache
def size_up(game: Game) -> Sizing:
    rules, rng, seen = game.rules, random.Random(0), set[int]()
    features = np.zeros(len(rules.feature_ranges), np.int64)
    sample, games, decisions, digits, points = [features.copy()], 0, 0, 0.0, 0.0
    while games < _GAMES and decisions < _PLIES:
        position, games = game.start(), games + 1
        for _ in range(min(rules.max_plies, 10 * _PLIES)):
            if position.over:
                break
            if position.turn >= 0:
                rules.features(position._state, position.turn, features)
                sample.append(features.copy())
                decisions += 1
                digits += math.log10(len(position.moves()))
                seen.add(rules.key(position._state))
            position = position.play(rng.choice(position.moves()))
        points += max(map(abs, position.scores))
    return Sizing(decisions / games, digits / games, len(seen) / max(decisions, 1), np.array(sample), points / games)


def board_of(rules: Rules) -> Geometry | None:
    """The geometry, if the first features are its cells."""
    board = rules.geometry
    if board is None or len(rules.feature_ranges) < board.rows * board.cols:
        return None
    if type(rules).features is Rules.features:
        return board if type(rules).cells is Rules.cells else None
    return board if len(set(rules.feature_ranges[: board.rows * board.cols])) == 1 and min(board[:2]) > 1 else None


def feature_caps(game: Game) -> NDArray[np.int32]:
    """The highest value of each feature that a network tells apart. Features that mirror each other have the same."""
    rules, board = game.rules, board_of(game.rules)
    caps = np.array(rules.feature_ranges) - 1
    if type(rules).feature_ranges is Rules.feature_ranges:
        seen = size_up(game).features
        caps = np.minimum(caps, np.ceil(_HEADROOM * seen.max(axis=0)))
        if board:
            # Values without a look are kept apart too. The highest of them, such as the byte of -1, counts as the cap.
            below_highest = np.unique(seen[:, : board.rows * board.cols])[:-1]
            caps[: board.rows * board.cols] = max(len(board.looks) - 1, below_highest.max(initial=-1) + 1)
    caps = np.max([caps[list(symmetry.features)] for symmetry in rules.symmetries], axis=0)
    return np.array(np.minimum(caps, HIGHEST_CAP), np.int32)
