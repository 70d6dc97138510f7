"""Tile games to and from the course's episode records."""

import time
from collections.abc import Iterator
from pathlib import Path

from sparring.core.position import Game
from sparring.formats.game_files import GameFormat, Played, Replayed, Steps
from sparring.formats.kinds import Kind, is_episodes
from sparring.games.tiles.course import episodes, protocol
from sparring.games.tiles.layout import DIRECTIONS, POINTS, RANK_STEP
from sparring.games.tiles.rules import Game2048, Game2584
from sparring.util.errors import FileError, SettingError
from sparring.util.language import tr
from sparring.util.text_file import TextFile

_GUESSES = Game2584(), Game2584(spawn="classic"), Game2048()
_OTHER_SUFFIXES = ".json", ".jsonl", ".pdn"


class Episodes(GameFormat):
    kind = Kind.EPISODES

    def recognises(self, file: TextFile, game: Game | None) -> bool:
        return is_episodes(file.head())

    def records(self, path: Path, game: Game, *, from_opening: bool) -> bool:
        if not (from_opening and protocol.suits(game)):
            return False
        if path.is_file() and path.stat().st_size:
            return is_episodes(TextFile(path).head())
        return path.suffix.lower() not in _OTHER_SUFFIXES

    def text_of(self, played: Played) -> str:
        state, rules, actions = played.start._state.copy(), played.start.game.rules, []
        for move in played.moves:
            before = int(state[POINTS])
            rules.play(state, move._code)
            actions += [(move._code, int(state[POINTS]) - before)] * protocol.is_whole(move)
        return f"{episodes.write(played.seats, actions, (now := time.time()) - played.seconds, now)}\n"

    def read(self, file: TextFile, game: Game | None) -> Iterator[Replayed]:
        """A record does not name its rules, so they are those that fit it best."""
        if game and not protocol.suits(game):
            raise SettingError(
                tr("{file} has episodes of a tile game on 4x4, not of {game}. Leave out --game.", file=file, game=game)
            )
        games = [game] if game else [*map(Game, _GUESSES)]
        for number, line in enumerate(file.text().split("\n"), 1):
            if episodes.is_other_text(line):
                continue
            try:
                episode = episodes.read(line)
            except FileError as error:
                yield Replayed(number, str(error))
                continue
            tries: list[Replayed] = []
            for one in games:
                tries.append(_replayed(number, episode, one))
                if not tries[-1].error:
                    games.sort(key=lambda other: other is not one)
                    break
            yield max(tries, key=lambda found: (not found.error, found.plies))


EPISODES = Episodes()


def _replayed(line: int, episode: episodes.Episode, game: Game) -> Replayed:
    position, steps, error = game.start(), Steps(), None
    for number, (code, reward) in enumerate(episode.actions, 1):
        problem, before = None, position.scores[0]
        if not (moves := protocol.moves_for(position, code)):
            rank, cell = divmod(code, RANK_STEP)
            what = (
                tr("rank {rank} on cell {cell}", rank=rank, cell=cell)
                if rank
                else tr("the slide {direction}", direction=DIRECTIONS[code])
            )
            problem = tr("{what} is not legal there in {game}", what=what, game=game)
        for move in moves or ():
            steps.append((position, move))
            position = position.play(move)
        if not problem and (made := position.scores[0] - before) != reward:
            problem = tr(
                "the record gives a reward of {reward}, and the move makes {made:.0f}", reward=reward, made=made
            )
        if problem:
            error = tr("Action {number}: {problem}. Check the line, or --game.", number=number, problem=problem)
            break
    return Replayed(line, error, episode.names, position, len(steps), steps=lambda: steps)
