"""Sets up a training run from names, checking everything before any learning starts."""

import contextlib
import dataclasses
import logging
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sparring.catalog.agents import agent_path, find_agent
from sparring.catalog.folders import find_file, new_agent_path
from sparring.catalog.games import in_full
from sparring.catalog.learners import find_learner, open_for, rules_to_record
from sparring.catalog.lineup import AgentLike, lineup
from sparring.core.agent import Entrant
from sparring.core.position import Game
from sparring.core.random import seed_or_new
from sparring.core.rules import has_winners
from sparring.formats import outputs
from sparring.formats.agent_file import claimed_checksum
from sparring.formats.header import Header
from sparring.learn.exams import AnyPerfect, ExamPlan
from sparring.learn.learner import Budget, RunConfig
from sparring.learn.loop import Training
from sparring.learn.metrics import Progress
from sparring.learn.tensorboard import logging_to
from sparring.search.minimax.solver import Perfect
from sparring.util import shell
from sparring.util.errors import FileError, SettingError
from sparring.util.language import advice, tr
from sparring.util.settings import require, write_value
from sparring.util.user_code import is_python_file
from sparring.workers.executor import MAX_THREADS, cores

DEFAULT_SECONDS = 60.0
_MOST_THREADS_UNASKED = 8
_log = logging.getLogger("sparring")


@dataclass(frozen=True)
class Request:
    """What the user asked for. None leaves the choice to Sparring."""

    game: Game
    learner: str | None = None
    seconds: float | None = None
    games: int | None = None
    threads: int | None = None
    memory: int | None = None
    against: Sequence[AgentLike] = ()
    settings: Mapping[str, object] = field(default_factory=dict)
    seed: int | None = None
    out: Path | None = None
    resume: bool = False
    force: bool = False
    cluster: str | None = None
    exams: Sequence[AgentLike] = ()
    exam_games: int | None = None
    tensorboard: Path | None = None
    adopt: bool = False


@contextlib.contextmanager
def set_up(request: Request) -> Iterator[Training]:
    """A run that is ready to start."""
    game, out = request.game, request.out
    if out and request.resume:
        out = find_file(str(out)) or out
    _check_out(request, out)
    if out and request.resume:
        earlier, kind = open_for(game, out, request.learner)
    else:
        earlier, kind = None, find_learner(game, request.learner, opponents=bool(request.against))
    if request.adopt and is_python_file(kind.name):
        raise SettingError(f"best would run {kind.name} without being told to. Leave out --adopt.")
    if earlier and (request.learner or kind.name).lower() != kind.name.lower():
        raise SettingError(
            tr(
                "{file} was trained by {learner}, and can go on only with that. Leave out --learner.",
                file=out,
                learner=kind.name,
            )
        )
    replaced = earlier.checksum if earlier else claimed_checksum(out) if out and request.force else None
    seconds = DEFAULT_SECONDS if request.seconds is None and request.games is None else request.seconds
    budget = Budget(seconds, request.games, _threads(request), request.memory)
    seed = seed_or_new(request.seed)
    with contextlib.ExitStack() as stack:
        opponents, cluster = stack.enter_context(lineup(game, request.against, seed)), None
        names = [name for name, _ in opponents]
        if request.cluster is not None and not kind.cluster:
            _log.warning("%s gains nothing from a cluster, so it trains on this computer.", kind.name)
        if request.cluster is not None and kind.cluster:
            from sparring.runs import remote
            from sparring.runs.payload import Payload

            payload = Payload(game, request.against, names)
            cluster = stack.enter_context(
                remote.for_training(request.cluster, request.threads, payload, earlier.path if earlier else None, seed)
            )
            budget = dataclasses.replace(budget, threads=min(sum(cluster.workers().values()), MAX_THREADS))
        elif not kind.threads or (request.threads is None and not all(hasattr(one, "spawn") for _, one in opponents)):
            budget = dataclasses.replace(budget, threads=1)
        learner = kind.start(RunConfig(game, request.settings, budget, opponents, earlier, seed))
        if opponents and game.seats == 1:
            remedy = advice("Leave out --against.", page=tr("Train it without one."))
            raise SettingError(f"{game} has one seat, so there is no opponent. {remedy}")
        before = earlier.header if earlier else Header(in_full(game), Path(kind.name).name, {}, seed)
        if before.against and not names and game.seats > 1:
            remedy = advice(" Add --against to go on that way.", page="")
            _log.warning("The last run was against %s.%s", ", ".join(before.against), remedy)
        del earlier  # The learner has its own copy of the arrays.
        commands = [*before.commands, _command(request, budget, names, seed)]
        before = dataclasses.replace(before, settings=learner.settings, against=names, commands=commands)
        before = dataclasses.replace(before, game=in_full(game), rules=rules_to_record(game))
        training = Training(game, learner, before, budget, seed, stack.enter_context(_exams(request, seed)))
        if cluster:
            training.spread_over(cluster)
        if out:
            training.keep_in(out, over=replaced)
        if request.tensorboard:
            stack.enter_context(logging_to(request.tensorboard, training))
        yield training


