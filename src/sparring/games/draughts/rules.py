"""Draughts under the game contract."""

import math
import re

import numpy as np
from numpy.typing import NDArray

from sparring.core.geometry import Geometry, Look
from sparring.core.language import mark, tr
from sparring.core.randomness import Stream, below, combine, signed
from sparring.core.rules import OVER, Moves, Rules, State
from sparring.core.vectors import bit_count
from sparring.games.draughts import draws, notation, refusals
from sparring.games.draughts.fen import by_colour
from sparring.games.draughts.moves import (
    MAX_MOVES,
    Board,
    after,
    can_move,
    capturers,
    legal_moves,
    origin_of,
    removed_by,
    target_of,
)
from sparring.games.draughts.naming import ALGEBRAIC, NUMERIC, Naming, naming_of
from sparring.games.draughts.squares import BITS, NAMES, NUMBERED, NUMBERS, PLACES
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

_SIDE, _CELLS = 8, 64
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
_RANK_OF, _FILE_OF = np.array([PLACES.get(square, (0, 0)) for square in range(BITS)]).T.copy()
_CELL_OF = (_SIDE - 1 - _RANK_OF) * _SIDE + _FILE_OF
_MOST_IRREVERSIBLE = 24 * 8  # Each man makes at most seven steps, and is captured once.
_TRIES = 3
_BLOCKED = mark("White has no move."), mark("Black has no move.")
_WIPED_OUT = mark("White has no pieces left."), mark("Black has no pieces left.")


class Draughts(Rules):
    """Capture or block all the other side's pieces."""

    variant: Name = "russian"
    huffing: bool = False

    max_moves, actions = MAX_MOVES, 2 * _CELLS
    _sudden = False

    @property
    def laws(self) -> Variant:
        return Variant(self.variant, self.huffing)

    @property
    def max_plies(self) -> int:
        return _MOST_IRREVERSIBLE * self.laws.king_plies

    def fits(self, other: Rules) -> bool:
        """Brazilian and pool differ so little from Russian that what was learned in one holds in the others."""
        alike = {"brazilian": "russian", "pool": "russian"}
        return isinstance(other, Draughts) and len({alike.get(one.variant, one.variant) for one in (self, other)}) == 1

    def start(self) -> State:
        return new_state(self.laws, opening(self.laws.first))

    def turn(self, state: State) -> int:
        if not can_move(self.laws, board_in(state)) or is_drawn(self.laws, state):
            return OVER
        return signed(state[COLOUR]) ^ self.laws.first

    def moves(self, state: State, out: Moves) -> int:
        return legal_moves(self.laws, board_in(state), out)

    def play(self, state: State, move: int) -> None:
        board = board_in(state)
        reached = after(board, move)
        clock = draws.tick(self.laws, signed(state[CLOCK]), board, move, reached)
        put(state, reached, clock)
        if draws.king_plies(clock):
            state[TRAIL + draws.king_plies(clock) - 1] = draws.footprint(move)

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
        return combine(combine(board.mine | board.colour << BITS, board.theirs), board.kings)

    def _guided_move(self, state: State, out: Moves, source: Stream) -> int:
        return safe_move(self.laws, board_in(state), out, source)

    # For learners. Each seat sees the board from its own side.

    @property
    def feature_ranges(self) -> tuple[int, ...]:
        return (*(5 if cell in _CELL_OF else 1 for cell in range(_CELLS)), 2)

    def features(self, state: State, seat: int, out: NDArray[np.int64]) -> None:
        board, colour = board_in(state), seat ^ self.laws.first
        own, other = (board.mine, board.theirs) if colour == board.colour else (board.theirs, board.mine)
        for cell in range(_CELLS):
            out[cell] = 0
        for square in NUMBERED:
            out[_seen_by(colour, square)] = _kind(own, other, board.kings, square)
        out[_CELLS] = colour ^ board.colour

    def action(self, state: State, move: int) -> int:
        """The target, and the quarter that the piece comes from. Only captures can share an action."""
        colour = signed(state[COLOUR])
        origin, target = _seen_by(colour, origin_of(move)), _seen_by(colour, target_of(move))
        return 4 * (target // 2) + 2 * (origin < target) + (origin % _SIDE < target % _SIDE)

    # For people

    @property
    def naming(self) -> Naming:
        return naming_of(self.laws)

    @property
    def geometry(self) -> Geometry:
        numbers = {_CELL_OF[square]: number for square, number in NUMBERS.items()}
        numbered = tuple(numbers.get(cell, 0) for cell in range(_CELLS))
        return Geometry(_SIDE, _SIDE, _LOOKS, numbers=numbered if self.naming is NUMERIC else ())

    @property
    def _shown_words(self) -> dict[str, str]:
        squares = {NAMES[square]: name for square, name in NUMERIC.names.items()}
        return squares | {ALGEBRAIC.capture: NUMERIC.capture} if self.naming is NUMERIC else {}

    def _shown_position(self, state: State) -> str:
        return write_state(state, self.naming)

    def seat_name(self, seat: int) -> str:
        return COLOURS[seat ^ self.laws.first]

    def cells(self, state: State) -> list[int]:
        board, kinds = board_in(state), [len(_LOOKS) - 1] * _CELLS
        for square in NUMBERED:
            kinds[_CELL_OF[square]] = _kind(*by_colour(board), board.kings, square)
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

    def _sits_opposite(self, seat: int) -> bool:
        return seat ^ self.laws.first == BLACK

    def _narrate(self, state: State, move: int) -> str:
        huffed = removed_by(move) & ~board_in(state).theirs
        return tr("the piece on {square} is huffed", square=self.naming.listed(huffed)) if huffed else ""

    def write_move(self, state: State, move: int) -> str:
        return notation.write_move(self.laws, board_in(state), move, ALGEBRAIC)

    def _read_move(self, state: State, legal: list[int], text: str) -> list[int]:
        names = notation.names_in(text)
        return notation.fitting(self.laws, board_in(state), legal, names) if names else []

    def why_illegal(self, state: State, text: str) -> str | None:
        if re.fullmatch(r"[a-h][1-8]|[0-9]{1,2}", text):
            return refusals.why_not_whole(board_in(state), text)
        if not (names := notation.names_in(text)):
            return tr("there is no passing in draughts") if text == "pass" else None
        board = board_in(state)
        return refusals.why_illegal(self.laws, board, moves_of(self.laws, board), names)

    def write_position(self, state: State) -> str:
        return write_state(state, ALGEBRAIC)

    def read_position(self, text: str) -> State:
        return read_state(self.laws, text)


def laws_of(rules: Rules) -> Variant:
    """Those of a game that is known to be draughts."""
    assert isinstance(rules, Draughts)
    return rules.laws


def moves_of(variant: Variant, board: Board) -> list[int]:
    """The legal moves, for plain Python."""
    out = np.empty(MAX_MOVES + 1, np.int64)
    return list(out[: legal_moves(variant, board, out)].tolist())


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
        if variant.giveaway or not capturers(variant, after(board, move)):
            break
    return move


def _kind(one: int, other: int, kings: int, square: int) -> int:
    return (one >> square & 1) + 2 * (other >> square & 1) + 2 * (kings >> square & 1)


def _seen_by(colour: int, square: int) -> int:
    return signed(_CELL_OF[BITS - 1 - square if colour == BLACK else square])
