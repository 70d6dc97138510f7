"""Dots and Boxes, where moves are edges, and a seat may move many times running. Try: sparring train dots.py"""

import numpy as np

from sparring import OVER, Geometry, Look, Moves, Rules, State

DOT, ACROSS, DOWN, BOX = 1, 2, 3, 4
TURN, LEFT = -2, -1  # A state is the picture of dots, lines and boxes, then the seat to move and the lines left.


class DotsAndBoxes(Rules):
    """Draw a line. Close a box, and move again. The most boxes win."""

    size: int = 3

    def __post_init__(self) -> None:
        if not 1 <= self.size <= 5:
            raise ValueError("Give a size from 1 to 5.")

    @property
    def side(self) -> int:
        return 2 * self.size + 1

    def start(self) -> State:
        picture = np.zeros((self.side, self.side), np.int8)
        picture[::2, ::2] = DOT
        return np.append(picture, [0, self.side**2 // 2]).astype(np.int8)

    def turn(self, state: State) -> int:
        return int(state[TURN]) if state[LEFT] else OVER

    def moves(self, state: State, out: Moves) -> int:
        count = 0
        for line in range(1, self.side**2, 2):
            if not state[line]:
                out[count] = line
                count += 1
        return count

    def play(self, state: State, move: int) -> None:
        row, col = divmod(move, self.side)
        state[move], closed = DOWN if row % 2 else ACROSS, False
        place, step = (col, 1) if row % 2 else (row, self.side)
        for way in (-1, 1):
            box = move + way * step
            if 0 <= place + way < self.side and self.is_closed(state, box):
                state[box], closed = BOX + state[TURN], True
        state[LEFT] -= 1
        state[TURN] = state[TURN] if closed else 1 - state[TURN]

    def is_closed(self, state: State, box: int) -> bool:
        return bool(state[box - 1] and state[box + 1] and state[box - self.side] and state[box + self.side])

    def score(self, state: State, seat: int) -> float:
        return 0.0 if state[LEFT] else 0.5 + 0.5 * np.sign(self.final_margin(state, seat))

    def final_margin(self, state: State, seat: int) -> float:
        """A learner gains from knowing by how many boxes a game was won."""
        return float((state[:TURN] == BOX + seat).sum() - (state[:TURN] == BOX + 1 - seat).sum())

    @property
    def geometry(self) -> Geometry:
        boxes = Look("A", "#ffffff", "#cc3333"), Look("B", "#ffffff", "#3333cc")
        return Geometry(self.side, self.side, (Look(""), Look("+"), Look("-"), Look("|"), *boxes), "edges")

    def write_move(self, state: State, move: int) -> str:
        return self.geometry.name(move)
