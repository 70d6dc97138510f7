"""`sparring library`."""

import dataclasses
from typing import Annotated, Any, cast

import typer

from sparring.cli import options, output
from sparring.cli.coach.stores import opened_library
from sparring.cli.progress import progress_bar
from sparring.util.errors import FileError, unknown
from sparring.util.paths import user_path
from sparring.util.settings import require

_GAMES_A_NOTE = 200


def add(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="PDN, SGF, Othello's PGN, or records.")],
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="The rules, in place of the files'.")
    ] = None,
    encoding: options.Encoding = None,
    as_json: options.Json = False,
) -> None:
    """Add the games of some files. No game is added twice, so it is safe to run again."""
    from sparring.catalog.games import find_game
    from sparring.formats.game_files import Replayed
    from sparring.study.library.library import Report
    from sparring.study.replay import replay
    from sparring.study.two_seats import check_two_seats
    from sparring.table.database import Unwritable
    from sparring.util.text_file import TextFile

    if rules := None if game is None else find_game(game):
        check_two_seats(rules)
    texts, report = [TextFile(user_path(name), encoding) for name in files], Report()
    lines, before, read, stopped = [text.line_count() for text in texts], 0, 0, False

    def on_game(one: Replayed) -> None:
        nonlocal read
        if (read := read + 1) % _GAMES_A_NOTE == 0:
            progress(min(1, (before + one.line) / sum(lines)), f"{read:,} games", "")

    with opened_library() as library, progress_bar(2.0) as progress:
        try:
            for text, count in zip(texts, lines, strict=True):
                try:
                    library.add(str(text), replay(text, rules), report, on_game)
                except FileError as error:
                    if isinstance(error, Unwritable) or (len(texts) == 1 and not read):
                        raise
                    report.errors.append(str(error))
                before += count
        except KeyboardInterrupt:
            stopped = True
    failure = "Stopped by Ctrl-C. Run it again to add the rest." if stopped else next(iter(report.errors), None)
    if not output.answer(dataclasses.asdict(report) | ({"error": failure} if failure else {})):
        counts = f"{report.duplicates:,} there already, {len(report.errors):,} with errors"
        output.say(
            "\n".join(
                [*report.errors, f"{output.counted(report.added, 'game')} added, {counts}.", *[failure or ""] * stopped]
            )
        )
    if failure:
        raise typer.Exit(output.INTERRUPTED if stopped else output.FAILED)


def find(
    game: options.GameName,
    player: Annotated[str, typer.Option(metavar="NAME", help="Part of a name, or of both players' names.")] = "",
    event: Annotated[str, typer.Option(metavar="NAME", help="Part of the event's name.")] = "",
    year: Annotated[str, typer.Option(metavar="1947", help="A year, or a span such as 1947-1955.")] = "",
    result: Annotated[str, typer.Option(metavar="1-0", help="Or 1/2-1/2 or 0-1. The side that opens is first.")] = "",
    text: options.PositionText = None,
    origin: Annotated[str | None, typer.Option(metavar="files|played|saved", help="By default all.")] = None,
    most: Annotated[int | None, options.number("Games to list. By default 20, or 1,000 in JSON.")] = None,
    skip: Annotated[int, options.number("Games to leave out at the start of the list.")] = 0,
    as_json: options.Json = False,
) -> None:
    """Search the library, and show how each move of a position has scored."""
    from sparring.study.library.query import Query

    require("--most", most, 0, 1_000_000)
    require("--skip", skip, 0, 10**9)
    if origin not in (None, *(origins := ("files", "played", "saved"))):
        raise unknown("value", str(origin), origins, owner="--origin")
    position = options.position(game, text)
    query = Query(position.game, player, event, year, result, None if text is None else position, cast(Any, origin))
    with opened_library() as library:
        found = library.find(query, skip, (1000 if as_json else 20) if most is None else most)
    if output.answer(found):
        return
    if found["moves"]:
        rows = [
            [
                position.game._shown(one["move"]),
                f"{one['games']:,}",
                "" if one["score"] is None else f"{one['score']:.0%}",
                *(f"{one[key]:,}" for key in ("wins", "draws", "losses")),
            ]
            for one in found["moves"]
        ]
        output.columns(["Move", "Games", "Score", "Won", "Drawn", "Lost"], rows)
        output.say("")
    if found["games"]:
        rows = [
            [one["id"], *(name or "?" for name in one["players"]), one["result"] or "*", one["event"], one["date"]]
            for one in found["games"]
        ]
        output.columns(
            ["Id", *map(position.game.rules.seat_name, range(2)), "Result", "Event", "Date"], rows, numbers_to=0
        )
    more = " --most lists more." * (skip + len(found["games"]) < found["count"])
    output.say(f"{output.counted(found['count'], 'game')}.{more}")


def show(
    name: Annotated[str, typer.Argument(metavar="ID", help="As `library find` lists it.")],
    as_json: options.Json = False,
) -> None:
    """Print one game: draughts as PDN with its notes, Go as SGF, and others as their moves."""
    from sparring.catalog.games import find_game
    from sparring.games.registry import file_formats
    from sparring.table.autosave import OWNER

    with opened_library() as library:
        heading, game, _ = library.open(name, find_game, None, OWNER)
    moves = [str(move) for _, move in game.steps()]
    text = next(filter(None, (form.rewritten(game) for form in file_formats())), " ".join(moves))
    if not output.answer(heading | {"moves": moves, "text": text}):
        output.say(text.rstrip())
