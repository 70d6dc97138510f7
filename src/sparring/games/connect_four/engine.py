"""Connect Four under the principal-variation search: its board, its patterns and its evaluator."""

import functools
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Position
from sparring.core.random import mix, signed, unsigned
from sparring.core.rules import Moves
from sparring.evaluation import patterns
from sparring.evaluation.patterns import Accumulators, Layout, Weights
from sparring.formats.agent_file import AgentFile
from sparring.games.connect_four.rules import (
    BITS,
    BOARD,
    COLS,
    COLUMN,
    FLOOR,
    PLAYED,
    ROWS,
    STRIDE,
    ConnectFour,
    winning_cells,
)
from sparring.games.lines import all_lines
from sparring.jit.intrinsics import bit_count, lowest_bit
from sparring.learn.patterns import settings as generic
from sparring.learn.patterns.features import FeatureNetwork
from sparring.learn.patterns.layout import with_images
from sparring.learn.patterns.learner import kind_for
from sparring.search.pvs.board import SearchBoard
from sparring.search.pvs.endings import SolvingEngine
from sparring.search.pvs.evaluator import PatternEvaluator
from sparring.search.pvs.scores import LOGIT, UNKNOWN, WIN, clamped
from sparring.search.pvs.stack import Search

AREA, _BIT_COUNT = ROWS * COLS, STRIDE * COLS
_CELL_OF = np.array([BITS.tolist().index(1 << bit) if BOARD >> bit & 1 else 0 for bit in range(_BIT_COUNT)])
_SECONDS_AT_14, _GROWTH = 0.02, 1.55  # To settle a result after 14 moves, and with each move fewer.
_A_THREAT, _A_COLUMN = 8000, 1500  # In the order of moves.


def _stones(frame: np.void) -> tuple[int, int]:
    return signed(frame["mine"]), signed(frame["theirs"])


def _landing(frame: np.void, col: int) -> int:
    return signed(frame["mine"] | frame["theirs"]) + FLOOR & COLUMN << STRIDE * col


