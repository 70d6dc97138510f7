"""Go for two to four colours: no suicide, positional superko, and area scoring once all have passed in turn."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from sparring.core.geometry import Geometry
from sparring.core.random import Stream, below, combine, signed
from sparring.core.rules import OVER, Moves, State
from sparring.games.board import EMPTY, MAX_PLAYERS, MAX_SIDE, BoardGame, check_players, discs, share
from sparring.games.go.count import GoCounter
from sparring.games.go.groups import (
    EDGE,
    SIDES,
    Board,
    Grid,
    capture,
    colours_reached,
    count_liberties,
    grid_of,
    is_eye,
    place,
    preview,
)
from sparring.games.go.handicap import handicap_cells, most_handicap
from sparring.util.errors import PositionError
from sparring.util.language import mark, tr
from sparring.util.settings import require
from sparring.util.units import write_number

TURN, PASSES, KEY, WINNERS, STONES = range(5)  # A state is these four entries, a `Board`, and the history.
ALLOWED, SUICIDE, REPEATS = range(3)
LETTERS = "abcdefghjklmnopqrst"


class Go(BoardGame):
    """Surround stones to capture them, and end with the most area."""

    size: int = 9
    players: int = 2
    komi: float | None = None
    handicap: int | None = None

    _sudden = False
    _tactic_range = 5

    def __post_init__(self) -> None:
        require("size", self.size, 2, MAX_SIDE)
        check_players(self.name, self.players)
        if self.komi is None:
            object.__setattr__(self, "komi", 0.0 if self.players > 2 else 0.5 if self.handicap else 7.5)
        require("komi", self.komi, -400, 400)
        require("handicap", self.handicap, 0, most_handicap(self.size))
        if self.handicap in (0, 1):  # A handicap of one is the first move, without komi.
            object.__setattr__(self, "handicap", None)

    def start(self) -> State:
        state = self._empty_board()
        for cell in handicap_cells(self.size, self.handicap or 0):
            state[KEY] ^= place(self.grid, self.board(state), cell, 1)
            state[TURN] = 1
        return state

    def _empty_board(self) -> State:
        state = np.zeros(STONES + 4 * (self.area + 1) + self.history_size, np.int64)
        board = self.board(state)
        board.stones[self.area], board.groups[:] = EDGE, self.area
        return state

    def resumed(self, state: State, seat: int) -> State:
        """The state with this seat to move, out of turn or after the last pass, as SGF and GTP allow."""
        if self.history(state)[0] == self.max_plies:
            raise PositionError(f"A game of this size ends after {self.max_plies:,} moves. Start another.")
        state = state.copy()
        if self.turn(state) != seat:
            state[TURN], state[PASSES], state[WINNERS] = seat, 0, 0
        return state

    def board(self, state: State) -> Board:
        span = self.area + 1
        parts = state[STONES:]
        return Board(parts[:span], parts[span : 2 * span], parts[2 * span : 3 * span], parts[3 * span : 4 * span])

    def history(self, state: State) -> State:
        """How many moves were made, then the key of the board before each."""
        return state[STONES + 4 * (self.area + 1) :]

    def next_seat(self, state: State) -> int:
        return signed(state[TURN])

    def turn(self, state: State) -> int:
        return OVER if state[WINNERS] else self.next_seat(state)

    def refusal(self, state: State, cell: int) -> int:
        """Why the seat to move cannot play on an empty cell, or `ALLOWED`."""
        stone, history = 1 + self.next_seat(state), self.history(state)
        has_liberty, change = preview(self.grid, self.board(state), cell, stone)
        if not has_liberty:
            return SUICIDE
        key, repeats = state[KEY] ^ change, 0
        for index in range(history[0]):
            repeats += history[1 + index] == key
        return REPEATS if repeats else ALLOWED

    def moves(self, state: State, out: Moves) -> int:
        count = 0
        for cell in range(self.area):
            if self.stone(state, cell) == EMPTY and self.refusal(state, cell) == ALLOWED:
                out[count] = cell
                count += 1
        out[count] = self.area  # To pass.
        return count + 1

    def _moves_uncompiled(self, state: State, out: Moves) -> int:
        """The same as `moves`, where a loop is slow. Only crowded cells and possible repeats are judged one by one."""
        board, near, history = self.board(state), self.grid.near[:, :SIDES], self.history(state)
        open_sides = board.stones[near] == EMPTY
        at_risk = ~open_sides & (board.stones[near] != EDGE) & (board.touches[board.groups[near]] <= SIDES)
        keys = state[KEY] ^ self.grid.keys[:, 1 + self.next_seat(state)]
        plain = (
            open_sides.any(axis=1) & ~at_risk.any(axis=1) & ~(keys[:, None] == history[1 : 1 + history[0]]).any(axis=1)
        )
        empty = np.flatnonzero(board.stones[: self.area] == EMPTY).tolist()
        cells = [cell for cell in empty if plain[cell] or self.refusal(state, cell) == ALLOWED]
        out[: len(cells) + 1] = [*cells, self.area]
        return len(cells) + 1

    def play(self, state: State, move: int) -> None:
        history = self.history(state)
        history[0] += 1
        history[history[0]] = state[KEY]
        if move < self.area:
            state[KEY] ^= place(self.grid, self.board(state), move, 1 + self.next_seat(state))
            state[KEY] ^= capture(self.grid, self.board(state), move)
        state[PASSES] = 0 if move < self.area else state[PASSES] + 1
        state[TURN] = (state[TURN] + 1) % self.players
        self.end_if_due(state)

    def end_if_due(self, state: State) -> None:
        if state[PASSES] == self.players or self.history(state)[0] == self.max_plies:
            points = self.points(state)
            most = points[0]
            for seat in range(self.players):
                most = max(most, points[seat])
            for seat in range(self.players):
                state[WINNERS] |= signed(points[seat] == most) << seat

    def points(self, state: State) -> NDArray[np.float64]:
        """Each seat's stones, and the empty cells that reach its colour alone. All but the first seat get komi."""
        reached, points = colours_reached(self.grid, self.board(state)), np.zeros(self.players)
        for seat in range(self.players):
            points[seat] = self.bonus if seat else 0.0
            for cell in range(self.area):
                points[seat] += reached[cell] == 2 << seat
        return points

    def score(self, state: State, seat: int) -> float:
        return share(signed(state[WINNERS]), seat)

    def estimate(self, state: State, seat: int) -> float:
        points, total = self.points(state), 0.0
        for one in range(self.players):
            total += math.exp((points[one] - points[seat]) / self.size)
        return 1 / total

    def _random_move(self, state: State, out: Moves, source: Stream) -> int:
        return self.draw_move(state, out, source, False)

    def _guided_move(self, state: State, out: Moves, source: Stream) -> int:
        """Never fill one's own eye, and pass only when nothing else is left."""
        return self.draw_move(state, out, source, True)

    def draw_move(self, state: State, out: Moves, source: Stream, guided: bool) -> int:
        """Try empty cells in random order, which is quicker than testing them all."""
        count, board = 0, self.board(state)
        for cell in range(self.area):
            out[count] = cell
            count += signed(board.stones[cell] == EMPTY)
        while count:
            pick = below(source, count if guided else count + 1)
            if pick == count:
                break
            cell = signed(out[pick])
            fills_eye = guided and is_eye(self.grid, board, cell, 1 + self.next_seat(state))
            if not fills_eye and self.refusal(state, cell) == ALLOWED:
                return cell
            count -= 1
            out[pick] = out[count]
        return self.area

    @property
    def bonus(self) -> float:
        return float(self.komi or 0)

    @property
    def grid(self) -> Grid:
        return grid_of(self.geometry)

    @property
    def max_moves(self) -> int:
        return self.area + 1

    @property
    def max_plies(self) -> int:
        return 10 * self.area + 100

    @property
    def history_size(self) -> int:
        return 1 + self.max_plies

    def history_used(self, state: State) -> int:
        return 1 + signed(self.history(state)[0])

    def key(self, state: State) -> int:
        return combine(state[KEY], state[TURN] + MAX_PLAYERS * state[PASSES])

    @property
    def feature_ranges(self) -> tuple[int, ...]:
        return (1 + self.players,) * self.area + (self.players, self.players + 1, 2)

    def features(self, state: State, seat: int, out: NDArray[np.int64]) -> None:
        """The board, then the passes in a row, then whether this seat gets komi."""
        self.board_features(state, seat, out)
        out[self.area + 1], out[self.area + 2] = state[PASSES], seat > 0 and self.bonus != 0

    def _tactics(self, state: State, seat: int, out: NDArray[np.int64]) -> None:
        count_liberties(self.grid, self.board(state), self._tactic_range - 1, out)

    def _final_features(self, state: State, seat: int, out: NDArray[np.int64]) -> None:
        self.features(state, seat, out)
        reached = colours_reached(self.grid, self.board(state))
        for later in range(self.players):
            for cell in range(self.area):
                out[cell] = 1 + later if reached[cell] == 2 << (seat + later) % self.players else out[cell]

    def stone(self, state: State, cell: int) -> int:
        return signed(state[STONES + cell])

    @property
    def colours(self) -> tuple[str, ...]:
        return (mark("Black"), mark("White"), mark("Red"), mark("Green"))[: self.players]

    @property
    def geometry(self) -> Geometry:
        return Geometry(self.size, self.size, discs(self.colours, "#d9ab5f"), letters=LETTERS)

    def remark(self, state: State) -> str:
        if state[WINNERS]:
            return self.counter(state).count(frozenset()).sums([*map(tr, self.colours)])
        due = self.bonus and (state[PASSES] or not self.history(state)[0])
        return tr("Komi {points}.", points=write_number(self.bonus, "g")) if due else ""

    def counter(self, state: State) -> GoCounter:
        return GoCounter(self.grid, self.board(state), (0.0, *[self.bonus] * (self.players - 1)))

    def why_illegal(self, state: State, text: str) -> str | None:
        cell = self.geometry.cell(text)
        if cell is None or self.stone(state, cell):
            return tr("there is no column i in Go") if re.fullmatch(r"i\d+", text) else super().why_illegal(state, text)
        if self.refusal(state, cell) == SUICIDE:
            return tr("that is suicide")
        return tr("it would repeat an earlier board (ko)")

    def notes(self, state: State) -> dict[str, object]:
        seen = ",".join(f"{key:x}" for key in self.history(state)[1 : self.history_used(state)].tolist())
        return {key: value for key, value in (("passes", state[PASSES]), ("seen", seen)) if value}

    def set_up(self, stones: list[int], seat: int | None, notes: dict[str, str]) -> State:
        state, passes, seen = self._empty_board(), notes.pop("passes", "0"), notes.pop("seen", "")
        board, keys = self.board(state), seen.split(",") if seen else []
        for cell, stone in enumerate(stones):
            state[KEY] ^= place(self.grid, board, cell, stone) if stone else 0
        for cell, stone in enumerate(stones):
            if stone and not board.touches[board.groups[cell]]:
                raise PositionError(
                    tr("The group at {cell} has no liberty. Take it off the board.", cell=self.geometry.name(cell))
                )
        if passes not in map(str, range(self.players + 1)):
            raise PositionError(
                tr(
                    "passes={passes} is impossible. Give a number from 0 to {players}.",
                    passes=passes,
                    players=self.players,
                )
            )
        if len(keys) > self.max_plies or not all(re.fullmatch("[0-7]?[0-9a-f]{1,15}", key) for key in keys):
            raise PositionError(tr("The list after seen= is damaged. Copy the position again, or leave the list out."))
        state[TURN], state[PASSES] = seat or 0, int(passes)
        self.history(state)[: 1 + len(keys)] = len(keys), *(int(key, 16) for key in keys)
        self.end_if_due(state)
        return state
