"""The lines, positions and moves of the Hub protocol, as pydraughts uses it on the 8x8 board."""

import re
from collections.abc import Iterable, Iterator, Mapping

from sparring.core.errors import IllegalMoveError, MalformedMoveError, PositionError
from sparring.core.position import Move, Position
from sparring.games.draughts.fen import OTHER_BOARD, by_colour, checked
from sparring.games.draughts.moves import Board, after, origin_of, target_of
from sparring.games.draughts.notation import victims_of
from sparring.games.draughts.rules import laws_of
from sparring.games.draughts.squares import NAMES, NUMBERED, PLACES, squares_of, turned
from sparring.games.draughts.state import board_in
from sparring.games.draughts.variants import BLACK, WHITE, Variant

_ARGUMENT = re.compile(r'([^\s="]+)(?:=(?:"([^"]*)"?|(\S*)))?')
# A position lists its squares from b8, but a move counts them from a1. Where Black starts, it counts them as PDN does.
_SQUARES = {WHITE: sorted(PLACES), BLACK: list(NUMBERED)}


def read_line(line: str) -> tuple[str, dict[str, str]]:
    """The command, and its arguments. A flag has an empty value."""
    (command, *_), *rest = _ARGUMENT.findall(line.replace("\ufeff", "")) or [("",)]
    return command, {name: quoted or plain for name, quoted, plain in rest}


def write_line(command: str, arguments: Mapping[str, object]) -> str:
    return " ".join([command, *(f"{name}={_quoted(value)}" for name, value in arguments.items())])


def _quoted(value: object) -> str:
    text = " ".join(str(value).replace('"', "'").split())
    return text if re.fullmatch("[^ =]+", text) else f'"{text}"'


def _as_sent(variant: Variant, board: Board) -> Board:
    """In a position, the side that starts the game is always White. Doing this twice changes nothing."""
    if variant.first == WHITE:
        return board
    return Board(turned(board.mine), turned(board.theirs), turned(board.kings), 1 - board.colour)


def write_board(variant: Variant, board: Board) -> str:
    board = _as_sent(variant, board)
    white, black = by_colour(board)
    marks = ("ewbWB"[(white >> at & 1) + 2 * (black >> at & 1) + 2 * (board.kings >> at & 1)] for at in NUMBERED)
    return "WB"[board.colour] + "".join(marks)


def read_board(variant: Variant, text: str) -> Board:
    if not re.fullmatch("[WB][ewbWB]{32}", text):
        larger = f" {OTHER_BOARD}" if len(text) > 40 else ""
        raise PositionError(f"{text!r} is not a position. Give W or B, then one of ewbWB for 32 squares.{larger}")
    white, black, kings = (
        sum(1 << square for square, mark in zip(NUMBERED, text[1:], strict=True) if mark in marks)
        for marks in ("wW", "bB", "WB")
    )
    board = Board(white, black, kings, WHITE) if text[0] == "W" else Board(black, white, kings, BLACK)
    return checked(_as_sent(variant, board))


def write_moves(variant: Variant, board: Board, moves: Iterable[int]) -> Iterator[str]:
    """A line of play."""
    for move in moves:
        ends, victims = _numbers(variant, board, move)
        yield ("x" if victims else "-").join(map(str, (*ends, *victims)))
        board = after(board, move)


def _numbers(variant: Variant, board: Board, move: int) -> tuple[list[int], list[int]]:
    """Those of its origin and target, and those of its victims."""
    squares = origin_of(move), target_of(move), *squares_of(victims_of(board, move))
    numbers = [1 + _SQUARES[variant.first].index(square) for square in squares]
    return numbers[:2], sorted(numbers[2:])


def read_move(position: Position, text: str) -> Move:
    """A capture's victims may be left out where that leaves no doubt."""
    variant, board = laws_of(position.game._rules), board_in(position._state)
    numbers = [int(number) for number in re.findall("[0-9]{1,2}", text)]
    if not re.fullmatch("[0-9]{1,2}([-x][0-9]{1,2})+", text) or not 1 <= min(numbers) <= max(numbers) <= len(NUMBERED):
        raise MalformedMoveError(f"{text!r} is not a move in Hub. Write one like 10-14, or like 24x3x6x18x28.")
    written = {move: _numbers(variant, board, move._code) for move in position.moves()}
    wanted = sorted(set(numbers[2:]))
    found = [move for move, (ends, victims) in written.items() if ends == numbers[:2] and wanted in ([], victims)]
    if len({victims_of(board, move._code) for move in found}) != 1:
        legal = " ".join(next(write_moves(variant, board, [move._code])) for move in written) or "none"
        named = " to ".join(NAMES[_SQUARES[variant.first][number - 1]] for number in numbers[:2])
        raise IllegalMoveError(f"{text} ({named}) is not a legal move. The legal moves are: {legal}.")
    return found[0]
