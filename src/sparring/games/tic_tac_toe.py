"""Tic-tac-toe: three in a row on a 3x3 board."""

import numpy as np
from numpy.typing import NDArray

from sparring.core.errors import PositionError
from sparring.core.geometry import Geometry, Look, Symmetry
from sparring.core.rules import OVER, Moves, Rules, State

CELLS = 9
PLAYED = 9  # After the cells, a state holds the number of moves made
WINNER = 10  # and the winner's mark, if there is one.
MARKS = ".xo"
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))
BOARD = Geometry(3, 3, (Look(""), Look("X", "#d1495b"), Look("O", "#2e86ab")))


class TicTacToe(Rules):
    """Get three marks in a row."""

    max_moves = max_plies = actions = CELLS
    small = True
    geometry = BOARD
    feature_ranges = (3,) * CELLS + (2,)
    symmetries = tuple(Symmetry((*cells, PLAYED), cells) for cells in BOARD.symmetries())

    def start(self) -> State:
        return np.zeros(CELLS + 2, np.int8)

    def turn(self, state: State) -> int:
        return OVER if state[WINNER] or state[PLAYED] == CELLS else int(state[PLAYED] % 2)

    def moves(self, state: State, out: Moves) -> int:
        count = 0
        for cell in range(CELLS):
            if state[cell] == 0:
                out[count] = cell
                count += 1
        return count

    def play(self, state: State, move: int) -> None:
        mark = state[move] = 1 + state[PLAYED] % 2
        state[PLAYED] += 1
        if self.has_line(state, mark):
            state[WINNER] = mark

    def score(self, state: State, seat: int) -> float:
        if state[WINNER]:
            return 1.0 if state[WINNER] == 1 + seat else 0.0
        return 0.5 if state[PLAYED] == CELLS else 0.0

    def has_line(self, state: State, mark: int) -> bool:
        found = False
        for a, b, c in LINES:
            found |= state[a] & state[b] & state[c] == mark
        return found

    def features(self, state: State, seat: int, out: NDArray[np.int64]) -> None:
        """Each cell as empty, mine or theirs, then whether the other seat is to move."""
        for cell in range(CELLS):
            out[cell] = 0 if state[cell] == 0 else 1 if state[cell] == 1 + seat else 2
        out[PLAYED] = (state[PLAYED] + seat) % 2

    def seat_name(self, seat: int) -> str:
        return MARKS[1 + seat].upper()

    def write_move(self, state: State, move: int) -> str:
        return BOARD.name(move)

    def why_illegal(self, state: State, text: str) -> str | None:
        return BOARD.why_not_empty(text)

    def write_position(self, state: State) -> str:
        return "/".join("".join(MARKS[mark] for mark in row) for row in state[:CELLS].reshape(3, 3))

    def read_position(self, text: str) -> State:
        marks = text.lower().replace("/", "").replace(" ", "")
        if len(marks) != CELLS or not set(marks) <= set(MARKS):
            raise PositionError("A position is three rows of x, o and dots, from the top. Write it like x../.o./...")
        lead = marks.count("x") - marks.count("o")
        if lead not in (0, 1):
            raise PositionError("X moves first, so there must be as many x as o, or one more. Add or remove a mark.")
        state = np.array([*map(MARKS.index, marks), CELLS - marks.count("."), 0], np.int8)
        mover, waiting = (2, 1) if lead else (1, 2)
        if self.has_line(state, mover):
            raise PositionError(f"The game went on after {MARKS[mover]} had won. Remove the last move.")
        state[WINNER] = waiting if self.has_line(state, waiting) else 0
        return state
