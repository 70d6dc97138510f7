"""Draughts under the game contract."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from sparring.core.geometry import Geometry, Look
from sparring.core.random import Stream, below, combine, signed
from sparring.core.rules import OVER, Moves, Rules, State
from sparring.games.draughts import draws, notation, refusals
from sparring.games.draughts.fen import by_colour
from sparring.games.draughts.moves import (
    MAX_MOVES,
    Board,
    after,
    can_move,
    capturers,
    legal_moves,
    moves_of,
    origin_of,
    target_of,
)
from sparring.games.draughts.naming import Naming, naming_of, stored_naming
from sparring.games.draughts.state import (
    CLOCK,
    COLOUR,
    TRAIL,
    board_in,
    is_drawn,
    new_state,
    opening,
    put,
    read_state,
    write_state,
)
from sparring.games.draughts.variants import BLACK, COLOURS, Name, Variant
from sparring.jit.intrinsics import bit_count
from sparring.util.language import mark, tr

_LIGHT, _DARK = "#f0d9b5", "#b58863"
_MAN, _KING = "\u25cf", "\u265b"
_LOOKS = (
    Look("", "", _DARK),
    Look(_MAN, "#ffffff", _DARK, "w"),
    Look(_MAN, "#111111", _DARK, "b"),
    Look(_KING, "#ffffff", _DARK, "W"),
    Look(_KING, "#111111", _DARK, "B"),
    Look(" ", "", _LIGHT),
)
_TRIES = 3
_BLOCKED = mark("White has no move."), mark("Black has no move.")
_WIPED_OUT = mark("White has no pieces left."), mark("Black has no pieces left.")


class Draughts(Rules):
    """Capture or block all the other side's pieces."""

    variant: Name = "russian"
    huffing: bool = False

    max_moves = MAX_MOVES
    _sudden = False

    @property
    def laws(self) -> Variant:
        return Variant(self.variant, self.huffing)

    @property
    def max_plies(self) -> int:
        """Each man makes at most one step for each rank but its own, and is captured once."""
        return 2 * self.laws.squares.men * self.laws.squares.size * self.laws.king_plies

    def fits(self, other: Rules) -> bool:
        """Brazilian and pool differ so little from Russian that what was learned in one holds in the others."""
        alike = {"brazilian": "russian", "pool": "russian"}
        return isinstance(other, Draughts) and len({alike.get(one.variant, one.variant) for one in (self, other)}) == 1

    def start(self) -> State:
        return new_state(self.laws, opening(self.laws, self.laws.first))

    def turn(self, state: State) -> int:
        if not can_move(self.laws, board_in(state)) or is_drawn(self.laws, state):
            return OVER
        return signed(state[COLOUR]) ^ self.laws.first

    def moves(self, state: State, out: Moves) -> int:
        return legal_moves(self.laws, board_in(state), out)

    def play(self, state: State, move: int) -> None:
        board = board_in(state)
        reached = after(self.laws, board, move)
        clock = draws.clock_after(self.laws, signed(state[CLOCK]), board, move, reached)
        put(state, reached, clock)
        if draws.king_plies(clock):
            state[TRAIL + draws.king_plies(clock) - 1] = draws.trail_entry(move)

    def score(self, state: State, seat: int) -> float:
        if can_move(self.laws, board_in(state)):
            return 0.5 if is_drawn(self.laws, state) else 0.0
        stuck = signed(state[COLOUR]) ^ self.laws.first == seat
        return 1.0 if stuck == self.laws.giveaway else 0.0

    def estimate(self, state: State, seat: int) -> float:
        """By material alone."""
        board = board_in(state)
        lead = material(self.laws, board) * (1 if board.colour ^ self.laws.first == seat else -1)
        return 1 / (1 + math.exp(-lead / 2))

    @property
    def history_size(self) -> int:
        return 1 + self.laws.king_plies

    def history_used(self, state: State) -> int:
        return 1 + draws.king_plies(signed(state[CLOCK]))

    def key(self, state: State) -> int:
        board = board_in(state)
        return combine(combine(board.mine | board.colour << self.laws.squares.bits, board.theirs), board.kings)

    def _moves_if_any(self, state: State, out: Moves) -> int:
        return 0 if is_drawn(self.laws, state) else legal_moves(self.laws, board_in(state), out)

    def _guided_move(self, state: State, out: Moves, source: Stream) -> int:
        return safe_move(self.laws, board_in(state), out, source)

    # For learners. Each seat sees the board from its own side.

    @property
    def _cell_of(self) -> NDArray[np.int64]:
        """Each square's cell in the geometry."""
        squares = self.laws.squares
        ranks, files = np.array([squares.places.get(square, (0, 0)) for square in range(squares.bits)]).T
        return np.array((squares.size - 1 - ranks) * squares.size + files)

    @property
    def _area(self) -> int:
        return self.laws.squares.size**2

    def _seen_by(self, colour: int, square: int) -> int:
        return signed(self._cell_of[self.laws.squares.bits - 1 - square if colour == BLACK else square])

    @property
    def feature_ranges(self) -> tuple[int, ...]:
        return (*(5 if cell in self._cell_of else 1 for cell in range(self._area)), 2)

    def features(self, state: State, seat: int, out: NDArray[np.int64]) -> None:
        board, colour = board_in(state), seat ^ self.laws.first
        own, other = (board.mine, board.theirs) if colour == board.colour else (board.theirs, board.mine)
        for cell in range(self._area):
            out[cell] = 0
        for square in self.laws.squares.numbered:
            out[self._seen_by(colour, square)] = _kind(own, other, board.kings, square)
        out[self._area] = colour ^ board.colour

    @property
    def actions(self) -> int:
        return 2 * self._area

    def action(self, state: State, move: int) -> int:
        """The target, and the quarter that the piece comes from. Only captures can share an action."""
        colour, size = signed(state[COLOUR]), self.laws.squares.size
        origin, target = self._seen_by(colour, origin_of(move)), self._seen_by(colour, target_of(move))
        return 4 * (target // 2) + 2 * (origin < target) + (origin % size < target % size)

    # For people

    @property
    def naming(self) -> Naming:
        return naming_of(self.laws)

    @property
    def geometry(self) -> Geometry:
        squares = self.laws.squares
        numbers = {self._cell_of[square]: number for square, number in squares.numbers.items()}
        numbered = tuple(numbers.get(cell, 0) for cell in range(self._area))
        return Geometry(squares.size, squares.size, _LOOKS, numbers=numbered if self.naming.numeric else ())

    @property
    def _shown_words(self) -> dict[str, str]:
        numbers = {self.laws.squares.names[square]: name for square, name in self.naming.names.items()}
        return numbers | {":": self.naming.capture} if self.naming.numeric else {}

    def _shown_position(self, state: State) -> str:
        return write_state(state, self.naming)

    def seat_name(self, seat: int) -> str:
        return COLOURS[seat ^ self.laws.first]

    def cells(self, state: State) -> list[int]:
        board, kinds = board_in(state), [len(_LOOKS) - 1] * self._area
        for square in self.laws.squares.numbered:
            kinds[self._cell_of[square]] = _kind(*by_colour(board), board.kings, square)
        return kinds

    def remark(self, state: State) -> str:
        board = board_in(state)
        if not can_move(self.laws, board):
            return tr((_BLOCKED if board.mine else _WIPED_OUT)[board.colour])
        if is_drawn(self.laws, state):
            return draws.why_drawn(self.laws, int(state[CLOCK]), board)
        if capturers(self.laws, board):
            return tr("Capture, or be huffed.") if self.huffing else tr("A capture is compulsory.")
        return ""

    def write_move(self, state: State, move: int) -> str:
        return notation.write_move(self.laws, board_in(state), move, stored_naming(self.laws))

    def _read_move(self, state: State, legal: list[int], text: str) -> list[int]:
        names = notation.names_in(text)
        return notation.fitting(self.laws, board_in(state), legal, names) if names else []

    def why_illegal(self, state: State, text: str) -> str | None:
        if re.fullmatch(r"[a-h][1-8]|[0-9]{1,2}", text):
            return refusals.why_not_whole(self.laws, board_in(state), text)
        if not (names := notation.names_in(text)):
            return tr("there is no passing in draughts") if text == "pass" else None
        board = board_in(state)
        return refusals.why_illegal(self.laws, board, moves_of(self.laws, board), names)

    def write_position(self, state: State) -> str:
        return write_state(state, stored_naming(self.laws))

    def read_position(self, text: str) -> State:
        return read_state(self.laws, text)


def variant_of(rules: Rules) -> Variant:
    """Those of a game that is known to be draughts."""
    assert isinstance(rules, Draughts)
    return rules.laws


def material(variant: Variant, board: Board) -> float:
    """The mover's lead, in men."""
    kings = bit_count(board.mine & board.kings) - bit_count(board.theirs & board.kings)
    lead = bit_count(board.mine) - bit_count(board.theirs) + (variant.king_worth - 1) * kings
    return -lead if variant.giveaway else lead


def safe_move(variant: Variant, board: Board, out: Moves, source: Stream) -> int:
    """A random move, drawn again a few times if it offers a capture."""
    count, move = legal_moves(variant, board, out), 0
    for _ in range(_TRIES):
        move = signed(out[below(source, count)])
        if variant.giveaway or not capturers(variant, after(variant, board, move)):
            break
    return move


def _kind(one: int, other: int, kings: int, square: int) -> int:
    return (one >> square & 1) + 2 * (other >> square & 1) + 2 * (kings >> square & 1)
