"""`sparring club`."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sparring.cli import options, output
from sparring.cli.coach.pupils import Group, read_names
from sparring.cli.coach.stores import opened_history
from sparring.formats import outputs
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.util.settings import require
from sparring.util.text_input import folded

if TYPE_CHECKING:
    from sparring.club.tournament import Tournament
    from sparring.table.history import History

Name = Annotated[str, typer.Argument(metavar="TOURNAMENT", help="Its name or id.")]


def new(
    name: Annotated[str, typer.Argument(metavar="TOURNAMENT", help="Its name.")],
    game: options.GameName,
    group: Group = None,
    players: Annotated[
        str | None, typer.Option(metavar="FILE", help="A name on each line, or - for standard input.")
    ] = None,
    swiss: Annotated[bool, typer.Option("--swiss", help="Pair by the Swiss system, and not all against all.")] = False,
    rounds: Annotated[int | None, options.number("For a Swiss, or for a double round robin.")] = None,
    minutes: Annotated[int | None, options.number("On each clock, in games that are played in the app.")] = None,
    encoding: options.Encoding = None,
    as_json: options.Json = False,
) -> None:
    """Start a tournament for a class or a list of names, and pair its first round."""
    from sparring.catalog.games import find_game
    from sparring.club import pairing
    from sparring.club.roster import Pupil, Roster
    from sparring.club.tournament import all_tournaments

    require("--minutes", minutes, 1, 240)
    if group is None and players is None:
        raise SettingError("Say who plays: a --class, a file of --players, or both.")
    with opened_history() as history:
        if any(folded(one.name) == folded(name) for one in all_tournaments(history).values()):
            raise SettingError(f"There is a tournament {name!r} already. Choose another name.")
        roster = Roster(history)
        entrants: list[Pupil | str] = [*roster.of_class(group)] if group is not None else []
        entrants = roster.with_names(entrants, read_names(players, encoding).names if players else [])
        key, tournament = pairing.open_tournament(
            history, name, find_game(game), "swiss" if swiss else "round-robin", rounds, entrants, minutes
        )
    _show(key, tournament, table=False)


def pair(
    name: Name,
    undo: Annotated[bool, typer.Option("--undo", help="Take the latest round back instead.")] = False,
    as_json: options.Json = False,
) -> None:
    """Pair the next round."""
    from sparring.club import pairing

    _change(name, pairing.unpair if undo else pairing.pair, table=False)


def result(
    name: Name,
    results: Annotated[
        list[str],
        typer.Argument(metavar="BOARD=RESULT...", help="Such as 1=1-0 2=1/2-1/2 3=+/-. With 3=* the board has none."),
    ],
    number: Annotated[int | None, typer.Option("--round", metavar="N", help="By default the latest.")] = None,
    as_json: options.Json = False,
) -> None:
    """Enter results from real boards. Those of games in the app come in by themselves."""
    from sparring.club.standings import written_result

    typed, replaced = _by_board(results), {}

    def enter(tournament: Tournament) -> None:
        for at, text in typed.items():
            board = tournament.board(number, at)
            before = board.result
            tournament.enter(number, at, text)
            if before not in (None, board.result):
                replaced[at] = written_result(before)

    _change(name, enter, table=False, round_number=number)
    for at, before in replaced.items():
        output.note(tr("The result on board {number} was {result} until now.", number=at, result=before))


def _by_board(results: list[str]) -> dict[int, str | None]:
    """Each result as it was typed, or None for a board that is to have none."""
    typed: dict[int, str | None] = {}
    for one in results:
        board, equals, text = one.partition("=")
        if not (equals and board.strip().isdecimal()):
            raise SettingError(tr("{text!r} names no board. Write its number first, as in 1=1-0.", text=one))
        if (at := int(board[:9])) in typed:
            raise SettingError(tr("Board {number} is named twice. Give each board one result.", number=at))
        typed[at] = None if text == "*" else text
    return typed


def withdraw(
    name: Name,
    player: Annotated[str, typer.Argument(metavar="PLAYER", help="A name, or some of its words.")],
    back: Annotated[bool, typer.Option("--back", help="Let them play again instead.")] = False,
    as_json: options.Json = False,
) -> None:
    """Leave a player out of the coming rounds."""

    def mark(tournament: Tournament) -> None:
        near = [one for one in tournament.players if {*folded(player).split()} <= {*folded(one.name).split()}]
        if len(found := [one for one in near if folded(one.name) == folded(player)] or near) != 1:
            listed = ", ".join(map(str, near or tournament.players))
            raise SettingError(f"{player!r} does not name exactly one player. Choose from: {listed}.")
        found[0].withdrawn = not back
        output.note(f"{found[0]} is {'back in' if back else 'left out of'} the coming rounds.")

    _change(name, mark, table=True)


def end(name: Name, as_json: options.Json = False) -> None:
    """End a tournament early, with the rounds that have been played."""
    from sparring.club import pairing

    _change(name, pairing.end, table=True)


def table(
    name: Annotated[
        str | None, typer.Argument(metavar="[TOURNAMENT]", help="Its name or id. Without one, they are listed.")
    ] = None,
    sheet: Annotated[
        Path | None, options.path("Write the table and the open pairings to print.", metavar="FILE.html")
    ] = None,
    csv: Annotated[Path | None, options.path("Write the standings as CSV.")] = None,
    as_json: options.Json = False,
) -> None:
    """Show the standings, with tie-breaks."""
    from sparring.club import standings
    from sparring.club.tournament import all_tournaments
    from sparring.formats.csv import as_csv

    outputs.check(sheet, outputs.Kind.PRINTOUT, csv)
    outputs.check(csv, outputs.Kind.RESULTS)
    if name is None:
        if sheet or csv:
            raise SettingError("Name the tournament whose table is to be written.")
        with opened_history() as history:
            found = all_tournaments(history)
        if not output.answer({"tournaments": [standings.as_fields(*pair) for pair in found.items()]}):
            rows = [
                [key, one.name, one.system, str(len(one.players)), f"{len(one.rounds)} of {one.length}"]
                for key, one in found.items()
            ]
            output.columns(["Id", "Name", "System", "Players", "Round"], rows, numbers_from=3)
        return
    tournament = _change(name, lambda _: None, table=True)
    if sheet:
        outputs.write_private(
            sheet, outputs.Kind.PRINTOUT, standings.for_paper(tournament, _seats(tournament)).encode(errors="replace")
        )
    if csv:
        outputs.write_private(csv, outputs.Kind.RESULTS, as_csv(standings.as_rows(tournament)))


def delete(
    name: Name, yes: Annotated[bool, typer.Option("--yes", help="Confirms it.")] = False, as_json: options.Json = False
) -> None:
    """Delete a tournament for good. Its games in the app stay."""
    from sparring.club.tournament import KIND

    with opened_history() as history:
        key = _key(history, name)
        if not yes:
            raise SettingError(f"This deletes {name} with its results for good. To do so, add --yes.")
        history.discard(KIND, key)
    if not output.answer({"deleted": key}):
        output.say("Deleted.")


def _key(history: History, name: str) -> str:
    from sparring.club.tournament import all_tournaments

    every = all_tournaments(history)
    found = [key for key, one in every.items() if name in (key, one.name) or folded(name) == folded(one.name)]
    if len(found) != 1:
        listed = ", ".join(f"{every[key].name} ({key})" for key in found or every)
        remedy = f"Choose from: {listed}." if listed else "Start one with `sparring club new`."
        raise SettingError(f"{name!r} does not name exactly one tournament. {remedy}")
    return found[0]


def _seats(tournament: Tournament) -> list[str]:
    from sparring.catalog.games import find_recorded_game
    from sparring.table.status import seat_names

    return seat_names(find_recorded_game(tournament.game, Path()))


def _change(
    name: str, action: Callable[[Tournament], None], *, table: bool, round_number: int | None = None
) -> Tournament:
    """Then show it."""
    from sparring.club.tournament import change

    with opened_history() as history:
        tournament, _ = change(history, key := _key(history, name), action)
    _show(key, tournament, table=table, round_number=round_number)
    return tournament


def _show(key: str, tournament: Tournament, *, table: bool, round_number: int | None = None) -> None:
    """A round, by default the latest, or the `table`."""
    from sparring.club import standings

    if not output.answer(standings.as_fields(key, tournament)):
        shown = round_number or len(tournament.rounds)
        output.say(tr("{name}, round {number} of {count}", name=tournament.name, number=shown, count=tournament.length))
        if tournament.rounds and (tournament.open_boards or not table):
            output.columns(
                [tr("Board"), *_seats(tournament), tr("Result")],
                standings.pairings(tournament, tournament.rounds[shown - 1]),
                numbers_to=0,
            )
        if table or tournament.over:
            headings, *rows = standings.cross_table(tournament)
            output.columns(headings, rows, numbers_from=2)
