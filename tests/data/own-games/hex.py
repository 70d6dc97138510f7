import numpy as np

from sparring import OVER, Geometry, Look, Rules, Symmetry

TURN, WINNER = -2, -1
WAYS = ((0, 1), (1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1))


class Hex(Rules):
    """Red joins the top to the bottom, and Blue the left to the right."""

    size: int = 4

    @property
    def geometry(self):
        looks = Look(""), Look("\u25cf", "#c62828", plain="R"), Look("\u25cf", "#6aa5f0", plain="B")
        return Geometry(self.size, self.size, looks, "hex", a1="top", sides=(1, 2, 1, 2))

    @property
    def near(self):
        return [[self.geometry.step(cell, *way) for way in WAYS] for cell in range(self.size**2)]

    @property
    def symmetries(self):
        return [Symmetry.of_cells(one, len(self.feature_ranges), self.actions) for one in self.geometry.symmetries()]

    def start(self):
        return np.zeros(self.size**2 + 2, np.int8)

    def turn(self, state):
        return OVER if state[WINNER] else state[TURN]

    def moves(self, state, out):
        empty = np.flatnonzero(state[:TURN] == 0)
        out[: empty.size] = empty
        return empty.size

    def play(self, state, move):
        state[move] = 1 + state[TURN]
        chain, done = [move], 0
        while done < len(chain):
            done += 1
            for other in self.near[chain[done - 1]]:
                if other >= 0 and state[other] == state[move] and other not in chain:
                    chain.append(other)
        places = np.array(chain) % self.size if state[TURN] else np.array(chain) // self.size
        if places.min() == 0 and places.max() == self.size - 1:
            state[WINNER] = state[move]
        state[TURN] = 1 - state[TURN]

    def score(self, state, seat):
        return float(state[WINNER] == 1 + seat)

    def write_move(self, state, move):
        return self.geometry.name(move)

    def seat_name(self, seat):
        return ("Red", "Blue")[seat]
