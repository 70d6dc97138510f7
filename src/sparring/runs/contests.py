"""Sets up a match or a tournament from names, checking everything before the first game."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sparring.arena.contest import Contest
from sparring.arena.schedule import MAX_GAMES, Schedule, round_robin, varied_opening
from sparring.arena.sprt import Sprt, read_sprt
from sparring.arena.time_control import read_time_control
from sparring.catalog.lineup import AgentLike, check_seats, lineup
from sparring.core.position import Game, Move, Position
from sparring.core.random import seed_or_new
from sparring.formats import outputs
from sparring.formats.openings import as_openings, read_openings
from sparring.games.registry import profile_of
from sparring.runs.recording import recording
from sparring.util.errors import SettingError
from sparring.util.paths import user_path
from sparring.util.settings import read_option, read_value, require
from sparring.util.text_file import TextFile
from sparring.workers.executor import check_threads

Openings = str | os.PathLike[str] | Sequence[str | Position | Sequence[str | Move]] | None
_GAMES, _SPRT_GAMES = 100, 100_000
_ROOM_FOR_MOVES = 256 << 20


@dataclass(frozen=True)
class Request:
    """What the user asked for. In a tournament, `games` is for each table."""

    game: Game
    agents: Sequence[AgentLike]
    games: int | None
    threads: int | None = None
    seed: int | None = None
    openings: Openings = None
    random_moves: int = 0
    record: str | os.PathLike[str] | None = None
    cluster: str | None = None
    encoding: str | None = None  # That of the openings' file.
    clock: str | Sequence[float] | None = None
    sprt: str | Sequence[float] | None = None
    keeps_moves: bool = True  # For the result's `records`.

    @property
    def record_file(self) -> Path | None:
        return None if self.record is None else user_path(self.record)

    @property
    def openings_file(self) -> Path | None:
        return user_path(self.openings) if isinstance(self.openings, str | os.PathLike) else None


@contextlib.contextmanager
def set_up(request: Request, *, tournament: bool = False) -> Iterator[Contest]:
    """A match or a tournament that is ready to start. Its numbers may be given as text."""
    game, seed, sprt = request.game, seed_or_new(request.seed), _sprt(request)
    games = (_SPRT_GAMES if sprt else _GAMES) if request.games is None else read_value("games", request.games, int)
    threads = read_option("threads", request.threads, int)
    random_moves = read_value("random_moves", request.random_moves, int)
    outputs.check_apart(request.record_file, request.openings_file)
    require("games", games, 1, MAX_GAMES)
    check_threads(1 if threads is None else threads)
    if tournament:
        tables, games = round_robin(len(request.agents), game.seats), games + -games % game.seats
    else:
        check_seats(game, len(request.agents))
        tables = [tuple(range(game.seats))]
    openings, clock = _openings(request), None if request.clock is None else read_time_control(request.clock)
    if sprt and not (openings or random_moves):  # One pair of games, played again and again, would prove anything.
        random_moves = varied_opening(game)
    rotates = tournament or game.rules.seats_alike
    schedule = Schedule(game, tables, games, rotates, seed, openings, random_moves, clock)
    with contextlib.ExitStack() as stack:
        entrants = stack.enter_context(lineup(game, request.agents, seed))
        recorder = stack.enter_context(recording(request.record_file, game, from_opening=not schedule.openings))
        contest = Contest(schedule, entrants, recorder)
        contest.sprt, contest.room_for_moves = sprt, _ROOM_FOR_MOVES * request.keeps_moves
        if request.cluster is not None:
            from sparring.runs import remote

            opened = remote.for_contest(
                str(request.cluster), threads, request.agents, contest, keeps_moves=bool(recorder)
            )
            contest.cluster = stack.enter_context(opened)
        yield contest


def _sprt(request: Request) -> Sprt | None:
    if request.sprt is not None and not (request.game.seats == 2 and request.game.rules.seats_alike):
        raise SettingError(f"sprt needs two seats that can be swapped, which {request.game} lacks. Leave it out.")
    return None if request.sprt is None else read_sprt(request.sprt)


def _openings(request: Request) -> list[Position]:
    given, game = request.openings, request.game
    if isinstance(given, str | os.PathLike):
        return read_openings(TextFile(user_path(given), request.encoding), game, profile_of(game).file_formats)
    texts = (one if isinstance(one, str | Position) else ", ".join(map(str, one)) for one in given or ())
    return as_openings([(f"Opening {number}", one) for number, one in enumerate(texts, 1)], game)
