"""Names to learners, and agent files to the learners that wrote them."""

import logging
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from sparring.arena.schedule import has_winners
from sparring.catalog.games import GAMES, in_full
from sparring.contract.fingerprint import fingerprint, first_change
from sparring.core.agent import Agent
from sparring.core.constant import is_ours
from sparring.core.errors import FileError, SettingError, unknown
from sparring.core.language import tr
from sparring.core.position import Game
from sparring.core.rules import Rules
from sparring.core.settings import build, split_name
from sparring.core.user_code import is_python_file
from sparring.formats import agent_file
from sparring.formats.agent_file import AgentFile
from sparring.games.draughts.rules import Draughts
from sparring.games.hexapawn import Hexapawn
from sparring.games.sticks import Sticks
from sparring.games.tiles.rules import Tiles
from sparring.learn.board import storage as board
from sparring.learn.board.learner import BoardLearner
from sparring.learn.learner import Course, Learner
from sparring.learn.neural import q_network, zero
from sparring.learn.patterns import storage as patterns
from sparring.learn.patterns.learner import PatternLearner
from sparring.learn.sizing import size_up
from sparring.learn.tables import matchbox, q_table
from sparring.learn.tiles import storage
from sparring.learn.tiles.learner import TileLearner

# In digits of the number of possible games: where matchboxes learn little, and where they learn nothing.
_LARGE, _HOPELESS = 9, 30


class Kind(NamedTuple):
    """A learner: how to start it, how to play by its files, and whether it gains from threads and from a cluster."""

    name: str
    start: Callable[[Course], Learner]
    load: Callable[[AgentFile, Game, Mapping[str, object]], Agent]
    threads: bool
    cluster: bool = False


_TILES = Kind("ntuple", TileLearner, storage.agent_from, True, True)
_KINDS = {
    "matchbox": Kind("matchbox", matchbox.Matchbox, matchbox.agent_from, False),
    "q-table": Kind("q-table", q_table.QTable, q_table.agent_from, False),
    "ntuple": Kind("ntuple", BoardLearner, board.agent_from, True, True),
    "mlp": Kind("mlp", partial(q_network.QNetwork, "mlp"), q_network.agent_from, True),
    "dqn": Kind("dqn", partial(q_network.QNetwork, "dqn"), q_network.agent_from, True),
    "zero": Kind("zero", zero.Zero, zero.agent_from, True, True),
    "patterns": Kind("patterns", PatternLearner, patterns.agent_from, True, True),
}
LEARNERS = tuple(_KINDS)
_BY_KEY = ("matchbox", "q-table")  # The others see a position by its features.
_FOR_POINTS = ("q-table", "mlp", "dqn")


def find_learner(game: Game, name: str | None) -> Kind:
    """The named learner if it suits the game, or the game's default."""
    default = _default(game)
    kind = _named(game, default if name is None else name)
    if kind is not _TILES and kind.name not in _FOR_POINTS and not has_winners(game._rules):
        raise SettingError(
            tr(
                "{learner} learns from wins and losses, and {game} has only points. Use {default}.",
                learner=kind.name,
                game=game,
                default=default,
            )
        )
    if kind.name == "matchbox" and not game._rules.small and (size := size_up(game)).novelty > 0.5:
        if size.digits > _HOPELESS:
            raise SettingError(
                tr(
                    "{game} has about 10^{digits:.0f} possible games, so hardly a matchbox would be opened twice. "
                    "Use {default}, which carries what it learns over to similar positions.",
                    game=game,
                    digits=size.digits,
                    default=default,
                )
            )
        if size.digits > _LARGE:
            notice = tr("{game} is large for matchboxes. {default} will learn far more.", game=game, default=default)
            logging.getLogger("sparring").warning("%s", notice)
    return kind


def suitable(game: Game) -> list[str]:
    """The learners that can learn this game, its default first."""
    names = [name for name in _KINDS if name != "patterns" and (name != "matchbox" or game._rules.small)]
    fitting = [name for name in names if has_winners(game._rules) or name in _FOR_POINTS]
    return list(dict.fromkeys([_default(game), *fitting]))


def _named(game: Game, name: str) -> Kind:
    if name.lower() not in _KINDS:
        raise unknown("learner", name, _KINDS)
    if name.lower() == "patterns" and not isinstance(game._rules, Draughts):
        raise SettingError(
            tr("patterns learns only draughts. For {game}, use {default}.", game=game.name, default=_default(game))
        )
    return _TILES if name.lower() == _TILES.name and isinstance(game._rules, Tiles) else _KINDS[name.lower()]


def _default(game: Game) -> str:
    rules = game._rules
    if isinstance(rules, Draughts):
        return "patterns"
    if isinstance(rules, Hexapawn) or (isinstance(rules, Sticks) and rules.pile <= 25):
        return "matchbox"
    return "ntuple" if isinstance(rules, Tiles) or (has_winners(rules) and not rules.small) else "q-table"


def open_for(game: Game, path: Path) -> tuple[AgentFile, Kind]:
    """A verified agent file that suits the game, with its learner. Opening one runs no game file."""
    file = agent_file.load(path)
    theirs, (name, settings) = file.header.game, split_name(file.header.game)
    same = PureWindowsPath(name).name == PureWindowsPath(split_name(in_full(game))[0]).name
    try:
        kind = _named(game, file.header.learner)
        if not (same or name in GAMES or is_python_file(name)):
            raise unknown("game", name, GAMES)
        trained_on = build(type(game._rules), name, settings) if same else None
    except SettingError as error:
        raise FileError(
            tr(
                "{path} was trained by {learner} on {game}, which this Sparring lacks. Upgrade to use it.",
                path=path,
                learner=file.header.learner,
                game=theirs,
            )
        ) from error
    if trained_on is None or not trained_on.fits(game._rules):
        raise FileError(
            tr(
                "{path} was trained for {theirs}, not {game}. Use it there, or train another.",
                path=path,
                theirs=theirs,
                game=in_full(game),
            )
        )
    if file.header.rules:
        _check_rules(file, kind, trained_on)
    return file, kind


def rules_to_record(game: Game) -> dict[str, list[int]]:
    """What an agent file keeps of the rules. Built-in ones do not change."""
    return {} if is_ours(game._rules) else fingerprint(game._rules)


def _check_rules(file: AgentFile, kind: Kind, rules: Rules) -> None:
    seen_by = "key" if kind.name in _BY_KEY else "features"
    if changed := first_change(file.header.rules, rules, ("play", "score", seen_by)):
        raise FileError(
            tr(
                "{path} was trained under other rules: {methods} in {game} has changed since. "
                "Undo that change, or train a new agent.",
                path=file.path,
                methods=changed,
                game=PureWindowsPath(split_name(file.header.game)[0]).name,
            )
        )
