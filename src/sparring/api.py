"""The functions that `sparring` exports."""

import dataclasses
import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from sparring.arena.contest import Contest
from sparring.arena.results import MatchResult, Summary, TournamentResult
from sparring.arena.scoring import match_result, tournament_result
from sparring.catalog.agents import find_agent
from sparring.catalog.games import GameLike, find_game
from sparring.catalog.lineup import AgentLike, listed
from sparring.core.agent import Agent
from sparring.core.position import Game
from sparring.core.random import seed_or_new
from sparring.formats import outputs
from sparring.games.draughts.pdn import reading, writing
from sparring.games.draughts.pdn.games import PdnGame
from sparring.learn.trained import TrainedAgent
from sparring.runs import contests
from sparring.runs.adoption import adopt_if_stronger
from sparring.runs.training import Request, run_and_keep, set_up
from sparring.search.mcts.batched_agent import Evaluate, SearchAgent, SearchSettings
from sparring.util.errors import SettingError, SparringError
from sparring.util.paths import user_path
from sparring.util.settings import build, read_option
from sparring.util.text_file import TextFile
from sparring.util.units import Bytes, Seconds

R = TypeVar("R", bound=Summary)


def game(name: GameLike) -> Game:
    """The game with this name, such as `"go:size=7"`, in this `.py` file, or with these `Rules`."""
    return find_game(name)


def agent(name: str | os.PathLike[str], game: GameLike, *, seed: int | None = None) -> Agent:
    """The agent with this name or in this file, such as `"mcts:sims=1000"` or `"mine.safetensors:depth=2"`."""
    return find_agent(name, find_game(game), seed_or_new(seed))


def search_agent(
    game: GameLike,
    evaluate: Evaluate,
    sims: int | None = None,
    *,
    time: float | str | None = None,
    batch: int = SearchSettings.batch,
    exploration: float = SearchSettings.exploration,
    seed: int | None = None,
    name: str = "search",
) -> SearchAgent:
    """The compiled tree search over `evaluate(positions)`, with 200 simulations unless `sims` or `time` is given.

    `evaluate` gets up to `batch` positions at once. It returns priors (n, actions) or None, and the scores (n, seats)
    that the seats can expect.
    """
    time = f"{time}s" if isinstance(time, int | float) else time
    given = {"sims": sims, "time": time, "batch": batch, "exploration": exploration}
    settings = build(SearchSettings, name, {key: value for key, value in given.items() if value is not None})
    found = SearchAgent(find_game(game), evaluate, settings, name)
    found.reset(seed_or_new(seed))
    return found


def train(
    game: GameLike,
    learner: str | os.PathLike[str] | None = None,
    *,
    seconds: float | str | None = None,
    games: int | None = None,
    threads: int | None = None,
    memory: int | str | None = None,
    against: AgentLike | Sequence[AgentLike] = (),
    settings: Mapping[str, object] | None = None,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    force: bool = False,
    cluster: str | None = None,
    adopt: bool = False,
    exams: AgentLike | Sequence[AgentLike] = (),
    exam_games: int | None = None,
    tensorboard: str | os.PathLike[str] | None = None,
    callback: Callable[[dict[str, Any]], object] | None = None,
) -> TrainedAgent:
    """Train an agent until `seconds` or `games` run out, or for a minute if neither is given.

    The arguments are those of `sparring train`, with `settings` for `--set`. Nothing is written unless `out`
    or `adopt` is given. Ctrl-C ends the run early, and the agent is still returned. So does a `callback`, which gets
    each point of the curve as it is made, by returning False.
    """
    if not (callback is None or callable(callback)):
        raise SettingError(f"{callback!r} cannot be called. Give a function of one argument as the callback.")
    request = Request(
        game=find_game(game),
        learner=None if learner is None else str(learner),
        seconds=read_option("seconds", seconds, Seconds if isinstance(seconds, str) else float),
        games=read_option("games", games, int),
        threads=read_option("threads", threads, int),
        memory=read_option("memory", memory, Bytes),
        against=listed(against),
        settings=settings or {},
        seed=seed,
        out=None if out is None else user_path(out),
        resume=resume,
        force=force,
        cluster=None if cluster is None else str(cluster),
        exams=listed(exams),
        exam_games=read_option("exam_games", exam_games, int),
        tensorboard=None if tensorboard is None else user_path(tensorboard),
        adopt=adopt,
    )
    with set_up(request) as training:
        if callback:
            training.on_point.append(lambda point: callback(dataclasses.asdict(point)))
        run_and_keep(training)
        return TrainedAgent(training, adopted=adopt_if_stronger(training).adopted if adopt else False)


def match(
    game: GameLike,
    agents: Sequence[AgentLike],
    *,
    games: int | None = None,
    threads: int | None = None,
    seed: int | None = None,
    openings: contests.Openings = None,
    random_moves: int = 0,
    record: str | os.PathLike[str] | None = None,
    cluster: str | None = None,
    clock: str | Sequence[float] | None = None,
    sprt: str | Sequence[float] | None = None,
) -> MatchResult:
    """Play `games` games, by default 100, with an agent for each seat. They rotate where the seats are alike.

    The arguments are those of `sparring match`. `openings` is a file, or a list of positions or their texts.
    """
    how = games, threads, seed, openings, random_moves, record, cluster
    return _contest(contests.Request(find_game(game), listed(agents), *how, clock=clock, sprt=sprt), match_result)


def tournament(
    game: GameLike,
    agents: Sequence[AgentLike],
    *,
    games: int = 100,
    threads: int | None = None,
    seed: int | None = None,
    openings: contests.Openings = None,
    random_moves: int = 0,
    record: str | os.PathLike[str] | None = None,
    cluster: str | None = None,
    clock: str | Sequence[float] | None = None,
) -> TournamentResult:
    """Rate two or more agents. Every choice of them that fills a table plays `games` games, in every seat alike."""
    how = games, threads, seed, openings, random_moves, record, cluster
    return _contest(contests.Request(find_game(game), listed(agents), *how, clock=clock), tournament_result)


def read_pdn(
    path: str | os.PathLike[str], game: GameLike | None = None, *, encoding: str | None = None
) -> Iterator[PdnGame]:
    """The games of draughts in a PDN file, one at a time. With `game`, its rules replace those that the file names.

    The `encoding`, such as `cp1251`, is detected unless it is given.
    """
    return reading.read_games(TextFile(user_path(path), encoding), None if game is None else find_game(game))


def write_pdn(path: str | os.PathLike[str], games: PdnGame | Iterable[PdnGame]) -> None:
    """Write games as PDN 3.0, replacing any file at `path` only once the new one is whole."""
    texts = map(writing.text_of, [games] if isinstance(games, PdnGame) else games)
    outputs.write_texts(user_path(path), outputs.Kind.PDN, texts)


def _contest(request: contests.Request, score: Callable[[Contest], R | None]) -> R:
    with contests.set_up(request, tournament=score is tournament_result) as contest:
        try:
            contest.play(int(request.threads or 1))
        except SparringError as error:
            error.result = score(contest)
            raise
    result = score(contest)
    assert result is not None
    for warning in result.warnings:
        logging.getLogger("sparring").warning("%s", warning)
    return result
