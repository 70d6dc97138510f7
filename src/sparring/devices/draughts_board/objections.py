"""Says what is wrong on a real board."""

import numpy as np

from sparring.core.position import Game, Move, Position
from sparring.devices.draughts_board.move_detection import cells_of, hypotheses, kinds_of
from sparring.devices.vision.squares import DARK, EMPTY, LIGHT, cell_name, in_order
from sparring.devices.vision.tracker import Kinds
from sparring.games.draughts.moves import origin_of, target_of
from sparring.games.draughts.notation import routes, victims_of
from sparring.games.draughts.rules import variant_of
from sparring.games.draughts.squares import squares_of
from sparring.games.draughts.state import board_in
from sparring.table.status import seat_name
from sparring.util.language import capital, tr

_MOST_NAMED = 8


def _cells(mask: Kinds) -> set[int]:
    return set(np.flatnonzero(mask).tolist())


def _named(game: Game, cells: set[int]) -> str:
    side = variant_of(game.rules).squares.size
    return ", ".join(in_order(game._shown(cell_name(cell, side)) for cell in cells))


def victims(position: Position, move: Move) -> set[int]:
    laws = variant_of(position.game.rules)
    taken = victims_of(laws, board_in(position._state), move._code)
    return {cells_of(laws.squares)[square] for square in squares_of(taken)}


def remedy(game: Game, seen: Kinds, wanted: Kinds) -> str:
    """What makes the board right."""
    wrong = seen != wanted
    if wrong.sum() > _MOST_NAMED:
        return tr("Set the pieces up as the diagram shows.")
    extra, white, black = (_cells(wrong & (wanted == kind)) for kind in (EMPTY, LIGHT, DARK))
    steps = [
        extra and tr("Clear {squares}.", squares=_named(game, extra)),
        white and tr("Put White on {squares}.", squares=_named(game, white)),
        black and tr("Put Black on {squares}.", squares=_named(game, black)),
    ]
    return " ".join(step for step in steps if step)


def explain_illegal(position: Position, seen: Kinds) -> str:
    """The board shows neither this position nor any move from it."""
    game, known = position.game, kinds_of(position)
    own = LIGHT + board_in(position._state).colour
    left, arrived = (_cells((one == own) & (other != own)) for one, other in ((known, seen), (seen, known)))
    taken, strays = (
        _cells((one == LIGHT + DARK - own) & (other != one)) for one, other in ((known, seen), (seen, known))
    )
    if len(left) == len(arrived) == 1 and not strays:
        return _explain_route(position, min(left), min(arrived), taken)
    if len(taken) == len(strays) == 1 and not arrived:
        side = capital(seat_name(game, position.turn))
        return " ".join([tr("The wrong side has moved. {seat} to move.", seat=side), remedy(game, seen, known)])
    if not (arrived or strays):
        return _vanished(game, left | taken)
    return " ".join([tr("The board shows no legal move."), remedy(game, seen, known)])


def _vanished(game: Game, cells: set[int]) -> str:
    if len(cells) == 1:
        return tr("The piece on {square} has vanished. Put it back.", square=_named(game, cells))
    return tr("The pieces on {squares} have vanished. Put them back.", squares=_named(game, cells))


def _explain_route(position: Position, origin: int, target: int, taken: set[int]) -> str:
    game, laws, board = position.game, variant_of(position.game.rules), board_in(position._state)
    cell_of, side = cells_of(laws.squares), laws.squares.size
    own = [move for move in position.moves() if cell_of[origin_of(move._code)] == origin]
    if ending := [victims(position, move) for move in own if cell_of[target_of(move._code)] == target]:
        due = min(ending, key=lambda cells: len(cells ^ taken))
        if due != taken:
            return _vanished(game, taken - due) if taken - due else still_there(game, due - taken)
    names = [cell_name(origin, side), cell_name(target, side)]
    for route in (route for move in own for route in routes(laws, board, move._code)):
        passed = [cell_name(cell_of[square], side) for square in route]
        names = passed[: passed.index(names[-1], 1) + 1] if names[-1] in passed[1:-1] else names
    reason = position.game.rules.why_illegal(position._state, "-".join(names))
    shown = game._shown((":" if taken or len(names) > 2 else "-").join(names))
    return tr("{move} is not legal: {reason}.", move=shown, reason=reason)


def still_there(game: Game, cells: set[int]) -> str:
    return tr("Captured pieces are still on the board. Take off {squares}.", squares=_named(game, cells))


def explain_unmade(before: Position, move: Move, seen: Kinds) -> str:
    """The board should show this move, and does not."""
    game, wanted = before.game, kinds_of(before.play(move))
    wrong = _cells(seen != wanted)
    if wrong and wrong <= victims(before, move):
        return still_there(game, wrong)
    other = next((one.moves[0] for one in hypotheses(before, 1) if one.moves and (one.kinds == seen).all()), move)
    if other != move:
        wrong_move = tr("The move was {move}, not {other}.", move=game._shown(move), other=game._shown(other))
        return f"{wrong_move} {remedy(game, seen, wanted)}"
    return " ".join([tr("The board does not show {move} yet.", move=game._shown(move)), remedy(game, seen, wanted)])
