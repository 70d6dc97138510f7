"""`sparring boxes`."""

import itertools
from pathlib import Path
from typing import Annotated

import typer

from sparring.cli import options, output
from sparring.formats import outputs
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.util.settings import require

_BAR = 20


def boxes(
    game: options.GameName,
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="A matchbox agent. By default, new boxes.")
    ] = None,
    seat: Annotated[int | None, options.number("Only this seat's boxes, counted from 0.")] = None,
    most: Annotated[int, options.number("Stop after this many boxes.")] = 1000,
    labels: Annotated[Path | None, options.path("Write labels to print, as HTML.")] = None,
    as_json: options.Json = False,
) -> None:
    """Show the beads in a set of matchboxes, or print labels for real ones."""
    from sparring.catalog.agents import find_agent
    from sparring.catalog.games import find_game
    from sparring.learn.tabular import labels as printing
    from sparring.learn.tabular.matchbox import Boxes
    from sparring.runs.training import Request, set_up

    chosen = find_game(game)
    require("--seat", seat, 0, chosen.seats - 1)
    require("--most", most, 1, 100_000)
    outputs.check(labels, outputs.Kind.LABELS)
    if file is None:
        with set_up(Request(chosen, "matchbox")) as training:
            agent = training.learner.agent()
    else:
        agent = find_agent(file, chosen, 0)
    if not isinstance(agent, Boxes):
        raise SettingError(
            tr(
                "{file} has no matchboxes. Make some with `sparring train {game} --learner matchbox`.",
                file=file,
                game=game,
            )
        )
    wanted = (box for box in printing.list_boxes(chosen, agent) if seat in (None, box.position.turn))
    found = sorted(itertools.islice(wanted, most), key=lambda box: box.position.turn)
    if labels:
        outputs.write(labels, outputs.Kind.LABELS, printing.labels(chosen, found).encode(errors="replace"))
    entries = [
        {"position": str(position), "seat": position.turn, "beads": {str(move): count for move, count in beads.items()}}
        for position, beads in found
    ]
    if output.answer({"boxes": entries}):
        return
    rows = []
    for position, beads in [] if labels else found:
        names = [chosen.rules.seat_name(position.turn), position._shown()]
        for move, count in beads.items():
            bar = "o" * (count if max(beads.values()) <= _BAR else round(_BAR * count / max(beads.values())))
            rows.append([*names, chosen._shown(move), f"{count:,}", bar])
            names = ["", ""]
    if rows:
        output.columns(["Seat", "Box", "Move", "Beads", ""], rows, numbers_from=3, numbers_to=4)
    total = f"{len(found):,} box{'es' * (len(found) != 1)}" + " shown; --most allows more" * (
        next(wanted, None) is not None
    )
    output.say(f"{total}." + (f" Open {labels} in a browser to print the labels." if labels else ""))
