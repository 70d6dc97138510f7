"""Breakthrough, with nothing but the rules and a board. Try: sparring train breakthrough.py"""

import numpy as np

from sparring import OVER, Geometry, Look, Moves, Rules, State

TURN, WINNER = -2, -1  # A state is the cells, then the seat to move, then the winner's pawn or 0.


class Breakthrough(Rules):
    """Get a pawn to the far row. Pawns step forward, and capture diagonally."""

    size: int = 6

    def __post_init__(self) -> None:
        if not 5 <= self.size <= 8:
            raise ValueError("Give a size from 5 to 8.")

    def start(self) -> State:
        home = 2 * self.size
        return np.array([2] * home + [0] * (self.size**2 - 2 * home) + [1] * home + [0, 0], np.int8)

    def turn(self, state: State) -> int:
        return OVER if state[WINNER] else int(state[TURN])

    def moves(self, state: State, out: Moves) -> int:
        pawn, count = 1 + state[TURN], 0
        for cell in range(self.size**2):
            if state[cell] == pawn:
                for side in range(-1, 2):
                    target = cell + side + (-self.size if pawn == 1 else self.size)
                    on_board = 0 <= cell % self.size + side < self.size
                    if on_board and (state[target] == 0 or (side != 0 and state[target] != pawn)):
                        out[count] = cell * self.size**2 + target
                        count += 1
        return count

    def play(self, state: State, move: int) -> None:
        origin, target = divmod(move, self.size**2)
        pawn, captures = state[origin], state[target] != 0
        state[origin], state[target], state[TURN] = 0, pawn, 1 - state[TURN]
        arrived = target < self.size or target >= self.size**2 - self.size
        if (arrived and (target < self.size) == (pawn == 1)) or (captures and 3 - pawn not in state[:TURN]):
            state[WINNER] = pawn

    def score(self, state: State, seat: int) -> float:
        return 1.0 if state[WINNER] == 1 + seat else 0.0

    @property
    def geometry(self) -> Geometry:
        return Geometry(self.size, self.size, (Look(""), Look("W", "#ffffff"), Look("B", "#111111")))

    def write_move(self, state: State, move: int) -> str:
        return "-".join(map(self.geometry.name, divmod(move, self.size**2)))
