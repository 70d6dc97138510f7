"""The functions that `sparring` exports."""

import os
from collections.abc import Mapping, Sequence

from sparring.arena.match import Match
from sparring.arena.results import MatchResult
from sparring.catalog.agents import find_agent
from sparring.catalog.games import find_game
from sparring.catalog.lineup import AgentLike, check_seats, lineup, listed
from sparring.catalog.training import Request, set_up
from sparring.core.agent import Agent
from sparring.core.position import Game
from sparring.core.randomness import seed_or_new
from sparring.core.settings import read_value
from sparring.core.units import Bytes, Seconds
from sparring.formats.atomic import user_path
from sparring.learn.trained import TrainedAgent


def game(name: str | Game) -> Game:
    """The game with this name, such as `"2584:spawn=classic"`."""
    return find_game(name)


def agent(name: str | os.PathLike[str], game: str | Game, *, seed: int | None = None) -> Agent:
    """The agent with this name or in this file, such as `"mcts:sims=1000"` or `"mine.safetensors:depth=2"`."""
    return find_agent(name, find_game(game), seed_or_new(seed))


def train(
    game: str | Game,
    learner: str | None = None,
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
) -> TrainedAgent:
    """Train an agent until `seconds` or `games` run out, or for a minute if neither is given.

    The arguments are those of `sparring train`, with `settings` for `--set`. Nothing is written unless `out`
    is given. Ctrl-C ends the run early, and the agent is still returned.
    """
    request = Request(
        game=find_game(game),
        learner=None if learner is None else str(learner),
        seconds=None
        if seconds is None
        else read_value("seconds", seconds, Seconds if isinstance(seconds, str) else float),
        games=None if games is None else read_value("games", games, int),
        threads=None if threads is None else read_value("threads", threads, int),
        memory=None if memory is None else read_value("memory", memory, Bytes),
        against=listed(against),
        settings=settings or {},
        seed=seed,
        out=None if out is None else user_path(out),
        resume=resume,
        force=force,
    )
    with set_up(request) as training:
        training.run()
        return TrainedAgent(training)


def match(
    game: str | Game, agents: Sequence[AgentLike], *, games: int = 100, threads: int = 1, seed: int | None = None
) -> MatchResult:
    """Play `games` games in all, with an agent for each seat. They rotate where the seats are alike."""
    game, agents, seed = find_game(game), listed(agents), seed_or_new(seed)
    check_seats(game, len(agents))
    with lineup(game, agents, seed) as seated:
        contest = Match(game, seated, read_value("games", games, int), seed)
        contest.play(read_value("threads", threads, int))
    result = contest.result()
    assert result is not None
    return result
