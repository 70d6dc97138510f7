"""Four in a row, or any other number, for two to four players, with or without gravity."""

import numpy as np
from numpy.typing import NDArray

from sparring.arena.outside.bridge import Bridge
from sparring.core.agent import Agent
from sparring.core.geometry import Geometry, Look, Symmetry
from sparring.core.random import Stream, below, signed
from sparring.core.rules import OVER, Moves, State
from sparring.games.board import EMPTY, MAX_SIDE, BoardGame, check_players
from sparring.games.lines import DIRECTIONS, LinesProfile, all_lines, judge
from sparring.games.profile import Blurb, Effort, Given
from sparring.jit.intrinsics import bit_count
from sparring.util.errors import SettingError
from sparring.util.language import mark, tr
from sparring.util.settings import build, require

# After the cells, a state holds one that is always empty, the number of moves made, and the winner's mark.
OUTSIDE, PLAYED, WINNER = -3, -2, -1
LOOKS = (Look(""), Look("X", "#d1495b"), Look("O", "#2e86ab"), Look("Y", "#2a8a4a"), Look("Z", "#8a4fbf"))
_NODES_A_SIMULATION = 10
_BITBOARD, _LONGEST_COUNTED, _MOST_COUNTED = 64, 6, 3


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
    def _derived_ranges(self) -> tuple[int, ...]:
        """Each seat's winning cells, and then those of all the others together, where the board fits a bitboard."""
        fits = self.rows * (self.cols + 1) < _BITBOARD and self.k <= _LONGEST_COUNTED and not self.gravity
        return (_MOST_COUNTED + 1,) * (self.players + 1) * fits

    def _derive(self, features: NDArray[np.int64]) -> None:
        empty, others = self.bitboard(features, EMPTY), 0
        for seat in range(self.players):
            cells = self.completions(self.bitboard(features, 1 + seat)) & empty
            features[self.area + 1 + seat] = min(bit_count(cells), _MOST_COUNTED)
            others |= cells if seat else 0
        features[self.area + 1 + self.players] = min(bit_count(others), _MOST_COUNTED)

    @property
    def _tactic_range(self) -> int:
        return 1 << self.players

    def _tactics(self, state: State, seat: int, out: NDArray[np.int64]) -> None:
        """For an empty cell, a bit for each seat that it would make a line for, this one first."""
        for cell in range(self.area):
            out[cell] = 0
            for later in range(self.players * (state[cell] == EMPTY)):
                out[cell] |= signed(self.completes_line(state, cell, 1 + (seat + later) % self.players)) << later

    def bitboard(self, features: NDArray[np.int64], mark: int) -> int:
        bits = 0
        for cell in range(self.area):
            bits |= self.bits[cell] & -signed(features[cell] == mark)
        return bits

    def completions(self, marks: int) -> int:
        """The cells on which one more of these marks would make a line."""
        cells = 0
        for step in (1, self.cols, self.cols + 1, self.cols + 2):
            for before in range(self.k):
                line = -1
                for far in range(1, self.k):
                    shift = min(step * (far if far <= before else far - before), _BITBOARD - 1)
                    line &= marks << shift if far <= before else marks >> shift
                cells |= line
        return cells

    @property
    def bits(self) -> NDArray[np.int64]:
        """A spare bit after each row keeps lines from wrapping round."""
        cells = np.arange(self.area)
        return np.array(1 << np.minimum(cells + cells // self.cols, _BITBOARD - 2), np.int64)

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


class FourInARowProfile(LinesProfile[FourInARow]):
    rules_class = FourInARow
    shipped = {"four-in-a-row": {}}
    in_openspiel = "four-in-a-row for two without gravity"
    blurb = Blurb(
        mark("Four in a row"),
        mark("For three players, or two, or four."),
        (
            mark("Take turns to mark a free cell. The first with four in a row wins: across, up or diagonally."),
            mark(
                "With three players, watch both of the others. The settings change the board and the length of a "
                "row, or make the marks fall."
            ),
        ),
    )
    labels = {"k": mark("In a row"), "gravity": mark("Marks fall down")}

    @property
    def length(self) -> int:
        return self.rules.k

    @property
    def gravity(self) -> bool:
        return self.rules.gravity

    def best(self, given: Given) -> Agent:
        from sparring.search.minimax.agent import Minimax, MinimaxSettings

        return (
            Minimax(self.game, build(MinimaxSettings, "best", given)) if self.game.seats == 2 else super().best(given)
        )

    def limits(self, effort: Effort) -> Given:
        nodes = _NODES_A_SIMULATION if self.game.seats == 2 else 1
        return super().limits(effort._replace(sims=nodes * effort.sims))

    def openspiel(self) -> Bridge | None:
        if (rules := self.rules).players > 2 or rules.gravity:
            return None
        return Bridge("mnk", lambda _, action: rules.geometry.name(action), m=rules.cols, n=rules.rows, k=rules.k)
