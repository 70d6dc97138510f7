"""Hexapawn: three pawns a side. Reach the far row, or leave the other side without a move."""

import re

import numpy as np
from numpy.typing import NDArray

from sparring.core.geometry import Geometry, Symmetry
from sparring.core.random import signed
from sparring.core.rules import OVER, Moves, State
from sparring.games.board import EMPTY, BoardGame, BoardProfile, discs
from sparring.games.profile import Blurb
from sparring.util.errors import PositionError
from sparring.util.language import mark, tr

SIDE, CELLS = 3, 9
TURN = CELLS  # A state is the cells, then the seat to move. A move is `CELLS * origin + target`.
WHITE, BLACK = 1, 2
_NO_PAWN = mark("White has no pawn on {cell}"), mark("Black has no pawn on {cell}")


class Hexapawn(BoardGame):
    """Race three pawns to the far row."""

    colours = (mark("White"), mark("Black"))
    geometry = Geometry(SIDE, SIDE, discs(colours, "#b58863", "\u265f"))
    max_moves, max_plies, actions = 7, 9, CELLS * SIDE
    feature_ranges = (3,) * CELLS + (2, 2)
    small = True

    def start(self) -> State:
        return np.array([BLACK] * SIDE + [EMPTY] * SIDE + [WHITE] * SIDE + [0], np.int8)

    def next_seat(self, state: State) -> int:
        return signed(state[TURN])

    def turn(self, state: State) -> int:
        for col in range(SIDE):
            if state[col] == WHITE or state[CELLS - SIDE + col] == BLACK:
                return OVER
        for move in range(CELLS * CELLS):
            if self.allows(state, move):
                return self.next_seat(state)
        return OVER

    def allows(self, state: State, move: int) -> bool:
        """A pawn steps straight ahead onto an empty cell, or captures diagonally ahead."""
        origin, target = move // CELLS, move % CELLS
        mine, theirs, ahead = (BLACK, WHITE, 1) if state[TURN] else (WHITE, BLACK, -1)
        if state[origin] != mine or target // SIDE != origin // SIDE + ahead:
            return False
        aside = abs(target % SIDE - origin % SIDE)
        return bool((aside == 0 and state[target] == EMPTY) or (aside == 1 and state[target] == theirs))

    def moves(self, state: State, out: Moves) -> int:
        count = 0
        for move in range(CELLS * CELLS):
            if self.allows(state, move):
                out[count] = move
                count += 1
        return count

    def play(self, state: State, move: int) -> None:
        state[move % CELLS], state[move // CELLS] = state[move // CELLS], EMPTY
        state[TURN] = 1 - state[TURN]

    def score(self, state: State, seat: int) -> float:
        """Whoever moved last has won."""
        return 1.0 if self.turn(state) == OVER and seat != state[TURN] else 0.0

    def action(self, state: State, move: int) -> int:
        """The pawn's cell, and the column that it goes to."""
        return SIDE * (move // CELLS) + move % SIDE

    def features(self, state: State, seat: int, out: NDArray[np.int64]) -> None:
        self.board_features(state, seat, out)
        out[CELLS + 1] = seat  # It says which way is ahead.

    @property
    def symmetries(self) -> tuple[Symmetry, ...]:
        actions = tuple(SIDE * cell + col for cell in self.mirror for col in reversed(range(SIDE)))
        return self.symmetry_of(tuple(range(CELLS))), Symmetry(self.symmetry_of(self.mirror).features, actions)

    def write_move(self, state: State, move: int) -> str:
        return (":" if state[move % CELLS] else "-").join(map(self.geometry.name, divmod(move, CELLS)))

    def spellings(self, state: State, move: int) -> tuple[str, ...]:
        return (self.geometry.name(move % CELLS),)

    def why_illegal(self, state: State, text: str) -> str | None:
        found = re.fullmatch(r"(?:([a-z]\d)[-:x,]?)?([a-z]\d)", text)
        if not found:
            return None
        if outside := [name for name in found.groups() if name and self.geometry.cell(name) is None]:
            return tr("{cell} is off the board", cell=outside[0])
        if (origin := self.geometry.cell(found[1])) is None:
            return tr("no pawn can go to {cell}", cell=text)
        if state[origin] != 1 + state[TURN]:
            return tr(_NO_PAWN[state[TURN]], cell=found[1])
        if int(found[2][1]) - int(found[1][1]) != (-1 if state[TURN] else 1):
            return tr("a pawn moves one row ahead")
        if found[1][0] == found[2][0]:
            return tr("a pawn cannot capture straight ahead")
        return tr("a pawn turns only to capture, one column aside")

    def set_up(self, stones: list[int], seat: int | None, notes: dict[str, str]) -> State:
        if max(stones.count(WHITE), stones.count(BLACK)) > SIDE:
            raise PositionError(tr("A side has at most three pawns. Remove one."))
        arrived = stones[:SIDE].count(WHITE), stones[-SIDE:].count(BLACK)
        seat = arrived[0] if seat is None else seat
        if sum(arrived) > 1 or arrived[seat] or 2 - seat not in stones:
            raise PositionError(tr("The game went on after it was won. Check the pawns, and whose turn it is."))
        return np.array([*stones, seat], np.int8)


class HexapawnProfile(BoardProfile[Hexapawn]):
    rules_class, style, sample_plies, lesson_seat, default_learners = Hexapawn, "chequered", 1, 1, ("matchbox",)
    blurb = Blurb(
        mark("Hexapawn"),
        mark("Race three pawns to the far row."),
        (
            mark("A pawn steps straight ahead onto a free square, or captures diagonally ahead."),
            mark("Reach the far row, or leave the other side without a move, to win."),
        ),
    )

    def sits_at_top(self, seat: int) -> bool:
        return seat == 1
