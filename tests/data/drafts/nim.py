from functools import reduce
from operator import xor

import numpy as np
from sparring import OVER, Rules

ALLOWED = frozenset({1, 2, 3, 5})


def decode(move):
    return divmod(move, 10)


def winner(state):
    if any(heap > 0 for heap in state[:-1]):
        return None
    return 1 - state[-1]


class Nim(Rules):
    def start(self):
        return np.array([3, 4, 5, 0])

    def turn(self, state):
        return OVER if sum(state[:-1]) == 0 else int(state[-1])

    def moves(self, state, out):
        legal = sorted(10 * i + take for i, heap in enumerate(state[:-1]) for take in ALLOWED if take <= heap)
        for i in range(len(legal)):
            out[i] = legal[i]
        return len(legal)

    def play(self, state, move):
        heap, take = decode(move)
        state[heap] -= take
        state[-1] ^= 1

    def score(self, state, seat):
        if (w := winner(state)) is None:
            return 0
        return int(w == seat)

    def estimate(self, state, seat):
        good = reduce(xor, state[:-1].tolist(), 0) != 0
        return 0.9 if good == (state[-1] == seat) else 0.1
