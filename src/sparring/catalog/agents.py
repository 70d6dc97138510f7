"""Names and files to agents."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sparring.catalog.folders import find_file, saved_like
from sparring.catalog.games import check_settings_form, find_game
from sparring.catalog.levels import ADAPTIVE, LEVELS, level
from sparring.catalog.own_agents import agent_from_file
from sparring.core.agent import Agent, optionally
from sparring.core.errors import FileError, SettingError, unknown
from sparring.core.position import Game
from sparring.core.settings import build, split_name
from sparring.core.user_code import is_python_file
from sparring.formats import tdl
from sparring.formats.agent_file import SUFFIX
from sparring.formats.atomic import user_path
from sparring.games.draughts.rules import Draughts
from sparring.games.four_in_a_row import FourInARow
from sparring.games.go import Go
from sparring.games.tiles.rules import Tiles
from sparring.search.baselines import First, Greedy, Random
from sparring.search.draughts.thumb import RulesOfThumb, ThumbSettings
from sparring.search.limits import Limits
from sparring.search.mcts import Mcts, MctsSettings
from sparring.search.minimax import Minimax, MinimaxSettings
from sparring.search.solver import SolverSettings
from sparring.search.tiles.expectimax import Expectimax, ExpectimaxSettings
from sparring.search.tiles.heuristic import heuristic

Given = Mapping[str, object]

HUMAN = "human"
_PROGRAMS = ("hub", "shell")
_OPENSPIEL = "openspiel:"
_GO_EXPLORATION = 0.4  # With so many moves to choose from, a narrower search is stronger.
_SHIPPED = {
    "2584": "2584-hard",
    "2584:spawn=classic": "2584-classic",
    "2048": "2048",
    "connect-four": "connect-four",
    "four-in-a-row": "four-in-a-row",
    "othello": "othello",
    "othello:players=3": "othello-three",
    "draughts": "draughts-russian",
    "draughts:variant=english": "draughts-english",
    "draughts:variant=poddavki": "draughts-poddavki",
}


def find_agent(text: str | os.PathLike[str], game: Game, seed: int) -> Agent:
    """The agent with this name or in this file, with its settings."""
    if not isinstance(text, str | os.PathLike):
        raise SettingError(f"{text!r} is not an agent's name or path. Use an agent object as it is.")
    name, given = split_name(os.fspath(text))
    prefix, colon, command = os.fspath(text).strip().partition(":")
    if colon and prefix.lower() in _PROGRAMS:
        from sparring.engines import hub, shell

        agent: Agent = (hub if prefix.lower() == "hub" else shell).from_name(command, game)
    elif name.lower().startswith(_OPENSPIEL):
        from sparring.engines import spiel

        agent = spiel.from_name(name.lower().removeprefix(_OPENSPIEL), game, given)
    elif name.lower() in _BUILT_IN:
        agent = _BUILT_IN[name.lower()](game, given)
    elif is_python_file(name) and user_path(name).is_file():
        agent = agent_from_file(name, user_path(name), game, given)
    else:
        agent = _from_file(_existing_file(name), game, given)
    optionally(agent, "reset", seed)
    return agent


def agent_path(text: str | os.PathLike[str]) -> Path | None:
    """The file that an agent's name stands for, if it is the user's."""
    name = split_name(os.fspath(text))[0]
    if name.lower() in _BUILT_IN or name.lower().partition(":")[0] in (*_PROGRAMS, _OPENSPIEL[:-1]):
        return None
    return find_file(name)


def _existing_file(name: str) -> Path:
    if found := find_file(name):
        return found
    path = Path(name)
    if name.lower() == HUMAN:
        raise SettingError("human only takes a seat in `sparring play`. Name an agent here, such as best.")
    check_settings_form(name, _BUILT_IN)
    from sparring.catalog.learners import LEARNERS

    if name.lower() in LEARNERS:
        raise SettingError(f"{name} is a learner. Run `sparring train GAME --learner {name}`, and name its file here.")
    similar = saved_like(name)
    if path.suffix or len(path.parts) > 1:
        remedy = f"Did you mean {similar[0]}?" if similar else "Check the path, or make one with `sparring train`."
        remedy = "Check the path." if is_python_file(name) else remedy
        cause = "is a folder" if os.path.isdir(path) else "does not exist"
        raise FileError(f"The agent file {name} {cause}. {remedy}")
    raise unknown("agent", name, [*NAMES, *similar])


def shipped_file(game: Game) -> Path | None:
    """The agent file that comes with Sparring for this game, if there is one."""
    stem = next((stem for name, stem in _SHIPPED.items() if find_game(name)._rules.fits(game._rules)), None)
    return Path(__file__).with_name("shipped") / f"{stem}{SUFFIX}" if stem else None


def _from_file(path: Path, game: Game, given: Given) -> Agent:
    from sparring.catalog.learners import open_for  # Importing the learners would slow every game's start.

    if path.suffix.lower() == tdl.SUFFIX:
        raise FileError(f"{path} has TDL2048+ weights. Import them first: sparring convert {path} mine{SUFFIX}")
    file, kind = open_for(game, path)
    return kind.load(file, game, given)


@dataclass(frozen=True)
class _NoSettings:
    pass


def _baseline(kind: Callable[[], Agent], name: str) -> Callable[[Game, Given], Agent]:
    def make(game: Game, given: Given) -> Agent:
        build(_NoSettings, name, given)
        return kind()

    return make


def _mcts(game: Game, given: Given) -> Agent:
    return Mcts(game, build(MctsSettings, "mcts", given))


def _minimax(game: Game, given: Given) -> Agent:
    return Minimax(game, build(MinimaxSettings, "minimax", given))


def _expectimax(game: Game, given: Given) -> Agent:
    rules = game._rules
    if not isinstance(rules, Tiles):
        raise SettingError(f"expectimax plays only tile games. For {game.name}, use mcts or minimax.")
    settings = build(ExpectimaxSettings, "expectimax", given)
    return Expectimax(rules, *heuristic(rules.without_evil), settings)


def _rules(game: Game, given: Given) -> Agent:
    if not isinstance(game._rules, Draughts):
        raise SettingError(f"rules plays only draughts. For {game.name}, use greedy or mcts.")
    return RulesOfThumb(game, build(ThumbSettings, "rules", given))


def _perfect(game: Game, given: Given) -> Agent:
    from sparring.catalog.solvers import solver_for  # Importing the draughts engine would slow every game's start.

    return solver_for(game, build(SolverSettings, "perfect", given))


def _best(game: Game, given: Given) -> Agent:
    if path := shipped_file(game):
        return _from_file(path, game, given)
    if game._rules.small:
        build(Limits, "best", given)  # Valid, but an exact answer needs none of them.
        return _perfect(game, {})
    if isinstance(game._rules, Tiles):
        return _expectimax(game, given)
    if game.seats == 2 and isinstance(game._rules, FourInARow):
        return Minimax(game, build(MinimaxSettings, "best", given))
    tuned = {"exploration": _GO_EXPLORATION} if isinstance(game._rules, Go) else {}
    return Mcts(game, build(MctsSettings, "best", {"playouts": "guided", **tuned, **given}))


def _level(name: str, game: Game, given: Given) -> Agent:
    build(_NoSettings, name, given)
    return level(name, game, _best)


_BUILT_IN: dict[str, Callable[[Game, Given], Agent]] = {
    "best": _best,
    "random": _baseline(Random, "random"),
    "first": _baseline(First, "first"),
    "greedy": _baseline(Greedy, "greedy"),
    "rules": _rules,
    "minimax": _minimax,
    "mcts": _mcts,
    "expectimax": _expectimax,
    "perfect": _perfect,
    **{name: partial(_level, name) for name in (*LEVELS, ADAPTIVE)},
}
NAMES = (*_BUILT_IN, HUMAN)