def run_and_keep(training: Training, on_progress: Callable[[Progress], None] | None = None) -> None:
    """If the last save fails, the data folder is tried before giving up on what was learned."""
    try:
        training.run(on_progress)
    except FileError as error:
        try:
            training.keep_in(new_agent_path(training.game.name, training.header.learner))
            training.save()
        except FileError:
            raise error from None
        raise FileError(
            tr("{error} The agent was saved to {file} instead.", error=error, file=training.file)
        ) from error


@contextlib.contextmanager
def _exams(request: Request, seed: int) -> Iterator[ExamPlan]:
    game, games = request.game, request.exam_games
    require("exam games", games, 0, 10**6)
    if request.exams and game.seats == 1:
        raise SettingError(f"{game} has one seat, so there is no opponent. Leave out --exam.")
    with lineup(game, request.exams, seed) as chosen:
        names = [name for name, _ in chosen]
        told_apart = [
            Entrant(f"{name} {index + 1}" if names.count(name) > 1 else name, agent)
            for index, (name, agent) in enumerate(chosen)
        ]
        yield ExamPlan([] if games == 0 else told_apart or examiners(game, seed), games)


def examiners(game: Game, seed: int) -> list[Entrant]:
    """The fixed opponents that a learner is measured against. Points need none."""
    if not has_winners(game.rules):
        return []
    name = "perfect" if game.rules.small else "mcts:sims=200"
    strong = find_agent(name, game, seed)
    if isinstance(strong, Perfect) and game.seats == 2:  # With more seats, its values depend on how it breaks ties.
        strong = AnyPerfect(strong)
    return [Entrant("random", find_agent("random", game, seed)), Entrant(name, strong)]


def _threads(request: Request) -> int:
    """Every core, unless the run is meant to repeat exactly."""
    if request.threads is not None:
        return request.threads
    if request.seed is not None and request.games is not None:
        return 1
    return min(cores(), _MOST_THREADS_UNASKED)


def _check_out(request: Request, out: Path | None) -> None:
    if request.resume and request.force:
        raise SettingError(tr("--resume goes on from a file and --force replaces it. Give only one of them."))
    if out is None:
        if request.resume:
            raise SettingError(tr("There is nothing to resume. Name the agent file with --out."))
        return
    # A run that is resumed may play against what its agent was when it began.
    played = [] if request.resume else [*request.against, *request.exams]
    files = (agent_path(one) for one in played if isinstance(one, str | os.PathLike))
    outputs.check(out, outputs.Kind.AGENT, *files)
    if request.resume and not out.exists():
        raise FileError(
            tr("There is no {out} to resume. Check the path, or leave out --resume to start a new agent.", out=out)
        )
    if out.exists() and not (request.resume or request.force):
        raise FileError(
            tr("{out} already exists. Add --resume to train it further, or --force to replace it.", out=out)
        )


def _command(request: Request, budget: Budget, against: Sequence[str], seed: int) -> str:
    """The command line that does this run again."""
    options: list[tuple[str, object]] = [
        ("--learner", request.learner),
        ("--time", budget.seconds and f"{budget.seconds:g}s"),
        ("--games", budget.games),
        ("--threads", budget.threads),
        ("--cluster", request.cluster),
        ("--memory", budget.memory and (budget.memory if budget.memory % 2**20 else f"{budget.memory >> 20}M")),
        *(("--against", name) for name in against),
        *(("--set", f"{key}={write_value(value)}") for key, value in request.settings.items()),
        *(("--exam", name) for name in request.exams if isinstance(name, str | os.PathLike)),
        ("--exam-games", request.exam_games),
        ("--seed", seed),
    ]
    words = [str(word) for option in options if option[1] is not None for word in option]
    return shell.join(["sparring", "train", str(request.game), *words, *["--resume"] * request.resume])
