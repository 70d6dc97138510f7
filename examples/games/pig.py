"""Pig. Roll a die as often as you dare, adding up the spots, then hold to bank them. A 1 loses the turn's spots.

sparring play examples/games/pig.py:players=3
"""

import numpy as np

from sparring import CHANCE, OVER, Moves, Rules, State

TURN, AT_RISK, ROLLING = -3, -2, -1  # These follow each seat's banked points.
HOLD, ROLL = 0, 7  # Chance's moves are the faces, 1 to 6.


class Pig(Rules):
    """Push your luck with one die, and reach the goal first."""

    players: int = 2
    goal: int = 100

    max_moves, actions = 6, 8

    def __post_init__(self) -> None:
        if not (2 <= self.players <= 4 and 1 <= self.goal <= 200):
            raise ValueError("Give 2 to 4 players, and a goal from 1 to 200.")

    def start(self) -> State:
        return np.zeros(self.players + 3, np.int64)

    def has_won(self, state: State) -> bool:
        return state[state[TURN]] + state[AT_RISK] >= self.goal

    def turn(self, state: State) -> int:
        if self.has_won(state):
            return OVER
        return CHANCE if state[ROLLING] else state[TURN]

    def moves(self, state: State, out: Moves) -> int:
        if state[ROLLING]:
            for face in range(1, 7):
                out[face - 1] = face
            return 6
        out[0], out[1] = ROLL, HOLD
        return 2 if state[AT_RISK] else 1

    def play(self, state: State, move: int) -> None:
        state[ROLLING] = move == ROLL
        if move == HOLD:
            state[state[TURN]] += state[AT_RISK]
        if move in (HOLD, 1):
            state[AT_RISK] = 0
            state[TURN] = (state[TURN] + 1) % self.players
        elif move != ROLL:
            state[AT_RISK] += move

    def score(self, state: State, seat: int) -> float:
        return 1.0 if self.has_won(state) and state[TURN] == seat else 0.0

    # The rest is optional: a guess for minimax, and how people see the game.

    def estimate(self, state: State, seat: int) -> float:
        mine = total = 0.0
        for one in range(self.players):
            points = state[one] + (state[AT_RISK] + 4 if one == state[TURN] else 0)
            strength = np.exp(4 * points / self.goal)
            total += strength
            mine += strength if one == seat else 0.0
        return mine / total

    def write_move(self, state: State, move: int) -> str:
        return {ROLL: "roll", HOLD: "hold"}.get(move, str(move))

    def spellings(self, state: State, move: int) -> tuple[str, ...]:
        return (self.write_move(state, move)[0],)

    def why_illegal(self, state: State, text: str) -> str | None:
        return "there is nothing to bank yet" if text in ("hold", "h") else None

    def remark(self, state: State) -> str:
        banked = ", ".join(f"seat {seat} has {state[seat]}" for seat in range(self.players))
        return f"Banked: {banked}. This turn: {state[AT_RISK]}."
