"""Scores the legal moves against a sight of the board."""

import functools
from typing import NamedTuple

import numpy as np

from sparring.core.position import Move, Position
from sparring.devices.vision.squares import DARK, EMPTY, LIGHT
from sparring.devices.vision.tracker import Kinds, Sight
from sparring.games.draughts.moves import Board, after, removed_by, target_of
from sparring.games.draughts.rules import variant_of
from sparring.games.draughts.squares import Squares
from sparring.games.draughts.state import board_in
from sparring.games.draughts.variants import WHITE

SURE = 0.85  # Every square that a move changes must be at least this likely as the move leaves it,
POSSIBLE = 0.005  # and every other square at least this likely.
_LIKELY = 0.55
_MARGIN = 4.0  # In logits, over the next best hypothesis.


class Hypothesis(NamedTuple):
    """Some moves, and how the board looks after them."""

    moves: tuple[Move, ...]
    kinds: Kinds


@functools.cache
def cells_of(squares: Squares) -> dict[int, int]:
    """The cell of each of the bitboard's squares."""
    return {square: (squares.size - 1 - rank) * squares.size + file for square, (rank, file) in squares.places.items()}


def kinds_of(position: Position) -> Kinds:
    return _kinds(variant_of(position.game.rules).squares, board_in(position._state))


def _kinds(squares: Squares, board: Board) -> Kinds:
    kinds, (own, other) = np.zeros(squares.size**2, int), (LIGHT, DARK) if board.colour == WHITE else (DARK, LIGHT)
    for square, cell in cells_of(squares).items():
        kinds[cell] = own if board.mine >> square & 1 else other if board.theirs >> square & 1 else 0
    return kinds


def _appearances(position: Position, move: Move) -> list[Kinds]:
    """A piece that is huffed may not have been taken off yet. If it is the one that moved, it must still be there:
    without it the board looks just as it does while that piece is in someone's hand.
    """
    variant, board, code = variant_of(position.game.rules), board_in(position._state), move._code
    reached, huffed = after(variant, board, code), removed_by(variant, code) & ~board.theirs
    unhuffed = [_kinds(variant.squares, reached._replace(theirs=reached.theirs | huffed))] if huffed else []
    return unhuffed if huffed >> target_of(code) & 1 else [_kinds(variant.squares, reached), *unhuffed]


@functools.lru_cache(16)
def hypotheses(position: Position, plies: int) -> list[Hypothesis]:
    """No move, each legal one and, with two plies, each reply too."""
    found = [Hypothesis((), kinds_of(position))]
    for move in position.moves():
        found += [Hypothesis((move,), kinds) for kinds in _appearances(position, move)]
        for reply in (reached := position.play(move)).moves() if plies > 1 else ():
            found += [Hypothesis((move, reply), kinds) for kinds in _appearances(reached, reply)]
    return found


def likeliest(sight: Sight, candidates: list[Hypothesis]) -> tuple[Hypothesis, bool]:
    """The best hypothesis, and whether the picture leaves no doubt of it. The first is that of no move."""
    costs = [sight.cost(hypothesis.kinds) + _MARGIN * (len(hypothesis.moves) > 1) for hypothesis in candidates]
    best = candidates[int(np.argmin(costs))]
    runner_up = min(
        (cost for cost, one in zip(costs, candidates, strict=True) if one.moves != best.moves), default=np.inf
    )
    plain = _is_plain(sight, best.kinds, candidates[0].kinds)
    return best, bool(plain and runner_up - min(costs) >= _MARGIN * bool(best.moves))


def _is_plain(sight: Sight, kinds: Kinds, before: Kinds) -> bool:
    """A piece that has surely arrived came from somewhere, so the squares it left need less proof.

    If those are surely empty too, it is the piece that stood there, though shade or glare has changed its look.
    """
    odds, changed = sight.of(kinds), kinds != before
    arrivals = changed & (before == EMPTY)
    proven = arrivals.any() and (1 - sight.of(before)[arrivals] >= SURE).all()
    needed = np.where(changed, _LIKELY if proven else SURE, POSSIBLE)
    if proven and (odds[changed & ~arrivals] >= SURE).all():
        needed[arrivals] = POSSIBLE
    return bool((odds >= needed).all())


def shows(sight: Sight, kinds: Kinds, before: Kinds) -> bool:
    """Whether the board has come to look like this. The change is expected, so less proof is needed than for a move."""
    return bool((sight.of(kinds) >= np.where(kinds != before, 0.5, POSSIBLE)).all())
