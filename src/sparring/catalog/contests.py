"""Sets up a match or a tournament from names, checking everything before the first game."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sparring.arena.contest import Contest
from sparring.arena.schedule import MAX_GAMES, Schedule, round_robin
from sparring.catalog.lineup import AgentLike, check_seats, lineup
from sparring.catalog.replays import recording
from sparring.core.position import Game, Move, Position
from sparring.core.randomness import seed_or_new
from sparring.core.settings import require
from sparring.core.text_file import TextFile
from sparring.formats import outputs
from sparring.formats.atomic import user_path
from sparring.formats.openings import as_openings, read_openings
from sparring.workers.executor import check_threads

Openings = str | os.PathLike[str] | Sequence[str | Position | Sequence[str | Move]] | None


@dataclass(frozen=True)
class Request:
    """What the user asked for. In a tournament, `games` is for each table."""

    game: Game
    agents: Sequence[AgentLike]
    tournament: bool
    games: int
    threads: int | None
    seed: int | None
    openings: Openings
    random_moves: int
    record: Path | None
    cluster: str | None = None
    encoding: str | None = None  # That of the openings' file.

    @property
    def openings_file(self) -> Path | None:
        return user_path(self.openings) if isinstance(self.openings, str | os.PathLike) else None


@contextlib.contextmanager
def set_up(request: Request) -> Iterator[Contest]:
    game, games, seed = request.game, request.games, seed_or_new(request.seed)
    outputs.check_apart(request.record, request.openings_file)
    require("games", games, 1, MAX_GAMES)
    check_threads(1 if request.threads is None else request.threads)
    if request.tournament:
        tables, games = round_robin(len(request.agents), game.seats), games + -games % game.seats
    else:
        check_seats(game, len(request.agents))
        tables = [tuple(range(game.seats))]
    rotates = request.tournament or game._rules.seats_alike
    schedule = Schedule(game, tables, games, rotates, seed, _openings(request), request.random_moves)
    with contextlib.ExitStack() as stack:
        entrants = stack.enter_context(lineup(game, request.agents, seed))
        keeper = stack.enter_context(recording(request.record, game, from_opening=not schedule.openings))
        contest = Contest(schedule, entrants, keeper)
        if request.cluster is not None:
            from sparring.catalog import afar

            contest.cluster = stack.enter_context(afar.for_contest(request, contest))
        yield contest


def _openings(request: Request) -> list[Position]:
    given, game = request.openings, request.game
    if isinstance(given, str | os.PathLike):
        return read_openings(TextFile(user_path(given), request.encoding), game)
    texts = (one if isinstance(one, str | Position) else ", ".join(map(str, one)) for one in given or ())
    return as_openings([(f"Opening {number}", one) for number, one in enumerate(texts, 1)], game)
