"""Moves as text. A capture is written with its route, which the move's number does not hold."""

import re
from collections.abc import Iterator, Sequence

from sparring.core.typed import latin
from sparring.games.draughts.moves import AS_KING, Board, ahead, empty_on, last_rank, origin_of, removed_by, target_of
from sparring.games.draughts.naming import Naming
from sparring.games.draughts.squares import DARK, FILES, NAMES, WAYS, square_named
from sparring.games.draughts.variants import Variant

Route = tuple[int, ...]

_JOIN = r"\s*(?:[-:x,>*]+\s*)?"
_ALGEBRAIC = re.compile(rf"[a-h]\d?(?:{_JOIN}[a-z]\d\d?)+|[a-z]\d\d?(?:{_JOIN}[a-z]\d\d?)+")
_NUMERIC = re.compile(r"\d\d?(?:(?:\s*[-:x,>*]+\s*|\s+)\d\d?)+")
_SQUARE = re.compile(r"^[a-h](?!\d)|(?!x)[a-z]\d+|\d+")


def names_in(text: str) -> list[str]:
    """The squares that a typed move names, or none if it is no move. The first may be only a file, as in `cd4`."""
    text = latin(text).strip().rstrip(".!?+#")
    return _SQUARE.findall(text) if _ALGEBRAIC.fullmatch(text) or _NUMERIC.fullmatch(text) else []


def origins(name: str) -> int:
    """The squares that the first name in a move may mean."""
    if name in set(FILES):
        return sum(1 << square for square, whole in NAMES.items() if whole[0] == name)
    return 0 if (square := square_named(name)) is None else 1 << square


def victims_of(board: Board, move: int) -> int:
    return removed_by(move) & board.theirs


def routes(variant: Variant, board: Board, move: int) -> Iterator[Route]:
    """Every way to make a legal move, by the squares that it lands on. The first is PDN's."""
    origin, victims = origin_of(move), victims_of(board, move)
    if victims.bit_count() < 2:
        yield origin, target_of(move)
        return
    empty, crowning = empty_on(board) | 1 << origin, last_rank(board.colour)

    def onward(route: Route, left: int, king: bool) -> Iterator[Route]:
        if (
            not left
            and route[-1] == target_of(move)
            and (king or bool(crowning >> route[-1] & 1)) == bool(move & AS_KING)
        ):
            yield route
        for way in WAYS if left else ():
            victim, *landings = _jump(route[-1], way, empty, king and variant.flying)
            if victim & left and (king or variant.backward or way * ahead(board.colour) > 0):
                for landing in landings:
                    crowned = king or (variant.crowns_at_once and bool(crowning >> landing & 1))
                    yield from onward((*route, landing), left ^ victim, crowned)

    yield from onward((origin,), victims, bool(board.kings >> origin & 1))


def _jump(square: int, way: int, empty: int, flies: bool) -> list[int]:
    """The bit of the first piece in this direction, then the squares to land on behind it."""
    line = []
    while (square := square + way) >= 0 and DARK >> square & 1:
        line.append(square)
    pieces = [at for at, square in enumerate(line) if not empty >> square & 1] + [len(line)] * 2
    if pieces[0] == len(line) or (pieces[0] and not flies):
        return [0]
    return [1 << line[pieces[0]], *line[pieces[0] + 1 : pieces[1]][: None if flies else 1]]


def write_move(variant: Variant, board: Board, move: int, naming: Naming) -> str:
    return naming.route(next(routes(variant, board, move)), captures=bool(victims_of(board, move)))


def fitting(variant: Variant, board: Board, moves: Sequence[int], names: Sequence[str]) -> list[int]:
    """The moves that pass through the named squares. One that has just that route is meant before any other."""
    starts, rest = origins(names[0]), tuple(map(square_named, names[1:]))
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
    rest = iter(route)
    return all(any(square == landing for landing in rest) for square in squares)
