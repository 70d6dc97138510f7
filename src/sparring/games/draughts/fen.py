"""Positions in PDN's FEN, such as `W:Wa1,Kc3:Bb8`."""

import functools
import re

from sparring.core.errors import PositionError
from sparring.core.language import mark, tr
from sparring.core.typed import latin
from sparring.games.draughts.moves import Board, last_rank
from sparring.games.draughts.squares import NAMES, NUMBERS, listed, square_named, why_no_square
from sparring.games.draughts.variants import BLACK, COLOURS, WHITE

MOST_PIECES = 12
OTHER_BOARD = mark("This board is not supported: Sparring plays draughts on 8x8 only, not on 10x10 or larger.")

_FORM = mark("Write a FEN like W:Wa1,Kc3:Bb8: the side to move, White's squares, then Black's, with K before a king.")
_UNCROWNED = (
    mark(
        "White's man on {square} (square {number}) stands on its crowning rank. Write K{square} for a king, or move it."
    ),
    mark(
        "Black's man on {square} (square {number}) stands on its crowning rank. Write K{square} for a king, or move it."
    ),
)
_TOO_MANY = (
    mark("White has more than {most} pieces: {squares}. Remove some."),
    mark("Black has more than {most} pieces: {squares}. Remove some."),
)
_PIECE = re.compile(r"(k?)([a-z]\d+|\d{1,3})(?:-k?([a-z]\d+|\d{1,3}))?")
_LARGEST_NUMBER = 72  # On a board of 12x12.
_ALGEBRAIC = sorted((name, 1 << square) for square, name in NAMES.items())
_NUMERIC = [(str(number), 1 << square) for square, number in NUMBERS.items()]


def by_colour(board: Board) -> tuple[int, int]:
    """White's pieces and Black's."""
    return (board.mine, board.theirs) if board.colour == WHITE else (board.theirs, board.mine)


def write_fen(board: Board, *, numeric: bool = False) -> str:
    squares, kings = _NUMERIC if numeric else _ALGEBRAIC, board.kings
    white, black = (
        ",".join([f"K{name}" if kings & bit else name for name, bit in squares if side & bit])
        for side in by_colour(board)
    )
    return f"{COLOURS[board.colour][0]}:W{white}:B{black}"


def read_fen(text: str, first: int) -> Board:
    """The position, with the colour `first` to move if the text leaves that open."""
    listed_apart = re.sub(r"(?<=\d)\s+(?=\w)", ",", latin(text).replace("\u0434", "k"))  # A Russian king is a damka.
    bare = re.sub(r"^\[?fen|[\"'\u201c\u201d\]]", "", "".join(listed_apart.split())).rstrip(".;")
    turn, *sides = re.sub(r":[hf]\d+", "", bare).split(":")
    if turn not in ("w", "b", "?") or not sides or not all(side[:1] in ("w", "b") for side in sides):
        raise PositionError(tr("{text!r} is not a position in draughts. {remedy}", text=text, remedy=tr(_FORM)))
    pieces, kings = [0, 0], 0
    for side in sides:
        for bits, are_kings in map(_entry, filter(None, side[1:].replace(";", ",").split(","))):
            if twice := (pieces[WHITE] | pieces[BLACK]) & bits:
                raise PositionError(
                    tr("Two pieces stand on {square}. Remove one.", square=_both_names(twice.bit_length() - 1, side))
                )
            pieces[side[0] == "b"] |= bits
            kings |= bits * are_kings
    colour = first if turn == "?" else "wb".index(turn)
    return checked(Board(pieces[colour], pieces[1 - colour], kings, colour))


def checked(board: Board) -> Board:
    """Refuse a board that no game can reach."""
    for colour, pieces in enumerate(by_colour(board)):
        if uncrowned := pieces & ~board.kings & last_rank(colour):
            square = uncrowned.bit_length() - 1
            raise PositionError(tr(_UNCROWNED[colour], square=NAMES[square], number=NUMBERS[square]))
        if pieces.bit_count() > MOST_PIECES:
            raise PositionError(tr(_TOO_MANY[colour], most=MOST_PIECES, squares=listed(pieces)))
    if not board.mine | board.theirs:
        raise PositionError(tr("The board is empty. {remedy}", remedy=tr(_FORM)))
    return board


def _both_names(square: int, side: str) -> str:
    return (
        NAMES[square]
        if NAMES[square] in side
        else tr("{square} (square {number})", square=NAMES[square], number=NUMBERS[square])
    )


@functools.lru_cache(1 << 10)
def _entry(text: str) -> tuple[int, bool]:
    """The squares of one piece or of a range, and whether they hold kings."""
    found = _PIECE.fullmatch(text)
    if not found:
        raise PositionError(tr("{text!r} is not a square. {remedy}", text=text, remedy=tr(_FORM)))
    low, high = sorted(NUMBERS[_square(name)] for name in (found[2], found[3] or found[2]))
    return sum(1 << square for square, number in NUMBERS.items() if low <= number <= high), bool(found[1])


def _square(name: str) -> int:
    if (square := square_named(name)) is not None:
        return square
    if name.isdecimal() and 0 < int(name) <= _LARGEST_NUMBER:
        raise PositionError(tr("There is no square {square}. {reason}", square=name, reason=tr(OTHER_BOARD)))
    if name.isdecimal():
        raise PositionError(tr("There is no square {square}. Use the numbers from 1 to 32.", square=name))
    raise PositionError(
        tr("No piece can stand there: {reason}. Use the dark squares, such as a1 and b2.", reason=why_no_square(name))
    )
