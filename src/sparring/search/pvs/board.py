"""The two things that the search is specialised on: a board, which makes moves, and an evaluator.

`SearchBoard` plays any two-seat `Rules` without chance. A game may bring a faster subclass. Methods that take a frame
are compiled, and the frame stands for the position that the search has at that level.
"""

import math
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Position
from sparring.core.random import combine, signed, unsigned
from sparring.core.rules import CHANCE, OVER, Moves, Rules, list_moves
from sparring.core.steps import copy_state, full_key, mover, new_states, play_into
from sparring.jit.constant import Constant
from sparring.search.pvs.scores import UNKNOWN, WIN, clamped
from sparring.search.pvs.stack import FRAME_FIELDS, LEVELS, PROGRESS, Search
from sparring.search.pvs.tt import TAG, Entries

_TAGS = 4093  # A prime, so that moves which are multiples of a power of two get different tags.
_REPLIES = 1 << 16
_SPARE_MOVES = 1024


class SearchBoard(Constant):
    """With a `unit`, a finished game scores so much for each point of its margin. Without, it is won, drawn or lost."""

    unit: float = 0.0

    alternates = False  # Whether a seat never moves twice running.
    fields: ClassVar[tuple[str, ...]] = ("seat",)  # Its own whole numbers in each frame.
    history_size = 2 * (TAG + 1) + 2 * _REPLIES

    def new_arrays(self, rules: Any, tablebase: Any) -> Any:
        """What becomes `search.board`: here the state at each level."""
        return new_states(rules, LEVELS)

    def book_key(self, position: Position) -> tuple[int, ...]:
        """Whole numbers of 63 bits that tell a position from all others in an opening book."""
        return (full_key(position.game.rules, position._state) >> 1,)

    def exact_seconds(self, position: Position) -> float:
        """About how long an exact search takes to settle the result. A board that has one gives `plies_left` too."""
        return math.inf

    def set_root(self, rules: Any, search: Search, frame: np.void) -> None:
        """Put `search.root` in the first frame."""
        copy_state(rules, search.root, search.board[0])
        frame["seat"], frame["forcing"] = mover(rules, search.root), 0

    def make(self, rules: Any, search: Search, frame: np.void, move: int, below: np.void) -> None:
        """Put the position after a move in the next frame."""
        play_into(rules, search.board[unsigned(frame["level"])], move, search.board[unsigned(below["level"])])
        below["seat"] = mover(rules, search.board[unsigned(below["level"])])
        below["again"] = below["seat"] == frame["seat"]
        if below["seat"] == CHANCE:
            raise ValueError("turn() returned CHANCE, and this search knows no chance")
        below["forcing"] = below["seat"] == OVER
        if below["forcing"]:
            below["seat"] = 1 - frame["seat"]

    def copy(self, rules: Any, search: Search, frame: np.void, below: np.void) -> None:
        copy_state(rules, search.board[unsigned(frame["level"])], search.board[unsigned(below["level"])])
        below["seat"], below["forcing"] = frame["seat"], 0

    def key(self, rules: Any, search: Search, frame: np.void) -> int:
        """63 bits. Where points are made on the way, they count, since a score is that of the whole game."""
        state = search.board[unsigned(frame["level"])]
        key = full_key(rules, state)
        if not rules._shares_point:
            key = combine(key, int(1024 * (rules.score(state, 0) - rules.score(state, 1))))
        return signed(key >> unsigned(1))

    def outcome(self, rules: Any, search: Search, frame: np.void) -> int:
        """The score, or a bound outside the window, if it needs no search. Else `UNKNOWN`, with `forcing` set."""
        if not frame["forcing"]:  # Here that marks a finished game.
            return UNKNOWN
        state, seat = search.board[unsigned(frame["level"])], signed(frame["seat"])
        lead = rules.score(state, seat) - rules.score(state, 1 - seat)
        if self.unit:
            return clamped(self.unit * rules.final_margin(state, seat))
        return 0 if lead == 0 else WIN - signed(frame["ply"]) if lead > 0 else signed(frame["ply"]) - WIN

    def list_moves(self, rules: Any, search: Search, frame: np.void, out: Moves) -> int:
        return list_moves(rules, search.board[unsigned(frame["level"])], out)

    def plies_left(self, frame: np.void) -> int:
        """The most that the game can last, which only an exact search asks."""
        return 0

    def in_tablebase(self, search: Search, frame: np.void) -> bool:
        return False

    def tablebase_score(self, rules: Any, search: Search, frame: np.void) -> int:
        return 0

    def threatened(self, rules: Any, frame: np.void) -> bool:
        """Whether the other side would have a forcing move, so that the evaluation is not to be trusted."""
        return False

    def idle_plies(self, frame: np.void) -> int:
        """How many have passed without progress, towards a draw."""
        return 0

    def tag(self, move: int) -> int:
        """What the transposition table keeps of a move: from 1 to `TAG`."""
        return 1 + move % _TAGS

    def priority(self, rules: Any, frame: np.void, move: int) -> int:
        """What a move is worth in the ordering before its history is added."""
        return 0

    def history_slots(self, search: Search, frame: np.void, move: int) -> tuple[int, int, int]:
        """Where a move's history is: by seat, as a countermove, and as a follow-up to the seat's last move."""
        tag, last = self.tag(move), self.tag(signed(frame["last_move"]))
        earlier = self.tag(signed(search.frames[unsigned(max(frame["level"] - 1, 0))]["last_move"]))
        own = 2 * tag + signed(frame["seat"])
        reply, follow_up = (own + 1237 * last) % _REPLIES, (own + 1237 * earlier) % _REPLIES
        return own, 2 * (TAG + 1) + reply, 2 * (TAG + 1) + _REPLIES + follow_up


class Evaluator(Constant):
    """Values positions at the horizon. This base has no values: with it, the search is exact and prunes nothing."""

    exact = True

    def new_arrays(self, weights: Any) -> Any:
        """What becomes one thread's `search.evaluation`."""
        return weights

    def refresh(self, search: Search) -> None:
        """Forget what was summed before this search, since the weights may have changed."""

    def evaluate(self, rules: Any, board: Any, search: Search, frame: np.void) -> int:
        return 0

    def record(self, rules: Any, board: Any, search: Search, frame: np.void, sample: np.void) -> None:
        """Write what a learner needs of the position."""


class Setup(NamedTuple):
    """All that makes the search one game's engine. Threads share its arrays."""

    rules: Rules
    board: SearchBoard
    evaluator: Evaluator
    weights: Any
    margins: NDArray[np.int64]
    tablebase: Any = None

    def new_search(self, entries: Entries) -> Search:
        frames = np.zeros(LEVELS, [(name, np.int64) for name in (*self.board.fields, *FRAME_FIELDS)])
        frames["level"], room = np.arange(LEVELS), LEVELS * (self.rules.max_moves + 1) + _SPARE_MOVES
        lists = np.zeros(room, np.int64), np.zeros(room, np.int32), np.zeros(self.board.history_size, np.int16)
        own = self.board.new_arrays(self.rules, self.tablebase), self.evaluator.new_arrays(self.weights)
        return Search(np.zeros(1, PROGRESS), frames, self.rules.start().copy(), *lists, entries, self.margins, *own)
