"""Othello for two under the principal-variation search: its board, its patterns and its evaluator."""

import functools
import operator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Position
from sparring.core.random import combine, signed, unsigned, wrapped
from sparring.core.rules import Moves
from sparring.evaluation import patterns
from sparring.evaluation.patterns import SCALE, Indices, Layout, Weights
from sparring.formats.agent_file import AgentFile
from sparring.games.othello.bitboard import (
    CELLS,
    SOLVED_AT_ONCE,
    final_margin,
    flips,
    odd_regions,
    open_cells,
    solve_last_cells,
)
from sparring.games.othello.rules import PASS, TURN, Othello, all_discs, count
from sparring.jit.intrinsics import Memory, Vector, bit_count, lowest_bit, vectorised
from sparring.jit.simd import load, widened
from sparring.learn.patterns import settings as generic
from sparring.learn.patterns.features import FeatureNetwork
from sparring.learn.patterns.layout import with_images
from sparring.learn.patterns.learner import kind_for
from sparring.search.pvs.board import SearchBoard
from sparring.search.pvs.endings import SolvingEngine
from sparring.search.pvs.evaluator import PatternEvaluator
from sparring.search.pvs.scores import LOGIT, UNKNOWN, clamped
from sparring.search.pvs.stack import Search
from sparring.util.memory import aligned

DISC = 20  # In the units of a score.
_CORNERS = 0x8100000000000081 - (1 << 64)
_SECONDS_AT_16, _GROWTH = 0.005, 2.3  # To settle a result with 16 empty cells, and with each further one.
_A_REPLY, _PARITY = 4000, 1500  # In the order of moves.
_MOST_MOBILITY = 23
_ROW = 8
# Logistello's and Edax's shapes, by their cells from a corner: edges, lines, diagonals and corner blocks.
_SHAPES = (
    (9, *range(_ROW), 14),
    (0, 1, 2, 3, 4, 8, 9, 10, 11, 12),
    (0, 1, 2, 8, 9, 10, 16, 17, 18),
    *(tuple(range(_ROW * row, _ROW * row + _ROW)) for row in (1, 2, 3)),
    *(tuple(range(start, _ROW * (_ROW - start), _ROW + 1)) for start in range(5)),
)
_TUPLES = 48  # With their images, and the two sides' counts of moves.


def _discs(frame: np.void) -> tuple[int, int]:
    return signed(frame["mine"]), signed(frame["theirs"])


class OthelloBoard(SearchBoard):
    """A pass is the only forcing move."""

    unit: float = DISC

    alternates, fields, history_size = True, ("mine", "theirs", "open"), 2 * (PASS + 1) * (2 * PASS + 3)

    def new_arrays(self, rules: Othello, tablebase: Any) -> Any:
        return np.zeros(0)

    def exact_seconds(self, position: Position) -> float:
        return float(_SECONDS_AT_16 * _GROWTH ** (CELLS - count(all_discs(position._state)) - 16))

    def set_root(self, rules: Othello, search: Search, frame: np.void) -> None:
        seat = signed(search.root[TURN])
        frame["mine"], frame["theirs"] = wrapped(search.root[seat]), wrapped(search.root[1 - seat])
        frame["open"], frame["forcing"] = open_cells(frame["mine"], frame["theirs"]), 0

    def make(self, rules: Othello, search: Search, frame: np.void, move: int, below: np.void) -> None:
        mine, theirs = _discs(frame)
        placed = 0 if move == PASS else wrapped(1 << move)
        turned = flips(mine, theirs, placed)
        below["mine"], below["theirs"] = theirs ^ turned, mine ^ turned ^ placed

    def copy(self, rules: Othello, search: Search, frame: np.void, below: np.void) -> None:
        below["mine"], below["theirs"] = _discs(frame)

    def key(self, rules: Othello, search: Search, frame: np.void) -> int:
        return signed(combine(frame["mine"], frame["theirs"]) >> unsigned(1))

    def outcome(self, rules: Othello, search: Search, frame: np.void) -> int:
        mine, theirs = _discs(frame)
        if bit_count(mine | theirs) >= CELLS - SOLVED_AT_ONCE:
            return DISC * solve_last_cells(
                mine, theirs, signed(frame["alpha"]) // DISC, -(-signed(frame["beta"]) // DISC)
            )
        frame["open"] = open_cells(mine, theirs)
        frame["forcing"] = frame["open"] == 0
        return DISC * final_margin(mine, theirs) if frame["forcing"] and not open_cells(theirs, mine) else UNKNOWN

    def list_moves(self, rules: Othello, search: Search, frame: np.void, out: Moves) -> int:
        out[0], cells = PASS, signed(frame["open"])
        for index in range(bit_count(cells)):
            out[unsigned(index)] = lowest_bit(cells)
            cells &= cells - 1
        return max(bit_count(signed(frame["open"])), 1)

    def plies_left(self, frame: np.void) -> int:
        """Without the passes."""
        return CELLS - bit_count(signed(frame["mine"] | frame["theirs"]))

    def tag(self, move: int) -> int:
        return 1 + move

    def priority(self, rules: Othello, frame: np.void, move: int) -> int:
        """Fastest first: the fewer replies the better, with a corner counted twice. Then parity."""
        (mine, theirs), placed = _discs(frame), wrapped(1 << move)
        turned = flips(mine, theirs, placed)
        replies = open_cells(theirs ^ turned, mine ^ turned ^ placed)
        fewer = (
            signed(frame["count"]) - bit_count(replies) - bit_count(replies & _CORNERS) + 2 * (placed & _CORNERS != 0)
        )
        return _A_REPLY * fewer + _PARITY * (odd_regions(~(mine | theirs)) & placed != 0)

    def history_slots(self, search: Search, frame: np.void, move: int) -> tuple[int, int, int]:
        own = 2 * move + (bit_count(signed(frame["mine"] | frame["theirs"])) & 1)
        earlier = signed(search.frames[unsigned(max(frame["level"] - 1, 0))]["last_move"])
        return own, own + 2 * (PASS + 1) * (1 + signed(frame["last_move"])), own + 2 * (PASS + 1) * (2 + PASS + earlier)


