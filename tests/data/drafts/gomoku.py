import itertools

import numpy as np
import sparring


class Gomoku(sparring.Rules):
    size: int = 6
    need: int = 4

    DIRECTIONS = {"across": (0, 1), "down": (1, 0), "falling": (1, 1), "rising": (1, -1)}
    SCORES = {None: (0.5, 0.5), 1: (1.0, 0.0), 2: (0.0, 1.0)}

    def start(self):
        return np.array([0] * self.size**2 + [1])

    def find_line(self, state):
        """The first cell of a winning line, or None."""
        n = self.size
        board = state[: n * n].reshape((n, n))

        def inside(r, c):
            return 0 <= r < n and 0 <= c < n

        for r, c in itertools.product(range(n), repeat=2):
            stone = board[r][c]
            if stone and any(
                all(inside(r + k * dr, c + k * dc) and board[r + k * dr, c + k * dc] == stone for k in range(self.need))
                for dr, dc in Gomoku.DIRECTIONS.values()
            ):
                return r, c

    def winner(self, state):
        line = self.find_line(state)
        if not line:
            return None
        r, c = line
        return state[r * self.size + c]

    def turn(self, state):
        if self.find_line(state) is not None or all(state[:-1]):
            return sparring.OVER
        return state[-1] - 1

    def moves(self, state, out):
        moves = [i for i, stone in enumerate(state[:-1]) if not stone]
        out[: len(moves)] = moves
        return len(moves)

    def play(self, state, move):
        state[move] = state[-1]
        state[-1] = {1: 2, 2: 1}[state[-1]]

    def score(self, state, seat):
        return self.SCORES[self.winner(state)][seat]
