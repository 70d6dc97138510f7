"""Names to learners, and agent files to the learners that wrote them."""

import pkgutil
from pathlib import Path, PureWindowsPath

from sparring.catalog.games import in_full
from sparring.catalog.own_learners import learner_from_file, not_named
from sparring.contract.fingerprint import fingerprint, first_change
from sparring.core.position import Game
from sparring.core.rules import has_winners
from sparring.formats import agent_file
from sparring.formats.agent_file import AgentFile
from sparring.games.registry import GAMES, profile_of, profiles
from sparring.jit.constant import is_ours
from sparring.learn.learner import LearnerKind
from sparring.learn.registry import LEARNERS
from sparring.util.errors import FileError, SettingError, unknown
from sparring.util.language import tr
from sparring.util.settings import build, split_name
from sparring.util.user_code import is_python_file


def learner_names() -> list[str]:
    """The generic ones, and then those of single games."""
    return list(dict.fromkeys([*LEARNERS, *(name for profile in profiles().values() for name in profile.learners)]))


def default_learner(game: Game, *, opponents: bool = False) -> str:
    """The first that suits, of those that the game's profile prefers."""
    kinds = (_named(game, name) for name in profile_of(game).default_learners)
    return next(kind.name for kind in kinds if not (opponents and kind.alone) and not kind.objection(game))


def find_learner(game: Game, name: str | None, *, opponents: bool = False) -> LearnerKind:
    """The named learner if it suits the game, or the game's default."""
    default = default_learner(game, opponents=opponents)
    if name and is_python_file(name):
        return learner_from_file(name)
    kind = _named(game, default if name is None else name)
    if objection := kind.objection(game):
        raise SettingError(tr("{objection} Use {default}.", objection=objection, default=default))
    if not (kind.learns_points or has_winners(game.rules)):
        raise SettingError(
            tr(
                "{learner} learns from wins and losses, and {game} has only points. Use {default}.",
                learner=kind.name,
                game=game,
                default=default,
            )
        )
    kind.check(game, default)
    return kind


def suitable(game: Game) -> list[str]:
    """The learners that can learn this game, its default first."""
    profile = profile_of(game)
    kinds = (_named(game, name) for name in dict.fromkeys([*profile.default_learners, *LEARNERS, *profile.learners]))
    fitting = (kind for kind in kinds if kind.learns_points or has_winners(game.rules))
    return [kind.name for kind in fitting if (game.rules.small or not kind.small_games) and not kind.objection(game)]


def _named(game: Game, name: str) -> LearnerKind:
    profile = profile_of(game)
    if place := profile.learners.get(name.lower()) or LEARNERS.get(name.lower()):
        kind: LearnerKind = pkgutil.resolve_name(place)
        return kind
    raise unknown("learner", name, learner_names())


def serves(learner: str, trained_on: Game, game: Game) -> bool:
    """Whether what a learner has learned in one game plays the other."""
    try:
        return type(trained_on.rules) is type(game.rules) and _named(game, learner).fits(trained_on.rules, game.rules)
    except SettingError:
        return False


def open_for(game: Game, path: Path, named: str | None = None) -> tuple[AgentFile, LearnerKind]:
    """A verified agent file that suits the game, with its learner. It runs no code but a `named` learner's."""
    file = agent_file.load(path)
    own = _own_learner(file, named)
    theirs, (name, settings) = file.header.game, split_name(file.header.game)
    same = PureWindowsPath(name).name == PureWindowsPath(split_name(in_full(game))[0]).name
    try:
        kind = own or _named(game, file.header.learner)
        if not (same or name in GAMES or is_python_file(name)):
            raise unknown("game", name, GAMES)
        trained_on = build(type(game.rules), name, settings) if same else None
    except SettingError as error:
        raise FileError(
            tr(
                "{path} was trained by {learner} on {game}, which this Sparring lacks. Upgrade to use it.",
                path=path,
                learner=file.header.learner,
                game=theirs,
            )
        ) from error
    if trained_on is None or not kind.fits(trained_on, game.rules):
        raise FileError(
            tr(
                "{path} was trained for {theirs}, not {game}. Use it there, or train another.",
                path=path,
                theirs=theirs,
                game=in_full(game),
            )
        )
    if file.header.rules and (changed := first_change(file.header.rules, trained_on, ("play", "score", kind.sees))):
        raise FileError(
            tr(
                "{path} was trained under other rules: {methods} in {game} has changed since. "
                "Undo that change, or train a new agent.",
                path=file.path,
                methods=changed,
                game=PureWindowsPath(name).name,
            )
        )
    return file, kind


def _own_learner(file: AgentFile, named: str | None) -> LearnerKind | None:
    learner, given = file.header.learner, named if named and is_python_file(named) else None
    if given and not is_python_file(learner):
        raise SettingError(
            tr(
                "{file} was trained by {learner}, not by {given}. Name the agent file alone.",
                file=file.path,
                learner=learner,
                given=given,
            )
        )
    if is_python_file(learner) and not given:
        raise not_named(file.path, learner)
    return learner_from_file(given) if given else None


def rules_to_record(game: Game) -> dict[str, list[int]]:
    """What an agent file keeps of the rules. Built-in ones do not change."""
    return {} if is_ours(game.rules) else fingerprint(game.rules)
