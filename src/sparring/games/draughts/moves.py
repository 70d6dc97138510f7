"""Lists and makes moves on bitboards. The rules, the engine and the tablebases all use these.

A move holds its origin, its target, whether the piece ends as a king, and the pieces that come off. On 10x10
those would not fit, but no victim stands on an edge, so the lowest bits of their bitboard are left out.
"""

from typing import NamedTuple

import numpy as np

from sparring.core.random import signed, unsigned
from sparring.core.rules import Moves
from sparring.games.draughts.squares import slide, step
from sparring.games.draughts.variants import WHITE, Variant
from sparring.jit.intrinsics import bit_count, lowest_bit

MAX_MOVES = 255
AS_KING = 1 << 12
_GOES_ON = 1 << 13  # Marks a capture that is still being worked out.
_HUFFS = 1 << 14  # On 10x10, marks a move that holds the square of a huffed piece in place of a bitboard.
_TARGET, _REMOVED, _SQUARE = 6, 16, 63
_LEFT_OUT = 6
_CROWDED = MAX_MOVES - 32  # One more jump could fill the list.


class Board(NamedTuple):
    """The pieces of the side to move, which has this colour, those of the other side, and the kings of both."""

    mine: int
    theirs: int
    kings: int
    colour: int


def move_of(origin: int, target: int) -> int:
    return origin | target << _TARGET


def _removing(variant: Variant, victims: int) -> int:
    return victims << (_REMOVED - _LEFT_OUT if variant.squares.large else _REMOVED)


def origin_of(move: int) -> int:
    return move & _SQUARE


def target_of(move: int) -> int:
    return move >> _TARGET & _SQUARE


def removed_by(variant: Variant, move: int) -> int:
    """The victims of a capture, or the mover's own piece if it is huffed."""
    if not variant.squares.large:
        return move >> _REMOVED
    return 1 << (move >> _REMOVED) if variant.huffing and move & _HUFFS else move >> _REMOVED << _LEFT_OUT


def empty_on(variant: Variant, board: Board) -> int:
    return variant.squares.dark ^ (board.mine | board.theirs)


def last_rank(variant: Variant, colour: int) -> int:
    return variant.squares.top if colour == WHITE else variant.squares.bottom


def ahead(colour: int) -> int:
    """What turns a step up the board into a step forward."""
    return 1 if colour == WHITE else -1


def passed(board: Board) -> Board:
    """The same pieces with the other side to move."""
    return Board(board.theirs, board.mine, board.kings, board.colour ^ 1)


def after(variant: Variant, board: Board, move: int) -> Board:
    left, target, kept = ~(1 << origin_of(move)), 1 << target_of(move), ~removed_by(variant, move)
    kings = board.kings & left | (target if move & AS_KING else 0)
    return Board(board.theirs & kept, (board.mine & left | target) & kept, kings & kept, board.colour ^ 1)


def _jumps(way: int, prey: int, empty: int) -> int:
    """The squares next to a piece that can be jumped in this direction."""
    return step(step(empty, -way) & prey, -way)


def _man_origins(variant: Variant, colour: int, prey: int, empty: int) -> int:
    """The squares from which a man could capture."""
    left, right = variant.squares.left, variant.squares.right
    up = _jumps(left, prey, empty) | _jumps(right, prey, empty)
    down = _jumps(-left, prey, empty) | _jumps(-right, prey, empty)
    return up | down if variant.backward else up if colour == WHITE else down


def _king_jumps(variant: Variant, way: int, prey: int, empty: int) -> int:
    near = _jumps(way, prey, empty)
    return near | step(slide(near & empty, -way, empty), -way) if variant.flying else near


def _king_origins(variant: Variant, prey: int, empty: int) -> int:
    left, right = variant.squares.left, variant.squares.right
    up = _king_jumps(variant, left, prey, empty) | _king_jumps(variant, right, prey, empty)
    return up | _king_jumps(variant, -left, prey, empty) | _king_jumps(variant, -right, prey, empty)


def capturers(variant: Variant, board: Board) -> int:
    """The mover's pieces that can capture."""
    empty, kings = empty_on(variant, board), board.mine & board.kings
    found = board.mine & _man_origins(variant, board.colour, board.theirs, empty)
    return found | kings & _king_origins(variant, board.theirs, empty) if kings else found


def can_step(variant: Variant, board: Board) -> bool:
    empty, left, right = empty_on(variant, board), variant.squares.left, variant.squares.right
    up, down = empty >> left | empty >> right, empty << left | empty << right
    return board.mine & ((up if board.colour == WHITE else down) | board.kings & (up | down)) != 0


def can_move(variant: Variant, board: Board) -> bool:
    return can_step(variant, board) or capturers(variant, board) != 0


def legal_moves(variant: Variant, board: Board, out: Moves) -> int:
    """Write the moves to `out`, and return how many. Routes of a capture that have the same result are one move."""
    return moves_given(variant, board, capturers(variant, board), out)


def moves_of(variant: Variant, board: Board) -> list[int]:
    """The legal moves, for plain Python."""
    out = np.empty(MAX_MOVES + 1, np.int64)
    return list(out[: legal_moves(variant, board, out)].tolist())


def moves_given(variant: Variant, board: Board, starters: int, out: Moves) -> int:
    """The same, for a caller that already has the `capturers`."""
    if not starters:
        return list_steps(variant, board, out, 0)
    count = list_captures(variant, board, starters, out)
    return _add_huffs(variant, board, out, count) if variant.huffing else count


