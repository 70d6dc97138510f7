"""The match that makes a newly trained agent `best`."""

import contextlib
import tempfile
from pathlib import Path
from typing import NamedTuple

from sparring.arena.contest import Contest, OnGame
from sparring.arena.schedule import Schedule, varied_opening
from sparring.arena.sprt import Sprt
from sparring.catalog.adopted import adopted_path
from sparring.catalog.agents import find_agent
from sparring.catalog.learners import open_for
from sparring.core.agent import Entrant
from sparring.core.position import Game
from sparring.core.rules import has_winners
from sparring.formats import agent_file
from sparring.formats.agent_file import SUFFIX
from sparring.games.registry import profile_of
from sparring.learn.loop import Training
from sparring.util import stopping
from sparring.util.errors import FileError, os_cause
from sparring.util.language import tr, trn
from sparring.util.settings import join_name
from sparring.workers.executor import cores

_ROUNDS = 200
_LEAD = 50  # In Elo. One that is no stronger passes at most once in twenty.


class Adoption(NamedTuple):
    adopted: bool
    report: str


def can_improve(game: Game) -> bool:
    """Whether `best` is anything short of perfect."""
    return not game.rules.small


def adopt_if_stronger(training: Training, on_game: OnGame | None = None) -> Adoption:
    """Play `best` with equal limits until the sequential test has its verdict. Ctrl-C leaves `best` as it is."""
    if not can_improve(game := training.game):
        return Adoption(False, tr("Not adopted: best already plays this game perfectly."))
    if not training.interrupted:
        with contextlib.suppress(KeyboardInterrupt, stopping.Stopped):
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                if not (file := training.file):
                    agent_file.save(file := Path(folder, f"new{SUFFIX}"), training.header, training.learner.arrays())
                sprt = _challenge(training, file, on_game)
            if adopted := sprt.verdict == "H1":
                agent_file.save(_prepared(adopted_path(game)), training.header, training.learner.arrays())
            return Adoption(adopted, _report(sprt, game.seats if game.seats > 1 else 2))
    training.interrupted = True
    return Adoption(False, tr("Not adopted, since the run was stopped."))


def _challenge(training: Training, path: Path, on_game: OnGame | None) -> Sprt:
    game, seed, limits = training.game, training.seed, profile_of(training.game).trial_limits
    file, kind = open_for(game, path)
    challenger = Entrant(kind.name, kind.load(file, game, limits if kind.searches else {}))
    tables = [(0,), (1,)] if game.seats == 1 else [(0,) + (1,) * (game.seats - 1)]
    opening = varied_opening(game) if has_winners(game.rules) else 0
    schedule = Schedule(game, tables, _ROUNDS * game.seats, True, seed, random_moves=opening)
    contest = Contest(schedule, [challenger, Entrant("best", find_agent(join_name("best", limits), game, seed))])
    contest.sprt = Sprt(0, _LEAD)
    contest.play(min(training.budget.threads, cores()), on_game)
    return contest.sprt


def _prepared(path: Path) -> Path:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(
            tr("Cannot create {folder}: {cause}. Set SPARRING_HOME.", folder=path.parent, cause=os_cause(error))
        ) from error
    return path


def _report(sprt: Sprt, round_size: int) -> str:
    rounds = sum(sprt.rounds.values())
    share = f"{sum(score * count for score, count in sprt.rounds.items()) / rounds:.0%}"
    score = trn(
        "It scored {share} against best in {count} game.",
        "It scored {share} against best in {count} games.",
        rounds * round_size,
        share=share,
    )
    if sprt.verdict == "H1":
        return tr("{score} Adopted: levels, hints and reviews now use it.", score=score)
    return tr("{score} Not adopted: it is not clearly stronger. Train it for longer.", score=score)
