import boardlib.grid
import numpy as np
from sparring import OVER, Rules

EMPTY, WHITE, BLACK = range(3)
PIECE = {0: WHITE, 1: BLACK}
GOAL = {0: range(0, 5), 1: range(20, 25)}


class Pawns(Rules):
    """Breakthrough."""

    def start(self):
        return np.array([BLACK] * 10 + [EMPTY] * 5 + [WHITE] * 10 + [0], np.int8)

    def winner(self, state):
        for seat, piece in PIECE.items():
            if any(state[i] == piece for i in GOAL[seat]) or boardlib.grid.count(state, PIECE[1 - seat]) == 0:
                return seat

    def turn(self, state):
        if self.winner(state) in (0, 1):
            return OVER
        return state[-1]

    def legal(self, state):
        me = state[-1]
        found = []
        for r in reversed(range(boardlib.grid.SIZE)):
            for c in range(boardlib.grid.SIZE):
                here = boardlib.grid.cell(r, c)
                if state[here] != PIECE[me]:
                    continue
                for dc in [-1, 0, 1]:
                    there = boardlib.grid.cell(r + boardlib.grid.FORWARD[me], c + dc)
                    if there is not None and (state[there] == EMPTY or (dc and state[there] != PIECE[me])):
                        found.append((here, there))
        return found

    def moves(self, state, out):
        legal = self.legal(state)
        for i, (here, there) in enumerate(legal):
            out[i] = here * 25 + there
        return len(legal)

    def play(self, state, move):
        here, there = divmod(move, 25)
        state[there], state[here] = state[here], EMPTY
        state[-1] = not state[-1]

    def score(self, state, seat):
        return self.winner(state) == seat

    def estimate(self, state, seat):
        rows = (i // 5 for i in range(25) if state[i] == PIECE[seat])
        return 0.5 + 0.1 * (2 - min(rows, default=4) if seat == 0 else 0)
