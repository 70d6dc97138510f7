"""Says in a player's words why a move is not legal."""

from collections.abc import Sequence
from itertools import pairwise

from sparring.games.draughts.moves import Board, ahead, empty_on, last_rank, origin_of
from sparring.games.draughts.notation import origins, routes, victims_of, write_move
from sparring.games.draughts.squares import (
    FILES,
    NAMES,
    between,
    listed,
    square_named,
    squares_of,
    way_between,
    why_no_square,
)
from sparring.games.draughts.variants import COLOURS, Variant

_MOST_SHOWN = 4


def why_illegal(variant: Variant, board: Board, moves: Sequence[int], names: Sequence[str]) -> str:
    """The reason that the move through these squares is none of the legal `moves`."""
    by_file = names[0] in set(FILES)
    if strays := [name for name in names[by_file:] if square_named(name) is None]:
        return why_no_square(strays[0])
    rest = [square for name in names[1:] if (square := square_named(name)) is not None]
    own = origins(names[0]) & board.mine
    if by_file:
        starts = [square for square in squares_of(own) if way_between(square, rest[0])]
        if not starts:
            return f"no {COLOURS[board.colour].lower()} piece on the {names[0]}-file can reach {names[1]}"
        return _judge(
            variant,
            board,
            moves,
            (min(starts, key=lambda square: way_between(square, rest[0]) * ahead(board.colour) < 0), *rest),
        )
    origin = origins(names[0]).bit_length() - 1
    if not own:
        other = f"the piece on {NAMES[origin]} is {COLOURS[1 - board.colour]}'s, and {COLOURS[board.colour]} is to move"
        return other if board.theirs >> origin & 1 else f"there is no piece on {NAMES[origin]}"
    return _judge(variant, board, moves, (origin, *rest))


def why_not_whole(board: Board, name: str) -> str:
    """The reason that one square is no move."""
    if (square := square_named(name)) is None:
        return why_no_square(name)
    return "name the square to move it to as well" if board.mine >> square & 1 else "begin with one of your own pieces"


def _judge(variant: Variant, board: Board, moves: Sequence[int], path: tuple[int, ...]) -> str:
    captures = [move for move in moves if victims_of(board, move)]
    own = [move for move in captures if origin_of(move) == path[0]]
    unfinished = [
        route for move in own for route in routes(variant, board, move) if route[: len(path)] == path and route != path
    ]
    if unfinished:
        crowned = variant.crowns_at_once and not board.kings >> path[0] & 1 and last_rank(board.colour) >> path[-1] & 1
        ways = _either([":".join(NAMES[square] for square in route) for route in unfinished])
        return f"the capture must go on from {NAMES[path[-1]]}{', as a king' if crowned else ''}: {ways}"
    fault, taken = _walk(variant, board, path)
    if not captures or (variant.huffing and not taken):
        return fault or "that is not a move here"
    if not fault and taken:
        if any(victims_of(board, move) & taken == taken for move in own):
            king = _either(
                [write_move(variant, board, move) for move in own if victims_of(board, move) & taken == taken]
            )
            return f"a king must land where the capture can go on: {king}"
        if variant.takes_most:
            most = victims_of(board, captures[0]).bit_count()
            return (
                f"the capture of the most pieces is compulsory, and {_choices(variant, board, captures)} takes {most}"
            )
    compulsory = _compulsory(variant, board, captures)
    return f"{fault}, and {compulsory}" if fault else compulsory


def _compulsory(variant: Variant, board: Board, captures: Sequence[int]) -> str:
    if len(captures) > 1:
        return f"a capture is compulsory: {_choices(variant, board, captures)}"
    route = next(routes(variant, board, captures[0]))
    backwards = not board.kings >> route[0] & 1 and (route[1] - route[0]) * ahead(board.colour) < 0
    victims = listed(victims_of(board, captures[0]))
    return f"the capture {_choices(variant, board, captures)} of {victims} is compulsory" + (
        ", since men capture backwards too" * backwards
    )


def _choices(variant: Variant, board: Board, moves: Sequence[int]) -> str:
    return _either([write_move(variant, board, move) for move in moves])


def _either(texts: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(texts))
    return " or ".join(distinct[:_MOST_SHOWN] + ["another"] * (len(distinct) > _MOST_SHOWN))


def _walk(variant: Variant, board: Board, path: tuple[int, ...]) -> tuple[str, int]:
    """The first leg that the piece cannot make, if there is one, and what it has captured by then."""
    king, taken = bool(board.kings >> path[0] & 1), 0
    empty = empty_on(board) | 1 << path[0]
    for origin, target in pairwise(path):
        jumped = between(origin, target) & ~empty
        if not empty >> target & 1:
            return f"{NAMES[target]} is taken", taken
        if fault := _leg_fault(variant, board, king, origin, target, jumped, taken):
            return fault, taken
        if not jumped and len(path) > 2:
            return f"there is nothing to capture between {NAMES[origin]} and {NAMES[target]}", taken
        taken |= jumped
        king |= variant.crowns_at_once and bool(last_rank(board.colour) >> target & 1)
    return "", taken


def _leg_fault(variant: Variant, board: Board, king: bool, origin: int, target: int, jumped: int, taken: int) -> str:
    way, passed = way_between(origin, target), between(origin, target).bit_count()
    if not way:
        return f"no diagonal leads from {NAMES[origin]} to {NAMES[target]}"
    if jumped & board.mine:
        return f"a piece cannot jump its own side's piece on {listed(jumped & board.mine)}"
    if jumped & taken:
        return f"the piece on {listed(jumped & taken)} is already captured, and blocks the way until the move ends"
    if jumped.bit_count() > 1:
        return f"{listed(jumped)} cannot be taken in one jump"
    if not king and way * ahead(board.colour) < 0 and not (jumped and variant.backward):
        return "a man cannot capture backwards in English draughts" if jumped else "a man cannot step back"
    if passed <= bool(jumped) or (king and variant.flying):
        return ""
    piece = "a king in English draughts" if king else "a man"
    if jumped:
        return f"{piece} jumps only a piece next to it, to the square behind"
    return f"{piece} steps one square, and there is nothing to capture on {NAMES[origin + way]}"
