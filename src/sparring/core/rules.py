"""The game contract: what a game must say, and the defaults for what it may leave out."""

import contextlib
import math
import random
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.geometry import Geometry, Symmetry
from sparring.core.random import Stream, below, combine, mix, signed, unsigned
from sparring.jit.constant import Constant, is_ours
from sparring.util.errors import GameError
from sparring.util.language import tr

State = NDArray[Any]
Moves = NDArray[np.int64]
CHANCE = -1
OVER = -2
_SPARE_MOVES = 1024
_BYTE = 256
_PLIES_SAMPLED = 500

MOST_SEATS = 16


class Rules(Constant, ABC):
    """The rules of a game of perfect information, over a flat array of whole numbers.

    Annotated class attributes are the game's settings. A simple game writes only `start`, `turn`, `moves`,
    `play` and `score`. Methods that take a state are compiled, except those for front ends and text.
    """

    _may_run_uncompiled = True

    # The five methods

    @abstractmethod
    def start(self) -> State:
        """A new array that holds the opening position. Every state has its size and dtype."""

    @abstractmethod
    def turn(self, state: State) -> int:
        """The seat to move, `CHANCE` or `OVER`. Seats may move in any order."""

    @abstractmethod
    def moves(self, state: State, out: Moves) -> int:
        """Write the legal moves to `out` and return how many. A game that is not over has at least one."""

    @abstractmethod
    def play(self, state: State, move: int) -> None:
        """Make a legal move, in place. A move is whole, and its number means something to the game alone."""

    @abstractmethod
    def score(self, state: State, seat: int) -> float:
        """The seat's score so far. A move's reward is the change in it."""

    # Declared

    @property
    def name(self) -> str:
        """What users call the game."""
        return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", type(self).__name__).lower()

    @property
    def seats(self) -> int:
        """How many play, not counting chance. By default the setting `players`, or two."""
        return int(getattr(self, "players", 2))

    @property
    def seats_alike(self) -> bool:
        """Whether agents can swap seats, so that a match rotates them."""
        return True

    @property
    def max_moves(self) -> int:
        """The most legal moves in any position."""
        return 256

    @property
    def max_plies(self) -> int:
        """The most moves in a game, chance's included."""
        return 10_000

    @property
    def score_range(self) -> tuple[float, float]:
        """The lowest and highest score, which may be infinite. The default shares one point among the winners."""
        return 0.0, 1.0

    def seat_range(self, seat: int) -> tuple[float, float]:
        """The range of one seat's score, where that is narrower."""
        return self.score_range

    @property
    def small(self) -> bool:
        """Whether the whole game can be solved in a few seconds."""
        return False

    @property
    def bounds_checks(self) -> bool:
        """Whether the game's own compiled code raises at an index out of bounds, or at a division by zero."""
        return not is_ours(self)

    def fits(self, other: "Rules") -> bool:
        """Whether what was learned in this game holds in `other`."""
        return self == other

    def deepens(self, state: State) -> bool:
        """Whether the move to be made here counts towards a search's `depth`."""
        return self.turn(state) != CHANCE

    def estimate(self, state: State, seat: int) -> float:
        """A guess at the seat's final score in an unfinished game, for a search that stops short of the end."""
        return 1 / self.seats if self._shares_point else float(self.score(state, seat))

    def final_margin(self, state: State, seat: int) -> float:
        """In a finished game of two, by how much the seat has won, such as its lead in discs, or less than zero."""
        return float(self.score(state, seat) - self.score(state, 1 - seat))

    # Chance

    def odds(self, state: State, move: int) -> float:
        """How likely one of chance's moves is, in proportion to the others."""
        return 1.0

    # Keys and history

    @property
    def history_size(self) -> int:
        """How many entries at the end of a state hold its history: earlier keys and draw counters."""
        return 0

    def history_used(self, state: State) -> int:
        """How many entries of the history, from its start, are in use. Search copies no more."""
        return self.history_size

    def key(self, state: State) -> int:
        """64 bits that identify the position, without its history or the points already made."""
        key = unsigned(0)
        for index in range(self._size - self.history_size):
            # A product alone would lose the top bits of a wide entry.
            entry = mix(state[index]) if self._wide else unsigned(signed(state[index]))
            key += entry * unsigned(self._salts[index])
        return mix(key)

    # For learners

    @property
    def actions(self) -> int:
        """How many actions a policy chooses between."""
        return self.max_moves

    def action(self, state: State, move: int) -> int:
        """The move's fixed index, below `actions`. Moves may share one."""
        return move % self.actions

    @property
    def feature_ranges(self) -> tuple[int, ...]:
        """For each feature, how many values it can take: by default a cell's looks, or any other entry's byte."""
        cells, looks = self._cells_and_looks
        return (looks,) * cells + (_BYTE,) * (self._size - self.history_size - cells) + (self.seats,)

    def features(self, state: State, seat: int, out: NDArray[np.int64]) -> None:
        """Write the position, as `seat` sees it, to `out` as small whole numbers."""
        board = self._size - self.history_size
        for index in range(board):
            out[index] = np.int64(state[index]) & 255
        out[board] = seat

    @property
    def symmetries(self) -> tuple[Symmetry, ...]:
        """The game's symmetries, the identity first."""
        return (Symmetry(tuple(range(len(self.feature_ranges))), tuple(range(self.actions))),)

    # For front ends

    @property
    def geometry(self) -> Geometry | None:
        """The board. Without one, front ends show the position's text."""
        return None

    def cells(self, state: State) -> list[int]:
        """What stands on each cell of the geometry, as an index into its looks."""
        board = self.geometry
        return [int(kind) for kind in state[: board.rows * board.cols]] if board else []

    def seat_name(self, seat: int) -> str:
        """What people call a seat."""
        return f"seat {seat}"

    def remark(self, state: State) -> str:
        """What people should know beside the board, such as the count of pieces."""
        return ""

    @property
    def milestones(self) -> tuple[int, ...]:
        """Marks of how far a game got, ascending. Matches and training report how often each is reached."""
        return ()

    def milestone(self, state: State) -> int:
        """The highest of the milestones that this position has reached."""
        return 0

    @property
    def shortcuts(self) -> dict[str, str]:
        """Moves that one key press makes, by the key's name: `up`, `right`, `down`, `left` or a character."""
        return {}

    # Text

    def write_move(self, state: State, move: int) -> str:
        """A legal move's notation."""
        return str(move)

    def spellings(self, state: State, move: int) -> tuple[str, ...]:
        """Other ways to type a legal move. They may fit several moves."""
        return ()

    def why_illegal(self, state: State, text: str) -> str | None:
        """Why a move that fits no legal one is refused, or None if `text` is not a move at all."""
        moves = new_moves(self)[0]
        count = 0 if self.turn(state) == OVER else self.moves(state, moves)
        forms = {"0", "-0", *(_form(self.write_move(state, move)) for move in moves[:count].tolist())}
        return tr("the rules do not allow it here") if "0" in _form(text) and _form(text) in forms else None

    def write_position(self, state: State) -> str | None:
        """The position as text. With None, a position is written as the moves that led to it."""
        return None

    def read_position(self, text: str) -> State | None:
        """The state that `write_position` wrote, or None if the game has no position text.

        This must raise `PositionError` for any state that the rules cannot handle.
        """
        return None

    # Private: what the built-in games tune, and what kernels read

    @property
    def _derived(self) -> tuple[str, ...]:
        return "_opening", "_ranges"

    @property
    def _opening(self) -> State:
        return self.start()

    @property
    def _size(self) -> int:
        return len(self._opening)

    @property
    def _dtype(self) -> np.dtype[Any]:
        return self._opening.dtype

    @property
    def _shares_point(self) -> bool:
        return tuple(self.score_range) == (0, 1)

    @property
    def _ranges(self) -> NDArray[np.float64]:
        return np.array([self.seat_range(seat) for seat in range(min(self.seats, MOST_SEATS))], np.float64)

    @property
    def _wide(self) -> bool:
        return self._dtype.itemsize == 8

    @property
    def _salts(self) -> NDArray[np.uint64]:
        return np.array([combine(index, index) | 1 for index in range(self._size - self.history_size)], np.uint64)

    @property
    def _sudden(self) -> bool:
        """Whether one move can win out of the blue, so that looking for it pays."""
        return bool(np.isfinite(self._ranges).all())

    @property
    def _cells_and_looks(self) -> tuple[int, int]:
        """How many of the default features are cells that index the looks, and how many looks there are.

        None are if the game says otherwise, or if random games put something on a cell that has no look, such as -1.
        """
        if any(
            getattr(type(self), name) is not getattr(Rules, name) for name in ("features", "feature_ranges", "cells")
        ):
            return 0, 0
        with contextlib.suppress(Exception):  # The check, or play that meets it, reports a fault in the rules.
            if board := self.geometry:
                cells, looks = int(board.rows * board.cols), len(board.looks)
                fit = cells <= self._size - self.history_size and looks < _BYTE
                if fit and all(0 <= one[:cells].min() <= one[:cells].max() < looks for one in _random_states(self)):
                    return cells, looks
        return 0, 0

    def _observed_features(self, state: State, seat: int, out: NDArray[np.int64]) -> None:
        """The features for an observation, which has no entry for a cell without a look."""
        cells, looks = self._cells_and_looks
        for cell in range(cells):
            if not 0 <= signed(state[cell]) < looks:
                raise GameError("A cell holds a value that has no Look. Add one to the geometry, or define cells().")
        self.features(state, seat, out)

    @property
    def _derived_ranges(self) -> tuple[int, ...]:
        """Those of inputs that no sum over a few features at a time can stand in for, such as counts of threats."""
        return ()

    def _derive(self, features: NDArray[np.int64]) -> None:
        """Work those inputs out from the features, and write them after these."""

    @property
    def _tactic_range(self) -> int:
        """How many values `_tactics` gives a cell, or 0 if it gives none."""
        return 0

    def _tactics(self, state: State, seat: int, out: NDArray[np.int64]) -> None:
        """Write for each cell what the rules say of it, and a small network is slow to learn: say, its liberties."""

    def _final_features(self, state: State, seat: int, out: NDArray[np.int64]) -> None:
        """The features of a finished game, with each cell as if it held a piece of the seat that it counts for."""
        self.features(state, seat, out)

    @property
    def _ends_are_leaves(self) -> bool:
        """Whether the game's published perft counts take a game that ends early as one."""
        return False

    @property
    def _has_guide(self) -> bool:
        return type(self)._guided_move is not Rules._guided_move

    def _random_move(self, state: State, out: Moves, source: Stream) -> int:
        """Any legal move, with equal odds. A game may know a quicker way than listing them all."""
        return signed(out[below(source, list_moves(self, state, out))])

    def _moves_if_any(self, state: State, out: Moves) -> int:
        """As `moves`, but 0 once the game is over. A game may know both for the price of one."""
        return 0 if self.turn(state) == OVER else list_moves(self, state, out)

    def _guided_move(self, state: State, out: Moves, source: Stream) -> int:
        """A random move that avoids the plainest blunders."""
        return self._random_move(state, out, source)

    def _read_move(self, state: State, legal: list[int], text: str) -> list[int] | None:
        """The legal moves that typed text may mean, in a game whose notation is too rich for `spellings`."""
        return None

    @property
    def _shown_words(self) -> dict[str, str]:
        """Where players write moves otherwise than `write_move`: what they put for each cell's name, and each sign."""
        return {}

    def _shown_position(self, state: State) -> str | None:
        """The position as players write it, where that differs from `write_position`."""
        return None

    @property
    def _unwritten_move(self) -> str | None:
        """A move that players leave out of their lists where it is forced, such as a pass."""
        return None

    def _split_moves(self, text: str) -> list[str]:
        """A typed list of moves, one by one. Where commas part them, a move may have spaces."""
        return [word for word in text.split(", " if ", " in text else " ") if word]

    def _image(self, state: State, symmetry: Symmetry) -> State | None:
        """The state whose features are this one's under the symmetry, where that can be built."""
        if type(self).features is not Rules.features or self.history_size:
            return None
        return state[np.minimum(symmetry.features[: self._size], self._size - 1)]


