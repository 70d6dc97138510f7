import numpy as np

from sparring import OVER, Geometry, Look, Rules


class Signs(Rules):
    """Take cells in turn, and have more neighbouring pairs. The marks `second` and `rare` may have no look."""

    second: int = 2
    rare: int = 0

    max_moves = 8
    geometry = Geometry(2, 4, (Look(""), Look("X"), Look("O")))

    def start(self):
        return np.zeros(9, np.int16)

    def turn(self, state):
        return OVER if state[8] == 8 else state[8] % 2

    def moves(self, state, out):
        count = 0
        for cell in range(8):
            if state[cell] == 0:
                out[count] = cell
                count += 1
        return count

    def play(self, state, move):
        state[move] = self.second if state[8] % 2 else 1
        # One game in 840 comes to this.
        if self.rare and state[8] == 3 and move == 4 and state[5] == state[7] == 1 and state[6]:
            state[move] = self.rare
        state[8] += 1

    def score(self, state, seat):
        if state[8] < 8:
            return 0.0
        lead = 0
        for cell in range(7):
            if state[cell] == state[cell + 1]:
                lead += 1 if (state[cell] == 1) == (seat == 0) else -1
        return 0.5 + 0.5 * np.sign(lead)
