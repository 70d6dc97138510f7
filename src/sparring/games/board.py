"""What games of stones on a grid share: features, symmetries and text. Their own modules hold only the rules."""

import re
from abc import abstractmethod
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from sparring.core.geometry import Geometry, Look, Permutation, Symmetry
from sparring.core.random import signed
from sparring.core.rules import Rules, State
from sparring.games.profile import Profile
from sparring.jit.intrinsics import bit_count
from sparring.util.errors import PositionError, SettingError
from sparring.util.language import advice, tr
from sparring.util.text_input import latin

EMPTY = 0
MAX_PLAYERS = 4
MAX_SIDE = 19
DISC = "\u25cf"
_COLOURS = {
    "Black": "#111111",
    "White": "#ffffff",
    "Red": "#d62839",
    "Yellow": "#ffd21f",
    "Green": "#12a150",
    "Blue": "#2470e0",
}


def discs(names: tuple[str, ...], background: str, label: str = DISC) -> tuple[Look, ...]:
    """An empty cell, then a piece of each named colour."""
    return Look("", "", background), *(Look(label, _COLOURS[name], background, name[0]) for name in names)


def check_players(game: str, players: int) -> None:
    if not 2 <= players <= MAX_PLAYERS:
        typed = tr(
            "{game} is for 2 to {most} players, not {players}. Give players=2, 3 or 4.",
            game=game,
            most=MAX_PLAYERS,
            players=players,
        )
        raise SettingError(advice(typed, page=tr("players={count} is out of range. Give 2, 3 or 4.", count=players)))


def share(winners: int, seat: int) -> float:
    """The seat's part of the one point, where `winners` has a bit for each seat that shares it."""
    return 1 / bit_count(winners) if winners >> seat & 1 else 0.0


class BoardGame(Rules):
    """A cell is empty, or holds the stone `1 + seat`. Unless a game says otherwise, a move is a cell."""

    @property
    @abstractmethod
    def geometry(self) -> Geometry:
        """The board."""

    @property
    @abstractmethod
    def colours(self) -> tuple[str, ...]:
        """The name of each kind of stone. Their initials mark them in a position's text."""

    @abstractmethod
    def next_seat(self, state: State) -> int:
        """Whose turn it is, or would be if the game were not over."""

    @abstractmethod
    def set_up(self, stones: list[int], seat: int | None, notes: dict[str, str]) -> State:
        """The state with these stones and, if one is given, this seat to move. It pops the notes that it knows."""

    def stone(self, state: State, cell: int) -> int:
        return signed(state[cell])

    def notes(self, state: State) -> dict[str, object]:
        """What a position's text needs besides the stones and the turn."""
        return {}

    @property
    def area(self) -> int:
        return self.geometry.rows * self.geometry.cols

    @property
    def max_moves(self) -> int:
        return self.area

    @property
    def max_plies(self) -> int:
        return self.area

    # For learners

    @property
    def kinds(self) -> int:
        return len(self.colours)

    @property
    def feature_ranges(self) -> tuple[int, ...]:
        return (1 + self.kinds,) * self.area + (self.seats,)

    def features(self, state: State, seat: int, out: NDArray[np.int64]) -> None:
        self.board_features(state, seat, out)

    def board_features(self, state: State, seat: int, out: NDArray[np.int64]) -> None:
        """Each cell as empty, mine, the next seat's and so on; then how many seats after mine is the one to move."""
        for cell in range(self.area):
            stone = self.stone(state, cell)
            turned = stone - seat + (self.seats if stone <= seat else 0)
            out[cell] = turned if (stone > EMPTY) & (stone <= self.seats) else stone
        out[self.area] = (self.next_seat(state) - seat) % self.seats

    @property
    def symmetries(self) -> tuple[Symmetry, ...]:
        return tuple(self.symmetry_of(cells) for cells in self.geometry.symmetries())

    def symmetry_of(self, cells: Permutation) -> Symmetry:
        return Symmetry.of_cells(cells, len(self.feature_ranges), self.actions)

    @property
    def mirror(self) -> Permutation:
        """The cells with left and right swapped."""
        cols = self.geometry.cols
        return tuple(cell + cols - 1 - 2 * (cell % cols) for cell in range(self.area))

    def _image(self, state: State, symmetry: Symmetry) -> State:
        stones = self.cells(state)
        return self.set_up([stones[cell] for cell in symmetry.features[: self.area]], self.next_seat(state), {})

    # Text

    def cells(self, state: State) -> list[int]:
        return [self.stone(state, cell) for cell in range(self.area)]

    def seat_name(self, seat: int) -> str:
        return self.colours[seat]

    @cached_property
    def _names(self) -> tuple[str, ...]:
        return tuple(map(self.geometry.name, range(self.area)))

    def write_move(self, state: State, move: int) -> str:
        return self._names[move] if move < self.area else "pass"

    def spellings(self, state: State, move: int) -> tuple[str, ...]:
        return () if move < self.area else ("p", "\u043f\u0430\u0441")

    def why_illegal(self, state: State, text: str) -> str | None:
        return tr("there is no passing in this game") if text == "pass" else self.geometry.why_not_empty(text)

    @property
    def writes_turn(self) -> bool:
        """Whether a position's text must say who is to move, because the stones do not."""
        return True

    @property
    def marks(self) -> str:
        return "." + "".join(name[0].lower() for name in self.colours)

    def write_position(self, state: State) -> str:
        marks, cols = "".join(self.marks[stone] for stone in self.cells(state)), self.geometry.cols
        rows = "/".join(marks[start : start + cols] for start in range(0, self.area, cols))
        turn = f":{self.marks[1 + self.next_seat(state)]}" if self.writes_turn else ""
        return " ".join([rows + turn, *(f"{key}={value}" for key, value in self.notes(state).items())])

    def read_position(self, text: str) -> State:
        words = latin(text).split()
        notes = {key: value for key, equals, value in (word.partition("=") for word in words) if equals}
        rows, colon, turn = "".join(word for word in words if "=" not in word).partition(":")
        board, seats = self.geometry, self.marks[1 : 1 + self.seats]
        if not re.fullmatch(f"(?:[{self.marks}]{{{board.cols}}}/?){{{board.rows}}}", rows):
            raise PositionError(
                tr(
                    "A position of {game} is {rows} rows of {cols} marks from the top, each a dot or one of {marks}. "
                    "Write it like {example}, or list its moves.",
                    game=self.name,
                    rows=board.rows,
                    cols=board.cols,
                    marks=", ".join(self.marks[1:]),
                    example=self.write_position(self.start()),
                )
            )
        if colon and turn not in list(seats):
            raise PositionError(
                tr(
                    "{turn!r} is nobody's mark. After the colon, give one of {marks}.",
                    turn=turn,
                    marks=", ".join(seats),
                )
            )
        stones = [self.marks.index(mark) for mark in rows.replace("/", "")]
        state = self.set_up(stones, seats.index(turn) if colon else None, notes)
        if notes:
            raise PositionError(
                tr("A position of {game} has no {key}=. Leave it out.", game=self.name, key=next(iter(notes)))
            )
        return state


B = TypeVar("B", bound=BoardGame)


class BoardProfile(Profile[B]):
    def piece_name(self, look: int) -> str | None:
        return tr(self.rules.colours[look - 1]) if look <= len(self.rules.colours) else None

    def seat_pieces(self) -> list[int]:
        return [1 + seat for seat in range(self.game.seats)]
