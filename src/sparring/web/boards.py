"""Describes a game's board to the page, which knows no rules."""

from collections import Counter
from typing import Any

from sparring.core.geometry import Geometry, Look
from sparring.core.language import mark, tr
from sparring.core.position import Game
from sparring.core.rules import Rules
from sparring.games.board import DISC, BoardGame
from sparring.games.connect_four import ConnectFour
from sparring.games.draughts.rules import Draughts
from sparring.games.four_in_a_row import FourInARow
from sparring.games.go import Go
from sparring.games.hexapawn import Hexapawn
from sparring.games.sticks import Sticks
from sparring.games.tiles.rules import Tiles
from sparring.table.status import capital, seat_name
from sparring.web.pieces import own_pieces

_STYLES = {
    ConnectFour: "rack",
    Go: "lines",
    Hexapawn: "chequered",
    Draughts: "chequered",
    Sticks: "pile",
    Tiles: "tiles",
}
_FIGURES = {DISC: "disc", "\u265b": "king", "\u265f": "pawn", "\u2503": "stick"}
_DRAUGHTS = ("", mark("white man"), mark("black man"), mark("white king"), mark("black king"), "")


def has_gravity(rules: Rules) -> bool:
    return isinstance(rules, ConnectFour) or (isinstance(rules, FourInARow) and rules.gravity)


def board_of(game: Game) -> dict[str, Any] | None:
    rules, board = game._rules, game._rules.geometry
    if board is None:
        return None
    return {
        "style": next((style for kind, style in _STYLES.items() if isinstance(rules, kind)), "grid"),
        "rows": board.rows,
        "cols": board.cols,
        "shape": board.shape,
        "holes": [*map(int, board.holes)],
        "gravity": has_gravity(rules),
        "row_names": [board.row_name(row) for row in range(board.rows)],
        "col_names": [board.col_name(col).strip() for col in range(board.cols)],
        "numbers": [(cell, number) for cell, number in enumerate(board.numbers) if number],
        "words": rules._shown_words,
        "looks": _looks(game, board),
    }


def _looks(game: Game, board: Geometry) -> list[dict[str, object]]:
    """Each colour has a `shape` of its own, so that pieces differ by more than colour."""
    pieces = [look for look in board.looks if look.label.strip()]
    colours, uses = _colours(board), Counter(look.label for look in pieces)
    return [
        {
            "figure": _figure(game._rules, look, uses[look.label] > 1),
            "label": look.label,
            "colour": look.colour,
            "background": look.background,
            "shape": colours.index(look.colour) if look in pieces else 0,
            "name": _name(game, kind, look) if look in pieces else tr("empty"),
        }
        for kind, look in enumerate(board.looks)
    ]


def _colours(board: Geometry) -> list[str]:
    return list(dict.fromkeys(look.colour for look in board.looks if look.label.strip()))


def _figure(rules: Rules, look: Look, shared: bool) -> str | None:
    if not look.label.strip():
        return None
    return "tile" if isinstance(rules, Tiles) else _FIGURES.get(look.label) or ("token" if shared else "text")


def _name(game: Game, kind: int, look: Look) -> str:
    rules = game._rules
    if isinstance(rules, Draughts):
        return tr(_DRAUGHTS[kind])
    if isinstance(rules, BoardGame) and kind <= len(rules.colours):
        return tr(rules.colours[kind - 1])
    return tr("stick") if isinstance(rules, Sticks) else look.plain or look.label


def seats_of(game: Game) -> list[dict[str, object]]:
    """`look` is the kind of piece that stands for the seat, and `top` says that it sees the board from there."""
    rules = game._rules
    first = rules.laws.first if isinstance(rules, Draughts) else 0
    known = isinstance(rules, BoardGame | Draughts)
    pieces = [1 + (seat ^ first) for seat in range(game.seats)] if known else own_pieces(game)
    return [
        {
            "name": capital(seat_name(game, seat)),
            "look": pieces[seat] if pieces else None,
            "colour": rules.geometry.looks[pieces[seat]].colour if rules.geometry and pieces else None,
            "top": rules._sits_opposite(seat) or (isinstance(rules, Hexapawn) and seat == 1),
        }
        for seat in range(game.seats)
    ]
