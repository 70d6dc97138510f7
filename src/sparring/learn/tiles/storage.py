"""An n-tuple network's arrays in an agent file."""

import weakref
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.errors import SettingError
from sparring.core.memory import aligned
from sparring.core.position import Game
from sparring.core.settings import build
from sparring.formats.agent_file import AgentFile, damaged
from sparring.games.tiles.rules import Tiles
from sparring.learn.tiles.kernel import Tables
from sparring.learn.tiles.settings import Settings, read
from sparring.search.tiles.expectimax import Expectimax, ExpectimaxSettings
from sparring.search.tiles.network import PAGE, Weights

_CHUNK = 1 << 20
_LARGEST_STEP = np.iinfo(np.int16).max
_LARGEST_WEIGHT = 1e30  # So that no sum of weights overflows.

# Agents made from the same file, such as a player and its evil twin, share its weights.
_in_use: weakref.WeakValueDictionary[str, Weights] = weakref.WeakValueDictionary()


def to_arrays(settings: Settings, tables: Tables) -> dict[str, NDArray[Any]]:
    if not settings.compact:
        return {"weights": tables.weights} | ({"errors": tables.errors} if tables.errors.size else {})
    scale = max(float(tables.weights.max()), -float(tables.weights.min()), 1e-6) / _LARGEST_STEP
    steps = np.empty(tables.weights.size, np.int16)
    for start in range(0, steps.size, _CHUNK):
        steps[start : start + _CHUNK] = np.rint(tables.weights[start : start + _CHUNK] / scale)
    return {"weights": steps, "scale": np.array([scale], np.float32)}


def file_size(settings: Settings) -> int:
    return settings.weights * (2 if settings.compact else settings.bytes_per_weight)


def stored_settings(rules: Tiles, file: AgentFile) -> Settings:
    """The file's settings, once it is certain that no index can fall outside its arrays."""
    try:
        settings = read(file.header.settings)
        network = settings.shape(rules)
    except SettingError as error:
        raise damaged(file.path, "its settings are impossible") from error
    size = settings.weights
    expected = {"weights": (np.dtype(np.int16 if settings.compact else np.float32), (size,))}
    if settings.compact:
        expected["scale"] = np.dtype(np.float32), (1,)
    elif settings.rule == "tc":
        expected["errors"] = np.dtype(np.float32), (2 * size,)
    fitting = size > 0 and size % PAGE == 0 if settings.hashed else size == network.offsets[-1]
    if not fitting or {name: (array.dtype, array.shape) for name, array in file.arrays.items()} != expected:
        raise damaged(file.path, "its arrays do not fit its network")
    return settings


def read_weights(file: AgentFile, target: Weights) -> None:
    if "scale" in file.arrays:
        # The 16-bit weights are read into the back half of the target, and widened from the front.
        steps = target.view(np.int16)[target.size :]
        file.copy_into("weights", steps)
        for start in range(0, target.size, _CHUNK):
            with np.errstate(all="ignore"):
                target[start : start + _CHUNK] = steps[start : start + _CHUNK] * file.arrays["scale"][0]
    else:
        file.copy_into("weights", target)
    _check_numbers(file, target)


def agent_from(file: AgentFile, game: Game, given: Mapping[str, object]) -> Expectimax:
    """The agent in a file, with the user's search settings."""
    rules = game._rules
    assert isinstance(rules, Tiles)
    settings = stored_settings(rules, file)
    search = build(ExpectimaxSettings, "agent", given)
    weights = _in_use.get(file.checksum)
    if weights is None:
        if settings.compact:
            read_weights(file, weights := aligned((settings.weights,), np.float32))
        else:
            _check_numbers(file, weights := file.arrays["weights"])
        _in_use[file.checksum] = weights
    return Expectimax(rules, settings.shape(rules), weights, search)


def are_numbers(weights: NDArray[Any]) -> bool:
    return -_LARGEST_WEIGHT < float(weights.min()) <= float(weights.max()) < _LARGEST_WEIGHT


def _check_numbers(file: AgentFile, weights: Weights) -> None:
    if not are_numbers(weights):
        raise damaged(file.path, "some weights are not numbers")
