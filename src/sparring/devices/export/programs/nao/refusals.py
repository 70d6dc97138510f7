"""Says in a player's words why a piece may not go from one square to another."""

from .language import tr
from .notation import listed, move_name, route_name
from .rules import FORWARD, LAST_RANK, capture_routes, captures
from .settings import BACKWARD, CROWNS_AT_ONCE, FLYING, HUFFING, NAMES, TAKES_MOST
from .squares import RAYS, WAYS, bits_of, count

_MOST_SHOWN = 4


def begun_capture(board, origin, target):
    """The squares so far, if the piece has stopped in the middle of a capture."""
    routes = [route for route, _, _ in capture_routes(board) if route[0] == origin and target in route[1:-1]]
    return routes[-1][: routes[-1].index(target, 1) + 1] if routes else None


def why_unfinished(board, begun):
    routes = [route for route, _, _ in capture_routes(board) if route[: len(begun)] == begun and route != begun]
    moves, square = _either([route_name(route, True) for route in routes]), NAMES[begun[-1]]
    if CROWNS_AT_ONCE and not board[2] >> begun[0] & 1 and LAST_RANK[board[3]] >> begun[-1] & 1:
        return tr("the capture must go on from {square}, as a king: {moves}", square=square, moves=moves)
    return tr("the capture must go on from {square}: {moves}", square=square, moves=moves)


def why_illegal(board, origin, target):
    due, (fault, taken) = captures(board), _fault(board, origin, target)
    if not due or (HUFFING and not taken):
        return fault or tr("that is not a move here")
    if taken:
        longer = [move for move in due if move[0][0] == origin and move[1] & taken]
        if longer:
            return tr("a king must land where the capture can go on: {moves}", moves=_choices(board, longer))
        if TAKES_MOST:
            return tr(
                "the capture of the most pieces is compulsory, and {moves} takes {most}",
                moves=_choices(board, due),
                most=count(due[0][1]),
            )
    duty = _compulsory(board, due)
    return tr("{fault}, and {duty}", fault=fault, duty=duty) if fault else duty


def _compulsory(board, due):
    moves, (route, victims, _) = _choices(board, due), due[0]
    if len(due) > 1:
        return tr("a capture is compulsory: {moves}", moves=moves)
    if not board[2] >> route[0] & 1 and (route[1] > route[0]) == bool(board[3]):
        return tr(
            "the capture {move}, which takes {squares}, is compulsory, since men capture backwards too",
            move=moves,
            squares=listed(victims),
        )
    return tr("the capture {move}, which takes {squares}, is compulsory", move=moves, squares=listed(victims))


def _choices(board, moves):
    return _either([move_name(board, move) for move in moves])


def _either(names):
    shown = tr(" or ").join(names[:_MOST_SHOWN])
    return tr("{moves} or another", moves=shown) if len(names) > _MOST_SHOWN else shown


def _fault(board, origin, target):
    """Why the piece cannot go there in one leg, or else what it captures by that."""
    mine, theirs, kings, colour = board
    way = next((way for way in WAYS if target in RAYS[origin][way]), None)
    if theirs >> target & 1:
        return tr("{square} is occupied", square=NAMES[target]), 0
    if way is None:
        return tr("no diagonal leads from {origin} to {target}", origin=NAMES[origin], target=NAMES[target]), 0
    passed, king = range(origin + way, target, way), kings >> origin & 1
    jumped = bits_of(passed) & (mine | theirs)
    if jumped & mine:
        return tr("a piece cannot jump its own side's piece on {squares}", squares=listed(jumped & mine)), 0
    if count(jumped) > 1:
        return tr("{squares} cannot be taken in one jump", squares=listed(jumped)), 0
    if not king and way not in FORWARD[colour] and not (jumped and BACKWARD):
        return tr("a man cannot capture backwards in English draughts") if jumped else tr("a man cannot step back"), 0
    if len(passed) <= bool(jumped) or (king and FLYING):
        return "", jumped
    return _too_far(king, jumped, NAMES[origin + way]), 0


def _too_far(king, jumped, square):
    if jumped and king:
        return tr("a king in English draughts jumps only a piece next to it, to the square behind")
    if jumped:
        return tr("a man jumps only a piece next to it, to the square behind")
    if king:
        return tr(
            "a king in English draughts steps one square, and there is nothing to capture on {square}", square=square
        )
    return tr("a man steps one square, and there is nothing to capture on {square}", square=square)
