"""Agents in a user's own `.py` file."""

import contextlib
import typing
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType, SimpleNamespace

from sparring.catalog.folders import find_file
from sparring.catalog.learners import open_for
from sparring.catalog.own_classes import instance, seed_modules
from sparring.catalog.own_learners import learners_in
from sparring.core.agent import Agent
from sparring.core.position import Game
from sparring.search.mcts.batched_agent import SearchAgent, SearchSettings
from sparring.search.pvs.engine import EngineSettings
from sparring.search.pvs.estimates import EstimateEngine
from sparring.util.errors import AgentError, FileError, SettingError, unknown
from sparring.util.language import tr
from sparring.util.settings import build
from sparring.util.user_code import defined_in, run_file

WEIGHTS = "weights"
_METHODS = ("choose", "reset", "observe", "spawn", "close", "analyse", "line", "proof")


def agent_from_file(name: str, path: Path, game: Game, given: Mapping[str, object]) -> Agent:
    """An instance of the file's class with `choose`, or else its own `choose`, evaluation or learner."""
    module = run_file(path, AgentError)
    if any(hasattr(kind, "save") and hasattr(kind, "agent") for kind in learners_in(module)):
        return _trained(name, game, given)
    found = defined_in(module, lambda kind: callable(getattr(kind, "choose", None)))
    if len(found) > 1:
        names = " and ".join(kind.__name__ for kind in found)
        raise AgentError(
            f"{name} defines several agents, {names}. Keep one, or start the others' names with an underscore."
        )
    if found:
        agent: Agent = instance(found[0], name, given, {"game": game}, f"{name}:")
        if not hasattr(agent, "reset") and not hasattr(agent, "spawn"):
            with contextlib.suppress(AttributeError):  # It may be frozen.
                setattr(agent, "reset", seed_modules)  # noqa: B010
        return agent
    if not callable(getattr(module, "choose", None)):
        return _searching(module, name, game, given)
    if given:
        raise unknown("setting", next(iter(given)), (), owner=name)
    methods = {method: getattr(module, method) for method in _METHODS if callable(getattr(module, method, None))}
    return typing.cast(Agent, SimpleNamespace(**{"reset": seed_modules} | methods, __name__=name))


def _searching(module: ModuleType, name: str, game: Game, given: Mapping[str, object]) -> Agent:
    if callable(estimate := getattr(module, "estimate", None)):
        return EstimateEngine.of(game, getattr(estimate, "py_func", estimate), build(EngineSettings, name, given))
    if callable(evaluate := getattr(module, "evaluate", None)):
        return SearchAgent(game, evaluate, build(SearchSettings, name, given), name)
    raise AgentError(
        f"{name} defines no agent. Write a function choose(position), or a class with that method. "
        "For a search, write estimate(features) or evaluate(positions)."
    )


def _trained(name: str, game: Game, given: Mapping[str, object]) -> Agent:
    if WEIGHTS not in given:
        raise SettingError(f"{name} is a learner. Train it with --learner {name}, and play {name}:{WEIGHTS}=FILE.")
    if not (path := find_file(str(given[WEIGHTS]))):
        raise FileError(tr("The agent file {name} does not exist. Check the path.", name=given[WEIGHTS]))
    file, kind = open_for(game, path, name)
    return kind.load(file, game, {key: value for key, value in given.items() if key != WEIGHTS})
