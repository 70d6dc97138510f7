from collections import defaultdict

import numpy as np
from sparring import OVER, Rules


class Boxes(Rules):
    """Dots and Boxes. The state is the lines, then each seat's boxes, then the seat to move."""

    n: int = 2

    @property
    def lines(self):
        return 2 * self.n * (self.n + 1)

    @property
    def sides(self):
        n, half = self.n, self.n * (self.n + 1)
        return {
            (r, c): {r * n + c, (r + 1) * n + c, half + r * (n + 1) + c, half + r * (n + 1) + c + 1}
            for r in range(n)
            for c in range(n)
        }

    @property
    def beside(self):
        boxes = defaultdict(list)
        for box, sides in self.sides.items():
            for line in sides:
                boxes[line].append(box)
        return dict(boxes)

    def start(self):
        return np.zeros(self.lines + 3, dtype=np.int16)

    def drawn(self, state):
        return set(i for i in range(self.lines) if state[i])

    def turn(self, state):
        return OVER if len(self.drawn(state)) == self.lines else state[-1]

    def moves(self, state, out):
        count = 0
        for line in set(range(self.lines)) - self.drawn(state):
            out[count] = line
            count += 1
        return count

    def play(self, state, move):
        state[move] = 1
        drawn = self.drawn(state)
        closed = sum(self.sides[box] <= drawn for box in self.beside.get(move, []))
        state[self.lines + state[-1]] += closed
        if not closed:
            state[-1] = 1 - state[-1]

    def leader(self, state):
        boxes = state[-3:-1]
        return None if boxes[0] == boxes[1] else max(range(2), key=lambda seat: boxes[seat])

    def score(self, state, seat):
        if self.turn(state) != OVER:
            return 0.0
        leader = self.leader(state)
        return 0.5 if leader is None else float(leader == seat)
