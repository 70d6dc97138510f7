"""Arguments and options that several commands share."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sparring.cli import output
from sparring.util import language
from sparring.util.errors import SettingError, unknown
from sparring.util.paths import user_path
from sparring.util.settings import read_option
from sparring.util.units import Bytes, Seconds

if TYPE_CHECKING:
    from sparring.core.position import Game, Position
    from sparring.games.profile import BlockStatistics

_SILENT = ("off", "none", "no")


def path(about: str, *flags: str, metavar: str = "FILE") -> Any:
    """An option that names a file or a folder."""
    return typer.Option(*flags, metavar=metavar, parser=user_path, help=about)


def number(about: str) -> Any:
    return typer.Option(metavar="N", help=about)


GameName = Annotated[str, typer.Argument(metavar="GAME", help="A name or a .py file, with any settings: go:size=7.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object, for programs.")]
Seed = Annotated[int | None, number("Makes chance repeatable. By default a new one is drawn.")]
PositionText = Annotated[
    str | None,
    typer.Option("--position", metavar="TEXT", help="A position, or the moves to it. By default the opening."),
]
Memory = Annotated[str | None, typer.Option("--memory", metavar="1G", help="The most memory for what is learned.")]
Against = Annotated[
    list[str] | None, typer.Option("--against", metavar="AGENT", help="Who takes the other seats. Repeats.")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="A learner's setting, such as alpha=0.5. Repeats."),
]
Seats = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[AGENT]...",
        help="Who sits in each seat; human is you. If seats are left over, you take the first and best the rest.",
    ),
]
Corners = Annotated[
    str | None,
    typer.Option(metavar="X,Y ...", help="The playing area's four corners in pixels, clockwise from the top left."),
]
Host = Annotated[
    str, typer.Option(metavar="ADDRESS", help="Where the app listens. 0.0.0.0 opens it to a classroom, with a secret.")
]
Port = Annotated[int | None, number("The app's. By default 8584, or the next that is free.")]
Browser = Annotated[bool, typer.Option(help="Open the app's page.")]
CameraSource = Annotated[
    str | None,
    typer.Option(metavar="SOURCE", help="A camera's number, a stream's address, a video file or a folder of pictures."),
]
RobotAddress = Annotated[
    str | None,
    typer.Option(
        metavar="ADDRESS",
        help="nao://HOST[:PORT], nxt:usb, nxt:PORT, pybricks:NAME, nao:simulated, nxt:simulated or FILE.py.",
    ),
]
VoiceName = Annotated[str | None, typer.Option(metavar="en|ru|off", help="By default the language of the messages.")]
ClusterAddress = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="A Dask scheduler, or local for a worker on each core or each of --threads."),
]
Block = Annotated[int | None, number("In tile games, print the course's statistics after every N games.")]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding", metavar="NAME", help="Of the text file that is read, such as cp1251. By default it is detected."
    ),
]
RecordFile = Annotated[Path | None, path("Add the games to this record.", "--record")]


PlotFile = Annotated[Path | None, path("Draw the learning curve: .png, .svg or .pdf.")]
CsvFile = Annotated[Path | None, path("Write the learning curve as CSV.")]


def position(game: str, text: str | None) -> Position:
    from sparring.catalog.games import find_game

    chosen = find_game(game)
    return chosen.start() if text is None else chosen.parse(text)


def voice(text: str | None) -> str | None:
    """The language to speak, or None for silence."""
    if text is not None and text.lower() in _SILENT:
        return None
    if (spoken := language.current() if text is None else language.known(text)) is None:
        raise unknown("voice", text or "", [*language.LANGUAGES, _SILENT[0]])
    return spoken


def seconds(text: str | None) -> Any:
    return read_option("--time", text, Seconds)


def size(text: str | None) -> Any:
    return read_option("--memory", text, Bytes)


def block_statistics(game: Game, games: int | None) -> BlockStatistics | None:
    from sparring.games.registry import profile_of

    found = None if games is None else profile_of(game).block_statistics(games, output.say)
    if games is not None and found is None:
        raise SettingError(f"--block prints the statistics of tile games, not of {game}. Leave it out.")
    return found
