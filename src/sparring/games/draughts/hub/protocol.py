"""The lines, positions and moves of the Hub protocol, as Scan has it on 10x10 and pydraughts on 8x8."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from sparring.core.position import Move, Position
from sparring.games.draughts.fen import OTHER_BOARD, by_colour, checked
from sparring.games.draughts.moves import Board, after, origin_of, target_of
from sparring.games.draughts.naming import stored_naming
from sparring.games.draughts.notation import victims_of
from sparring.games.draughts.rules import variant_of
from sparring.games.draughts.squares import LARGE, SMALL, squares_of
from sparring.games.draughts.state import board_in
from sparring.games.draughts.variants import BLACK, WHITE, Variant
from sparring.util.errors import IllegalMoveError, MalformedMoveError, PositionError

_ARGUMENT = re.compile(r'([^\s="]+)(?:=(?:"([^"]*)"?|(\S*)))?')
SCAN_NAMES = {"international": "normal", "antidraughts": "losing"}  # Of the variants.


def read_line(line: str) -> tuple[str, dict[str, str]]:
    """The command, and its arguments. A flag has an empty value."""
    (command, *_), *rest = _ARGUMENT.findall(line.replace("\ufeff", "")) or [("",)]
    return command, {name: quoted or plain for name, quoted, plain in rest}


def write_line(command: str, arguments: Mapping[str, object]) -> str:
    return " ".join([command, *(f"{name}={_quoted(value)}" for name, value in arguments.items())])


def _quoted(value: object) -> str:
    text = " ".join(str(value).replace('"', "'").split())
    return text if re.fullmatch("[^ =]+", text) else f'"{text}"'


def _counted(variant: Variant) -> Sequence[int]:
    """The squares as a move counts them: as PDN does, but from a1 where White starts on 8x8."""
    squares = variant.squares
    return squares.numbered if squares.large or variant.first == BLACK else sorted(squares.places)


def _as_sent(variant: Variant, board: Board) -> Board:
    """In a position, the side that starts the game is always White. Doing this twice changes nothing."""
    if variant.first == WHITE:
        return board
    turned = variant.squares.turned
    return Board(turned(board.mine), turned(board.theirs), turned(board.kings), 1 - board.colour)


def write_board(variant: Variant, board: Board) -> str:
    board = _as_sent(variant, board)
    white, black = by_colour(board)
    kinds = ((white >> at & 1) + 2 * (black >> at & 1) + 2 * (board.kings >> at & 1) for at in variant.squares.numbered)
    return "WB"[board.colour] + "".join("ewbWB"[kind] for kind in kinds)


def read_board(variant: Variant, text: str) -> Board:
    squares = variant.squares
    if len(text) - 1 == (SMALL if squares.large else LARGE).count:
        size, name = ("8x8", "russian or another of that board") if squares.large else ("10x10", "international")
        raise PositionError(f"This position is on {size}. Set the parameter variant to {name}.")
    if not re.fullmatch("[WB][ewbWB]*", text) or len(text) - 1 != squares.count:
        form = f"Give W or B, then one of ewbWB for {squares.count} squares."
        raise PositionError(f"{text!r} is not a position. {OTHER_BOARD if len(text) > 70 else form}")
    white, black, kings = (
        sum(1 << square for square, mark in zip(squares.numbered, text[1:], strict=True) if mark in marks)
        for marks in ("wW", "bB", "WB")
    )
    board = Board(white, black, kings, WHITE) if text[0] == "W" else Board(black, white, kings, BLACK)
    return checked(variant, _as_sent(variant, board))


def write_moves(variant: Variant, board: Board, moves: Iterable[int]) -> Iterator[str]:
    """A line of play."""
    for move in moves:
        ends, victims = numbers_of(variant, board, move)
        yield ("x" if victims else "-").join(map(str, (*ends, *victims)))
        board = after(variant, board, move)


def numbers_of(variant: Variant, board: Board, move: int) -> tuple[list[int], list[int]]:
    """Those of its origin and target, and those of its victims."""
    squares = origin_of(move), target_of(move), *squares_of(victims_of(variant, board, move))
    numbers = [1 + _counted(variant).index(square) for square in squares]
    return numbers[:2], sorted(numbers[2:])


def read_move(position: Position, text: str) -> Move:
    """A capture's victims may be left out where that leaves no doubt."""
    variant, board = variant_of(position.game.rules), board_in(position._state)
    numbers = [int(number) for number in re.findall("[0-9]{1,2}", text)]
    on_board = all(1 <= number <= variant.squares.count for number in numbers)
    if not (on_board and re.fullmatch("[0-9]{1,2}([-x][0-9]{1,2})+", text)):
        raise MalformedMoveError(f"{text!r} is not a move in Hub. Write one like 10-14, or like 24x3x6x18x28.")
    written = {move: numbers_of(variant, board, move._code) for move in position.moves()}
    wanted = sorted(set(numbers[2:]))
    found = [move for move, (ends, victims) in written.items() if ends == numbers[:2] and wanted in ([], victims)]
    if len({victims_of(variant, board, move._code) for move in found}) != 1:
        legal = " ".join(next(write_moves(variant, board, [move._code])) for move in written) or "none"
        named = " to ".join(stored_naming(variant).names[_counted(variant)[number - 1]] for number in numbers[:2])
        shown = text if variant.squares.large else f"{text} ({named})"
        raise IllegalMoveError(f"{shown} is not a legal move. The legal moves are: {legal}.")
    return found[0]
