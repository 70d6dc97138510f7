"""Writes games to a record, and plays a record's games again."""

import contextlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sparring.arena.contest import Keeper
from sparring.catalog.games import find_recorded_game, in_full
from sparring.core.errors import FileError, SparringError
from sparring.core.position import Game, Move, Position
from sparring.core.typed import tidy
from sparring.formats import records
from sparring.formats.records import Record


@dataclass(frozen=True)
class Replayed:
    """A game as far as its moves are legal. `final` is None if not even its start could be read."""

    line: int
    record: Record | None
    positions: list[Position]
    moves: list[Move]
    error: str | None


@contextlib.contextmanager
def recording(path: Path | None) -> Iterator[Keeper | None]:
    if path is None:
        yield None
        return
    with records.appending(path) as write:

        def keep(seats: Sequence[str], start: Position, moves: Sequence[Move], final: Position) -> None:
            opening, scores = start == start.game.start(), list(final.scores) if final.over else None
            write(
                Record(in_full(start.game), list(map(str, moves)), list(seats), None if opening else str(start), scores)
            )

        yield keep


def replay(path: Path, game: Game | None) -> Iterator[Replayed]:
    """Each game of a record, under `game`'s rules if they are given. A bad game does not stop the others."""
    games: dict[str, Game | SparringError] = {}
    line = 0
    for line, record in records.read(path):
        if isinstance(record, str):
            yield Replayed(line, None, [], [], record)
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
    if not line:
        raise FileError(f"{path} has no games. Make a record with `sparring match --record`.")


def _play(line: int, record: Record, game: Game | SparringError) -> Replayed:
    if isinstance(game, SparringError):
        return Replayed(line, record, [], [], str(game))
    positions, moves, problem = list[Position](), list[Move](), None
    try:
        positions.append(game.start() if record.start is None else game.parse(record.start))
        for text in game._rules._split_moves(tidy(record.moves)) if isinstance(record.moves, str) else record.moves:
            moves.append(positions[-1].move(text))
            positions.append(positions[-1].play(moves[-1]))
    except SparringError as error:
        problem = f"Move {len(positions)}: {error}" if positions else f"The start cannot be read. {error}"
    if problem is None and record.scores is not None:
        final, listed = positions[-1], ", ".join(f"{score:g}" for score in record.scores)
        if not final.over:
            problem = f"The record gives final scores ({listed}), but its moves do not end the game. Some are missing."
        elif len(record.scores) != game.seats or not all(map(math.isclose, record.scores, final.scores)):
            problem = f"The record's scores ({listed}) are not those that its moves lead to. Check the game's settings."
    return Replayed(line, record, positions, moves, problem)
