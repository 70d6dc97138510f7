"""2584 and 2048: slide the tiles, merge them, and a new one drops."""

import dataclasses
import math
import re
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from sparring.core.geometry import Symmetry
from sparring.core.random import combine, unsigned
from sparring.core.rules import CHANCE, OVER, Moves, Rules, State
from sparring.games.tiles import notation
from sparring.games.tiles.board import TileBoard
from sparring.games.tiles.layout import (
    CHOICE,
    DIRECTIONS,
    DROPS,
    MAX_RANK,
    MAX_SIDE,
    OPENING_DROPS,
    PENDING,
    POINTS,
    RANK_STEP,
    SLIDES,
)
from sparring.util.language import mark, tr

SLIDER, EVIL = 0, 1
_STUCK = {
    "up": mark("nothing can slide up"),
    "right": mark("nothing can slide right"),
    "down": mark("nothing can slide down"),
    "left": mark("nothing can slide left"),
}


class Tiles(TileBoard):
    """What both games share."""

    @property
    def without_evil(self) -> "Tiles":
        """The same game with chance as the placer. Tuned kernels are compiled for it, and told the placer."""
        return dataclasses.replace(self, evil="off")

    def start(self) -> State:
        state = np.zeros(self.area + 3, np.int64)
        state[DROPS] = OPENING_DROPS
        return state

    def turn(self, state: State) -> int:
        if state[DROPS]:
            evil_chooses = self.sighted if state[PENDING] else self.blind
            return EVIL if evil_chooses else CHANCE
        for direction in range(SLIDES):
            if self.can_slide(state, direction):
                return SLIDER
        return OVER

    def moves(self, state: State, out: Moves) -> int:
        count = 0
        if not state[DROPS]:
            for direction in range(SLIDES):
                if self.can_slide(state, direction):
                    out[count] = direction
                    count += 1
            return count
        pending = state[PENDING]
        if self.sighted and not pending:
            out[0], out[1] = CHOICE + self.drops[0], CHOICE + self.drops[1]
            return 2
        for cell in range(self.area):
            if state[cell]:
                continue
            if self.blind and not pending:
                out[count] = CHOICE + 1 + cell
                count += 1
                continue
            for rank in self.drops:
                if not pending or pending == (1 + cell if self.blind else rank):
                    out[count] = rank * RANK_STEP + cell
                    count += 1
        return count

    def play(self, state: State, move: int) -> None:
        if move < SLIDES:
            self.slide(state, move)
            state[DROPS] = 1
        elif move >= CHOICE:
            state[PENDING] = move - CHOICE
        else:
            state[move % RANK_STEP] = move // RANK_STEP
            state[PENDING] = 0
            state[DROPS] -= 1

    def score(self, state: State, seat: int) -> float:
        return float(state[POINTS] if seat == SLIDER else -state[POINTS])

    def odds(self, state: State, move: int) -> float:
        rank = move - CHOICE if move >= CHOICE else move // RANK_STEP
        return self.common_share if rank == self.drops[0] else 1 - self.common_share

    def merges(self, one: int, other: int) -> bool:
        """Whether two tiles merge. Nothing merges past the highest rank."""
        if one == 0 or other == 0 or max(one, other) == MAX_RANK:
            return False
        return (abs(one - other) == 1 or one == other == 1) if self.fibonacci else one == other

    def can_slide(self, state: State, direction: int) -> bool:
        for line in range(MAX_SIDE):
            for place in range(1, MAX_SIDE):
                cell = self.lines[direction, line, place]
                if cell >= 0 and state[cell]:
                    ahead = state[self.lines[direction, line, place - 1]]
                    if ahead == 0 or self.merges(ahead, state[cell]):
                        return True
        return False

    def slide(self, state: State, direction: int) -> None:
        for line in range(MAX_SIDE):
            filled = 0
            open_rank = 0  # The last tile laid down, unless a merge made it.
            for place in range(MAX_SIDE):
                cell = self.lines[direction, line, place]
                if cell < 0 or state[cell] == 0:
                    continue
                rank, state[cell] = state[cell], 0
                if self.merges(open_rank, rank):
                    made = max(open_rank, rank) + 1
                    state[self.lines[direction, line, filled - 1]] = made
                    state[POINTS] += self.values[made]
                    open_rank = 0
                else:
                    state[self.lines[direction, line, filled]] = open_rank = rank
                    filled += 1

    def deepens(self, state: State) -> bool:
        return not state[DROPS]

    @property
    def milestones(self) -> tuple[int, ...]:
        return tuple(self.values[1:].tolist())

    def milestone(self, state: State) -> int:
        return int(self.values[state[: self.area].max()])

    @property
    def seats(self) -> int:
        return 1 if self.evil == "off" else 2

    @property
    def seats_alike(self) -> bool:
        return False

    @property
    def max_moves(self) -> int:
        return 2 * self.area

    @property
    def max_plies(self) -> int:
        # Each drop adds to the board's total, and takes at most three plies with its slide.
        return 3 * self.area * int(self.values[MAX_RANK])

    @property
    def score_range(self) -> tuple[float, float]:
        return 0.0 if self.evil == "off" else -math.inf, math.inf

    def seat_range(self, seat: int) -> tuple[float, float]:
        return (0.0, math.inf) if seat == SLIDER else (-math.inf, 0.0)

    @property
    def small(self) -> bool:
        return self.area <= 6

    def fits(self, other: Rules) -> bool:
        return isinstance(other, Tiles) and other.without_evil == self.without_evil

    def key(self, state: State) -> int:
        key = unsigned(state[DROPS] * CHOICE + state[PENDING])
        for row in range(self.rows):
            packed = 0
            for col in range(self.cols):
                packed = packed * (MAX_RANK + 1) + state[row * self.cols + col]
            key = combine(key, packed)
        return key

    @property
    def actions(self) -> int:
        return SLIDES if self.evil == "off" else SLIDES + self.area

    def action(self, state: State, move: int) -> int:
        if move < SLIDES:
            return move
        return SLIDES + (move - CHOICE - 1 if move >= CHOICE else move % RANK_STEP)

    @property
    def feature_ranges(self) -> tuple[int, ...]:
        """Each cell's rank, the drops to come, the tile that the evil was shown, and the cells that it chose."""
        return (MAX_RANK + 1,) * self.area + (OPENING_DROPS + 1, self.drops[1] + 1) + (2,) * self.area

    def features(self, state: State, seat: int, out: NDArray[np.int64]) -> None:
        for cell in range(self.area):
            out[cell] = state[cell]
            out[self.area + 2 + cell] = self.blind and state[PENDING] == 1 + cell
        out[self.area] = state[DROPS]
        out[self.area + 1] = state[PENDING] if self.sighted else 0

    @property
    def symmetries(self) -> tuple[Symmetry, ...]:
        heading = [int(line[0] - line[1]) for line in self.lines[:, 0]]
        found = []
        for cells in self.geometry.symmetries():
            slides = [heading.index(cells[line[0]] - cells[line[1]]) for line in self.lines[:, 0]]
            features = (*cells, self.area, self.area + 1, *(self.area + 2 + cell for cell in cells))
            found.append(Symmetry(features, (*slides, *(SLIDES + cell for cell in cells))[: self.actions]))
        return tuple(found)

    def seat_name(self, seat: int) -> str:
        return mark("slider") if seat == SLIDER else mark("evil")

    @property
    def shortcuts(self) -> dict[str, str]:
        return {direction: direction for direction in DIRECTIONS}

    def write_move(self, state: State, move: int) -> str:
        if move < SLIDES:
            return DIRECTIONS[move]
        if move < CHOICE:
            return f"{self.values[move // RANK_STEP]}@{self.geometry.name(move % RANK_STEP)}"
        return self.geometry.name(move - CHOICE - 1) if self.blind else str(self.values[move - CHOICE])

    def spellings(self, state: State, move: int) -> tuple[str, ...]:
        if move < SLIDES:
            return (DIRECTIONS[move][0],)
        return (self.geometry.name(move % RANK_STEP),) if move < CHOICE else ()

    def why_illegal(self, state: State, text: str) -> str | None:
        slide = next((name for name in DIRECTIONS if text in (name, name[0])), None)
        if slide:
            return tr("a tile must be placed first") if state[DROPS] else tr(_STUCK[slide])
        drop = re.fullmatch(r"(?:\d+@)?([a-z]\d{1,2})|\d+", text)
        if not drop:
            return None
        if not state[DROPS]:
            return tr("it is the slider's turn")
        if drop[1] and ((cell := self.geometry.cell(drop[1])) is None or state[cell]):
            return self.geometry.why_not_empty(drop[1])
        return tr("that cannot be placed now")

    def write_position(self, state: State) -> str:
        return notation.write(self, state)

    def read_position(self, text: str) -> State:
        return notation.read(self, text)


class Game2048(Tiles):
    """Slide and merge equal tiles."""

    name = "2048"


class Game2584(Tiles):
    """Slide and merge neighbouring Fibonacci numbers."""

    spawn: Literal["hard", "classic"] = "hard"

    name = "2584"
    fibonacci = True

    @property
    def drops(self) -> tuple[int, int]:
        return (1, 3) if self.spawn == "hard" else (1, 2)

    @property
    def common_share(self) -> float:
        return 0.75 if self.spawn == "hard" else 0.9
