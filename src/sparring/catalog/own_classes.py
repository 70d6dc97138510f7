"""Makes an instance of a user's class, whose constructor's parameters are its settings."""

import inspect
import random
from collections.abc import Mapping
from typing import Any

import numpy as np

from sparring.util.errors import AgentError, SettingError, SparringError, unknown
from sparring.util.settings import read_value
from sparring.util.user_code import blame, cause


def seed_modules(seed: int) -> None:
    """So that code which uses `random` or `np.random` repeats with the seed too."""
    random.seed(seed)
    np.random.seed(seed % 2**32)


def parameters(kind: type) -> dict[str, inspect.Parameter]:
    """By their names in lower case."""
    found = inspect.signature(kind).parameters.values()
    return {one.name.lower(): one for one in found if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)}


def instance(kind: type, name: str, given: Mapping[str, object], supplied: Mapping[str, object], how: str) -> Any:
    """A parameter that is named in `supplied` gets that, and is no setting. `how` is what comes before `key=VALUE`."""
    named = parameters(kind)
    arguments = {named.pop(key).name: value for key, value in supplied.items() if key in named}
    for key, value in given.items():
        if key not in named:
            raise unknown("setting", key, named, owner=name)
        arguments[named[key].name] = read(key, value, named[key])
    for key, parameter in named.items():
        if parameter.default is parameter.empty and key not in given:
            raise SettingError(f"{name} needs a value for {key}. Give it as {how}{key}=VALUE.")
    try:
        return kind(**arguments)
    except SparringError:
        raise
    except Exception as error:
        raise AgentError(f"{blame(error) or name}: {cause(error)}. Mend {kind.__name__}, or its settings.") from error


def read(key: str, value: object, parameter: inspect.Parameter) -> Any:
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
