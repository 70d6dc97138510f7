"""Lists and makes moves on bitboards. The rules, the engine and the endgame tables all use these.

A move holds its origin, its target, whether the piece ends as a king, and the pieces that come off.
"""

from typing import NamedTuple

from sparring.core.randomness import signed
from sparring.core.rules import Moves
from sparring.core.vectors import bit_count, lowest_bit
from sparring.games.draughts.squares import BOTTOM, DARK, LEFT, NUMBERED, RIGHT, TOP, WAYS, slide, step
from sparring.games.draughts.variants import WHITE, Variant

MAX_MOVES = 255
AS_KING = 1 << 12
_GOES_ON = 1 << 13  # Marks a capture that is still being worked out.
_TARGET, _REMOVED, _SQUARE = 6, 16, 63


class Board(NamedTuple):
    """The pieces of the side to move, which has this colour, those of the other side, and the kings of both."""

    mine: int
    theirs: int
    kings: int
    colour: int


def move_of(origin: int, target: int, removed: int) -> int:
    return origin | target << _TARGET | removed << _REMOVED


def origin_of(move: int) -> int:
    return move & _SQUARE


def target_of(move: int) -> int:
    return move >> _TARGET & _SQUARE


def removed_by(move: int) -> int:
    """The victims of a capture, or the mover's own piece if it is huffed."""
    return move >> _REMOVED


def empty_on(board: Board) -> int:
    return DARK ^ (board.mine | board.theirs)


def last_rank(colour: int) -> int:
    return TOP if colour == WHITE else BOTTOM


def ahead(colour: int) -> int:
    """What turns a step up the board into a step forward."""
    return 1 if colour == WHITE else -1


def passed(board: Board) -> Board:
    """The same pieces with the other side to move."""
    return Board(board.theirs, board.mine, board.kings, board.colour ^ 1)


def after(board: Board, move: int) -> Board:
    left, target, kept = ~(1 << origin_of(move)), 1 << target_of(move), ~removed_by(move)
    kings = board.kings & left | (target if move & AS_KING else 0)
    return Board(board.theirs & kept, (board.mine & left | target) & kept, kings & kept, board.colour ^ 1)


def _jumps(way: int, prey: int, empty: int) -> int:
    """The squares next to a piece that can be jumped in this direction."""
    return step(step(empty, -way) & prey, -way)


def _man_posts(variant: Variant, colour: int, prey: int, empty: int) -> int:
    """The squares from which a man could capture."""
    up = _jumps(LEFT, prey, empty) | _jumps(RIGHT, prey, empty)
    down = _jumps(-LEFT, prey, empty) | _jumps(-RIGHT, prey, empty)
    return up | down if variant.backward else up if colour == WHITE else down


def _king_jumps(variant: Variant, way: int, prey: int, empty: int) -> int:
    near = _jumps(way, prey, empty)
    return near | step(slide(near & empty, -way, empty), -way) if variant.flying else near


def _king_posts(variant: Variant, prey: int, empty: int) -> int:
    up = _king_jumps(variant, LEFT, prey, empty) | _king_jumps(variant, RIGHT, prey, empty)
    return up | _king_jumps(variant, -LEFT, prey, empty) | _king_jumps(variant, -RIGHT, prey, empty)


def capturers(variant: Variant, board: Board) -> int:
    """The mover's pieces that can capture."""
    empty, kings = empty_on(board), board.mine & board.kings
    found = board.mine & _man_posts(variant, board.colour, board.theirs, empty)
    return found | kings & _king_posts(variant, board.theirs, empty) if kings else found


def can_step(board: Board) -> bool:
    empty = empty_on(board)
    up, down = empty >> LEFT | empty >> RIGHT, empty << LEFT | empty << RIGHT
    return board.mine & ((up if board.colour == WHITE else down) | board.kings & (up | down)) != 0


def can_move(variant: Variant, board: Board) -> bool:
    return can_step(board) or capturers(variant, board) != 0


def legal_moves(variant: Variant, board: Board, out: Moves) -> int:
    """Write the moves to `out`, and return how many. Routes of a capture that have the same result are one move."""
    return moves_given(variant, board, capturers(variant, board), out)


def moves_given(variant: Variant, board: Board, starters: int, out: Moves) -> int:
    """The same, for a caller that already has the `capturers`."""
    if not starters:
        return list_steps(variant, board, out, 0)
    count = list_captures(variant, board, starters, out)
    return _add_huffs(variant, board, out, count) if variant.huffing else count


def list_steps(variant: Variant, board: Board, out: Moves, count: int) -> int:
    """Add the moves that capture nothing to the `count` that `out` holds."""
    empty, men, kings = empty_on(board), board.mine & ~board.kings, board.mine & board.kings
    count = _add_men(board, men, LEFT * ahead(board.colour), out, count)
    count = _add_men(board, men, RIGHT * ahead(board.colour), out, count)
    while kings:
        origin = lowest_bit(kings)
        kings &= kings - 1
        for way in WAYS:
            target = origin + way
            while target >= 0 and empty >> target & 1 and count < MAX_MOVES:
                out[count] = move_of(origin, target, 0) | AS_KING
                count += 1
                target = target + way if variant.flying else -1
    return count


