from collections import deque

import numpy as np
from sparring import OVER, Rules

NEIGHBOURS = [(-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)]
STONE = {0: 1, 1: 2}


class Hex(Rules):
    size: int = 5

    def start(self):
        return np.zeros(self.size * self.size + 1, dtype=np.int8)

    def board(self, state):
        return state[:-1].reshape(self.size, self.size)

    def neighbours(self, r, c):
        for dr, dc in NEIGHBOURS:
            if 0 <= r + dr < self.size and 0 <= c + dc < self.size:
                yield r + dr, c + dc

    def connected(self, state, seat):
        board, n = self.board(state), self.size
        edge = [(0, i) for i in range(n)] if seat == 0 else [(i, 0) for i in range(n)]
        queue = deque(cell for cell in edge if board[cell] == STONE[seat])
        seen = set(queue)
        while queue:
            r, c = queue.popleft()
            if (r if seat == 0 else c) == n - 1:
                return True
            for cell in self.neighbours(r, c):
                if cell not in seen and board[cell] == STONE[seat]:
                    seen.add(cell)
                    queue.append(cell)
        return False

    def winner(self, state):
        return next((seat for seat in (0, 1) if self.connected(state, seat)), None)

    def turn(self, state):
        return state[-1] if self.winner(state) is None else OVER

    def moves(self, state, out):
        empty = {i for i in range(self.size**2) if state[i] == 0}
        for k, cell in enumerate(empty):
            out[k] = cell
        return len(empty)

    def play(self, state, move):
        state[move] = STONE[state[-1]]
        state[-1] = 1 - state[-1]

    def score(self, state, seat):
        return 1.0 if self.winner(state) == seat else 0.0
