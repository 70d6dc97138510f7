"""Describes a game's board to the page, which knows no rules."""

from collections import Counter
from typing import Any

from sparring.core.geometry import Geometry, Look
from sparring.core.position import Game
from sparring.games.profile import Profile
from sparring.games.registry import profile_of
from sparring.table.status import seat_name
from sparring.util.language import capital, tr
from sparring.web.pieces import own_pieces

_FIGURES = {"\u25cf": "disc", "\u265b": "king", "\u265f": "pawn", "\u2503": "stick"}


def board_of(game: Game) -> dict[str, Any] | None:
    rules, board, profile = game.rules, game.rules.geometry, profile_of(game)
    if board is None:
        return None
    return {
        "style": profile.style,
        "rows": board.rows,
        "cols": board.cols,
        "shape": board.shape,
        "holes": [*map(int, board.holes)],
        "links": board._links(),
        "sides": [(side, kind, board._side_colour(kind)) for side, kind, _ in board._sides()],
        "gravity": profile.gravity,
        "row_names": [board.row_name(row) for row in range(board.rows)],
        "col_names": [board.col_name(col).strip() for col in range(board.cols)],
        "numbers": [(cell, number) for cell, number in enumerate(board.numbers) if number],
        "words": rules._shown_words,
        "looks": _looks(profile, board),
    }


def _looks(profile: Profile[Any], board: Geometry) -> list[dict[str, object]]:
    """Each colour has a `shape` of its own, so that pieces differ by more than colour."""
    pieces = [look for look in board.looks if look.label.strip()]
    colours, uses = _colours(board), Counter(look.label for look in pieces)
    return [
        {
            "figure": _figure(profile.style, look, uses[look.label] > 1),
            "label": look.label,
            "colour": look.colour,
            "background": look.background,
            "shape": colours.index(look.colour) if look in pieces else 0,
            "name": (profile.piece_name(kind) or look.plain or look.label) if look in pieces else tr("empty"),
        }
        for kind, look in enumerate(board.looks)
    ]


def _colours(board: Geometry) -> list[str]:
    return list(dict.fromkeys(look.colour for look in board.looks if look.label.strip()))


def _figure(style: str, look: Look, shared: bool) -> str | None:
    if not look.label.strip():
        return None
    return "tile" if style == "tiles" else _FIGURES.get(look.label) or ("token" if shared else "text")


def seats_of(game: Game) -> list[dict[str, object]]:
    """`look` is the kind of piece that stands for the seat, and `top` says that it sees the board from there."""
    rules, profile = game.rules, profile_of(game)
    pieces = profile.seat_pieces() or own_pieces(game)
    return [
        {
            "name": capital(seat_name(game, seat)),
            "look": pieces[seat] if pieces else None,
            "colour": rules.geometry.looks[pieces[seat]].colour if rules.geometry and pieces else None,
            "top": profile.sits_at_top(seat),
        }
        for seat in range(game.seats)
    ]
