"""Agents in a user's own `.py` file."""

import contextlib
import inspect
import random
import typing
from collections.abc import Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from sparring.core.agent import Agent
from sparring.core.position import Game
from sparring.util.errors import AgentError, SettingError, SparringError, unknown
from sparring.util.settings import read_value
from sparring.util.user_code import blame, cause, defined_in, run_file

_METHODS = ("choose", "reset", "observe", "spawn", "close", "analyse", "line", "proof")


def agent_from_file(name: str, path: Path, game: Game, given: Mapping[str, object]) -> Agent:
    """An instance of the file's class with `choose`, or else the file's own `choose` function."""
    module = run_file(path, AgentError)
    found = defined_in(module, lambda kind: callable(getattr(kind, "choose", None)))
    if len(found) > 1:
        names = " and ".join(kind.__name__ for kind in found)
        raise AgentError(
            f"{name} defines several agents, {names}. Keep one, or start the others' names with an underscore."
        )
    if found:
        agent = _instance(found[0], name, game, given)
        if not hasattr(agent, "reset") and not hasattr(agent, "spawn"):
            with contextlib.suppress(AttributeError):  # It may be frozen.
                setattr(agent, "reset", _seed_modules)  # noqa: B010
        return agent
    if not callable(getattr(module, "choose", None)):
        raise AgentError(f"{name} defines no agent. Write a function choose(position), or a class with that method.")
    if given:
        raise unknown("setting", next(iter(given)), (), owner=name)
    methods = {method: getattr(module, method) for method in _METHODS if callable(getattr(module, method, None))}
    return typing.cast(Agent, SimpleNamespace(**{"reset": _seed_modules} | methods, __name__=name))


def _seed_modules(seed: int) -> None:
    """Stands in for a missing `reset`, so that an agent which uses `random` repeats with the seed too."""
    random.seed(seed)
    np.random.seed(seed % 2**32)


def _instance(kind: type, name: str, game: Game, given: Mapping[str, object]) -> Agent:
    """The constructor's parameters are the agent's settings, except that one called `game` gets the game."""
    parameters = inspect.signature(kind).parameters.values()
    named = {one.name.lower(): one for one in parameters if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)}
    arguments: dict[str, object] = {"game": game} if named.pop("game", None) else {}
    for key, value in given.items():
        if key not in named:
            raise unknown("setting", key, named, owner=name)
        arguments[named[key].name] = _read(key, value, named[key])
    for key, parameter in named.items():
        if parameter.default is parameter.empty and key not in given:
            raise SettingError(f"{name} needs a value for {key}. Give it as {name}:{key}=VALUE.")
    try:
        return typing.cast(Agent, kind(**arguments))
    except SparringError:
        raise
    except Exception as error:
        raise AgentError(f"{blame(error) or name}: {cause(error)}. Mend {kind.__name__}, or its settings.") from error


def _read(key: str, value: object, parameter: inspect.Parameter) -> Any:
    """By the parameter's annotation or else its default. With neither, a number if it looks like one."""
    for kind in (bool, int, float, str):
        if parameter.annotation in (kind, kind.__name__, kind | None, f"{kind.__name__} | None"):
            return read_value(key, value, kind)
    if isinstance(parameter.default, bool | float | str):
        return read_value(key, value, type(parameter.default))
    for number in (int, float):
        try:
            return read_value(key, value, number)
        except SettingError:
            if number is float and isinstance(parameter.default, int):
                raise
    return value
