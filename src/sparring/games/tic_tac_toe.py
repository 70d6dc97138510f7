"""Tic-tac-toe: three in a row on a 3x3 board."""

import numpy as np

from sparring.arena.outside.bridge import Bridge
from sparring.core.geometry import Geometry, Look
from sparring.core.random import signed
from sparring.core.rules import OVER, Moves, State
from sparring.games.board import EMPTY, BoardGame
from sparring.games.lines import LinesProfile, judge
from sparring.games.profile import Blurb
from sparring.util.language import mark

CELLS = 9
PLAYED = 9  # After the cells, a state holds the number of moves made
WINNER = 10  # and the winner's mark, if there is one.
LINES = ((0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6))


class TicTacToe(BoardGame):
    """Get three marks in a row."""

    geometry = Geometry(3, 3, (Look(""), Look("X", "#d1495b"), Look("O", "#2e86ab")))
    colours = ("X", "O")
    small = True
    writes_turn = False

    def start(self) -> State:
        return np.zeros(CELLS + 2, np.int8)

    def next_seat(self, state: State) -> int:
        return signed(state[PLAYED]) % 2

    def turn(self, state: State) -> int:
        return OVER if state[WINNER] or state[PLAYED] == CELLS else self.next_seat(state)

    def moves(self, state: State, out: Moves) -> int:
        count = 0
        for cell in range(CELLS):
            out[count] = cell
            count += signed(state[cell] == EMPTY)
        return count

    def play(self, state: State, move: int) -> None:
        mark = state[move] = 1 + self.next_seat(state)
        state[PLAYED] += 1
        won = False
        for a, b, c in LINES:
            won |= state[a] & state[b] & state[c] == mark
        state[WINNER] = mark if won else 0

    def score(self, state: State, seat: int) -> float:
        if state[WINNER]:
            return 1.0 if state[WINNER] == 1 + seat else 0.0
        return 0.5 if state[PLAYED] == CELLS else 0.0

    def set_up(self, stones: list[int], seat: int | None, notes: dict[str, str]) -> State:
        return np.array([*stones, CELLS - stones.count(EMPTY), judge(self, stones, seat, 3, False)], np.int8)


class TicTacToeProfile(LinesProfile[TicTacToe]):
    rules_class, featured, sample_plies, lesson_seat, length = TicTacToe, 4, 5, 0, 3
    in_openspiel = "tic-tac-toe"
    blurb = Blurb(
        mark("Tic-tac-toe"),
        mark("Get three marks in a row."),
        (mark("Take turns to mark a free cell. Three of yours in a row win, and a full board is a draw."),),
    )

    def openspiel(self) -> Bridge:
        return Bridge("tic_tac_toe", lambda _, action: self.rules.geometry.name(action))
