"""Lists and makes moves.

A board is (the mover's pieces, the other side's, the kings of both, the mover's colour). A move is (the squares that
the piece stands on in turn, the pieces that come off, whether it ends as a king). Both are plain tuples, for speed.
"""

from .settings import BACKWARD, CROWNS_AT_ONCE, FIRST, FLYING, HUFFING, TAKES_MOST
from .squares import DARK, NUMBERED, PLACES, RANKS, RAYS, WAYS, count, squares_of

WHITE, BLACK = 0, 1
FORWARD = WAYS[:2], WAYS[2:]
LAST_RANK = RANKS[7], RANKS[0]
_HOMES = sum(RANKS[:3]), sum(RANKS[5:])
OPENING = _HOMES[FIRST], _HOMES[1 - FIRST], 0, FIRST

_MAN_STEPS = [
    {
        (square, way): ((square, square + way), 0, bool(LAST_RANK[colour] >> square + way & 1))
        for square in PLACES
        for way in FORWARD[colour]
        if square + way in PLACES
    }
    for colour in (WHITE, BLACK)
]


def after(board, move):
    mine, theirs, kings, colour = board
    route, removed, as_king = move
    left, target, kept = ~(1 << route[0]), 1 << route[-1], ~removed
    kings = kings & left | target if as_king else kings
    return theirs & kept, (mine & left | target) & kept, kings & kept, 1 - colour


def legal_moves(board):
    taking = captures(board)
    if not taking:
        return steps(board)
    return taking + _huffed_steps(board, taking) if HUFFING else taking


def can_step(board):
    mine, theirs, kings, colour = board
    empty = DARK ^ mine ^ theirs
    up, down = empty >> 4 | empty >> 5, empty << 4 | empty << 5
    return bool(mine & ((down if colour else up) | kings & (up | down)))


def steps(board):
    """The moves that capture nothing."""
    mine, theirs, kings, colour = board
    empty, men, known = DARK ^ mine ^ theirs, mine & ~kings, _MAN_STEPS[colour]
    found = [
        known[origin, way]
        for way in FORWARD[colour]
        for origin in squares_of(men & (empty << -way if colour else empty >> way))
    ]
    for origin in squares_of(mine & kings):
        for way in WAYS:
            found += [((origin, target), 0, True) for target in _free(RAYS[origin][way], empty, FLYING)]
    return found


def captures(board):
    """Routes that have the same result are one move, by the first of them."""
    found = capture_routes(board)
    if len(found) < 2:
        return found
    distinct = {}
    for move in found:
        distinct.setdefault((move[0][0], move[0][-1]) + move[1:], move)
    return sorted(distinct.values())


def capture_routes(board):
    mine, theirs, kings, colour = board
    empty = DARK ^ mine ^ theirs
    up = (empty >> 4 & theirs) >> 4 | (empty >> 5 & theirs) >> 5
    down = (empty << 4 & theirs) << 4 | (empty << 5 & theirs) << 5
    starters = mine & (up | down | kings if FLYING else up | down)
    if not starters:
        return []
    found = []
    for origin in squares_of(starters):
        found += _jumps(colour, theirs, empty | 1 << origin, ((origin,), 0, bool(kings >> origin & 1)))
    if TAKES_MOST and len(found) > 1:
        most = max(len(move[0]) for move in found)
        return [move for move in found if len(move[0]) == most]
    return found


def _jumps(colour, theirs, empty, begun):
    """Every way to finish a capture. Victims stay on the board, where they block and cannot be jumped again."""
    route, taken, king = begun
    flies, found = king and FLYING, []
    for way in WAYS if king or BACKWARD else FORWARD[colour]:
        ray = RAYS[route[-1]][way]
        at = len(_free(ray, empty, True)) if flies else 0
        if at + 1 >= len(ray) or not (theirs & ~taken) >> ray[at] & 1:
            continue
        victims, ended, onward = taken | 1 << ray[at], [], []
        for landing in _free(ray[at + 1 :], empty, flies):
            crowned, longer = king or bool(LAST_RANK[colour] >> landing & 1), route + (landing,)
            ended.append((longer, victims, crowned))
            onward += _jumps(colour, theirs, empty, (longer, victims, crowned if CROWNS_AT_ONCE else king))
        found += onward or ended  # A king must land where the capture goes on, if it can.
    return found


def _free(ray, empty, flies):
    """The empty squares with which a ray begins: all of them, or at most one."""
    reach = 0
    for square in ray if flies else ray[:1]:
        if not empty >> square & 1:
            break
        reach += 1
    return ray[:reach]


def _huffed_steps(board, taking):
    """A step in place of a capture costs the moved piece if that could have captured, or else the first that could."""
    able = {move[0][0] for move in taking}
    first = min(able, key=NUMBERED.index)
    return [(route, 1 << (route[-1] if route[0] in able else first), as_king) for route, _, as_king in steps(board)]


def pieces(board):
    return count(board[0] | board[1])
