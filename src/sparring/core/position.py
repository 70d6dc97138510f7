"""Games, positions and moves as Python programs see them. They run the rules uncompiled."""

from __future__ import annotations

import dataclasses
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sparring.core import drawing
from sparring.core.observation import Bits, observation, width_of
from sparring.core.rules import CHANCE, OVER, Rules, State, new_moves
from sparring.core.steps import action_of, used_size
from sparring.jit.constant import settings_of
from sparring.util.errors import AmbiguousMoveError, GameError, IllegalMoveError, MalformedMoveError, PositionError
from sparring.util.language import advice, tr
from sparring.util.settings import join_name, require
from sparring.util.text_input import latin, tidy
from sparring.util.user_code import run_file

_START = "start"
_MOVES_LISTED = 12
_MOVE_ERRORS = MalformedMoveError, IllegalMoveError, AmbiguousMoveError
# What stands between the cells of a move: a1-a2, a2:b3, a2xb3.
_JOINS = re.compile(r"(?<=\d)[-:,>x]+(?=[a-z]\d)|(?<=[a-z])[-:,](?=\d)|[.!]+$")
_BETWEEN_NUMBERS = re.compile(r"(?<=\d) (?=\d)")
_SCORE_SHEET = re.compile(r"1\. ?\w[^/]*")  # 1. c3-d4 b6-a5 2. d4-c5, and not a board's rows.
_MOVE_NUMBER = re.compile(r"(?<!\S)\d+\.+ ?")
_WORDS = re.compile(r"\w+|\W")
_HISTORY = re.compile(r"( \w+=\S*)+$")


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class Move:
    """A move of some position. `str(move)` is its notation, and the move equals that text."""

    _code: int
    _text: str
    _game: Game
    _state: State

    @property
    def action(self) -> int:
        """Its index in a mask or a policy. Moves may share one."""
        if self._game.rules.turn(self._state) == CHANCE:
            raise PositionError(f"{self} is a move of chance, which has no action. Ask only for a seat's moves.")
        return int(action_of(self._game.rules, self._state, self._code))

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
    """A game with its settings, which its `rules` hold. `str(game)` is a name that `sparring.game` reads back."""

    rules: Rules
    _named: str | None = dataclasses.field(default=None, compare=False)  # How the user reached it, such as a path.
    _file: Path | None = dataclasses.field(default=None, compare=False)

    @property
    def name(self) -> str:
        """The game's name, without settings."""
        return self.rules.name

    @property
    def settings(self) -> dict[str, object]:
        """Every setting, by name."""
        return settings_of(self.rules)

    @property
    def seats(self) -> int:
        """How many agents play, not counting chance."""
        return self.rules.seats

    def start(self) -> Position:
        """The opening position."""
        state = self.rules.start().copy()
        return Position(self, state, _START if self.rules.write_position(state) is None else None)

    def parse(self, text: str) -> Position:
        """The position that `text` describes: as `str(position)` writes it, or as the moves that lead to it."""
        text, refusal = tidy(text), None
        words = self.rules._split_moves(re.sub(f"^{_START} ", "", text) if text != _START else "")
        if text.partition(" ")[0] != _START:
            try:
                if (state := self.rules.read_position(text)) is not None:
                    return Position(self, state, None)
            except PositionError as error:
                refusal = error
        position = self.start()
        if text in position.moves():  # It may be one move with a space in it.
            return position.play(text)
        if _SCORE_SHEET.fullmatch(text) and words[0] not in position.moves():
            words, refusal = self.rules._split_moves(_MOVE_NUMBER.sub("", text)), None
        for count, word in enumerate(words):
            try:
                for move in position._with_left_out(word):
                    position = position.play(move)
            except _MOVE_ERRORS as error:
                if refusal and not count:
                    raise refusal from None
                raise PositionError(
                    tr(
                        "Read as the moves that lead to it, this fails at move {number}. {error}",
                        number=count + 1,
                        error=error,
                    )
                ) from None
        if refusal and not words:
            raise refusal
        return position

    def _shown(self, move: Move | str) -> str:
        """A move, or a cell's name, as players write it. Programs and files get `str(move)`."""
        words = self.rules._shown_words
        return _WORDS.sub(lambda found: words.get(found[0], found[0]), str(move))

    def __reduce__(self) -> tuple[object, ...]:
        if self._file is None:
            return Game, (self.rules, self._named)
        return _from_file, (self._file, type(self.rules).__name__, self.settings, self._named)

    def __str__(self) -> str:
        rules = self.rules
        # A default of None stands for one that follows from the other settings.
        changed = {
            field.name: value
            for field in dataclasses.fields(rules)
            if (value := getattr(rules, field.name)) != field.default
            and (field.default is not None or dataclasses.replace(rules, **{field.name: None}) != rules)
        }
        return join_name(self._named or self.name, changed)

    def __repr__(self) -> str:
        return f"<Game {self}>"


