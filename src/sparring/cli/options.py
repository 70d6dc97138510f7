"""Arguments and options that several commands share."""

from typing import Annotated, Any

import typer

from sparring.core.settings import read_value
from sparring.core.units import Bytes, Seconds

GameName = Annotated[str, typer.Argument(metavar="GAME", help="A game with any settings, such as 2584:spawn=classic.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object, for programs.")]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Makes chance repeatable. By default a new one is drawn.")]
PositionText = Annotated[
    str | None, typer.Option("--position", metavar="TEXT", help="A position, such as 1,0/2,2. By default the opening.")
]


def seconds(text: str | None) -> Any:
    return None if text is None else read_value("--time", text, Seconds)


def size(text: str | None) -> Any:
    return None if text is None else read_value("--memory", text, Bytes)
