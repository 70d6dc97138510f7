"""`sparring replay`. It reports each game as it comes, so that a file of any size fits in memory."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sparring.cli import options, output
from sparring.formats import outputs
from sparring.util.errors import FileError, SettingError
from sparring.util.language import tr
from sparring.util.paths import user_path
from sparring.util.units import write_number

if TYPE_CHECKING:
    from sparring.core.position import Game
    from sparring.formats.game_files import GameFormat, Replayed

_SEATS_WIDTH = 36


def replay(
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", parser=user_path, help="A record, PDN, SGF, Othello's PGN, or moves by lines."),
    ],
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="The rules, in place of the file's.")
    ] = None,
    show: Annotated[int | None, options.number("Draw every position of the Nth game.")] = None,
    out: Annotated[
        Path | None, options.path("Write draughts as PDN 3.0, or Go as FILE.sgf.", metavar="FILE.pdn")
    ] = None,
    encoding: options.Encoding = None,
    as_json: options.Json = False,
) -> None:
    """Play recorded games again, checking every move."""
    from sparring.catalog.games import find_game
    from sparring.games.registry import file_formats
    from sparring.study.replay import replay as games_in
    from sparring.util.text_file import TextFile

    formats = {one.suffix: one for one in file_formats()}
    form = formats.get(out.suffix.lower() if out else "", formats[".pdn"])
    outputs.check(out, form.kind, file)
    rules, source = None if game is None else find_game(game), TextFile(file, encoding)
    if out:
        texts = _rewritten(file, games_in(source, rules), form)
        output.note_backup(outputs.write_texts(out, form.kind, texts, backup=True))
    count = errors = 0
    with output.listing("games") as listing:
        for count, played in enumerate(games_in(source, rules), 1):
            error = played.error and tr(
                "Game {count}, from line {line}: {error}", count=count, line=played.line, error=played.error
            )
            errors += bool(error)
            if not listing.add(_entry(played), error):
                _print_row(count, played, error, show)
        if show is not None and not 1 <= show <= count:
            raise SettingError(
                tr("{file} has {games}. Give --show a number from 1 to that.", file=file, games=output.games(count))
            )
    if not as_json:
        summary = tr("{games}, {errors} with errors.", games=output.games(count), errors=write_number(errors))
        output.say(f"\n{summary}" + (" " + tr("Written to {path}", path=out) if out else ""))
    if errors:
        raise typer.Exit(output.FAILED)


def _rewritten(file: Path, games: Iterator[Replayed], form: GameFormat) -> Iterator[str]:
    for number, played in enumerate(games, 1):
        if (text := form.rewritten(played)) is None:
            cause = played.error or tr("PDN holds only draughts, and SGF only Go for two. Remove it.")
            raise FileError(
                tr(
                    "Game {number} of {file} cannot be written as {kind}. {cause} Or leave out --out.",
                    number=number,
                    file=file,
                    kind=form.kind.name,
                    cause=cause,
                )
            )
        yield text


@functools.lru_cache
def _name_of(game: Game) -> str:
    return str(game)


def _entry(played: Replayed) -> dict[str, object]:
    final = played.final
    return {
        "line": played.line,
        "game": final and _name_of(final.game),
        "seats": played.seats,
        "plies": played.plies,
        "final": final and final._without_history(),
        "over": final and final.over,
        "scores": played.scores,
        "result": played.result,
        "tags": played.tags,
        "doubt": played.doubt,
        "error": played.error,
    }


def _print_row(number: int, played: Replayed, error: str | None, show: int | None) -> None:
    from sparring.table.status import describe

    if number == show:
        _draw(played)
    if show is None:
        if number == 1:
            output.say(tr("Game  Moves  {seats}  Result", seats=tr("Seats").ljust(_SEATS_WIDTH)))
        seats = ", ".join(name or "?" for name in played.seats or "-")
        ending = describe(played.final).removeprefix(tr("Game over.").rstrip(".")).lstrip(":. ") if played.final else ""
        open_ended = played.tags is not None and not (played.final and played.final.over)
        result = tr("Error") if error else played.result or ("*" if open_ended else ending)
        output.say(f"{number:<4}  {played.plies:<5}  {seats:<{_SEATS_WIDTH}}  {result}")
    if error:
        output.say(error)


def _draw(played: Replayed) -> None:
    from sparring.cli.terminal.board import draw
    from sparring.table.status import describe

    console, steps = output.console(), played.steps()
    positions = [*(position for position, _ in steps), played.final] if played.final else []
    for ply, position in enumerate(positions):
        before = positions[ply - 1] if ply else None
        output.say(f"\n{ply}. {position.game._shown(steps[ply - 1][1])}" if ply else str(position.game))
        console.print(draw(position, console, spare=console.height, before=before), soft_wrap=True)
        output.say(describe(position))
