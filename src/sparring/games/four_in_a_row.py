"""Four in a row, or any other number, for two to four players, with or without gravity."""

import numpy as np
from numpy.typing import NDArray

from sparring.core.errors import SettingError
from sparring.core.geometry import Geometry, Look, Symmetry
from sparring.core.language import tr
from sparring.core.randomness import Stream, below, signed
from sparring.core.rules import OVER, Moves, State
from sparring.core.settings import require
from sparring.games.board import EMPTY, MAX_SIDE, BoardGame, check_players
from sparring.games.lines import DIRECTIONS, all_lines, judge

# After the cells, a state holds one that is always empty, the number of moves made, and the winner's mark.
OUTSIDE, PLAYED, WINNER = -3, -2, -1
LOOKS = (Look(""), Look("X", "#d1495b"), Look("O", "#2e86ab"), Look("Y", "#2a8a4a"), Look("Z", "#8a4fbf"))


class FourInARow(BoardGame):
    """Get k marks in a row, among two to four players."""

    rows: int = 7
    cols: int = 7
    k: int = 4
    players: int = 3
    gravity: bool = False

    name = "four-in-a-row"
    writes_turn = False

    def __post_init__(self) -> None:
        require("rows", self.rows, 1, MAX_SIDE)
        require("cols", self.cols, 1, MAX_SIDE)
        require("k", self.k, 2, 1_000_000)
        check_players(self.name, self.players)
        if self.k > max(self.rows, self.cols):
            raise SettingError(
                tr(
                    "k={k} is longer than a {rows}x{cols} board. Lower k, or enlarge the board.",
                    k=self.k,
                    rows=self.rows,
                    cols=self.cols,
                )
            )

    def start(self) -> State:
        return np.zeros(self.area + 3, np.int16)

    def next_seat(self, state: State) -> int:
        return signed(state[PLAYED]) % self.players

    def turn(self, state: State) -> int:
        return OVER if state[WINNER] or state[PLAYED] == self.area else self.next_seat(state)

    def is_open(self, state: State, cell: int) -> bool:
        """Whether a mark can go here: the cell is empty and, with gravity, rests on something."""
        supported = not self.gravity or cell + self.cols >= self.area or state[cell + self.cols] != EMPTY
        return bool((state[cell] == EMPTY) & supported)

    def moves(self, state: State, out: Moves) -> int:
        count = 0
        for cell in range(self.area):
            out[count] = cell
            count += self.is_open(state, cell)
        return count

    def play(self, state: State, move: int) -> None:
        mark = 1 + self.next_seat(state)
        state[WINNER] = mark if self.completes_line(state, move, mark) else 0
        state[move] = mark
        state[PLAYED] += 1

    def completes_line(self, state: State, cell: int, mark: int) -> bool:
        longest = 0
        for direction in range(len(DIRECTIONS)):
            length = 1
            for side in range(2):
                unbroken = 1
                for far in range(self.k - 1):
                    unbroken &= signed(state[self.rays[cell, direction, side, far]] == mark)
                    length += unbroken
            longest = max(longest, length)
        return longest >= self.k

    def score(self, state: State, seat: int) -> float:
        if state[WINNER]:
            return 1.0 if state[WINNER] == 1 + seat else 0.0
        return 1 / self.players if state[PLAYED] == self.area else 0.0

    def estimate(self, state: State, seat: int) -> float:
        """The seat's share of the lines that can still be finished. Each mark makes a line count four times more."""
        mine = everyone = 0.0
        for line in self.lines:
            owner = marks = mixed = 0
            for cell in line:
                stone = signed(state[cell])
                mixed |= (stone != EMPTY) & (owner != EMPTY) & (stone != owner)
                owner, marks = max(owner, stone), marks + (stone != EMPTY)
            worth = 0.0 if mixed else float((1 << 2 * marks) - 1)
            mine += worth * (owner == 1 + seat)
            everyone += worth
        return (mine + self.area) / (everyone + self.area * self.players)

    def _random_move(self, state: State, out: Moves, source: Stream) -> int:
        while True:
            cell = below(source, self.area)
            if self.is_open(state, cell):
                return cell

    @property
    def rays(self) -> NDArray[np.uint16]:
        """For each cell, direction and side, the next k - 1 cells."""
        rays = np.zeros((self.area, len(DIRECTIONS), 2, self.k - 1), np.uint16)
        for cell, direction, side, far in np.ndindex(rays.shape):
            down, right = (step * (1 + far) * (-1) ** side for step in DIRECTIONS[direction])
            reached = self.geometry.step(cell, down, right)
            rays[cell, direction, side, far] = self._size + OUTSIDE if reached < 0 else reached
        return rays

    @property
    def lines(self) -> NDArray[np.uint16]:
        return np.array(all_lines(self.geometry, self.k), np.uint16)

    @property
    def geometry(self) -> Geometry:
        return Geometry(self.rows, self.cols, LOOKS)

    @property
    def colours(self) -> tuple[str, ...]:
        return tuple(look.label for look in LOOKS[1 : 1 + self.players])

    @property
    def small(self) -> bool:
        return self.area <= (12 if self.players == 2 else 9) + 4 * self.gravity

    @property
    def symmetries(self) -> tuple[Symmetry, ...]:
        turns = dict.fromkeys([tuple(range(self.area)), self.mirror]) if self.gravity else self.geometry.symmetries()
        return tuple(map(self.symmetry_of, turns))

    def spellings(self, state: State, move: int) -> tuple[str, ...]:
        return (self.geometry.col_name(move % self.cols), str(1 + move % self.cols)) if self.gravity else ()

    def why_illegal(self, state: State, text: str) -> str | None:
        cell = self.geometry.cell(text)
        if cell is not None and state[cell] == EMPTY:
            return tr("there is nothing under {cell}", cell=text)
        if self.gravity and (text.isdecimal() or (len(text) == 1 and text.isalpha())):
            return tr("that column is full, or off the board")
        return super().why_illegal(state, text)

    def set_up(self, stones: list[int], seat: int | None, notes: dict[str, str]) -> State:
        winner = judge(self, stones, seat, self.k, self.gravity)
        return np.array([*stones, EMPTY, self.area - stones.count(EMPTY), winner], np.int16)
