import collections

import numpy as np
from sparring import OVER, Rules

N = 4
ADJACENT = {
    (r, c): [(r + dr, c + dc) for dr, dc in ((0, 1), (1, 0), (0, -1), (-1, 0)) if 0 <= r + dr < N and 0 <= c + dc < N]
    for r in range(N)
    for c in range(N)
}


def group_at(board, start, seen):
    group, todo = [], collections.deque()
    todo.appendleft(start)
    seen.add(start)
    while len(todo) > 0:
        point = todo.pop()
        group.append(point)
        for other in ADJACENT[point]:
            if board[other] == board[start] and other not in seen:
                seen.add(other)
                todo.appendleft(other)
    return group


class CaptureGo(Rules):
    """The first to leave a group without liberties wins, unless it is their own."""

    def start(self):
        return np.zeros(N * N + 1, dtype=int)

    def captured(self, state, colour):
        board = state[:-1].reshape(N, N)
        seen = set()
        for point in ADJACENT:
            if board[point] == colour and point not in seen:
                liberties = {q for p in group_at(board, point, seen) for q in ADJACENT[p] if board[q] == 0}
                if not liberties:
                    return point
        return None

    def winner(self, state):
        last = 1 - state[-1]
        if self.captured(state, 2 - last):
            return last
        return None if self.captured(state, 1 + last) is None else 1 - last

    def turn(self, state):
        return OVER if self.winner(state) is not None else state[-1]

    def moves(self, state, out):
        empty = np.where(state[:-1] == 0)[0]
        out[: len(empty)] = empty
        return len(empty)

    def play(self, state, move):
        state[move] = state[-1] + 1
        state[-1] = 1 - state[-1]

    def score(self, state, seat):
        return float(self.winner(state) == seat)
