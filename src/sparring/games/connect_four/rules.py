"""Connect Four. Each side's stones are the bits of one number, so a shift looks at every line at once.

Bit `7 * column + height` stands for a cell. The seventh bit of a column stays clear, and keeps lines from wrapping.
"""

import numpy as np
from numpy.typing import NDArray

from sparring.core.geometry import Geometry, Symmetry
from sparring.core.random import Stream, below, signed
from sparring.core.rules import OVER, Moves, State
from sparring.games.board import EMPTY, BoardGame, discs
from sparring.games.lines import judge
from sparring.jit.intrinsics import bit_count, lowest_bit
from sparring.util.language import mark, tr

ROWS, COLS = 6, 7
STRIDE = ROWS + 1
PLAYED, WINNER = 2, 3  # A state is the two sides' stones, the number of moves made, and the winner's stone.
COLUMN = (1 << ROWS) - 1
FLOOR = sum(1 << STRIDE * col for col in range(COLS))
BOARD = FLOOR * COLUMN
CENTRE, MIDDLE = COLUMN << 3 * STRIDE, sum(COLUMN << STRIDE * col for col in (2, 3, 4))
ODD_ROWS = FLOOR * 0b010101
BITS = np.array(
    [1 << STRIDE * col + ROWS - 1 - row for row in range(ROWS) for col in range(COLS)], np.int64
)  # By cell.


def landing_cells(state: State) -> int:
    """The lowest empty cell of each column. Adding one to a column's stones carries up to it."""
    return signed(state[0] | state[1]) + FLOOR & BOARD


def winning_cells(stones: int) -> int:
    """The cells that would make four with these stones."""
    cells = stones << 1 & stones << 2 & stones << 3
    for step in (STRIDE - 1, STRIDE, STRIDE + 1):
        two_before, two_after = stones << step & stones << 2 * step, stones >> step & stones >> 2 * step
        cells |= two_before & (stones << 3 * step | stones >> step)
        cells |= two_after & (stones >> 3 * step | stones << step)
    return cells & BOARD


def any_column(cells: int, source: Stream) -> int:
    """The column of one of these cells, at random."""
    for _ in range(below(source, bit_count(cells))):
        cells &= cells - 1
    return lowest_bit(cells) // STRIDE


class ConnectFour(BoardGame):
    """Drop stones into seven columns, and get four in a row."""

    colours = (mark("Red"), mark("Yellow"))
    geometry = Geometry(ROWS, COLS, discs(colours, "#27519e"), a1=None, letters="1234567")
    max_moves = COLS
    writes_turn = False
    _tactic_range = 4

    def start(self) -> State:
        return np.zeros(4, np.int64)

    def next_seat(self, state: State) -> int:
        return signed(state[PLAYED]) % 2

    def turn(self, state: State) -> int:
        return OVER if state[WINNER] or state[PLAYED] == self.area else self.next_seat(state)

    def moves(self, state: State, out: Moves) -> int:
        count, landing = 0, landing_cells(state)
        for col in range(COLS):
            out[count] = col
            count += landing >> STRIDE * col & COLUMN != 0
        return count

    def play(self, state: State, move: int) -> None:
        seat, cell = self.next_seat(state), landing_cells(state) & COLUMN << STRIDE * move
        state[WINNER] = 1 + seat if cell & winning_cells(signed(state[seat])) else 0
        state[seat] |= cell
        state[PLAYED] += 1

    def score(self, state: State, seat: int) -> float:
        if state[WINNER]:
            return 1.0 if state[WINNER] == 1 + seat else 0.0
        return 0.5 if state[PLAYED] == self.area else 0.0

    def estimate(self, state: State, seat: int) -> float:
        lead = self.promise(state, seat) - self.promise(state, 1 - seat)
        return 0.5 + 0.5 * lead / (abs(lead) + 30)

    def promise(self, state: State, seat: int) -> int:
        """Threats count most, above all on the rows that zugzwang gives this seat. Then stones near the centre."""
        stones = signed(state[seat])
        threats = winning_cells(stones) & ~signed(state[1 - seat])
        worth = 6 * bit_count(threats) + 6 * bit_count(threats & ODD_ROWS << seat)
        return worth + 2 * bit_count(stones & CENTRE) + bit_count(stones & MIDDLE)

    def _random_move(self, state: State, out: Moves, source: Stream) -> int:
        while True:
            col = below(source, COLS)
            if landing_cells(state) >> STRIDE * col & COLUMN:
                return col

    def _guided_move(self, state: State, out: Moves, source: Stream) -> int:
        """Win, or else block, or else keep from under the other side's winning cells."""
        seat, landing = self.next_seat(state), landing_cells(state)
        mine, theirs = winning_cells(signed(state[seat])), winning_cells(signed(state[1 - seat]))
        return any_column(landing & mine or landing & theirs or landing & ~(theirs >> 1) or landing, source)

    def _tactics(self, state: State, seat: int, out: NDArray[np.int64]) -> None:
        """Whether an empty cell would make four for this seat, and for the other."""
        mine, theirs = signed(state[seat]), signed(state[1 - seat])
        wins, losses = winning_cells(mine) & ~(mine | theirs), winning_cells(theirs) & ~(mine | theirs)
        for cell in range(self.area):
            out[cell] = signed(wins & BITS[cell] != 0) + 2 * signed(losses & BITS[cell] != 0)

    def stone(self, state: State, cell: int) -> int:
        return signed(state[0] & BITS[cell] != 0) + 2 * signed(state[1] & BITS[cell] != 0)

    @property
    def symmetries(self) -> tuple[Symmetry, ...]:
        same, mirrored = self.symmetry_of(tuple(range(self.area))), self.symmetry_of(self.mirror)
        return tuple(Symmetry(one.features, one.actions[:COLS]) for one in (same, mirrored))

    def write_move(self, state: State, move: int) -> str:
        return str(1 + move)

    def spellings(self, state: State, move: int) -> tuple[str, ...]:
        return ("abcdefg"[move],)

    def why_illegal(self, state: State, text: str) -> str | None:
        if text in list("1234567abcdefg"):
            return tr("column {column} is full", column=text)
        return tr("the columns run from 1 to 7") if text.removeprefix("-").isdecimal() else None

    def _split_moves(self, text: str) -> list[str]:
        return list(text) if text.isdecimal() else super()._split_moves(text)

    def set_up(self, stones: list[int], seat: int | None, notes: dict[str, str]) -> State:
        sides = [sum(int(BITS[cell]) for cell, stone in enumerate(stones) if stone == side) for side in (1, 2)]
        return np.array([*sides, self.area - stones.count(EMPTY), judge(self, stones, seat, 4, True)], np.int64)
