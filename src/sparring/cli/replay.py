"""`sparring replay`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sparring.cli import options, output
from sparring.core.errors import SettingError
from sparring.formats.atomic import user_path

if TYPE_CHECKING:
    from sparring.catalog.replays import Replayed


def replay(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", parser=user_path, help="A record, or a list of moves a line.")
    ],
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="The rules, in place of the file's.")
    ] = None,
    show: Annotated[int | None, typer.Option(metavar="N", help="Draw every position of the Nth game.")] = None,
    as_json: options.Json = False,
) -> None:
    """Play recorded games again, checking every move."""
    from sparring.catalog import replays
    from sparring.catalog.games import find_game

    entries, rows, shown = [], [], None
    for number, played in enumerate(replays.replay(file, None if game is None else find_game(game)), 1):
        entries.append(_entry(played))
        rows.append(_row(number, played))
        shown = played if number == show else shown
    if show is not None and shown is None:
        raise SettingError(f"{file} has {output.counted(len(entries), 'game')}. Give --show a number from 1 to that.")
    errors = [f"Game {at}, line {one['line']}: {one['error']}" for at, one in enumerate(entries, 1) if one["error"]]
    if not output.answer({"games": entries} | ({"error": errors[0]} if errors else {})):
        if shown:
            _draw(shown)
        else:
            output.table(["Game", "Moves", "Seats", "Result"], rows, numbers_from=4)
        output.say("\n".join(["", *errors, f"{output.counted(len(entries), 'game')}, {len(errors):,} with errors."]))
    if errors:
        raise typer.Exit(output.FAILED)


def _entry(played: Replayed) -> dict[str, object]:
    final = played.positions[-1] if played.positions else None
    return {
        "line": played.line,
        "game": final and str(final.game),
        "seats": played.record and played.record.seats,
        "plies": len(played.moves),
        "final": final and final._without_history(),
        "over": final and final.over,
        "scores": final and final.scores,
        "error": played.error,
    }


def _row(number: int, played: Replayed) -> list[str]:
    from sparring.cli.terminal.board import describe

    seats = ", ".join((played.record and played.record.seats) or "-")
    result = "Error" if played.error else describe(played.positions[-1]).removeprefix("Game over").lstrip(":. ")
    return [str(number), str(len(played.moves)), seats, result]


def _draw(played: Replayed) -> None:
    from sparring.cli.terminal.board import describe, draw

    console = output.console()
    for ply, position in enumerate(played.positions):
        before = played.positions[ply - 1] if ply else None
        output.say(f"\n{ply}. {played.moves[ply - 1]}" if ply else str(position.game))
        console.print(draw(position, console, spare=console.height, before=before), soft_wrap=True)
        output.say(describe(position))