def _add_men(board: Board, men: int, way: int, out: Moves, count: int) -> int:
    targets, crowning = step(men, way) & empty_on(board), last_rank(board.colour)
    while targets and count < MAX_MOVES:
        target = lowest_bit(targets)
        targets &= targets - 1
        out[count] = move_of(target - way, target, 0) | (crowning >> target & 1) * AS_KING
        count += 1
    return count


def list_captures(variant: Variant, board: Board, starters: int, out: Moves) -> int:
    """Each capture starts as a piece that has jumped nothing, and is replaced by its next jumps until it ends."""
    count = index = 0
    while starters:
        origin = lowest_bit(starters)
        starters &= starters - 1
        out[count] = move_of(origin, origin, 0) | _GOES_ON | (board.kings >> origin & 1) * AS_KING
        count += 1
    while index < count:
        move = signed(out[index])
        if move & _GOES_ON:
            out[index] = out[count - 1]
            count = _add_jumps(variant, board, move, out, count - 1)
        else:
            index += 1
    return _longest(out, count) if variant.takes_most else count


def _add_jumps(variant: Variant, board: Board, move: int, out: Moves, count: int) -> int:
    """Victims stay on the board, where they block and cannot be jumped again. The origin counts as empty."""
    origin, here, king = origin_of(move), 1 << target_of(move), move & AS_KING != 0
    empty, prey, crowning = empty_on(board) | 1 << origin, board.theirs & ~removed_by(move), last_rank(board.colour)
    flies = king and variant.flying
    if flies:
        victims = _far_victims(here, prey, empty)
    else:
        up = (here << LEFT & empty >> LEFT) | (here << RIGHT & empty >> RIGHT)
        down = (here >> LEFT & empty << LEFT) | (here >> RIGHT & empty << RIGHT)
        victims = prey & (up | down if king or variant.backward else up if board.colour == WHITE else down)
    while victims:
        victim = victims & -victims
        victims ^= victim
        way = lowest_bit(victim) - target_of(move)
        if flies:
            way = (RIGHT if _diagonal(here, RIGHT, empty) & victim else LEFT) * (1 if way > 0 else -1)
        landings = slide(victim, way, empty) ^ victim if flies else step(victim, way)
        crowned = king or (variant.crowns_at_once and landings & crowning != 0)
        if crowned:
            onward = landings & _king_posts(variant, prey ^ victim, empty)
        else:
            onward = landings & _man_posts(variant, board.colour, prey ^ victim, empty)
        marks = (AS_KING if crowned or (not onward and landings & crowning != 0) else 0) | (_GOES_ON if onward else 0)
        landings = onward if onward else landings  # A king must land where the capture goes on, if it can.
        while landings:
            count = _add_once(move_of(origin, lowest_bit(landings), removed_by(move) | victim) | marks, out, count)
            landings &= landings - 1
    return count


def _reach(here: int, way: int, empty: int) -> int:
    """The squares that a flying king looks at in one direction, up to and including the first piece."""
    return step(slide(here, way, empty), way)


def _diagonal(here: int, way: int, empty: int) -> int:
    return _reach(here, way, empty) | _reach(here, -way, empty)


def _far_victims(here: int, prey: int, empty: int) -> int:
    up = _reach(here, LEFT, empty) & empty >> LEFT | _reach(here, RIGHT, empty) & empty >> RIGHT
    down = _reach(here, -LEFT, empty) & empty << LEFT | _reach(here, -RIGHT, empty) & empty << RIGHT
    return prey & (up | down)


def _add_once(move: int, out: Moves, count: int) -> int:
    index = 0
    while index < count and out[index] != move:
        index += 1
    if index < count or count == MAX_MOVES:
        return count
    out[count] = move
    return count + 1


def _longest(out: Moves, count: int) -> int:
    most = kept = 0
    for index in range(count):
        taken = bit_count(removed_by(signed(out[index])))
        if taken > most:
            most, kept = taken, 0
        if taken == most:
            out[kept] = out[index]
            kept += 1
    return kept


def _add_huffs(variant: Variant, board: Board, out: Moves, captures: int) -> int:
    """A step in place of a capture costs the moved piece if that could have captured, or else the first that could."""
    guilty = first = 0
    for index in range(captures):
        guilty |= 1 << origin_of(signed(out[index]))
    for square in NUMBERED:
        first = first if first else guilty & 1 << square
    count = list_steps(variant, board, out, captures)
    for index in range(captures, count):
        move = signed(out[index])
        out[index] = move | (1 << target_of(move) if guilty >> origin_of(move) & 1 else first) << _REMOVED
    return count
