"""Draughts on bitboards, as a board and an evaluator for the principal-variation search."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Position
from sparring.core.random import mix, signed, unsigned
from sparring.core.rules import Moves, Rules
from sparring.games.draughts.draws import clock_after, king_plies, plies_left, times_seen, trail_entry
from sparring.games.draughts.evaluation import Evaluation, Shape, evaluate
from sparring.games.draughts.moves import (
    MAX_MOVES,
    Board,
    after,
    can_step,
    capturers,
    moves_given,
    origin_of,
    passed,
    removed_by,
    target_of,
)
from sparring.games.draughts.rules import Draughts
from sparring.games.draughts.squares import SMALL, Squares
from sparring.games.draughts.state import CLOCK, TRAIL, board_in
from sparring.games.draughts.tablebase.index import DRAWN, NONE, Tablebase, is_win, look_up
from sparring.games.draughts.variants import Variant
from sparring.jit.intrinsics import bit_count
from sparring.search.pvs.board import Evaluator, SearchBoard, Setup
from sparring.search.pvs.ordering import HISTORY_BITS, first_of
from sparring.search.pvs.pruning import USUAL_MARGINS, Margins
from sparring.search.pvs.scores import LOGIT, TABLEBASE_WIN, UNKNOWN, WIN, clamped
from sparring.search.pvs.stack import LEVELS, Search
from sparring.search.pvs.tt import TAG

ROOM = MAX_MOVES + 1  # For one list of moves.
_LONGEST_TRAIL = 128
_SURROUNDINGS = 256
_SCRAMBLE = 0x3C6EF372F
_VICTIM = 4 << HISTORY_BITS  # More than any history adds up to.
_CLOCK_IN_KEY, _FOLD = 16, 28
_ODD = (0x1E3779B97F4A7C15, 0x42B2AE3D27D4EB4F, 0x165667B19E3779F9)


def key_of(variant: Variant, board: Board, clock: int) -> int:
    """63 bits. Near a draw by the counters, the plies that are left are part of the position."""
    urgency = max(0, _CLOCK_IN_KEY - plies_left(variant, clock, board)) if clock else 0
    mine, theirs, rest = board.mine, board.theirs, board.kings | (2 * urgency + board.colour) << variant.squares.bits
    if variant.squares.large:  # A product keeps too little of its highest bits.
        mine, theirs, rest = mine ^ mine >> _FOLD, theirs ^ theirs >> _FOLD, rest ^ rest >> _FOLD
    pieces = unsigned(mine) * unsigned(_ODD[0]) + unsigned(theirs) * unsigned(_ODD[1])
    return signed(mix(pieces + unsigned(rest) * unsigned(_ODD[2])) >> unsigned(1))


class Arrays(NamedTuple):
    trail: NDArray[np.int64]  # The king moves of the game, which end at `_LONGEST_TRAIL`, and then the line's moves.
    tablebase: Tablebase


def board_of(frame: np.void) -> Board:
    return Board(signed(frame["mine"]), signed(frame["theirs"]), signed(frame["kings"]), signed(frame["colour"]))


def _put(frame: np.void, board: Board, clock: int) -> None:
    frame["mine"], frame["theirs"], frame["kings"], frame["colour"] = board
    frame["clock"] = clock


class DraughtsBoard(SearchBoard):
    """Captures are the forcing moves."""

    squares: Squares = SMALL

    alternates, fields = True, (*Board._fields, "clock")

    @property
    def kinds_of_move(self) -> int:
        return 8 * self.squares.bits

    @property
    def history_size(self) -> int:  # type: ignore[override]
        return (2 + self.kinds_of_move + _SURROUNDINGS) * self.kinds_of_move

    @property
    def rings(self) -> tuple[int, int, int]:
        """A bit that a board can be centred on, and the squares one and two steps from it."""
        centre, ways = 2 * self.squares.right, self.squares.ways
        return centre, sum(1 << centre + way for way in ways), sum(1 << centre + 2 * way for way in ways)

    def new_arrays(self, rules: Draughts, tablebase: Tablebase) -> Arrays:
        return Arrays(np.zeros(_LONGEST_TRAIL + LEVELS, np.int64), tablebase)

    def book_key(self, position: Position) -> tuple[int, ...]:
        return board_in(position._state)

    def set_root(self, rules: Draughts, search: Search, frame: np.void) -> None:
        clock = signed(search.root[CLOCK])
        for ply in range(king_plies(clock)):
            search.board.trail[_LONGEST_TRAIL - king_plies(clock) + ply] = search.root[TRAIL + ply]
        _put(frame, board_in(search.root), clock)
        frame["forcing"] = capturers(rules.laws, board_of(frame))

    def make(self, rules: Draughts, search: Search, frame: np.void, move: int, below: np.void) -> None:
        reached = after(rules.laws, board_of(frame), move)
        _put(below, reached, clock_after(rules.laws, signed(frame["clock"]), board_of(frame), move, reached))
        search.board.trail[unsigned(_LONGEST_TRAIL + frame["ply"])] = trail_entry(move)

    def copy(self, rules: Draughts, search: Search, frame: np.void, below: np.void) -> None:
        _put(below, board_of(frame), signed(frame["clock"]))

    def key(self, rules: Draughts, search: Search, frame: np.void) -> int:
        return key_of(rules.laws, board_of(frame), signed(frame["clock"]))

    def outcome(self, rules: Draughts, search: Search, frame: np.void) -> int:
        frame["forcing"] = capturers(rules.laws, board_of(frame))
        if not frame["forcing"] and not can_step(rules.laws, board_of(frame)):
            return WIN - signed(frame["ply"]) if rules.laws.giveaway else signed(frame["ply"]) - WIN
        return 0 if frame["clock"] and _is_drawn(rules.laws, search, frame) else UNKNOWN

    def list_moves(self, rules: Draughts, search: Search, frame: np.void, out: Moves) -> int:
        return moves_given(rules.laws, board_of(frame), signed(frame["forcing"]), out)

    def in_tablebase(self, search: Search, frame: np.void) -> bool:
        return bit_count(signed(frame["mine"] | frame["theirs"])) <= signed(search.board.tablebase.pieces)

    def tablebase_score(self, rules: Draughts, search: Search, frame: np.void) -> int:
        """It is certain only if the game ends before any counter runs out."""
        entry = look_up(rules.laws, search.board.tablebase, board_of(frame), search.moves[first_of(rules, frame) :])
        in_time = entry - 1 <= plies_left(rules.laws, signed(frame["clock"]), board_of(frame))
        score = (WIN if in_time else TABLEBASE_WIN) - signed(frame["ply"]) - (entry - 1)
        return 0 if entry == DRAWN else score if is_win(rules.laws, entry) else -score

    def threatened(self, rules: Draughts, frame: np.void) -> bool:
        return capturers(rules.laws, passed(board_of(frame))) != 0

    def idle_plies(self, frame: np.void) -> int:
        return king_plies(signed(frame["clock"]))

    def tag(self, move: int) -> int:
        """Its origin and its target."""
        return move & TAG

    def priority(self, rules: Draughts, frame: np.void, move: int) -> int:
        victims = removed_by(rules.laws, move) & signed(frame["theirs"])
        return _VICTIM * (bit_count(victims) + bit_count(victims & signed(frame["kings"])))

    def history_slots(self, search: Search, frame: np.void, move: int) -> tuple[int, int, int]:
        """By colour, as a countermove to the last move, and by the pieces around the move's target."""
        centre, near, beyond = self.rings
        theirs = signed(frame["theirs"]) << centre >> target_of(move)
        pieces = signed(frame["mine"] | frame["theirs"]) << centre >> target_of(move)
        around = ((theirs & near) << 2 ^ pieces & (near | beyond)) * _SCRAMBLE >> 30 & _SURROUNDINGS - 1
        kinds, kind = self.kinds_of_move, _kind(move)
        reply, local = 2 + _kind(signed(frame["last_move"])), 2 + kinds + around
        return signed(frame["colour"]) * kinds + kind, reply * kinds + kind, local * kinds + kind


