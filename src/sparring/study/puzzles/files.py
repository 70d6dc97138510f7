"""Puzzles as JSON, one to a line, and as games in the game's own format."""

import functools
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from sparring.catalog.games import in_full
from sparring.core.position import Game
from sparring.formats.game_files import Scoresheets
from sparring.games.registry import profile_of
from sparring.games.tactics import positions_of
from sparring.study.puzzles.puzzle import Puzzle
from sparring.util.errors import FileError, SparringError
from sparring.util.language import tr
from sparring.util.text_file import TextFile


def as_json(game: Game, puzzles: Sequence[Puzzle], command: str) -> str:
    lines = ",\n".join(json.dumps(one.as_fields(), ensure_ascii=False) for one in puzzles)
    return f'{{"puzzles": [\n{lines}\n], "game": {json.dumps(in_full(game))}, "command": {json.dumps(command)}}}\n'


def as_games(form: Scoresheets, game: Game, puzzles: Sequence[Puzzle]) -> Iterator[str]:
    for number, one in enumerate(puzzles, 1):
        start, bare = game.parse(one.position), {"mark": "", "glyphs": [], "lead": "", "comment": "", "variations": []}
        tags = {"Event": f"Puzzle {number}", "Themes": ", ".join(one.themes), "PuzzleRating": str(one.rating)}
        tree = {
            "tags": tags | ({"Source": one.source} if one.source else {}),
            "comment": one.task(game),
            "moves": [bare | {"move": move, "mark": "!" * (not ply)} for ply, move in enumerate(one.solution)],
        }
        yield form.text_of_tree(start, tree | {"first_number": 1, "doubt": None})


def holds_puzzles(file: TextFile) -> bool:
    return file.head().lstrip().startswith("{") and '"solution"' in file.head()


def read(file: TextFile, game: Game) -> list[Puzzle]:
    """A file that `as_json` wrote, or a command's JSON. Every solution is played."""
    try:
        whole = json.loads(file.text())
        found = [Puzzle(**fields) for fields in whole["puzzles"]]
        if whole.get("game", in_full(game)) != in_full(game):
            raise FileError(
                tr(
                    "{file} has puzzles of {other}, not {game}. Name that game.",
                    file=file,
                    other=whole["game"],
                    game=game,
                )
            )
        return [
            _checked(one, game, tr("Puzzle {number} of {file}", number=number, file=file))
            for number, one in enumerate(found, 1)
        ]
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError) as error:
        raise FileError(
            tr("{file} is no whole file of puzzles. Write it again with `sparring puzzles --out`.", file=file)
        ) from error


def _checked(puzzle: Puzzle, game: Game, name: str) -> Puzzle:
    """With its moves spelt as Sparring does, since a solver's are compared with those."""
    if not all(isinstance(one, list) for one in (puzzle.solution, puzzle.themes, puzzle.also or [])):
        raise TypeError
    try:
        positions = positions_of(start := game.parse(str(puzzle.position)), given := [*map(str, puzzle.solution)])
        solution = [str(position.move(text)) for position, text in zip(positions, given, strict=False)]
        also = None if puzzle.also is None else [str(start.move(str(text))) for text in puzzle.also or ()]
    except SparringError as error:
        raise FileError(tr("{name} cannot be played. {error}", name=name, error=error)) from error
    if len(positions) < 2 or positions[-2].turn != positions[0].turn:
        raise FileError(
            tr("{name} has a solution that does not end with the solver's move. Mend or remove it.", name=name)
        )
    *themes, source = (str(text).encode(errors="replace").decode() for text in (*puzzle.themes, puzzle.source))
    return Puzzle(str(start), solution, themes, int(puzzle.rating), source, also)


def shipped(game: Game) -> Sequence[Puzzle]:
    path = profile_of(game).puzzle_file
    return _shipped(path) if path else ()


@functools.cache
def _shipped(path: Path) -> Sequence[Puzzle]:
    return [Puzzle(**fields) for fields in json.loads(path.read_bytes())["puzzles"]]
