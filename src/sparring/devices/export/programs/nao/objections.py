"""Says what is wrong on the board. `seen` and `wanted` are layouts."""

from .language import capital, tr
from .layouts import appearances, differing, layout_of
from .notation import move_name, named, route_name, side_name
from .refusals import begun_capture, why_illegal, why_unfinished
from .rules import after, legal_moves
from .squares import count, squares_of

MOST_NAMED = 8


def remedy(seen, wanted):
    """What makes the board right."""
    wrong = differing(seen, wanted)
    if count(wrong) > MOST_NAMED:
        return tr("Put the pieces back as they were.")
    extra, white, black = wrong & ~(wanted[0] | wanted[1]), wrong & wanted[0], wrong & wanted[1]
    steps = [
        extra and tr("Clear {squares}.", squares=named(extra)),
        white and tr("Put White on {squares}.", squares=named(white)),
        black and tr("Put Black on {squares}.", squares=named(black)),
    ]
    return " ".join(step for step in steps if step)


def explain_illegal(board, seen):
    """The board shows neither this position nor any move from it."""
    mine, theirs, _, colour = board
    left, arrived = mine & ~seen[colour], seen[colour] & ~mine
    taken, strays = theirs & ~seen[1 - colour], seen[1 - colour] & ~theirs
    if count(left) == count(arrived) == 1 and not strays:
        return _explain_route(board, squares_of(left)[0], squares_of(arrived)[0], taken)
    if count(taken) == count(strays) == 1 and not arrived:
        wrong = tr("The wrong side has moved. {seat} to move.", seat=capital(side_name(colour)))
    elif arrived or strays:
        wrong = tr("The board shows no legal move.")
    else:
        return _vanished(left | taken)
    return wrong + " " + remedy(seen, layout_of(board))


def _explain_route(board, origin, target, taken):
    ending = [move[1] & board[1] for move in legal_moves(board) if (move[0][0], move[0][-1]) == (origin, target)]
    due = min(ending or [taken], key=lambda victims: count(victims ^ taken))
    if due != taken:
        return _vanished(taken & ~due) if taken & ~due else _still_there(due & ~taken)
    begun = begun_capture(board, origin, target)
    reason = why_unfinished(board, begun) if begun else why_illegal(board, origin, target)
    route = begun or (origin, target)
    return tr("{move} is not legal: {reason}.", move=route_name(route, taken or len(route) > 2), reason=reason)


def _vanished(bits):
    if count(bits) == 1:
        return tr("The piece on {square} has vanished. Put it back.", square=named(bits))
    return tr("The pieces on {squares} have vanished. Put them back.", squares=named(bits))


def _still_there(bits):
    return tr("Captured pieces are still on the board. Take off {squares}.", squares=named(bits))


def explain_unmade(board, move, seen):
    """The board should show this move, and does not."""
    wanted, name = layout_of(after(board, move)), move_name(board, move)
    wrong = differing(seen, wanted)
    if wrong and not wrong & ~(move[1] & board[1]):
        return _still_there(wrong)
    other = next((one for one, layout in appearances(board) if layout == seen), move)
    if other == move:
        return tr("The board does not show {move} yet.", move=name) + " " + remedy(seen, wanted)
    return (
        tr("The move was {move}, not {other}.", move=name, other=move_name(board, other)) + " " + remedy(seen, wanted)
    )
