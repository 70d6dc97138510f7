"""`sparring pupils`."""

from __future__ import annotations

import json
import re
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sparring.cli import options, output
from sparring.cli.coach.stores import opened_history
from sparring.cli.progress import progress_bar
from sparring.formats import outputs
from sparring.util.errors import FileError, SettingError, SparringError
from sparring.util.language import tr, trn
from sparring.util.paths import user_path
from sparring.util.settings import require

if TYPE_CHECKING:
    from sparring.club.class_list import ClassList
    from sparring.club.roster import Pupil
    from sparring.table.history import History

Name = Annotated[str, typer.Argument(metavar="PUPIL", help="A name, some of its words, or an id.")]
Group = Annotated[str | None, typer.Option("--class", metavar="NAME", help="The class.")]


def read_names(file: str, encoding: str | None) -> ClassList:
    """`-` is standard input."""
    from sparring.club.class_list import read_class_list
    from sparring.util.text_file import TextFile

    text = TextFile(user_path(file), encoding, data=sys.stdin.buffer.read() if file == "-" else None).text()
    if "\0" in text:
        raise FileError(
            tr("{file} is not plain text. Save the list as text or CSV, or paste it into the app.", file=file)
        )
    if (found := read_class_list(text)).skipped:
        output.note(tr("Taken for a heading: {lines}", lines="; ".join(found.skipped)))
    return found


def add(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A name on each line, or - for standard input.")],
    group: Group = None,
    encoding: options.Encoding = None,
    as_json: options.Json = False,
) -> None:
    """Add a class from its list. Names that it has already are left as they are."""
    from sparring.club.roster import Roster

    found = read_names(file, encoding)
    with opened_history() as history:
        added, known = Roster(history).add_list(found, group or "")
    if not output.answer(
        {"added": [one.as_fields() | {"code": one.code} for one in added], "known": known, "skipped": found.skipped}
    ):
        if added:
            rows = [[one.name, one.group, one.written_code] for one in added]
            output.columns([tr("Name"), tr("Class"), tr("Code")], rows, numbers_from=2)
        output.say(
            trn(
                "{count} pupil added, {known} there already. `sparring pupils cards` prints their cards.",
                "{count} pupils added, {known} there already. `sparring pupils cards` prints their cards.",
                len(added),
                known=len(known),
            )
        )


def listed(
    group: Group = None,
    csv: Annotated[Path | None, options.path("Write it as CSV.")] = None,
    as_json: options.Json = False,
) -> None:
    """Show every pupil's ratings and commonest mistake."""
    from sparring.club.report import as_rows, overview
    from sparring.club.roster import Roster
    from sparring.formats.csv import as_csv

    outputs.check(csv, outputs.Kind.RESULTS)
    with opened_history() as history:
        pupils = overview(history, Roster(history).of_class(group) if group else Roster(history).all())
    if csv:
        outputs.write_private(csv, outputs.Kind.RESULTS, as_csv(as_rows(pupils)))
    if not output.answer({"pupils": pupils}):
        headings, *rows = ([str("" if cell is None else cell) for cell in row] for row in as_rows(pupils))
        output.columns([one.replace("_", " ").capitalize() for one in headings], rows, numbers_from=3, numbers_to=10)