def _from_file(path: Path, kind: str, settings: dict[str, object], named: str) -> Game:
    return Game(getattr(run_file(path, GameError), kind)(**settings), named, path)


class Position:
    """An immutable position. Get one from `Game.start`, `Game.parse` or `play`."""

    __slots__ = ("_game", "_legal", "_path", "_seen", "_state", "_turn")

    def __init__(self, game: Game, state: State, path: str | None) -> None:
        state.flags.writeable = False
        self._game, self._state, self._path = game, state, path
        self._turn = int(game.rules.turn(state))
        self._legal: tuple[Move, ...] | None = None
        self._seen: tuple[Bits, NDArray[np.bool_]] | None = None

    @classmethod
    def _observed(cls, game: Game, state: State, turn: int, seen: tuple[Bits, NDArray[np.bool_]]) -> Position:
        """With the turn, the observation and the mask that a kernel has worked out. The state is read-only."""
        self = object.__new__(cls)
        self._game, self._state, self._turn, self._seen = game, state, turn, seen
        self._path = self._legal = None
        return self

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
        rules = self._game.rules
        return tuple(float(rules.score(self._state, seat)) for seat in range(rules.seats))

    def moves(self) -> list[Move]:
        """The legal moves, always in the same order."""
        if self._legal is None:
            rules = self._game.rules
            codes = new_moves(rules)[0]
            count = 0 if self.over else getattr(rules, "_moves_uncompiled", rules.moves)(self._state, codes)
            self._legal = tuple(map(self._move_of, codes[:count].tolist()))
        return list(self._legal)

    def observation(self, seat: int | None = None) -> Bits:
        """Zeros and ones, as the environments give them: for the seat to move, or for seat 0 if none is."""
        if self._seen and seat is None:
            return self._seen[0].copy()
        require("seat", seat, 0, self._game.seats - 1)
        return observation(self._game.rules, self._state, max(self._turn, 0) if seat is None else seat)

    def mask(self) -> NDArray[np.bool_]:
        """Whether each action is legal. None is unless a seat is to move."""
        if self._seen:
            return self._seen[1].copy()
        rules = self._game.rules
        mask = np.zeros(width_of(rules), np.bool_)
        mask[[action_of(rules, self._state, move._code) for move in self.moves() if self._turn != CHANCE]] = True
        return mask

    def chances(self) -> list[float]:
        """On chance's turn, the probability of each of `moves()`."""
        if self._turn != CHANCE:
            raise PositionError(tr("It is not chance's turn. Ask for chances only when turn is sparring.CHANCE."))
        odds = [float(self._game.rules.odds(self._state, move._code)) for move in self.moves()]
        total = sum(odds)
        return [share / total for share in odds]

    def move(self, text: Move | str) -> Move:
        """The legal move that `text` names."""
        legal = self.moves()
        if isinstance(text, Move) and text in legal:
            return text
        rules, typed = self._game.rules, tidy(str(text))
        fitting = self._fitting(typed)
        typed = latin(_squeezed(_BETWEEN_NUMBERS.sub("-", typed) if rules._shown_words else typed))
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            raise AmbiguousMoveError(
                tr("{text!r} fits more than one move. Choose from: {moves}.", text=typed, moves=self._listed(fitting))
            )
        remedy = tr("Choose from: {moves}.", moves=self._listed(legal)) if legal else tr("Start a new game.")
        reason = rules.why_illegal(self._state, typed)
        if reason is None and self.over and self._game.start()._fitting(typed):
            reason = ""
        if reason is None:
            values = {"text": str(text), "game": self._game.name, "remedy": remedy}
            named = tr("{text!r} is not a move in {game}. {remedy}", **values)
            raise MalformedMoveError(advice(named, page=tr("{text!r} is not a move in this game. {remedy}", **values)))
        if legal and all(len(str(move)) > 4 and self._game._shown(move) in reason for move in legal):
            remedy = ""  # The reason names them already.
        if self.over:
            reason = tr("the game is over")
        refusal = tr("Cannot play {move}: {reason}.", move=typed, reason=reason)
        raise IllegalMoveError(f"{refusal} {remedy}".strip())

    def _fitting(self, typed: str) -> list[Move]:
        """The moves that the text may mean, by the strictest reading that finds any."""
        legal, rules = self.moves(), self._game.rules
        if (codes := rules._read_move(self._state, [move._code for move in legal], typed)) is not None:
            return [move for move in legal if move._code in codes]
        for form in (_one_word, _loosened):
            wanted = form(typed)
            if found := [move for move in legal if form(move._text) == wanted]:
                return found
        loose = _loosened(typed)
        return [move for move in legal if loose in map(_loosened, rules.spellings(self._state, move._code))]

    def play(self, move: Move | str) -> Position:
        """The position after a move, which may be given as text."""
        move = self.move(move)
        state = self._state.copy()
        self._game.rules.play(state, move._code)
        return Position(self._game, state, self._path and f"{self._path} {_one_word(move._text)}")

    def _with_left_out(self, written: str) -> list[str]:
        """A move of a player's list, after any forced one that the list leaves out, such as a pass."""
        unwritten = self._game.rules._unwritten_move
        forced = unwritten and self.moves() == [unwritten] and not self._fitting(tidy(written))
        return [str(unwritten), written] if forced else [written]

    def _move_of(self, code: int) -> Move:
        """The move with this number, which a kernel has found to be legal."""
        return Move(int(code), self._game.rules.write_move(self._state, int(code)), self._game, self._state)

    def _without_history(self) -> str:
        return self._path or _HISTORY.sub("", str(self))

    def _shown(self, *, history: bool = False) -> str:
        """The position as players write it, which `Game.parse` reads too. Programs and files get `str(position)`."""
        text = self._game.rules._shown_position(self._state) or str(self)
        return text if history or self._path else _HISTORY.sub("", text)

    def _listed(self, moves: list[Move]) -> str:
        shown = ", ".join(map(self._game._shown, moves[:_MOVES_LISTED]))
        return tr("{moves} and more", moves=shown) if len(moves) > _MOVES_LISTED else shown

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[Game, bytes]:
        return self._game, self._state[: used_size(self._game.rules, self._state)].tobytes()

    def __reduce__(self) -> tuple[object, ...]:
        return Position, (self._game, self._state, self._path)

    def __str__(self) -> str:
        text = self._path or self._game.rules.write_position(self._state)
        # Compiled code does not keep the moves that led here, which are all the text that some games have.
        return f"state {' '.join(map(str, self._state.tolist()))}" if text is None else str(text)

    def __repr__(self) -> str:
        return f"<Position {self._game} {self}>"

    def _repr_svg_(self) -> str:
        rules = self._game.rules
        return drawing.svg(rules.geometry, rules.cells(self._state), self._shown(history=True))


def _squeezed(text: str) -> str:
    return re.sub("[ _]", "", text)


def _one_word(text: str) -> str:
    """A move as it stands in a list of moves."""
    return "_".join(text.split())


def _loosened(text: str) -> str:
    return _JOINS.sub("", latin(_squeezed(text)))
