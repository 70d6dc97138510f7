"""Names to learners, and agent files to the learners that wrote them."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from sparring.catalog.games import find_recorded_game, in_full
from sparring.core.agent import Agent
from sparring.core.errors import FileError, SettingError, unknown
from sparring.core.position import Game
from sparring.core.rules import Rules
from sparring.formats import agent_file
from sparring.formats.agent_file import AgentFile
from sparring.games.tiles.rules import Tiles
from sparring.learn.learner import Course, Learner
from sparring.learn.tiles.learner import TileLearner
from sparring.learn.tiles.storage import agent_from


class Kind(NamedTuple):
    """A learner: the games that it suits, how to start it, and how to play by one of its files."""

    name: str
    suits: type[Rules]
    start: Callable[[Course], Learner]
    load: Callable[[AgentFile, Game, Mapping[str, object]], Agent]


_KINDS = (Kind("ntuple", Tiles, TileLearner, agent_from),)


def find_learner(game: Game, name: str | None) -> Kind:
    """The named learner, or the game's default."""
    names = dict.fromkeys(kind.name for kind in _KINDS)
    if name is not None and name.lower() not in names:
        raise unknown("learner", name, names)
    for kind in _KINDS:
        if isinstance(game._rules, kind.suits) and (name is None or name.lower() == kind.name):
            return kind
    raise SettingError(
        f"No learner suits {game.name}. Train 2584 or 2048, or play {game.name} against mcts or perfect."
    )


def open_for(game: Game, path: Path) -> tuple[AgentFile, Kind]:
    """A verified agent file that suits the game, with its learner."""
    file = agent_file.load(path)
    try:
        theirs = find_recorded_game(file.header.game, path.parent)
        kind = find_learner(theirs, file.header.learner)
    except SettingError as error:
        origin = f"{file.header.learner} on {file.header.game}"
        raise FileError(f"{path} was trained by {origin}, which this Sparring lacks. Upgrade to use it.") from error
    if not theirs._rules.fits(game._rules):
        ours = in_full(game)
        raise FileError(f"{path} was trained for {in_full(theirs)}, not {ours}. Use it there, or train another.")
    return file, kind
