"""Rounds a stored network's weights to steps so coarse that most of a large table compresses to almost nothing."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.formats.agent_file import AgentFile, damaged
from sparring.games.tiles.rules import Game2048, Game2584
from sparring.games.tiles.training import storage
from sparring.learn.quantisation import CHUNK, weight_arrays
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.util.memory import aligned, check_budget
from sparring.util.settings import build, split_name

_STEPS_IN_A_WEIGHT = 48  # In the mean distance that a weight has moved.
_LARGE = 1 << 20  # Weights. A smaller table has little to gain, and may be nearly exact.


def compacted(file: AgentFile) -> tuple[dict[str, Any], Mapping[str, NDArray[Any]]]:
    name, given = split_name(file.header.game)
    try:
        rules = build(Game2048 if name == Game2048.name else Game2584, name, given)
    except SettingError as error:
        raise damaged(file.path, tr("its game is impossible")) from error
    settings = storage.stored_settings(rules, file)
    if settings.prune:
        return file.header.settings, file.arrays
    check_budget(4 * settings.weights)
    storage.read_weights(rules, file, settings, weights := aligned((settings.weights,), np.float32))
    step = _mean_move(weights, settings.first_weight(rules)) / _STEPS_IN_A_WEIGHT if weights.size > _LARGE else 0.0
    return file.header.settings | {"compact": True}, weight_arrays(weights, weights[:0], True, step)


def _mean_move(weights: NDArray[np.float32], start: float) -> float:
    """Of the weights that have left their `start`."""
    total, count = 0.0, 0
    for first in range(0, weights.size, CHUNK):
        moves = np.abs(weights[first : first + CHUNK] - np.float32(start))
        total, count = total + float(moves.sum(dtype=np.float64)), count + int(np.count_nonzero(moves))
    return total / max(count, 1)
