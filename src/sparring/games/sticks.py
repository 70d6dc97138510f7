"""Sticks: take a few from the pile in turn. Whoever takes the last one wins, or in misere play loses."""

import math
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sparring.arena.outside.bridge import Bridge, action_text
from sparring.core.geometry import Geometry, Look
from sparring.core.position import Move, Position
from sparring.core.random import signed
from sparring.core.rules import OVER, Moves, Rules, State
from sparring.games.board import check_players
from sparring.games.profile import HUBS, Blurb, Profile
from sparring.util.errors import PositionError
from sparring.util.language import mark, tr, trn
from sparring.util.settings import require

LEFT, TURN = 0, 1
MAX_PILE = 1000
_MOST_FOR_MATCHBOXES = 25
STICKS_A_ROW, MOST_DRAWN = 25, 250


class Sticks(Rules):
    """Take a stick or two, and try to take the last."""

    pile: int = 11
    take: int = 2
    players: int = 2
    misere: bool = False

    small = True

    def __post_init__(self) -> None:
        require("pile", self.pile, 1, MAX_PILE)
        require("take", self.take, 1, MAX_PILE)
        check_players(self.name, self.players)

    def start(self) -> State:
        return np.array([self.pile, 0], np.int16)

    def turn(self, state: State) -> int:
        return signed(state[TURN]) if state[LEFT] else OVER

    def moves(self, state: State, out: Moves) -> int:
        count = min(self.take, signed(state[LEFT]))
        for index in range(count):
            out[index] = 1 + index
        return count

    def play(self, state: State, move: int) -> None:
        state[LEFT] -= move
        state[TURN] = (state[TURN] + 1) % self.players

    def score(self, state: State, seat: int) -> float:
        if state[LEFT]:
            return 0.0
        took_last = (seat + 1) % self.players == state[TURN]
        if self.misere:
            return 0.0 if took_last else 1 / (self.players - 1)
        return 1.0 if took_last else 0.0

    @property
    def max_moves(self) -> int:
        return min(self.take, self.pile)

    @property
    def max_plies(self) -> int:
        return self.pile

    def action(self, state: State, move: int) -> int:
        return move - 1

    @property
    def feature_ranges(self) -> tuple[int, ...]:
        return self.pile + 1, self.players

    def features(self, state: State, seat: int, out: NDArray[np.int64]) -> None:
        """The sticks left, and how many seats after this one is the one to move."""
        out[0], out[1] = state[LEFT], (state[TURN] - seat) % self.players

    @property
    def geometry(self) -> Geometry | None:
        if self.pile > MOST_DRAWN:
            return None
        rows, cols = math.ceil(self.pile / STICKS_A_ROW), min(self.pile, STICKS_A_ROW)
        looks = Look(""), Look("\u2503", "#9a5b22", plain="|")
        return Geometry(rows, cols, looks, a1=None, letters="", holes=tuple(range(self.pile, rows * cols)))

    def cells(self, state: State) -> list[int]:
        board = self.geometry
        return [int(cell < state[LEFT]) for cell in range(board.rows * board.cols if board else 0)]

    def seat_name(self, seat: int) -> str:
        return (mark("First"), mark("Second"), mark("Third"), mark("Fourth"))[seat]

    def remark(self, state: State) -> str:
        return trn("{count} left.", "{count} left.", int(state[LEFT])) if state[LEFT] else ""

    def why_illegal(self, state: State, text: str) -> str | None:
        if not re.fullmatch(r"-?[0-9]{1,9}", text):
            return None
        if not 1 <= int(text) <= self.take:
            return tr("a move takes from 1 to {most}", most=self.take)
        return trn("only {count} left", "only {count} left", int(state[LEFT]))

    def write_position(self, state: State) -> str:
        return f"{state[LEFT]}:{state[TURN]}"

    def read_position(self, text: str) -> State:
        found = re.fullmatch(r"([0-9]{1,9})(?: ?: ?([0-9]))?", text)
        if not found:
            raise PositionError(
                tr("A position of sticks is the sticks left, then the seat to move. Write it like 7:1.")
            )
        left, seat = int(found[1]), int(found[2] or 0)
        if left > self.pile:
            raise PositionError(
                tr(
                    "The pile starts with only {pile} sticks. For more, play sticks:pile={left}.",
                    pile=self.pile,
                    left=left,
                )
            )
        if seat >= self.players:
            raise PositionError(
                tr("There is no seat {seat}. Give one from 0 to {last}.", seat=seat, last=self.players - 1)
            )
        return np.array([left, seat], np.int16)


class SticksProfile(Profile[Sticks]):
    rules_class, featured, style, sample_plies, lesson_seat = Sticks, 6, "pile", 2, 0
    in_openspiel = "sticks for two where a move may take the whole pile"
    blurb = Blurb(
        mark("Sticks"),
        mark("Take a stick or two. Get the last one."),
        (
            mark("Take turns to take one or two sticks. Whoever takes the last one wins."),
            mark("The settings change the pile and how many you may take, or make the last stick lose."),
        ),
    )
    labels = {"pile": mark("Sticks in the pile"), "take": mark("Most to take"), "misere": mark("The last stick loses")}

    @property
    def robots(self) -> Sequence[str]:
        return HUBS

    @property
    def default_learners(self) -> tuple[str]:
        return ("matchbox" if self.rules.pile <= _MOST_FOR_MATCHBOXES else "q-table",)

    def openspiel(self) -> Bridge | None:
        if self.rules.players > 2 or self.rules.take < self.rules.pile:
            return None
        piles = {"pile_sizes": f"{self.rules.pile};0", "is_misere": self.rules.misere}
        return Bridge("nim", lambda state, action: re.findall(r"\d+", action_text(state, action))[1], **piles)

    def piece_name(self, look: int) -> str:
        return tr("stick")

    def gesture(self, position: Position, move: Move) -> dict[str, list[list[int]]]:
        return {"paths": [[int(position._state[LEFT]) - move._code]] if self.rules.geometry else []}