class ConnectFourBoard(SearchBoard):
    """It lists no move that lets the other side win at once. A block is a forcing move."""

    alternates, fields, history_size = True, ("mine", "theirs", "open", "lost"), 2 * _BIT_COUNT * (1 + 2 * COLS)

    def new_arrays(self, rules: ConnectFour, tablebase: Any) -> Any:
        return np.zeros(0)

    def exact_seconds(self, position: Position) -> float:
        return float(_SECONDS_AT_14 * _GROWTH ** (14 - int(position._state[PLAYED])))

    def set_root(self, rules: ConnectFour, search: Search, frame: np.void) -> None:
        seat = rules.next_seat(search.root)
        frame["mine"], frame["theirs"], frame["lost"] = search.root[seat], search.root[1 - seat], 0
        frame["forcing"] = self.outcome(rules, search, frame) != UNKNOWN or frame["forcing"] != 0

    def make(self, rules: ConnectFour, search: Search, frame: np.void, move: int, below: np.void) -> None:
        """Only a move of the root's can win, since `outcome` sees any other coming."""
        cell = _landing(frame, move)
        below["mine"], below["theirs"] = frame["theirs"], frame["mine"] | cell
        below["lost"] = 0 if frame["level"] else cell & winning_cells(signed(frame["mine"]))

    def copy(self, rules: ConnectFour, search: Search, frame: np.void, below: np.void) -> None:
        below["mine"], below["theirs"], below["lost"] = frame["mine"], frame["theirs"], 0

    def key(self, rules: ConnectFour, search: Search, frame: np.void) -> int:
        return signed(mix(2 * frame["mine"] + frame["theirs"]) >> unsigned(1))

    def outcome(self, rules: ConnectFour, search: Search, frame: np.void) -> int:
        (mine, theirs), ply = _stones(frame), signed(frame["ply"])
        landing, threats = (mine | theirs) + FLOOR & BOARD, winning_cells(theirs) & ~mine
        if frame["lost"] or not landing:
            return ply - WIN if frame["lost"] else 0
        if landing & winning_cells(mine):
            return WIN - ply - 1
        blocks = landing & threats
        frame["forcing"], frame["open"] = blocks, (blocks if blocks else landing) & ~(threats >> 1)
        return ply + 2 - WIN if blocks & blocks - 1 or not frame["open"] else UNKNOWN

    def list_moves(self, rules: ConnectFour, search: Search, frame: np.void, out: Moves) -> int:
        count = 0
        for col in range(COLS):
            out[unsigned(count)] = col
            count += frame["open"] >> STRIDE * col & COLUMN != 0
        return count

    def plies_left(self, frame: np.void) -> int:
        return AREA - bit_count(signed(frame["mine"] | frame["theirs"]))

    def tag(self, move: int) -> int:
        return 1 + move

    def priority(self, rules: ConnectFour, frame: np.void, move: int) -> int:
        """The threats that it adds, and then the centre."""
        mine, theirs = _stones(frame)
        added = winning_cells(mine | _landing(frame, move)) & ~winning_cells(mine) & ~theirs
        return _A_THREAT * bit_count(added) + _A_COLUMN * (2 - abs(move - COLS // 2))

    def history_slots(self, search: Search, frame: np.void, move: int) -> tuple[int, int, int]:
        own = 2 * lowest_bit(_landing(frame, move)) + (self.plies_left(frame) & 1)
        earlier = signed(search.frames[unsigned(max(frame["level"] - 1, 0))]["last_move"])
        return own, own + 2 * _BIT_COUNT * (1 + signed(frame["last_move"])), own + 2 * _BIT_COUNT * (1 + COLS + earlier)


class Arrays(NamedTuple):
    kept: Accumulators
    planes: NDArray[np.int64]  # (2, 4): the bitboards that each seat's accumulator has.


def _planes(frame: np.void) -> tuple[int, int, int, int]:
    """Each side's stones, and then the empty cells on which each would win."""
    mine, theirs = _stones(frame)
    empty = ~(mine | theirs)
    return mine, theirs, winning_cells(mine) & empty, winning_cells(theirs) & empty


class ConnectFourEvaluator(PatternEvaluator):
    def new_arrays(self, weights: Weights) -> Any:
        return Arrays(patterns.new_accumulators(weights), np.zeros((2, 4), np.int64))

    def refresh(self, search: Search) -> None:
        patterns.refresh(self.lanes, search.evaluation.kept)

    def evaluate(self, rules: Any, board: Any, search: Search, frame: np.void) -> int:
        (kept, before), planes, seat = search.evaluation, _planes(frame), board.plies_left(frame) & 1
        for pair in range(2):
            own, other = planes[2 * pair], planes[2 * pair + 1]
            changed = signed(own ^ before[seat, 2 * pair] | other ^ before[seat, 2 * pair + 1])
            before[seat, 2 * pair], before[seat, 2 * pair + 1] = own, other
            while changed:
                bit = lowest_bit(changed)
                changed &= changed - 1
                value = (own >> bit & 1) + 2 * (other >> bit & 1)
                patterns.update(self.lanes, kept, seat, AREA * pair + signed(_CELL_OF[unsigned(bit)]), value)
        return clamped(LOGIT * patterns.value(self.lanes, kept, seat))

    def record(self, rules: Any, board: Any, search: Search, frame: np.void, sample: np.void) -> None:
        planes, sample["seat"] = _planes(frame), board.plies_left(frame) & 1
        for pair in range(2):
            for cell in range(AREA):
                own, other = planes[2 * pair] & BITS[cell], planes[2 * pair + 1] & BITS[cell]
                sample["features"][AREA * pair + cell] = (own != 0) + 2 * (other != 0)


def _turns() -> list[tuple[int, ...]]:
    return [(*cells, *(AREA + cell for cell in cells)) for cells in (tuple(range(AREA)), ConnectFour().mirror)]


@functools.cache
def _layout() -> Layout:
    """Over the stones, whole lines and blocks of 3x3. Over the threats, whole columns."""
    grid, board = np.arange(AREA).reshape(ROWS, COLS), ConnectFour().geometry
    lines = [line for length in range(COLS, 3, -1) for line in all_lines(board, length)]
    whole = [line for line in lines if not any(set(line) < set(other) for other in lines)]
    blocks = [tuple(grid[row : row + 3, col : col + 3].ravel().tolist()) for row, col in np.ndindex(ROWS - 2, COLS - 2)]
    columns = [tuple(column) for column in (AREA + grid.T).tolist()]
    codes = np.minimum(np.arange(4, dtype=np.int32), np.repeat([2, 3], AREA)[:, None]).astype(np.int32)
    alone = [(feature,) for feature in range(2 * AREA)]
    return with_images([*whole, *blocks, *columns, *alone], _turns(), codes, np.arange(AREA + 1, dtype=np.int32) // 4)


@dataclass(frozen=True)
class Settings(generic.Settings):
    """Games are decided long before they end, so they teach more when they are played with fewer slips."""

    nodes: int = 150
    deepen: int = 0
    opening: int = 14
    epsilon: float = 0.01
    lambda_: float = 0.8
    replays: int = 8
    book: float = 0.03


class ConnectFourNetwork(FeatureNetwork):
    """Its features are the cells, and then for each whether either side would win on it."""

    settings_class, evaluator_class, engine_class = Settings, ConnectFourEvaluator, SolvingEngine

    def layout_and_board(self, file: AgentFile | None) -> tuple[Layout, SearchBoard]:
        return _layout(), ConnectFourBoard()

    def symmetries(self) -> list[tuple[int, ...]]:
        return _turns()


PATTERNS = kind_for(ConnectFourNetwork)
