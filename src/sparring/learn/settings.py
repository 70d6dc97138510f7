"""A learner's settings: the user's, on top of those that an earlier file was trained with."""

import dataclasses
from collections.abc import Collection, Mapping
from typing import Any, TypeVar, cast

from sparring.formats.agent_file import AgentFile, damaged
from sparring.jit.constant import settings_of
from sparring.learn.learner import RunConfig
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.util.settings import build, write_value

S = TypeVar("S")


def stored_settings(kind: type[S], file: AgentFile) -> S:
    try:
        return build(kind, file.header.learner, file.header.settings)
    except SettingError as error:
        raise damaged(file.path, tr("its settings are impossible")) from error


def settings_for(kind: type[S], learner: str, config: RunConfig, fixed: Collection[str]) -> S:
    """The settings for this run. Those in `fixed` shape the arrays, so a resumed run cannot change them."""
    if config.earlier is None:
        return build(kind, learner, config.settings)
    before = as_dict(stored_settings(kind, config.earlier))
    chosen = build(kind, learner, before | dict(config.settings))
    for key in fixed:
        if as_dict(chosen).get(key) != before.get(key):
            raise SettingError(
                f"The agent has {key}={write_value(before.get(key))}, which cannot change. Leave it out, or start anew."
            )
    return chosen


def with_defaults(settings: S, defaults: Mapping[str, object]) -> S:
    """The settings, with a default for each that was left as None."""
    unset = {key: default for key, default in defaults.items() if getattr(settings, key) is None}
    return cast(S, dataclasses.replace(cast(Any, settings), **unset))


def as_dict(settings: object) -> dict[str, Any]:
    return {key.rstrip("_"): value for key, value in settings_of(settings).items() if value is not None}
