"""Tile games to and from the course's episode records."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from sparring.arena.bench import Played
from sparring.catalog.games import find_game
from sparring.core.errors import FileError, SettingError
from sparring.core.position import Game, Move, Position
from sparring.core.text_file import TextFile
from sparring.formats import episodes, shell
from sparring.games.tiles.layout import DIRECTIONS, POINTS, RANK_STEP
from sparring.games.tiles.rules import Tiles

_GUESSES = ("2584", "2584:spawn=classic", "2048")
_JSON = (".json", ".jsonl")


class Followed(NamedTuple):
    """An episode as far as it is right."""

    names: list[str] | None
    steps: list[tuple[Position, Move]]
    final: Position | None
    error: str | None


def _has_episodes(game: Game) -> bool:
    return isinstance(game._rules, Tiles) and game._rules.area == RANK_STEP


def suit(path: Path, game: Game) -> bool:
    """Whether games from the opening are added to this file as episodes."""
    if not _has_episodes(game):
        return False
    if path.is_file() and path.stat().st_size:
        return episodes.looks_like(TextFile(path).head())
    return path.suffix.lower() not in _JSON


def line_of(played: Played) -> str:
    state, rules, actions = played.start._state.copy(), played.start.game._rules, []
    for move in played.moves:
        before = int(state[POINTS])
        rules.play(state, move._code)
        actions += [(move._code, int(state[POINTS]) - before)] * shell.is_whole(move)
    return episodes.write(played.seats, actions, (now := time.time()) - played.seconds, now)


def follow(file: TextFile, game: Game | None) -> Iterator[tuple[int, Followed]]:
    """Each game, with its line's number. A record does not name its rules, so they are those that fit it best."""
    if game and not _has_episodes(game):
        raise SettingError(f"{file} has episodes of a tile game on 4x4, not of {game}. Leave out --game.")
    games = [game] if game else [*map(find_game, _GUESSES)]
    for number, line in enumerate(file.text().split("\n"), 1):
        if episodes.is_other_text(line):
            continue
        try:
            episode = episodes.read(line)
        except FileError as error:
            yield number, Followed(None, [], None, str(error))
            continue
        tries: list[Followed] = []
        for one in games:
            tries.append(_followed(episode, one))
            if not tries[-1].error:
                games.sort(key=lambda other: other is not one)
                break
        yield number, max(tries, key=lambda found: (not found.error, len(found.steps)))


def _followed(episode: episodes.Episode, game: Game) -> Followed:
    position, steps = game.start(), []
    for number, (code, reward) in enumerate(episode.actions, 1):
        problem, before = None, position.scores[0]
        if not (moves := shell.moves_for(position, code)):
            what = (
                f"the slide {DIRECTIONS[code]}"
                if code < RANK_STEP
                else f"rank {code // RANK_STEP} on cell {code % RANK_STEP}"
            )
            problem = f"{what} is not legal there in {game}"
        for move in moves or ():
            steps.append((position, move))
            position = position.play(move)
        if not problem and (made := position.scores[0] - before) != reward:
            problem = f"the record gives a reward of {reward}, and the move makes {made:.0f}"
        if problem:
            return Followed(episode.names, steps, position, f"Action {number}: {problem}. Check the line, or --game.")
    return Followed(episode.names, steps, position, None)