class Arrays(NamedTuple):
    weights: Weights
    by_rank: NDArray[np.uint16]  # (8, 256, _TUPLES): what the mover's discs on a rank add to each tuple's row.
    rows: Indices  # (_TUPLES,): scratch.


@vectorised
def _find_rows(by_rank: Memory, starts: Memory, mine: Vector, theirs: Vector, out: Memory) -> None:
    sums = [
        functools.reduce(
            operator.add, (by_rank.row((side >> _ROW * rank & 255) + 256 * rank, _TUPLES) for rank in range(_ROW))
        )
        for side in (mine, theirs)
    ]
    out.store((sums[0] + sums[1] + sums[1]).astype(np.uint32) + starts.load(_TUPLES))


class OthelloEvaluator(PatternEvaluator):
    """A move changes most of the tuples, so it is quicker to sum them all than to update an accumulator."""

    def new_arrays(self, weights: Weights) -> Any:
        return Arrays(weights, _by_rank(), aligned((_TUPLES,), np.int32))

    def refresh(self, search: Search) -> None:
        pass

    def evaluate(self, rules: Any, board: Any, search: Search, frame: np.void) -> int:
        (weights, by_rank, rows), (mine, theirs) = search.evaluation, _discs(frame)
        _find_rows(by_rank, weights.lookup.starts, mine, theirs, rows)
        own, other = _mobility(frame)
        sums = load(self.lanes, weights.rows, rows[_TUPLES - 2] + own) + load(
            self.lanes, weights.rows, rows[_TUPLES - 1] + other
        )
        for index in range(_TUPLES - 2):
            sums += load(self.lanes, weights.rows, rows[index])
        head = 2 * bit_count(mine | theirs)
        return clamped(LOGIT * patterns.read_out(self.lanes, weights.output, head, widened(sums) * (1 / SCALE)))

    def record(self, rules: Any, board: Any, search: Search, frame: np.void, sample: np.void) -> None:
        mine, theirs = _discs(frame)
        for cell in range(CELLS):
            sample["features"][cell] = (mine >> cell & 1) + 2 * (theirs >> cell & 1)
        sample["features"][CELLS], sample["features"][CELLS + 1] = _mobility(frame)


def _mobility(frame: np.void) -> tuple[int, int]:
    other = bit_count(open_cells(frame["theirs"], frame["mine"]))
    return min(bit_count(signed(frame["open"])), _MOST_MOBILITY), min(other, _MOST_MOBILITY)


def _turns() -> list[tuple[int, ...]]:
    return [(*cells, CELLS, CELLS + 1) for cells in Othello().geometry.symmetries()]


@functools.cache
def _layout() -> Layout:
    codes = np.minimum(np.arange(_MOST_MOBILITY + 1, dtype=np.int32), np.full((CELLS + 2, 1), 2, np.int32))
    return with_images([*_SHAPES, (CELLS,), (CELLS + 1,)], _turns(), codes, np.arange(CELLS + 1, dtype=np.int32))


@functools.cache
def _by_rank() -> NDArray[np.uint16]:
    steps, table = np.zeros((CELLS, _TUPLES), np.int64), aligned((_ROW, 256, _TUPLES), np.uint16)
    for index in range(_TUPLES - 2):
        cells = _layout().features_of(index)
        steps[cells, index] = 3 ** np.arange(len(cells))
    table[:] = (np.arange(256)[:, None] >> np.arange(_ROW) & 1) @ steps.reshape(_ROW, _ROW, _TUPLES)
    return table


@dataclass(frozen=True)
class Settings(generic.Settings):
    nodes: int = 60
    deepen: int = 0
    lambda_: float = 0.6
    replays: int = 8
    book: float = 0.03


class OthelloNetwork(FeatureNetwork):
    """Its features are the cells, and then each side's count of moves. Each count of discs is a stage."""

    settings_class, evaluator_class, engine_class = Settings, OthelloEvaluator, SolvingEngine

    def layout_and_board(self, file: AgentFile | None) -> tuple[Layout, SearchBoard]:
        return _layout(), OthelloBoard()

    def symmetries(self) -> list[tuple[int, ...]]:
        return _turns()


PATTERNS = kind_for(OthelloNetwork)
