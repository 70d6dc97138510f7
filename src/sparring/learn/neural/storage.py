"""Reads a neural network from the arrays of an agent file."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Game
from sparring.evaluation.neural import Net
from sparring.formats.agent_file import AgentFile, damaged
from sparring.learn.neural.packing import Packing
from sparring.learn.neural.plan import Plan
from sparring.learn.neural.replay import Column, Rows
from sparring.learn.neural.settings import NeuralSettings
from sparring.learn.quantisation import rounded
from sparring.learn.sizing import HIGHEST_CAP
from sparring.util.language import tr

_LARGEST_WEIGHT = 1e6


def stored_plan(file: AgentFile, game: Game, options: NeuralSettings, values: int) -> Plan:
    caps = np.array(file.arrays.get("caps", np.zeros(0)))
    if caps.dtype != np.int32 or caps.shape != (len(game.rules.feature_ranges),):
        raise damaged(
            file.path, tr("its network does not fit the features of {game}, which may have changed", game=game)
        )
    if not 0 <= caps.min() <= caps.max() <= HIGHEST_CAP:
        raise damaged(file.path, tr("the ranges of its features are impossible"))
    return options.plan(game.rules, caps, values)


def stored_sets(file: AgentFile, plan: Plan, seats: int, columns: Mapping[str, Column]) -> list[Rows]:
    """The arrays of each set of weights, once it is certain that they fit the plan and the replay's columns."""
    sets = []
    for index in range(seats if "weights.1" in file.arrays else 1):
        found = {name.partition(".")[0]: one for name, one in file.arrays.items() if name.endswith(f".{index}")}
        expected: dict[str, tuple[object, ...]] = {"weights": (np.float32, (plan.size,))}
        if len(found) > 1 and columns:
            rows = found.get("features", np.zeros(0)).shape[:1]
            expected["target"], expected["moments"] = expected["weights"], (np.float32, (2, plan.size))
            expected["steps"] = np.int64, (1,)
            expected |= {name: (column.dtype, (*rows, column.width)) for name, column in columns.items()}
        if any(name not in found or (found[name].dtype, found[name].shape) != kind for name, kind in expected.items()):
            raise damaged(file.path, tr("its arrays do not fit its network and the game's actions"))
        if not np.abs(found["weights"]).max() < _LARGEST_WEIGHT:
            raise damaged(file.path, tr("some weights are not numbers"))
        sets.append({name: found[name] for name in expected})
        if not all(0 <= action < plan.actions for action in np.unique(sets[-1].get("action", 0))):
            raise damaged(file.path, tr("its replay has actions that do not exist"))
    return sets


def stored_net(file: AgentFile, game: Game, options: NeuralSettings, values: int) -> Net:
    plan = stored_plan(file, game, options, values)
    sets = stored_sets(file, plan, game.seats, {})
    packing = Packing(plan, len(sets))
    for index, arrays in enumerate(sets):
        packing.fill(index, arrays["weights"])
    return packing.net


def compacted(file: AgentFile) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """Without the optimiser and the replay."""
    weights = {name: array for name, array in file.arrays.items() if name.startswith("weights.")}
    if not weights or any(array.dtype != np.float32 for array in weights.values()):
        raise damaged(file.path, tr("its weights are missing"))
    shared = {name: array for name, array in file.arrays.items() if "." not in name}
    return file.header.settings, shared | {name: rounded(array) for name, array in weights.items()}
