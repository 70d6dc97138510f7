"""Tells apart moves that all draw, by the chances that they keep against an opponent who may go wrong."""

import math

from sparring.core.random import signed
from sparring.core.rules import Moves
from sparring.games.draughts.moves import Board, after, capturers, legal_moves
from sparring.games.draughts.rules import material
from sparring.games.draughts.search.board import ROOM
from sparring.games.draughts.tablebase.index import DRAWN, Tablebase, is_win, look_up
from sparring.games.draughts.variants import Variant
from sparring.jit.intrinsics import bit_count

LISTS = 3
_ALL_REPLIES_LOSE = 0.4  # In men, and less than any difference in material.


def swindle_value(variant: Variant, tablebase: Tablebase, board: Board, moves: Moves) -> float:
    """For the side that has just moved: the lead in material that it can keep, and then the share of replies that lose.

    `moves` is scratch space for `LISTS` lists.
    """
    replies, traps, kept = legal_moves(variant, board, moves), 0, math.inf
    for index in range(replies):
        reached = after(variant, board, signed(moves[index]))
        kept = min(kept, _best_lead(variant, reached, moves[ROOM:]))
        if bit_count(reached.mine | reached.theirs) <= tablebase.pieces:
            entry = look_up(variant, tablebase, reached, moves[ROOM:])
            traps += entry != DRAWN and is_win(variant, entry)
    return kept + _ALL_REPLIES_LOSE * traps / replies


def _best_lead(variant: Variant, board: Board, moves: Moves) -> float:
    count = legal_moves(variant, board, moves)
    best = -math.inf if count else material(variant, board)
    for index in range(count):
        best = max(best, -_lead_after_captures(variant, after(variant, board, signed(moves[index])), moves[ROOM:]))
    return best


def _lead_after_captures(variant: Variant, board: Board, moves: Moves) -> float:
    """The mover's, once each side has made its greediest captures."""
    sign = 1.0
    while capturers(variant, board):
        chosen, least = board, math.inf
        for index in range(legal_moves(variant, board, moves)):
            reached = after(variant, board, signed(moves[index]))
            if material(variant, reached) < least:
                chosen, least = reached, material(variant, reached)
        board, sign = chosen, -sign
    return sign * material(variant, board)
