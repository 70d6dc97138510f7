"""Kalah. Sow a pit's seeds anticlockwise, one a pit, skipping the other store. A last seed in your own store earns
another move, and one in an empty pit of yours captures what lies opposite. An empty side ends the game.

    sparring play examples/games/kalah.py
"""

import numpy as np

from sparring import OVER, Geometry, Look, Moves, Rules, State

TURN = -1  # A state is South's pits and store, then North's, then the seat to move.


class Kalah(Rules):
    """Sow seeds round the board, and gather the most."""

    pits: int = 6
    seeds: int = 4

    def __post_init__(self) -> None:
        if not (1 <= self.pits <= 12 and 1 <= self.seeds <= 12):
            raise ValueError("Give pits and seeds from 1 to 12.")

    def start(self) -> State:
        side = [self.seeds] * self.pits + [0]
        return np.array([*side, *side, 0], np.int64)

    def side(self, state: State, seat: int) -> State:
        """A seat's pits, and last its store."""
        return state[seat * (self.pits + 1) : (seat + 1) * (self.pits + 1)]

    def turn(self, state: State) -> int:
        if self.side(state, 0)[:-1].sum() == 0 or self.side(state, 1)[:-1].sum() == 0:
            return OVER
        return state[TURN]

    def moves(self, state: State, out: Moves) -> int:
        count = 0
        for pit in range(self.pits):
            if self.side(state, state[TURN])[pit] > 0:
                out[count] = pit
                count += 1
        return count

    def play(self, state: State, move: int) -> None:
        mine, theirs = self.side(state, state[TURN]), self.side(state, 1 - state[TURN])
        in_hand, mine[move] = mine[move], 0
        place = move  # Counted from my first pit, on through my store and their pits.
        for _ in range(in_hand):
            place = place + 1 if place < 2 * self.pits else 0
            if place <= self.pits:
                mine[place] += 1
            else:
                theirs[place - self.pits - 1] += 1
        opposite = self.pits - 1 - place
        if place < self.pits and mine[place] == 1 and theirs[opposite] > 0:
            mine[-1] += 1 + theirs[opposite]
            mine[place] = theirs[opposite] = 0
        if place != self.pits:
            state[TURN] = 1 - state[TURN]

    def score(self, state: State, seat: int) -> float:
        """The seeds left in a side's pits count for that side."""
        if self.turn(state) != OVER:
            return 0.0
        lead = self.side(state, seat).sum() - self.side(state, 1 - seat).sum()
        return 1.0 if lead > 0 else 0.5 if lead == 0 else 0.0

    # The rest is optional: a guess for minimax, and how people see the game.

    def estimate(self, state: State, seat: int) -> float:
        return 0.5 + (self.side(state, seat)[-1] - self.side(state, 1 - seat)[-1]) / (4 * self.pits * self.seeds)

    @property
    def geometry(self) -> Geometry:
        looks = tuple(Look(str(count), "#5a3a14", "#e8cf9f") for count in range(2 * self.pits * self.seeds + 1))
        letters = " " + "abcdefghijkl"[: self.pits]
        return Geometry(2, self.pits + 2, looks, letters=letters, holes=(self.pits + 1, self.pits + 2))

    def cells(self, state: State) -> list[int]:
        return [*self.side(state, 1)[::-1], 0, 0, *self.side(state, 0)]

    def write_move(self, state: State, move: int) -> str:
        return self.geometry.name(self.pits - move if state[TURN] else self.pits + 3 + move)

    def why_illegal(self, state: State, text: str) -> str | None:
        return None if self.geometry.cell(text) is None else "pick a pit of your own that has seeds"

    def seat_name(self, seat: int) -> str:
        return ("South", "North")[seat]