def _form(text: str) -> str:
    """The shape of a move's text, which `b2-c13` shares with `a1-a2`."""
    return re.sub(r"\d+", "0", re.sub(r"[a-z]", "a", text.lower().replace(" ", "")))


def _random_states(rules: Rules) -> Iterator[State]:
    """Those of a few seeded games, played uncompiled. Each is valid until the next is asked for."""
    rng, moves, state = random.Random(0), new_moves(rules)[0], rules.start().copy()
    for _ in range(_PLIES_SAMPLED):
        yield state
        if rules.turn(state) == OVER:
            state = rules.start().copy()
        else:
            rules.play(state, int(moves[rng.randrange(list_moves(rules, state, moves))]))


def has_winners(rules: Rules) -> bool:
    """Whether the scores within one game compare. A slider's points and the evil's do not."""
    return rules.seats > 1 and (rules.seats_alike or all(map(math.isfinite, rules.score_range)))


def new_moves(rules: Rules, lists: int = 1) -> Moves:
    """Room for some lists of moves. Rules that list a few too many write into spare room, and are then caught."""
    spare = 1 + _SPARE_MOVES // rules.max_moves
    return np.zeros((lists + spare, rules.max_moves + 1), np.int64)[:lists]


def list_moves(rules: Rules, state: State, out: Moves) -> int:
    """Write the moves of an unfinished game to `out`, and return how many."""
    count = signed(rules.moves(state, out))
    if not 0 < count <= rules.max_moves:
        raise ValueError("moves() listed no moves, or more than max_moves")
    return count
