"""Games, positions and moves as Python programs see them. They run the rules uncompiled."""

from __future__ import annotations

import dataclasses
import unicodedata
from dataclasses import dataclass

import numpy as np

from sparring.core import drawing
from sparring.core.constant import settings_of
from sparring.core.errors import AmbiguousMoveError, IllegalMoveError, MalformedMoveError, PositionError
from sparring.core.rules import CHANCE, OVER, Rules, State
from sparring.core.settings import join_name

_START = "start"
_MOVES_LISTED = 12


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class Move:
    """A move of some position. `str(move)` is its notation, and the move equals that text."""

    _code: int
    _text: str

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Move):
            return self._code == other._code and self._text == other._text
        return self._text == other

    def __hash__(self) -> int:
        return hash(self._text)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Move {self}>"


@dataclass(frozen=True, repr=False)
class Game:
    """A game with its settings. `str(game)` is a name that `sparring.game` reads back."""

    _rules: Rules

    @property
    def name(self) -> str:
        """The game's name, without settings."""
        return self._rules.name

    @property
    def settings(self) -> dict[str, object]:
        """Every setting, by name."""
        return settings_of(self._rules)

    @property
    def seats(self) -> int:
        """How many agents play, not counting chance."""
        return self._rules.seats

    def start(self) -> Position:
        """The opening position."""
        state = self._rules.start()
        return Position(self, state, _START if self._rules.write_position(state) is None else None)

    def parse(self, text: str) -> Position:
        """The position that `text` describes, as `str(position)` writes it."""
        text = _tidy(text)
        state = self._rules.read_position(text)
        if state is not None:
            return Position(self, state, None)
        position = self.start()
        try:
            for move in text.removeprefix(_START).split():
                position = position.play(move)
        except (MalformedMoveError, IllegalMoveError, AmbiguousMoveError) as error:
            raise PositionError(f"A position of {self.name} is the moves that lead to it. {error}") from None
        return position

    def __str__(self) -> str:
        defaults = {field.name: field.default for field in dataclasses.fields(self._rules)}
        return join_name(self.name, {key: value for key, value in self.settings.items() if value != defaults[key]})

    def __repr__(self) -> str:
        return f"<Game {self}>"


class Position:
    """An immutable position. Get one from `Game.start`, `Game.parse` or `play`."""

    __slots__ = ("_game", "_legal", "_path", "_state", "_turn")

    def __init__(self, game: Game, state: State, path: str | None) -> None:
        state.flags.writeable = False
        self._game, self._state, self._path = game, state, path
        self._turn = int(game._rules.turn(state))
        self._legal: tuple[Move, ...] | None = None

    @property
    def game(self) -> Game:
        """The game that this is a position of."""
        return self._game

    @property
    def turn(self) -> int:
        """The seat to move, from 0, or `CHANCE`, or `OVER`."""
        return self._turn

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return self._turn == OVER

    @property
    def scores(self) -> tuple[float, ...]:
        """Each seat's score so far."""
        rules = self._game._rules
        return tuple(float(rules.score(self._state, seat)) for seat in range(rules.seats))

    def moves(self) -> list[Move]:
        """The legal moves, always in the same order."""
        if self._legal is None:
            rules = self._game._rules
            codes = np.zeros(rules.max_moves + 1, np.int64)
            count = 0 if self.over else rules.moves(self._state, codes)
            self._legal = tuple(Move(code, rules.write_move(self._state, code)) for code in codes[:count].tolist())
        return list(self._legal)

    def chances(self) -> list[float]:
        """On chance's turn, the probability of each of `moves()`."""
        if self._turn != CHANCE:
            raise PositionError("It is not chance's turn. Ask for chances only when turn is sparring.CHANCE.")
        odds = [float(self._game._rules.odds(self._state, move._code)) for move in self.moves()]
        total = sum(odds)
        return [share / total for share in odds]

    def move(self, text: Move | str) -> Move:
        """The legal move that `text` names."""
        legal = self.moves()
        if isinstance(text, Move) and text in legal:
            return text
        rules, typed = self._game._rules, _tidy(str(text)).lower().replace(" ", "")
        fitting = [move for move in legal if move._text.lower().replace(" ", "") == typed]
        fitting = fitting or [move for move in legal if typed in rules.spellings(self._state, move._code)]
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            raise AmbiguousMoveError(f"{typed!r} fits more than one move. Choose from: {_list(fitting)}.")
        remedy = f"Choose from: {_list(legal)}." if legal else "Start a new game."
        reason = rules.why_illegal(self._state, typed)
        if reason is None:
            raise MalformedMoveError(f"{str(text)!r} is not a move in {self._game.name}. {remedy}")
        raise IllegalMoveError(f"Cannot play {typed}: {'the game is over' if self.over else reason}. {remedy}")

    def play(self, move: Move | str) -> Position:
        """The position after a move, which may be given as text."""
        move = self.move(move)
        state = self._state.copy()
        self._game._rules.play(state, move._code)
        return Position(self._game, state, self._path and f"{self._path} {move}")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[Game, bytes]:
        rules = self._game._rules
        return self._game, self._state[: rules.size - rules.history_size + rules.history_used(self._state)].tobytes()

    def __reduce__(self) -> tuple[object, ...]:
        return Position, (self._game, self._state, self._path)

    def __str__(self) -> str:
        return self._path or str(self._game._rules.write_position(self._state))

    def __repr__(self) -> str:
        return f"<Position {self._game} {self}>"

    def _repr_svg_(self) -> str:
        rules = self._game._rules
        return drawing.svg(rules.geometry, rules.cells(self._state), str(self))


def _tidy(text: str) -> str:
    """Text without byte-order marks, odd spaces or full-width characters."""
    return " ".join(unicodedata.normalize("NFKC", str(text)).replace("\ufeff", "").split())


def _list(moves: list[Move]) -> str:
    return ", ".join(map(str, moves[:_MOVES_LISTED])) + (" and more" if len(moves) > _MOVES_LISTED else "")
