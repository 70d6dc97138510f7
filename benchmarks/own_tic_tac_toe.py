"""Tic-tac-toe as a user would write it, with only the five methods."""

import numpy as np

from sparring import OVER, Moves, Rules, State

LINES = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]]


def winner(state: State) -> int:
    for a, b, c in LINES:
        if state[a] != 0 and state[a] == state[b] == state[c]:
            return state[a]
    return 0


class OwnTicTacToe(Rules):
    def start(self) -> State:
        return np.zeros(10, np.int64)

    def turn(self, state: State) -> int:
        return OVER if winner(state) or state[9] == 9 else state[9] % 2

    def moves(self, state: State, out: Moves) -> int:
        count = 0
        for cell in range(9):
            if state[cell] == 0:
                out[count] = cell
                count += 1
        return count

    def play(self, state: State, move: int) -> None:
        state[move] = 1 + state[9] % 2
        state[9] += 1

    def score(self, state: State, seat: int) -> float:
        if winner(state):
            return 1.0 if winner(state) == 1 + seat else 0.0
        return 0.5 if state[9] == 9 else 0.0
