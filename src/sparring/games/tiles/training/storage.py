"""An n-tuple network's arrays in an agent file."""

import dataclasses
import weakref
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Game
from sparring.formats.agent_file import AgentFile, damaged
from sparring.games.tiles.rules import Tiles
from sparring.games.tiles.search.expectimax import Expectimax
from sparring.games.tiles.search.network import Weights
from sparring.games.tiles.search.searcher import ExpectimaxSettings
from sparring.games.tiles.training import pruning
from sparring.games.tiles.training.settings import Settings, read
from sparring.games.tiles.training.updates import Parameters
from sparring.learn.quantisation import CHUNK, weight_types
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.util.memory import aligned, check_budget
from sparring.util.settings import build

_LARGEST_WEIGHT = 1e30  # So that no sum of weights overflows.

# Agents made from the same file, such as a player and its evil twin, share its weights.
_in_use: weakref.WeakValueDictionary[str, Weights] = weakref.WeakValueDictionary()


def stored_settings(rules: Tiles, file: AgentFile) -> Settings:
    """The file's settings, once it is certain that no index can fall outside its arrays."""
    try:
        settings = read(file.header.settings)
        network = settings.shape(rules)
    except SettingError as error:
        raise damaged(file.path, tr("its settings are impossible")) from error
    size = settings.weights
    expected = weight_types((size,), (2 * size,) if settings.rule == "tc" else None, settings.compact)
    if settings.prune:
        expected = {name: (kind, (file.arrays.get(name, np.zeros(0)).size,)) for name, kind in pruning.ARRAYS.items()}
    exact = network.offsets[-1] * network.tables
    fitting = size > 0 and size % settings.grain(rules) == 0 if settings.hashed else size == exact
    if not fitting or {name: (array.dtype, array.shape) for name, array in file.arrays.items()} != expected:
        raise damaged(file.path, tr("its arrays do not fit its network"))
    return settings


def resumed_settings(rules: Tiles, file: AgentFile) -> Settings:
    """Once temporal coherence has taken over, going back to TD would undo much of its work."""
    settings, still_td = stored_settings(rules, file), "errors" in file.arrays and file.is_zero("errors")
    return settings if still_td else dataclasses.replace(settings, td_first=0.0)


def read_weights(rules: Tiles, file: AgentFile, settings: Settings, target: Weights) -> None:
    if settings.prune:
        try:
            pruning.unpack(file.arrays, settings.first_weight(rules), target)
        except ValueError as error:
            raise damaged(file.path, tr("its pruned weights cannot be unpacked")) from error
    elif settings.compact:
        # The 16-bit weights are read into the back half of the target, and widened from the front.
        steps = target.view(np.int16)[target.size :]
        file.copy_into("weights", steps)
        for start in range(0, target.size, CHUNK):
            with np.errstate(all="ignore"):
                target[start : start + CHUNK] = steps[start : start + CHUNK] * file.arrays["scale"][0]
    else:
        file.copy_into("weights", target)
    _check_numbers(file, target)


def read_parameters(rules: Tiles, file: AgentFile, stored: Settings, params: Parameters) -> None:
    """Fill in a table of the file's size, or one that has grown. Each new fold starts as a copy of an old one."""
    read_weights(rules, file, stored, params.weights[: stored.weights])
    _spread(params.weights, stored.weights, stored.shape(rules).tables)
    if params.errors.size and "errors" in file.arrays:
        file.copy_into("errors", params.errors[: 2 * stored.weights])
        _spread(params.errors, 2 * stored.weights, stored.shape(rules).tables)


def _spread(array: Weights, filled: int, tables: int) -> None:
    """Repeat each of the tables in the first `filled` entries, until they fill the array."""
    parts, times = array.reshape(-1, filled // tables), array.size // filled
    for part in reversed(range(1, len(parts) if times > 1 else 0)):
        parts[part] = parts[part // times]


def agent_from(file: AgentFile, game: Game, given: Mapping[str, object]) -> Expectimax:
    """The agent in a file, with the user's search settings."""
    rules = game.rules
    assert isinstance(rules, Tiles)
    settings = stored_settings(rules, file)
    search = build(ExpectimaxSettings, "agent", given)
    weights = _in_use.get(file.checksum)
    if weights is None:
        if settings.compact or settings.prune:
            check_budget(4 * settings.weights)
            read_weights(rules, file, settings, weights := aligned((settings.weights,), np.float32))
        else:
            _check_numbers(file, weights := file.arrays["weights"])
        _in_use[file.checksum] = weights
    return Expectimax(rules, settings.shape(rules), weights, search)


def are_numbers(weights: NDArray[Any]) -> bool:
    return -_LARGEST_WEIGHT < float(weights.min()) <= float(weights.max()) < _LARGEST_WEIGHT


def _check_numbers(file: AgentFile, weights: Weights) -> None:
    if not are_numbers(weights):
        raise damaged(file.path, tr("some weights are not numbers"))
