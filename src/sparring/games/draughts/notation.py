"""Moves as text. A capture is written with its route, which the move's number does not hold."""

import re
from collections.abc import Iterator, Sequence

from sparring.games.draughts.moves import (
    AS_KING,
    Board,
    ahead,
    empty_on,
    last_rank,
    moves_of,
    origin_of,
    removed_by,
    target_of,
)
from sparring.games.draughts.naming import Naming
from sparring.games.draughts.squares import Squares
from sparring.games.draughts.variants import Variant
from sparring.util.text_input import latin

Route = tuple[int, ...]

_JOIN = r"\s*(?:[-:x,>*]+\s*)?"
_ALGEBRAIC = re.compile(rf"[a-h]\d?(?:{_JOIN}[a-z]\d\d?)+|[a-z]\d\d?(?:{_JOIN}[a-z]\d\d?)+")
_NUMERIC = re.compile(r"\d\d?(?:(?:\s*[-:x,>*]+\s*|\s+)\d\d?)+")
_SQUARE = re.compile(r"^[a-h](?!\d)|(?!x)[a-z]\d+|\d+")


def names_in(text: str) -> list[str]:
    """The squares that a typed move names, or none if it is no move. The first may be only a file, as in `cd4`.

    Russian books mark the winning move with an X, as in `e:a3X`.
    """
    text = re.sub(r"^(\d\d)(\d\d)$", r"\1-\2", latin(text).strip().rstrip(".!?+#x "))
    return _SQUARE.findall(text) if _ALGEBRAIC.fullmatch(text) or _NUMERIC.fullmatch(text) else []


def origins(squares: Squares, name: str) -> int:
    """The squares that the first name in a move may mean."""
    if name in squares.files:
        return sum(1 << square for square, whole in squares.names.items() if whole[0] == name)
    return 0 if (square := squares.named(name)) is None else 1 << square


def victims_of(variant: Variant, board: Board, move: int) -> int:
    return removed_by(variant, move) & board.theirs


def routes(variant: Variant, board: Board, move: int) -> Iterator[Route]:
    """Every way to make a legal move, by the squares that it lands on. The first is PDN's."""
    origin, victims = origin_of(move), victims_of(variant, board, move)
    if victims.bit_count() < 2:
        yield origin, target_of(move)
        return
    empty, crowning = empty_on(variant, board) | 1 << origin, last_rank(variant, board.colour)

    def onward(route: Route, left: int, king: bool) -> Iterator[Route]:
        ends_as_king = king or bool(crowning >> route[-1] & 1)
        if not left and route[-1] == target_of(move) and ends_as_king == bool(move & AS_KING):
            yield route
        for way in variant.squares.ways if left else ():
            victim, *landings = _jump(variant.squares, route[-1], way, empty, king and variant.flying)
            if victim & left and (king or variant.backward or way * ahead(board.colour) > 0):
                for landing in landings:
                    crowned = king or (variant.crowns_at_once and bool(crowning >> landing & 1))
                    yield from onward((*route, landing), left ^ victim, crowned)

    yield from onward((origin,), victims, bool(board.kings >> origin & 1))


def _jump(squares: Squares, square: int, way: int, empty: int, flies: bool) -> list[int]:
    """The bit of the first piece in this direction, then the squares to land on behind it."""
    line = []
    while (square := square + way) >= 0 and squares.dark >> square & 1:
        line.append(square)
    pieces = [at for at, square in enumerate(line) if not empty >> square & 1] + [len(line)] * 2
    if pieces[0] == len(line) or (pieces[0] and not flies):
        return [0]
    return [1 << line[pieces[0]], *line[pieces[0] + 1 : pieces[1]][: None if flies else 1]]


def short_route(variant: Variant, board: Board, move: int) -> Route:
    """A move by its start and end, or by its whole route if another has the same."""
    ends = origin_of(move), target_of(move)
    if victims_of(variant, board, move).bit_count() < 2:
        return ends
    alike = sum((origin_of(one), target_of(one)) == ends for one in moves_of(variant, board))
    return next(routes(variant, board, move)) if alike > 1 else ends


def write_move(variant: Variant, board: Board, move: int, naming: Naming) -> str:
    """Players on 8x8 write every square that a capture lands on."""
    route = short_route(variant, board, move) if variant.squares.large else next(routes(variant, board, move))
    return naming.route(route, captures=bool(victims_of(variant, board, move)))


def fitting(variant: Variant, board: Board, moves: Sequence[int], names: Sequence[str]) -> list[int]:
    """The moves that pass through the named squares. One that has just that route is meant before any other."""
    starts, rest = origins(variant.squares, names[0]), tuple(map(variant.squares.named, names[1:]))
    own = [move for move in moves if starts >> origin_of(move) & 1]
    found = [move for move in own if target_of(move) == rest[-1]]
    if len(found) < 2 and len(rest) == 1:
        return found
    ways = {move: [route[1:] for route in routes(variant, board, move)] for move in own}
    exact = [move for move in found if rest in ways[move]]
    if exact and len({origin_of(move) for move in found}) == 1:
        return exact
    if len(rest) > 1 and not exact and any(way[: len(rest)] == rest for move in own for way in ways[move]):
        return []  # The capture stops short, on a square where a longer one ends.
    return [move for move in found if any(_passes(way, rest) for way in ways[move])]


def _passes(route: Route, squares: Sequence[int | None]) -> bool:
    """Whether the squares are a subsequence of the route."""
    rest = iter(route)
    return all(any(square == landing for landing in rest) for square in squares)
