"""Hexcrown: three small armies on a hexagon. Lose your king and you drop out, with all your pieces.

A king steps to a neighbouring cell. A tower slides straight, up to `reach` cells. A frog jumps exactly two cells in a
straight line, over anything. All capture by landing on a piece. The last king wins, and so does one that is still on
the centre when its turn comes round. After `limit` moves, the seats with the most pieces share the point.

    sparring play examples/games/hexcrown.py
"""

from itertools import product

import numpy as np

from sparring import OVER, Geometry, Look, Moves, Rules, State

SEATS = 3
KING, TOWER, FROG = range(3)
TURN, PLAYED = -2, -1  # These follow the cells. A cell holds 0, or 1 + 3 * seat + kind.
DIRECTIONS = ((0, 1), (1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1))
# The first army, as rows down and columns right from its corner. The others are the same, turned.
ARMY = {(0, 0): KING, (0, 1): TOWER, (-1, 0): TOWER, (-1, 1): FROG}
NAMES, COLOURS = ("Red", "Green", "Blue"), ("#c62828", "#1b7f3b", "#1e5fc4")


def owner(piece: int) -> int:
    """The seat that a cell's piece belongs to, or -1."""
    return (piece - 1) // 3


class Hexcrown(Rules):
    """Capture two kings, or hold the centre with your own."""

    radius: int = 3
    reach: int = 2
    limit: int = 120

    seats = SEATS

    def __post_init__(self) -> None:
        if not (3 <= self.radius <= 6 and 1 <= self.reach <= 12 and 1 <= self.limit <= 1000):
            raise ValueError("Give a radius from 3 to 6, a reach from 1 to 12, and a limit from 1 to 1000.")

    @property
    def area(self) -> int:
        return (2 * self.radius + 1) ** 2

    @property
    def geometry(self) -> Geometry:
        """A hexagon is a rhombus of hex cells without two of its corners."""
        side = 2 * self.radius + 1
        holes = tuple(cell for cell in range(self.area) if abs(sum(divmod(cell, side)) - side + 1) > self.radius)
        pieces = product(zip(NAMES, COLOURS, strict=True), "KTF")
        looks = [Look(kind, colour, plain=name[0].lower() + kind) for (name, colour), kind in pieces]
        return Geometry(side, side, (Look(""), *looks), "hex", holes=holes)

    @property
    def ahead(self) -> list[list[int]]:
        """For each cell and direction, the next cell, or -1. A property may use any Python: it is worked out once."""
        return [[self.geometry.step(cell, *way) for way in DIRECTIONS] for cell in range(self.area)]

    def start(self) -> State:
        state = np.zeros(self.area + 2, np.int16)
        for (down, right), kind in ARMY.items():
            down, right = down + self.radius, right - self.radius
            for seat in range(SEATS):
                state[self.geometry.step(self.area // 2, down, right)] = 1 + 3 * seat + kind
                down, right = right, -down - right  # A third of a turn.
        return state

    def pieces(self, state: State, seat: int) -> int:
        count = 0
        for cell in range(self.area):
            count += owner(int(state[cell])) == seat
        return count

    def holds_centre(self, state: State) -> bool:
        return state[self.area // 2] == 1 + 3 * state[TURN] + KING

    def turn(self, state: State) -> int:
        alone = self.pieces(state, (state[TURN] + 1) % SEATS) + self.pieces(state, (state[TURN] + 2) % SEATS) == 0
        return OVER if alone or self.holds_centre(state) or state[PLAYED] == self.limit else state[TURN]

    def moves(self, state: State, out: Moves) -> int:
        count, seat = 0, int(state[TURN])
        for origin in range(self.area):
            if owner(int(state[origin])) != seat:
                continue
            kind = (state[origin] - 1) % 3
            for way in range(6):
                cell = origin
                for far in range(self.reach if kind == TOWER else 2 if kind == FROG else 1):
                    cell = self.ahead[cell][way]
                    if cell < 0:
                        break
                    if kind == FROG and far == 0:
                        continue
                    if owner(int(state[cell])) != seat:
                        out[count] = origin * self.area + cell
                        count += 1
                    if state[cell]:
                        break
        return count

    def play(self, state: State, move: int) -> None:
        origin, target = move // self.area, move % self.area
        taken = int(state[target])
        state[target], state[origin] = state[origin], 0
        if taken and (taken - 1) % 3 == KING:
            for cell in range(self.area):
                if owner(int(state[cell])) == owner(taken):
                    state[cell] = 0
        state[PLAYED] += 1
        state[TURN] = (state[TURN] + 1) % SEATS
        while self.pieces(state, state[TURN]) == 0:
            state[TURN] = (state[TURN] + 1) % SEATS

    def score(self, state: State, seat: int) -> float:
        if self.turn(state) != OVER:
            return 0.0
        if self.holds_centre(state):
            return 1.0 if seat == state[TURN] else 0.0
        counts = self.pieces(state, 0), self.pieces(state, 1), self.pieces(state, 2)
        leaders = 0
        for count in counts:
            leaders += count == max(counts)
        return 1 / leaders if counts[seat] == max(counts) else 0.0

    def estimate(self, state: State, seat: int) -> float:
        return self.pieces(state, seat) / (self.pieces(state, 0) + self.pieces(state, 1) + self.pieces(state, 2))

    @property
    def max_plies(self) -> int:
        return self.limit

    @property
    def actions(self) -> int:
        return self.area**2

    @property
    def feature_ranges(self) -> tuple[int, ...]:
        return (1 + 3 * SEATS,) * self.area + (SEATS,)

    def features(self, state: State, seat: int, out: Moves) -> None:
        """The pieces and the turn, with the seats renumbered so that this one is the first."""
        for cell in range(self.area):
            out[cell] = 1 + (state[cell] - 1 - 3 * seat) % (3 * SEATS) if state[cell] else 0
        out[self.area] = (state[TURN] - seat) % SEATS

    def write_move(self, state: State, move: int) -> str:
        return (":" if state[move % self.area] else "-").join(map(self.geometry.name, divmod(move, self.area)))

    def seat_name(self, seat: int) -> str:
        return NAMES[seat]