def change(
    name: Name,
    new_name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="Another name.")] = None,
    group: Group = None,
    new_code: Annotated[
        bool, typer.Option("--new-code", help="For a lost card. It signs the pupil out everywhere.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Give a pupil another name, class or code."""
    from sparring.club.roster import Roster

    with opened_history() as history:
        roster = Roster(history)
        pupil = roster.change(roster.named(name), new_name, group)
        pupil = roster.new_code(pupil) if new_code else pupil
    if not output.answer(pupil.as_fields() | {"code": pupil.code}):
        output.say(", ".join(filter(None, (pupil.name, pupil.group, f"code {pupil.written_code}"))))


def cards(
    out: Annotated[Path, typer.Argument(metavar="FILE.html", parser=user_path, help="The page to print.")],
    group: Group = None,
    address: Annotated[
        str | None,
        typer.Option(metavar="LINK", help="The class's link, as `serve` prints it, for an address and a QR code."),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Write a card for each pupil, with the code that signs them in."""
    from sparring.club import cards as printing
    from sparring.club.roster import Roster

    if address and not (place := re.match(r"(https?://)?([\w.:\[\]-]{1,200})(?:[/?]|$)", address.strip())):
        raise SettingError(f"{address!r} is no address. Give one such as http://192.168.1.5:8584.")
    with opened_history() as history:
        pupils = Roster(history).of_class(group)
    page = printing.cards(pupils, (place[1] or "http://") + place[2] if address and place else None)
    outputs.write_private(out, outputs.Kind.PRINTOUT, page.encode(errors="replace"))
    if not output.answer({"cards": len(pupils), "file": str(out)}):
        output.say(f"{output.counted(len(pupils), 'card')}. Open {out} in a browser to print them.")
        if not address:
            output.say("They have no address. To print it too, add --address with the link that `serve` shows.")


def _review(history: History, pupil: Pupil) -> None:
    """The pupil's games that the app has not got to."""
    from sparring.catalog.games import find_recorded_game
    from sparring.club import reviews

    waiting = [record for record in reviews.unreviewed(history) if pupil.id in reviews.pupils_seats(record.setup)]
    with progress_bar() as show:
        for done, record in enumerate(waiting):
            show(done / len(waiting), f"reviewing game {done + 1} of {len(waiting)}", "")
            try:
                start = record.setup.position(find_recorded_game(record.setup.game, Path()))
                moves, seat = (
                    [ply.move for ply in history.plies(record.id)],
                    reviews.pupils_seats(record.setup)[pupil.id],
                )
                reviews.keep_review(history, record, pupil.id, reviews.mistakes_of(start, moves, seat))
            except SparringError as error:
                output.note(f"A game cannot be reviewed. {error}")


def report(name: Name, as_json: options.Json = False) -> None:
    """Show a pupil's ratings, and their mistakes by theme and by week."""
    from sparring.club import report as reporting
    from sparring.club.roster import Roster

    with opened_history() as history:
        _review(history, pupil := Roster(history).named(name))
        found = reporting.report(history, pupil)
    if output.answer(found):
        return
    output.say(", ".join(filter(None, (pupil.name, pupil.group))))
    keys = "game", "games", "game_rating", "puzzle_rating", "solved", "tried", "homework"
    if rows := [[str("" if one[key] is None else one[key]) for key in keys] for one in found["games"]]:
        output.columns([key.replace("_", " ").capitalize() for key in keys], rows)
    if not found["weeks"]:
        output.say("No game has been reviewed yet.")
        return
    output.say("")
    rows = [
        [
            week["week"],
            str(week["games"]),
            str(week["mistakes"]),
            *(str(week["themes"].get(one["theme"], "")) for one in found["themes"]),
        ]
        for week in found["weeks"]
    ]
    output.columns(["Week of", "Games", "Mistakes", *(one["name"].capitalize() for one in found["themes"])], rows)


def homework(
    name: Name,
    theme: Annotated[str | None, typer.Option(metavar="NAME", help="Only mistakes of this kind.")] = None,
    count: Annotated[int, options.number("The most to add.")] = 10,
    sheet: Annotated[Path | None, options.path("Write all that is still to do, to print.", metavar="FILE.html")] = None,
    as_json: options.Json = False,
) -> None:
    """Set a pupil's own latest blunders as their next puzzles."""
    from sparring.catalog.games import find_recorded_game
    from sparring.club.report import homework_sheet, set_homework
    from sparring.club.roster import Roster
    from sparring.study.puzzles.puzzle import known_theme

    require("--count", count, 0, 1000)
    outputs.check(sheet, outputs.Kind.PRINTOUT)
    theme = known_theme(theme) if theme else None
    with opened_history() as history:
        _review(history, pupil := Roster(history).named(name))
        added = set_homework(history, pupil, None, theme, count)
        if sheet:
            page = homework_sheet(history, pupil, lambda text: find_recorded_game(text, Path()))
            outputs.write_private(sheet, outputs.Kind.PRINTOUT, page.encode(errors="replace"))
    if not output.answer({"added": added}):
        output.say(
            f"{output.counted(added, 'mistake')} set as homework for {pupil.name}."
            + " No reviewed game has one that is still to set." * (not added and count > 0)
            + f" The sheet is in {sheet}" * bool(sheet)
        )


def give(
    browser: Annotated[
        str | None, typer.Argument(metavar="[BROWSER]", help="Its id. Without one, they are listed.")
    ] = None,
    name: Annotated[str | None, typer.Argument(metavar="[PUPIL]", help="Who gets it all.")] = None,
    as_json: options.Json = False,
) -> None:
    """Give a pupil the games, boxes and puzzles of a browser in which nobody was signed in."""
    from sparring.club import records
    from sparring.club.roster import Roster

    with opened_history() as history:
        if browser and not name:
            raise SettingError("Name the pupil after the browser's id.")
        if browser and name:
            games = len(records.give(history, browser, pupil := Roster(history).named(name)))
            if not output.answer({"games": games}):
                output.say(f"{pupil.name} has that browser's records now, with {output.counted(games, 'game')}.")
        elif not output.answer({"browsers": (found := records.browsers(history))}):
            rows = [
                [
                    one["id"],
                    ", ".join(one["names"]),
                    *(str(one[key]) for key in ("games", "boxes", "puzzles")),
                    time.strftime("%Y-%m-%d", time.localtime(one["touched"])) * bool(one["touched"]),
                ]
                for one in found
            ]
            output.columns(["Browser", "Names", "Games", "Boxes", "Puzzles", "Last game"], rows, numbers_from=2)


def export(
    name: Name,
    out: Annotated[Path, typer.Argument(metavar="FILE.json", parser=user_path, help="Where it goes.")],
    as_json: options.Json = False,
) -> None:
    """Write all that is stored about a pupil."""
    from sparring.club import records
    from sparring.club.roster import Roster

    with opened_history() as history:
        found = records.export(history, pupil := Roster(history).named(name))
    outputs.write_private(
        out, outputs.Kind.PUPIL, json.dumps(found, ensure_ascii=False, indent=1).encode(errors="replace")
    )
    if not output.answer({"file": str(out), "games": len(found["games"])}):
        output.say(f"All the records of {pupil.name} are in {out}")


def erase(
    name: Annotated[str, typer.Argument(metavar="PUPIL", help="A whole name, or an id.")],
    yes: Annotated[bool, typer.Option("--yes", help="Confirms it. It cannot be undone.")] = False,
    as_json: options.Json = False,
) -> None:
    """Erase a pupil for good, with their games, puzzles, boxes and analyses."""
    from sparring.club import records
    from sparring.club.roster import Roster

    with opened_history() as history:
        pupil = Roster(history).named(name, whole=True)
        if not yes:
            raise SettingError(f"This erases {pupil.name} for good. Export them first if need be, and then add --yes.")
        records.erase(history, pupil)
    if not output.answer({"erased": pupil.id}):
        output.say(f"{pupil.name} has been erased.")
