"""Says in a player's words why a move is not legal."""

from collections.abc import Sequence
from itertools import pairwise

from sparring.games.draughts.moves import Board, ahead, empty_on, last_rank, origin_of
from sparring.games.draughts.naming import naming_of
from sparring.games.draughts.notation import origins, routes, victims_of, write_move
from sparring.games.draughts.squares import squares_of
from sparring.games.draughts.variants import Variant
from sparring.util.language import mark, tr

_MOST_SHOWN = 4
_NONE_ON_FILE = (
    mark("no white piece on the {file}-file can reach {square}"),
    mark("no black piece on the {file}-file can reach {square}"),
)
_NOT_OWN = (
    mark("the piece on {square} is Black's, and White is to move"),
    mark("the piece on {square} is White's, and Black is to move"),
)


def why_illegal(variant: Variant, board: Board, moves: Sequence[int], names: Sequence[str]) -> str:
    """The reason that the move through these squares is none of the legal `moves`."""
    squares, naming = variant.squares, naming_of(variant)
    by_file = names[0] in squares.files
    if strays := [name for name in names[by_file:] if squares.named(name) is None]:
        return squares.why_none(strays[0])
    rest = [square for name in names[1:] if (square := squares.named(name)) is not None]
    own = origins(squares, names[0]) & board.mine
    if by_file:
        starts = [square for square in squares_of(own) if squares.way_between(square, rest[0])]
        if not starts:
            return tr(_NONE_ON_FILE[board.colour], file=names[0], square=naming.names[rest[0]])
        origin = min(starts, key=lambda square: squares.way_between(square, rest[0]) * ahead(board.colour) < 0)
    else:
        origin = origins(squares, names[0]).bit_length() - 1
        if board.theirs >> origin & 1:
            return tr(_NOT_OWN[board.colour], square=naming.names[origin])
        if not own:
            return tr("there is no piece on {square}", square=naming.names[origin])
    return _why_not_route(variant, board, moves, (origin, *rest))


def why_not_whole(variant: Variant, board: Board, name: str) -> str:
    """The reason that one square is no move."""
    if (square := variant.squares.named(name)) is None:
        return variant.squares.why_none(name)
    if board.mine >> square & 1:
        return tr("name the square to move it to as well")
    return tr("begin with one of your own pieces")


def why_capture(variant: Variant, board: Board, moves: Sequence[int]) -> str | None:
    """Says that a capture is due, if it is."""
    captures = [move for move in moves if victims_of(variant, board, move)]
    return _compulsory(variant, board, captures) if captures else None


def _why_not_route(variant: Variant, board: Board, moves: Sequence[int], path: tuple[int, ...]) -> str:
    naming = naming_of(variant)
    captures = [move for move in moves if victims_of(variant, board, move)]
    own = [move for move in captures if origin_of(move) == path[0]]
    unfinished = [
        route for move in own for route in routes(variant, board, move) if route[: len(path)] == path and route != path
    ]
    if unfinished:
        crowned = (
            variant.crowns_at_once
            and not board.kings >> path[0] & 1
            and last_rank(variant, board.colour) >> path[-1] & 1
        )
        ways = _either([naming.route(route, captures=True) for route in unfinished])
        square = naming.names[path[-1]]
        if crowned:
            return tr("the capture must go on from {square}, as a king: {moves}", square=square, moves=ways)
        return tr("the capture must go on from {square}: {moves}", square=square, moves=ways)
    fault, taken = _walk(variant, board, path)
    if not captures or (variant.huffing and not taken):
        return fault or tr("that is not a move here")
    if not fault and taken:
        if longer := [move for move in own if victims_of(variant, board, move) & taken == taken]:
            return tr("a king must land where the capture can go on: {moves}", moves=_choices(variant, board, longer))
        if variant.takes_most:
            most = victims_of(variant, board, captures[0]).bit_count()
            return tr(
                "the capture of the most pieces is compulsory, and {moves} takes {most}",
                moves=_choices(variant, board, captures),
                most=most,
            )
    compulsory = _compulsory(variant, board, captures)
    return tr("{fault}, and {duty}", fault=fault, duty=compulsory) if fault else compulsory


def _compulsory(variant: Variant, board: Board, captures: Sequence[int]) -> str:
    if len(captures) > 1:
        return tr("a capture is compulsory: {moves}", moves=_choices(variant, board, captures))
    route = next(routes(variant, board, captures[0]))
    backwards = not board.kings >> route[0] & 1 and (route[1] - route[0]) * ahead(board.colour) < 0
    move, victims = (
        _choices(variant, board, captures),
        naming_of(variant).listed(victims_of(variant, board, captures[0])),
    )
    if backwards:
        return tr(
            "the capture {move}, which takes {squares}, is compulsory, since men capture backwards too",
            move=move,
            squares=victims,
        )
    return tr("the capture {move}, which takes {squares}, is compulsory", move=move, squares=victims)


def _choices(variant: Variant, board: Board, moves: Sequence[int]) -> str:
    return _either([write_move(variant, board, move, naming_of(variant)) for move in moves])


def _either(texts: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(texts))
    shown = tr(" or ").join(distinct[:_MOST_SHOWN])
    return tr("{moves} or another", moves=shown) if len(distinct) > _MOST_SHOWN else shown


def _walk(variant: Variant, board: Board, path: tuple[int, ...]) -> tuple[str, int]:
    """The first leg that the piece cannot make, if there is one, and what it has captured by then."""
    king, taken = bool(board.kings >> path[0] & 1), 0
    empty, names = empty_on(variant, board) | 1 << path[0], naming_of(variant).names
    for origin, target in pairwise(path):
        jumped = variant.squares.between(origin, target) & ~empty
        if not empty >> target & 1:
            return tr("{square} is occupied", square=names[target]), taken
        if fault := _leg_fault(variant, board, king, origin, target, jumped, taken):
            return fault, taken
        if not jumped and len(path) > 2:
            return tr(
                "there is nothing to capture between {origin} and {target}", origin=names[origin], target=names[target]
            ), taken
        taken |= jumped
        king |= variant.crowns_at_once and bool(last_rank(variant, board.colour) >> target & 1)
    return "", taken


def _leg_fault(variant: Variant, board: Board, king: bool, origin: int, target: int, jumped: int, taken: int) -> str:
    way, passed = variant.squares.way_between(origin, target), variant.squares.between(origin, target).bit_count()
    names, listed = naming_of(variant).names, naming_of(variant).listed
    if not way:
        return tr("no diagonal leads from {origin} to {target}", origin=names[origin], target=names[target])
    if jumped & board.mine:
        return tr("a piece cannot jump its own side's piece on {squares}", squares=listed(jumped & board.mine))
    if jumped & taken:
        return tr(
            "the piece on {square} is already captured, and blocks the way until the move ends",
            square=listed(jumped & taken),
        )
    if jumped.bit_count() > 1:
        return tr("{squares} cannot be taken in one jump", squares=listed(jumped))
    if not king and way * ahead(board.colour) < 0 and not (jumped and variant.backward):
        return tr("a man cannot capture backwards in English draughts") if jumped else tr("a man cannot step back")
    if passed <= bool(jumped) or (king and variant.flying):
        return ""
    if jumped and king:
        return tr("a king in English draughts jumps only a piece next to it, to the square behind")
    if jumped:
        return tr("a man jumps only a piece next to it, to the square behind")
    square = names[origin + way]
    if king:
        return tr(
            "a king in English draughts steps one square, and there is nothing to capture on {square}", square=square
        )
    return tr("a man steps one square, and there is nothing to capture on {square}", square=square)
