"""Names and files to agents."""

import os
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sparring.catalog.adopted import open_adopted
from sparring.catalog.folders import find_file, saved_like
from sparring.catalog.games import bridge_for, check_settings_form
from sparring.catalog.learners import learner_names, open_for
from sparring.catalog.levels import ADAPTIVE, LEVELS, level
from sparring.catalog.own_agents import agent_from_file
from sparring.core.agent import Agent, optionally
from sparring.core.position import Game
from sparring.formats.agent_file import SUFFIX
from sparring.games.profile import Given
from sparring.games.registry import profile_of, profiles
from sparring.search.baselines import First, Greedy, Random
from sparring.search.limits import Limits
from sparring.search.mcts.agent import Mcts, MctsSettings
from sparring.search.mcts.rave_agent import Rave, RaveSettings
from sparring.search.mcts.simulator import Setup
from sparring.search.minimax.agent import Minimax, MinimaxSettings
from sparring.search.minimax.solver import SolverSettings
from sparring.util.errors import FileError, SettingError, unknown
from sparring.util.language import mark, tr
from sparring.util.paths import user_path
from sparring.util.settings import build, split_name
from sparring.util.user_code import is_python_file

HUMAN = "human"
_OPENSPIEL = "openspiel:"


def agent_names() -> list[str]:
    """The generic ones, those of single games, the levels, and `human`."""
    own = (name for profile in profiles().values() for name in profile.agents)
    return list(dict.fromkeys([*_GENERIC, *own, *_LEVELS, HUMAN]))


def programs() -> dict[str, str]:
    """What makes an agent of an outside program, by the prefix of its name."""
    return {prefix: place for profile in profiles().values() for prefix, place in profile.programs.items()}


def find_agent(text: str | os.PathLike[str], game: Game, seed: int) -> Agent:
    """The agent with this name or in this file, with its settings."""
    if not isinstance(text, str | os.PathLike):
        raise SettingError(f"{text!r} is not an agent's name or path. Use an agent object as it is.")
    name, given = split_name(os.fspath(text))
    prefix, colon, command = os.fspath(text).strip().partition(":")
    if make := (_GENERIC | _LEVELS).get(name.lower()):  # First, since the other names import every game's profile.
        agent = make(game, given)
    elif colon and (place := programs().get(prefix.lower())):
        agent = pkgutil.resolve_name(place)(command, game)
    elif name.lower().startswith(_OPENSPIEL):
        from sparring.arena.outside import openspiel

        agent = openspiel.from_name(name.lower().removeprefix(_OPENSPIEL), game, bridge_for(game), given)
    elif _is_built_in(name):
        agent = _of_one_family(name.lower(), game, given)
    elif is_python_file(name) and user_path(name).is_file():
        agent = agent_from_file(name, user_path(name), game, given)
    else:
        agent = _from_file(_existing_file(name), game, given)
    optionally(agent, "reset", seed)
    return agent


def agent_path(text: str | os.PathLike[str]) -> Path | None:
    """The file that an agent's name stands for, if it is the user's."""
    name = split_name(os.fspath(text))[0]
    if _is_built_in(name) or name.lower().partition(":")[0] in (*programs(), _OPENSPIEL[:-1]):
        return None
    return find_file(name)


def _is_built_in(name: str) -> bool:
    return name.lower() != HUMAN and name.lower() in agent_names()


def _existing_file(name: str) -> Path:
    if found := find_file(name):
        return found
    path = Path(name)
    if name.lower() == HUMAN:
        raise SettingError("human only takes a seat in `sparring play`. Name an agent here, such as best.")
    check_settings_form(name, {*agent_names()} - {HUMAN})
    if name.lower() in learner_names():
        raise SettingError(f"{name} is a learner. Run `sparring train GAME --learner {name}`, and name its file here.")
    similar = saved_like(name)
    if path.suffix or len(path.parts) > 1:
        remedy = (
            tr("Did you mean {names}?", names=similar[0])
            if similar
            else tr("Check the path, or make one with `sparring train`.")
        )
        remedy = tr("Check the path.") if is_python_file(name) else remedy
        cause = (
            mark("The agent file {name} is a folder.")
            if os.path.isdir(path)
            else mark("The agent file {name} does not exist.")
        )
        raise FileError(f"{tr(cause, name=name)} {remedy}")
    raise unknown("agent", name, [*agent_names(), *similar])


def _from_file(path: Path, game: Game, given: Given) -> Agent:
    if path.suffix != SUFFIX and any(path.suffix.lower() == one.weights_suffix for one in profiles().values()):
        raise FileError(
            tr(
                "{path} has another program's weights. Import them first: sparring convert {path} mine{suffix}",
                path=path,
                suffix=SUFFIX,
            )
        )
    file, kind = open_for(game, path)
    return kind.load(file, game, given)


@dataclass(frozen=True)
class _NoSettings:
    pass


def _baseline(kind: Callable[[], Agent], name: str, game: Game, given: Given) -> Agent:
    build(_NoSettings, name, given)
    return kind()


def _of_one_family(name: str, game: Game, given: Given) -> Agent:
    if name not in (own := profile_of(game).agents):
        owner = next(profile for profile in profiles().values() if name in profile.agents)
        raise SettingError(f"{name} plays only {owner.family}. For {game.name}, use mcts or minimax.")
    agent: Agent = pkgutil.resolve_name(own[name])(game, given)
    return agent


def _perfect(game: Game, given: Given) -> Agent:
    return profile_of(game).solver(build(SolverSettings, "perfect", given))


def _best(game: Game, given: Given) -> Agent:
    profile = profile_of(game)
    if adopted := open_adopted(game):
        file, kind = adopted
        return kind.load(file, game, profile.limits_of_best(given) if kind.searches else {})
    if path := profile.shipped_file:
        return _from_file(path, game, profile.limits_of_best(given))
    if game.rules.small:
        build(Limits, "best", given)  # Valid, but an exact answer needs none of them.
        return _perfect(game, {})
    return profile.best(given)


def _level(name: str, game: Game, given: Given) -> Agent:
    build(_NoSettings, name, given)
    return level(name, game, _best)


_GENERIC: dict[str, Callable[[Game, Given], Agent]] = {
    "best": _best,
    "random": partial(_baseline, Random, "random"),
    "first": partial(_baseline, First, "first"),
    "greedy": partial(_baseline, Greedy, "greedy"),
    "minimax": lambda game, given: Minimax(game, build(MinimaxSettings, "minimax", given)),
    "mcts": lambda game, given: Mcts(game, build(MctsSettings, "mcts", given)),
    "rave": lambda game, given: Rave(game, Setup(game.rules), build(RaveSettings, "rave", given)),
    "perfect": _perfect,
}
_LEVELS = {name: partial(_level, name) for name in (*LEVELS, ADAPTIVE)}
