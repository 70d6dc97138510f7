"""Positions in PDN's FEN, such as `W:Wa1,Kc3:Bb8` or `W:W31,K46:B1`."""

import functools
import re

from sparring.games.draughts.moves import Board, last_rank
from sparring.games.draughts.naming import Naming, stored_naming
from sparring.games.draughts.squares import LARGE, SMALL, Squares
from sparring.games.draughts.variants import BLACK, COLOURS, WHITE, Variant
from sparring.util.errors import PositionError
from sparring.util.language import advice, mark, tr
from sparring.util.text_input import latin

OTHER_BOARD = mark("This board is not supported: Sparring plays draughts on 8x8 and 10x10 only.")

_FORM = mark("Write a FEN like {example}: the side to move, White's squares, then Black's, with K before a king.")
_START_ON_8X8 = "21-32", "1-12"  # Other positions in numbers up to 32 may as well be on 10x10.
_UNCROWNED = (
    mark("White's man on {square} stands on its crowning rank. Write K{name} for a king, or move it."),
    mark("Black's man on {square} stands on its crowning rank. Write K{name} for a king, or move it."),
)
_TOO_MANY = (
    mark("White has more than {most} pieces: {squares}. Remove some."),
    mark("Black has more than {most} pieces: {squares}. Remove some."),
)
_PIECE = re.compile(r"(k?)([a-z]\d+|\d{1,3})(?:-k?([a-z]\d+|\d{1,3}))?")
_LARGEST_NUMBER = 72  # On a board of 12x12.


def by_colour(board: Board) -> tuple[int, int]:
    """White's pieces and Black's."""
    return (board.mine, board.theirs) if board.colour == WHITE else (board.theirs, board.mine)


def write_fen(board: Board, naming: Naming) -> str:
    kings = naming.each(board.kings)
    white, black = (
        ",".join([f"K{name}" if name in kings else name for name in naming.each(side)]) for side in by_colour(board)
    )
    return f"{COLOURS[board.colour][0]}:W{white}:B{black}"


def other_board(squares: Squares) -> str:
    """For a position or a game that belongs on the board that is not this one."""
    if squares.large:
        typed = tr("Name its variant: draughts for Russian, or one such as draughts:variant=english.")
        cause, chosen = tr("This is draughts on 8x8, not 10x10."), tr("Choose its rules, such as Russian or English.")
    else:
        typed = tr("Use draughts:variant=international.")
        cause, chosen = tr("This is draughts on 10x10, not 8x8."), tr("Choose the International rules.")
    return f"{cause} {advice(typed, page=chosen)}"


@functools.lru_cache(16)  # Many files give the opening's with every game.
def read_fen(variant: Variant, text: str, first: int) -> Board:
    """The position, with the colour `first` to move if the text leaves that open."""
    listed_apart = re.sub(r"(?<=\d)\s+(?=\w)", ",", latin(text).replace("\u0434", "k"))  # A Russian king is a damka.
    bare = re.sub(r"^\[?fen|[\"'\u201c\u201d\]]", "", "".join(listed_apart.split())).rstrip(".;")
    turn, *sides = re.sub(r":[hf]\d+", "", bare).split(":")
    squares, pieces, kings = variant.squares, [0, 0], 0
    if turn not in ("w", "b", "?") or not sides or not all(side[:1] in ("w", "b") for side in sides):
        raise PositionError(tr("{text!r} is not a position in draughts. {remedy}", text=text, remedy=_form(squares)))
    for side in sides:
        for entry in filter(None, side[1:].replace(";", ",").split(",")):
            bits, are_kings = _entry(squares, entry)
            if twice := (pieces[WHITE] | pieces[BLACK]) & bits:
                square = _name(squares, twice.bit_length() - 1, side)
                raise PositionError(tr("Two pieces stand on {square}. Remove one.", square=square))
            pieces[side[0] == "b"] |= bits
            kings |= bits * are_kings
    if squares.large and not kings and pieces == [_entry(squares, start)[0] for start in _START_ON_8X8]:
        raise PositionError(other_board(squares))
    colour = first if turn == "?" else "wb".index(turn)
    return checked(variant, Board(pieces[colour], pieces[1 - colour], kings, colour))


def checked(variant: Variant, board: Board) -> Board:
    """Refuse a board that no game can reach."""
    squares, naming = variant.squares, stored_naming(variant)
    for colour, pieces in enumerate(by_colour(board)):
        if uncrowned := pieces & ~board.kings & last_rank(variant, colour):
            square = uncrowned.bit_length() - 1
            raise PositionError(tr(_UNCROWNED[colour], square=_name(squares, square), name=naming.names[square]))
        if pieces.bit_count() > squares.men:
            raise PositionError(tr(_TOO_MANY[colour], most=squares.men, squares=naming.listed(pieces)))
    if not board.mine | board.theirs:
        raise PositionError(tr("The board is empty. {remedy}", remedy=_form(squares)))
    return board


def _form(squares: Squares) -> str:
    return tr(_FORM, example="W:W31,K46:B1" if squares.large else "W:Wa1,Kc3:Bb8")


def _name(squares: Squares, square: int, written: str = "") -> str:
    """On 8x8 it has both names, unless the user has written its letter."""
    name, number = squares.names[square], squares.numbers[square]
    if squares.large:
        return str(number)
    return name if name in written else tr("{square} (square {number})", square=name, number=number)


@functools.lru_cache(1 << 10)
def _entry(squares: Squares, text: str) -> tuple[int, bool]:
    """The squares of one piece or of a range, and whether they hold kings."""
    found = _PIECE.fullmatch(text)
    if not found:
        raise PositionError(tr("{text!r} is not a square. {remedy}", text=text, remedy=_form(squares)))
    low, high = sorted(squares.numbers[_square(squares, name)] for name in (found[2], found[3] or found[2]))
    return sum(1 << square for square in squares.numbered[low - 1 : high]), bool(found[1])


def _square(squares: Squares, name: str) -> int:
    if (square := squares.named(name)) is not None and (name.isdecimal() or not squares.large):
        return square
    if (SMALL if squares.large else LARGE).named(name) is not None and squares.large != name.isdecimal():
        reason = other_board(squares)
    elif name.isdecimal() and 0 < int(name) <= _LARGEST_NUMBER:
        reason = tr(OTHER_BOARD)
    elif name.isdecimal() or squares.large:
        reason = tr("Use the numbers from 1 to {most}.", most=squares.count)
    else:
        why = squares.why_none(name)
        raise PositionError(
            tr("No piece can stand there: {reason}. Use the dark squares, such as a1 and b2.", reason=why)
        )
    raise PositionError(tr("There is no square {square}. {reason}", square=name, reason=reason))
