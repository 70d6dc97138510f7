"""`sparring see`."""

from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from sparring.cli import options, output
from sparring.formats import outputs
from sparring.util.errors import FileError, unknown
from sparring.util.language import mark, tr
from sparring.util.paths import user_path

_TURNS = {"white": "W", "w": "W", "black": "B", "b": "B"}
_VARIANTS = {8: "", 10: "&game=draughts:variant=international"}
_EDGES = {
    "bottom": mark("bottom edge"),
    "left": mark("left edge"),
    "top": mark("top edge"),
    "right": mark("right edge"),
}


def see(
    photo: Annotated[Path, typer.Argument(metavar="PHOTO", parser=user_path, help="A JPEG, PNG or WebP picture.")],
    more: Annotated[list[str] | None, typer.Argument(hidden=True)] = None,
    corners: options.Corners = None,
    out: Annotated[Path | None, options.path("Write the picture with what was seen drawn on.")] = None,
    turn: Annotated[str, typer.Option(metavar="white|black", help="Who is to move in the FEN.")] = "white",
    white: Annotated[
        str | None, typer.Option(metavar="bottom|left|top|right", help="Where White sits. By default it is guessed.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Read the position in a photo of a draughts board."""
    from sparring.devices.vision import finder, overlay, pictures, squares
    from sparring.devices.vision import photo as reading
    from sparring.web.network import USUAL_PORT

    if more and corners is None:
        raise FileError(tr("One photo is read at a time. Give just one, in quotes if its name has spaces."))
    if turn.lower() not in _TURNS:
        raise unknown("value of --turn", turn, ("white", "black"))
    edge = next((one for one in squares.EDGES if white and white.strip().lower() == one), None)
    if white is not None and edge is None:
        raise unknown("value of --white", white, squares.EDGES)
    outputs.check(out, outputs.Kind.PICTURE, photo)
    if out and out.suffix.lower() not in (".jpg", ".jpeg", ".png", ".webp"):
        raise FileError(tr("{name} is no name for a picture. End it with .jpg, .png or .webp.", name=out))
    given = None if corners is None else finder.read_corners(" ".join([corners, *(more or ())]))
    image, scale = pictures.open_picture(photo)
    seen = reading.see(image, None if given is None else given / scale, edge)
    if out:
        outputs.write(out, outputs.Kind.PICTURE, pictures.encoded(overlay.drawn_on(image, seen), out.suffix))
    fen, cautions = seen.fen(_TURNS[turn.lower()]) if seen.is_position else None, reading.cautions(seen)
    link = fen and f"http://127.0.0.1:{USUAL_PORT}/analysis?fen={quote(fen, safe=':,')}{_VARIANTS[seen.grid.side]}"
    found = (scale * seen.grid.corners).round(1).tolist()
    board = {"corners": found, "size": seen.grid.side, "rows": seen.rows, "white": seen.layout.white}
    if output.answer(board | {"fen": fen, "link": link, "doubtful": seen.names(seen.to_check), "warnings": cautions}):
        return
    output.say(seen.diagram)
    output.say(tr("Corners: {corners}", corners=" ".join(f"{x:.0f},{y:.0f}" for x, y in found)))
    for line in cautions:
        output.say(line)
    if fen:
        output.say(f"FEN: {fen}")
        if edge is None:
            output.say(
                tr("I took White to sit at the {edge}. If not, give --white.", edge=tr(_EDGES[seen.layout.white]))
            )
        output.say(tr("To analyse it, start `sparring` and open {link}", link=link))
