"""The game contract: what a game must say, and the defaults for what it may leave out."""

import re
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sparring.core.constant import Constant
from sparring.core.geometry import Geometry, Symmetry
from sparring.core.randomness import combine, unsigned

State = NDArray[Any]
Moves = NDArray[np.int64]

CHANCE = -1
OVER = -2


class Rules(Constant, ABC):
    """The rules of a game of perfect information, over a flat array of whole numbers.

    Annotated class attributes are the game's settings. A simple game writes only `start`, `turn`, `moves`,
    `play` and `score`. Methods that take a state are compiled, except those for front ends and text.
    """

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
        """How many play, not counting chance."""
        return 2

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
    def size(self) -> int:
        """The length of a state."""
        return len(self.start())

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of a state's entries."""
        return self.start().dtype

    def fits(self, other: "Rules") -> bool:
        """Whether what was learned in this game holds in `other`."""
        return self == other

    def deepens(self, state: State) -> bool:
        """Whether the move to be made here counts towards a search's `depth`."""
        return self.turn(state) != CHANCE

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
        for index in range(self.size - self.history_size):
            key = combine(key, state[index])
        return key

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
        """For each feature, how many values it can take."""
        return (256,) * (self.size - self.history_size) + (self.seats,)

    def features(self, state: State, seat: int, out: NDArray[np.int64]) -> None:
        """Write the position, as `seat` sees it, to `out` as small whole numbers."""
        board = self.size - self.history_size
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
        return "the rules do not allow it here" if re.fullmatch(r"-?\d+", text) else None

    def write_position(self, state: State) -> str | None:
        """The position as text. With None, a position is written as the moves that led to it."""
        return None

    def read_position(self, text: str) -> State | None:
        """The state that `write_position` wrote, or None if the game has no position text.

        Compiled code checks no bounds, so this must raise `PositionError` for any state the rules cannot handle.
        """
        return None


def copy_state(rules: Rules, source: State, target: State) -> None:
    """Copy a state, leaving out the unused part of its history."""
    for index in range(rules.size - rules.history_size + rules.history_used(source)):
        target[index] = source[index]