def list_steps(variant: Variant, board: Board, out: Moves, count: int) -> int:
    """Add the moves that capture nothing to the `count` that `out` holds."""
    empty, men, kings = empty_on(variant, board), board.mine & ~board.kings, board.mine & board.kings
    count = _add_men(variant, board, men, variant.squares.left * ahead(board.colour), out, count)
    count = _add_men(variant, board, men, variant.squares.right * ahead(board.colour), out, count)
    while kings:
        origin = lowest_bit(kings)
        kings &= kings - 1
        for way in variant.squares.ways:
            target = origin + way
            while target >= 0 and empty >> target & 1 and count < MAX_MOVES:
                out[unsigned(count)] = move_of(origin, target) | AS_KING
                count += 1
                target = target + way if variant.flying else -1
    return count


def _add_men(variant: Variant, board: Board, men: int, way: int, out: Moves, count: int) -> int:
    targets, crowning = step(men, way) & empty_on(variant, board), last_rank(variant, board.colour)
    while targets and count < MAX_MOVES:
        target = lowest_bit(targets)
        targets &= targets - 1
        out[unsigned(count)] = move_of(target - way, target) | (crowning >> target & 1) * AS_KING
        count += 1
    return count


def list_captures(variant: Variant, board: Board, starters: int, out: Moves) -> int:
    """Each capture starts as a piece that has jumped nothing, and is replaced by its next jumps until it ends."""
    count = index = 0
    while starters:
        origin = lowest_bit(starters)
        starters &= starters - 1
        out[unsigned(count)] = move_of(origin, origin) | _GOES_ON | (board.kings >> origin & 1) * AS_KING
        count += 1
    while index < count:
        move = signed(out[unsigned(index)])
        if move & _GOES_ON:
            out[unsigned(index)] = out[unsigned(count - 1)]
            count = _add_jumps(variant, board, move, out, count - 1)
            if variant.takes_most and count > _CROWDED:
                index, count = 0, _longest(out, count)
        else:
            index += 1
    return _longest(out, count) if variant.takes_most and count > 1 else count


def _add_jumps(variant: Variant, board: Board, move: int, out: Moves, count: int) -> int:
    """Victims stay on the board, where they block and cannot be jumped again. The origin counts as empty."""
    origin, here, king = origin_of(move), 1 << target_of(move), move & AS_KING != 0
    empty, prey, crowning = (
        empty_on(variant, board) | 1 << origin,
        board.theirs & ~removed_by(variant, move),
        last_rank(variant, board.colour),
    )
    flies, left, right = king and variant.flying, variant.squares.left, variant.squares.right
    if flies:
        victims = _far_victims(here, left, right, prey, empty)
    else:
        up = (here << left & empty >> left) | (here << right & empty >> right)
        down = (here >> left & empty << left) | (here >> right & empty << right)
        victims = prey & (up | down if king or variant.backward else up if board.colour == WHITE else down)
    while victims:
        victim = victims & -victims
        victims ^= victim
        way = lowest_bit(victim) - target_of(move)
        if flies:
            way = (right if _diagonal(here, right, empty) & victim else left) * (1 if way > 0 else -1)
        landings = slide(step(victim, way), way, empty) if flies else step(victim, way)
        crowned = king or (variant.crowns_at_once and landings & crowning != 0)
        if crowned:
            onward = landings & _king_origins(variant, prey ^ victim, empty)
        else:
            onward = landings & _man_origins(variant, board.colour, prey ^ victim, empty)
        marks = (AS_KING if crowned or (not onward and landings & crowning != 0) else 0) | (_GOES_ON if onward else 0)
        landings = onward if onward else landings  # A king must land where the capture goes on, if it can.
        marks |= _removing(variant, removed_by(variant, move) | victim)
        while landings:
            count = _add_once(move_of(origin, lowest_bit(landings)) | marks, out, count)
            landings &= landings - 1
    return count


def _reach(here: int, way: int, empty: int) -> int:
    """The squares that a flying king looks at in one direction, up to and including the first piece."""
    return step(slide(here, way, empty), way)


def _diagonal(here: int, way: int, empty: int) -> int:
    return _reach(here, way, empty) | _reach(here, -way, empty)


def _far_victims(here: int, left: int, right: int, prey: int, empty: int) -> int:
    up = _reach(here, left, empty) & empty >> left | _reach(here, right, empty) & empty >> right
    down = _reach(here, -left, empty) & empty << left | _reach(here, -right, empty) & empty << right
    return prey & (up | down)


def _add_once(move: int, out: Moves, count: int) -> int:
    index = 0
    while index < count and out[unsigned(index)] != move:
        index += 1
    if index < count or count == MAX_MOVES:
        return count
    out[unsigned(count)] = move
    return count + 1


def _longest(out: Moves, count: int) -> int:
    """Keep the captures of the most pieces, and any that go on."""
    most = kept = 0
    for index in range(count):
        most = max(most, bit_count(signed(out[unsigned(index)]) >> _REMOVED))
    for index in range(count):
        move = signed(out[unsigned(index)])
        out[unsigned(kept)] = move
        kept += move & _GOES_ON != 0 or bit_count(move >> _REMOVED) == most
    return kept


def _add_huffs(variant: Variant, board: Board, out: Moves, captures: int) -> int:
    """A step in place of a capture costs the moved piece if that could have captured, or else the first that could."""
    could_capture = first = 0
    for index in range(captures):
        could_capture |= 1 << origin_of(signed(out[unsigned(index)]))
    for square in variant.squares.numbered:
        first = first if first else could_capture & 1 << square
    count = list_steps(variant, board, out, captures)
    for index in range(captures, count):
        move = signed(out[unsigned(index)])
        huffed = target_of(move) if could_capture >> origin_of(move) & 1 else lowest_bit(first)
        out[unsigned(index)] = move | (
            _HUFFS | huffed << _REMOVED if variant.squares.large else 1 << huffed << _REMOVED
        )
    return count
