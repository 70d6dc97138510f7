"""Writes games to a record or a PDN file, and plays a file's games again."""

import contextlib
import dataclasses
import datetime
import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from sparring.arena.bench import Played
from sparring.arena.contest import Keeper
from sparring.catalog import episodes
from sparring.catalog.games import find_game, find_recorded_game, in_full
from sparring.core.errors import FileError, SparringError
from sparring.core.position import Game, Move, Position
from sparring.core.text_file import TextFile
from sparring.core.typed import tidy
from sparring.formats import outputs, pgn, records
from sparring.formats.episodes import looks_like as is_episodes
from sparring.formats.pdn import reading, tags, writing
from sparring.formats.pdn.games import PdnGame, PdnMove
from sparring.formats.records import Record
from sparring.formats.titles import passes_as_title

Steps = list[tuple[Position, Move]]


@dataclass(frozen=True)
class Replayed:
    """A game as far as its moves are legal. `final` is None if not even its start could be read.

    `result` is what the file says of a game that its moves do not end, and `as_pdn` is for draughts alone. With
    `swapped`, the file has the game's second seat open, and so names it first.
    """

    line: int
    error: str | None
    seats: list[str] | None = None
    final: Position | None = None
    plies: int = 0
    result: str | None = None
    steps: Callable[[], Steps] = list
    tags: dict[str, str] | None = None
    as_pdn: Callable[[], PdnGame] | None = None
    swapped: bool = False
    doubt: str | None = None

    @property
    def scores(self) -> tuple[float, ...] | None:
        """In the order of `seats`."""
        return self.final.scores[:: -1 if self.swapped else 1] if self.final else None


@contextlib.contextmanager
def recording(path: Path | None, game: Game, *, from_opening: bool) -> Iterator[Keeper | None]:
    if path is None:
        yield None
    elif path.suffix.lower() == reading.SUFFIX:
        tags.check_game(game)
        with writing.appending(path) as write_game:
            yield lambda played: write_game(_as_pdn(played, datetime.date.today()))
    elif from_opening and episodes.suit(path, game):
        with outputs.appending(path, outputs.Kind.EPISODES) as write:
            yield lambda played: write(f"{episodes.line_of(played)}\n")
    else:
        with outputs.appending(path, outputs.Kind.RECORD) as write:
            yield lambda played: write(f"{records.line_of(_as_record(played))}\n")


def _as_record(played: Played) -> Record:
    start, scores = played.start, list(played.scores or ())
    text = None if start == start.game.start() else str(start)
    return Record(
        in_full(start.game), list(map(str, played.moves)), list(played.seats), text, scores or None, played.forfeit
    )


def _as_pdn(played: Played, date: datetime.date | None) -> PdnGame:
    seats = {played.start.game._rules.seat_name(seat): name for seat, name in enumerate(played.seats[:2])}
    game = PdnGame(
        {"Event": "Sparring", "Date": f"{date:%Y.%m.%d}" if date else "????.??.??", **seats}, start=played.start
    )
    game.tags["Result"] = tags.result_of(played.scores) if played.scores else "*"
    game.tags |= {"Termination": played.forfeit} if played.forfeit else {}
    game.moves = [PdnMove(str(move)) for move in played.moves]
    return game


def replay(file: TextFile, game: Game | None) -> Iterator[Replayed]:
    """Each game of a file, under `game`'s rules if they are given. A bad game does not stop the others."""
    if is_episodes(file.head()):
        return itertools.starmap(_from_episode, episodes.follow(file, game))
    if pgn.looks_like(file.head()):
        return (_from_pgn(one, game or find_game("othello")) for one in pgn.read(file.text()))
    return map(_from_pdn, reading.read_games(file, game)) if reading.is_pdn(file, game) else _of_record(file, game)


def _from_pgn(written: pgn.PgnGame, game: Game) -> Replayed:
    seats = [tags.value_of(written.tags, colour) for colour in ("Black", "White")]
    found = _play(written.line, Record(None, written.moves, seats if any(seats) else None), game)
    return dataclasses.replace(
        found, result=tags.value_of(written.tags, "Result").strip("*") or None, tags=written.tags
    )


def _from_episode(line: int, found: episodes.Followed) -> Replayed:
    return Replayed(line, found.error, found.names, found.final, len(found.steps), steps=lambda: found.steps)


def _from_pdn(game: PdnGame) -> Replayed:
    order = tags.seat_order(game.tags, game.final.game) if game.final else (0, 1)
    colours = map(game.final.game._rules.seat_name, order) if game.final else ("White", "Black")
    seats = [tags.value_of(game.tags, colour) for colour in colours]
    return Replayed(
        game.line,
        game.error,
        seats=seats if any(seats) else None,
        final=game.final,
        plies=game.plies,
        result=tags.value_of(game.tags, "Result").strip("*") or None,
        steps=game.steps,
        tags=game.tags,
        as_pdn=lambda: game,
        swapped=order != (0, 1),
        doubt=game.doubt,
    )


def _of_record(file: TextFile, game: Game | None) -> Iterator[Replayed]:
    path = file.path
    games: dict[str, Game | SparringError] = {}
    found = records.read(file)
    first = list(itertools.islice(found, 2))
    if not first:
        raise FileError(f"{path} has no games. Make a record with `sparring match --record`.")
    if game and len(first) > 1 and _is_title(first[0][1], game, path):
        del first[0]
    for line, record in itertools.chain(first, found):
        if isinstance(record, str):
            yield Replayed(line, record)
            continue
        if game is None and record.game is None:
            raise FileError(f"{path} does not say which game it is a record of. Name it with --game.")
        name = record.game or ""
        if game is None and name not in games:
            try:
                games[name] = find_recorded_game(name, path.parent)
            except SparringError as error:
                games[name] = error
        yield _play(line, record, game or games[name])


def _is_title(record: Record | str, game: Game, path: Path) -> bool:
    if isinstance(record, str) or not isinstance(record.moves, str) or record != Record(None, record.moves):
        return False
    return passes_as_title(record.moves, game, path)


def _play(line: int, record: Record, game: Game | SparringError) -> Replayed:
    if isinstance(game, SparringError):
        return Replayed(line, str(game), record.seats)
    try:
        start = final = game.start() if record.start is None else game.parse(record.start)
    except SparringError as error:
        return Replayed(line, f"The start cannot be read. {error}", record.seats)
    steps, problem = Steps(), None
    try:
        for text in game._rules._split_moves(tidy(record.moves)) if isinstance(record.moves, str) else record.moves:
            for move in final._with_left_out(text):
                steps.append((final, final.move(move)))
                final = final.play(steps[-1][1])
    except SparringError as error:
        problem = f"Move {len(steps) + 1}: {error}"
    problem = problem or _wrong_scores(record, final)
    scores = None if problem else record.scores or (final.scores if final.over else None)
    played = Played(record.seats or (), start, [move for _, move in steps], scores, record.forfeit)
    as_pdn = None if problem or game.name != "draughts" else lambda: _as_pdn(played, None)
    return Replayed(line, problem, record.seats, final, len(steps), record.forfeit, lambda: steps, None, as_pdn)


def _wrong_scores(record: Record, final: Position) -> str | None:
    if record.scores is None or (record.forfeit and len(record.scores) == final.game.seats):
        return None
    listed = ", ".join(f"{score:g}" for score in record.scores)
    if not final.over:
        return f"The record gives final scores ({listed}), but its moves do not end the game. Some are missing."
    if len(record.scores) != final.game.seats or not all(map(math.isclose, record.scores, final.scores)):
        return f"The record's scores ({listed}) are not those that its moves lead to. Check the game's settings."
    return None
