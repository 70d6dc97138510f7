"""Tells the analysis board what position a photo shows."""

from typing import Any

import numpy as np

from sparring.core.position import Game
from sparring.devices.vision import photo
from sparring.devices.vision.pictures import decode
from sparring.devices.vision.squares import Edge, played_on
from sparring.games.registry import profile_of
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.web import limits
from sparring.web.camera import looking
from sparring.web.games import OfferedGames


def position_in(data: bytes, games: OfferedGames, name: str, white: Edge | None) -> dict[str, Any]:
    """Under the rules that `name` gives, or the usual ones of the other board if the picture shows that."""
    profile = profile_of(games.find(name))
    if not profile.camera:
        raise SettingError(tr("A photo of this game cannot be read. Choose draughts."))
    with looking.entered():
        image, scale = decode(data, tr("The picture"), limits.FRAME_PIXELS)
        seen = photo.see(image, white=white)
    side, squares = seen.grid.side, seen.layout.squares
    name = next(one for one in (name, *profile.other_notations) if _side(games.find(one)) == side)
    strays = np.flatnonzero((seen.kinds[squares] > 0) & ~played_on(side)).tolist()
    return {
        "game": name,
        "fen": seen.fen(),
        "is_position": seen.is_position,
        "doubtful": sorted({*seen.cells(seen.to_check), *strays}),
        "warnings": [games.find(name)._shown(text) for text in photo.cautions(seen)],
        "white": seen.layout.white,
        "mirrored": seen.layout.mirrored,
        "squares": squares.tolist(),
        "corners": (scale * seen.grid.corners).round(1).tolist(),
    }


def _side(game: Game) -> int | None:
    board = game.rules.geometry
    return None if board is None else board.rows
