"""Learners in a user's own `.py` file. Their agent files never run it: the user names it each time."""

import inspect
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from types import ModuleType

import numpy as np

from sparring.catalog.own_classes import instance, parameters, read, seed_modules
from sparring.core.agent import Agent
from sparring.core.position import Game
from sparring.core.random import combine
from sparring.formats.agent_file import AgentFile
from sparring.learn.learner import Budget, Learner, LearnerKind, RunConfig
from sparring.util.errors import AgentError, FileError, SettingError
from sparring.util.language import tr
from sparring.util.paths import user_path
from sparring.util.user_calls import call, wrong
from sparring.util.user_code import defined_in, run_file

_METHODS = {"learn": ["progress"], "agent": [], "save": [], "load": ["arrays"]}
_SUPPLIED = "game", "seed", "threads", "opponents"


def learners_in(module: ModuleType) -> list[type]:
    return defined_in(module, lambda kind: callable(getattr(kind, "learn", None)))


def learner_from_file(name: str) -> LearnerKind:
    if not user_path(name).is_file():
        raise FileError(tr("The learner's file {name} does not exist. Check the path.", name=name))
    found = learners_in(run_file(user_path(name), AgentError))
    if len(found) != 1:
        names = " and ".join(kind.__name__ for kind in found) or "no learner"
        raise AgentError(f"{name} defines {names}. Write one class with {', '.join(map(_signature, _METHODS))}.")
    for method, arguments in _METHODS.items():
        if not callable(function := getattr(found[0], method, None)):
            raise AgentError(f"{found[0].__name__} in {name} has no {method}(). Add {_signature(method)}.")
        try:
            inspect.signature(function).bind(None, *arguments)
        except TypeError:
            raise wrong(function, f"takes other arguments than it is given. Write {_signature(method)}.") from None
    start, load = partial(_start, found[0], name), partial(_load, found[0], name)
    return LearnerKind(name, start, load, threads="threads" in parameters(found[0]), learns_points=True)


def _signature(method: str) -> str:
    return f"{method}({', '.join(['self', *_METHODS[method]])})"


def _start(kind: type, name: str, config: RunConfig, how: str = "--set ") -> Learner:
    from sparring.learn.own_learner import OwnLearner

    earlier, named = config.earlier, parameters(kind)
    if config.opponents and "opponents" not in named:
        raise SettingError(f"{name} takes no opponents. Leave out --against, or add opponents to its __init__.")
    if config.budget.memory:
        raise SettingError(f"Sparring cannot limit the memory of {name}. Leave out --memory.")
    own = {key: one for key, one in named.items() if key not in _SUPPLIED}
    stored = {key: value for key, value in earlier.header.settings.items() if key in own} if earlier else {}
    given = stored | dict(config.settings)
    seed = combine(config.seed, earlier.header.games if earlier else 0) % 2**32
    seed_modules(seed)
    values = config.game, seed, config.budget.threads, [agent for _, agent in config.opponents]
    learner = instance(kind, name, given, dict(zip(_SUPPLIED, values, strict=True)), how)
    if earlier:
        call(learner.load, {key: np.array(array) for key, array in earlier.arrays.items()})
    settings = {key: read(key, given[key], one) if key in given else one.default for key, one in own.items()}
    plain = {key: value for key, value in settings.items() if _can_be_stored(value)}
    return OwnLearner(config.game, learner, plain)


def _can_be_stored(value: object) -> bool:
    return isinstance(value, str | int) or (isinstance(value, float) and np.isfinite(value))


def _load(kind: type, name: str, file: AgentFile, game: Game, given: Mapping[str, object]) -> Agent:
    return _start(kind, name, RunConfig(game, given, Budget(None, None, 1, None), (), file), f"{name}:").agent()


def not_named(path: Path, learner: str) -> FileError:
    return FileError(
        tr(
            "{path} was trained by {learner}, and an agent file never runs code by itself. If you trust that "
            "file, play the agent as {learner}:weights={path}, or go on training it with --learner {learner}.",
            path=path,
            learner=learner,
        )
    )