def _is_drawn(variant: Variant, search: Search, frame: np.void) -> bool:
    """One repetition within the search is as good as two."""
    clock, ply = signed(frame["clock"]), signed(frame["ply"])
    plies, end = king_plies(clock), _LONGEST_TRAIL + ply
    if plies_left(variant, clock, board_of(frame)) <= 0:
        return True
    again = times_seen(search.board.trail, end - min(plies, ply), end) > 0
    return again or (plies > ply and times_seen(search.board.trail, end - plies, end) > 1)


def _kind(move: int) -> int:
    """Each step has a kind of its own. Longer moves share with them."""
    return 7 * origin_of(move) + target_of(move)


class WindowEvaluator(Evaluator):
    shape: Shape

    exact = False

    def evaluate(self, rules: Draughts, board: Any, search: Search, frame: np.void) -> int:
        """It fades towards a half while only kings move, so that the side ahead makes progress."""
        fade = LOGIT - king_plies(signed(frame["clock"])) * (LOGIT / 2 / rules.laws.king_plies)
        return clamped(fade * evaluate(self.shape, search.evaluation, board_of(frame)))

    def record(self, rules: Draughts, board: Any, search: Search, frame: np.void, sample: np.void) -> None:
        sample["mine"], sample["theirs"], sample["kings"], sample["colour"] = board_of(frame)


def setup_for(rules: Rules, evaluation: Evaluation, margins: Margins | None = None) -> Setup:
    """Without a tablebase."""
    chosen = np.array(USUAL_MARGINS) if margins is None else margins
    board = DraughtsBoard(squares=evaluation.shape.squares)
    return Setup(rules, board, WindowEvaluator(evaluation.shape), evaluation.tables, chosen, NONE)
