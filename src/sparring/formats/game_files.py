"""What the formats of files of games have in common. Those of one family, such as PDN, are in its folder."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.position import Game, Move, Position
from sparring.core.random import unsigned
from sparring.formats.kinds import Kind
from sparring.util.language import tr
from sparring.util.text_file import TextFile
from sparring.util.text_input import latin

Steps = list[tuple[Position, Move]]
Trace = NDArray[np.uint64]
RESULTS = {1.0: "1-0", 0.5: "1/2-1/2", 0.0: "0-1"}  # By the first seat's share.
LINE_PLIES, VARIATION_DEPTH, LISTED_GAMES = 1000, 20, 20_000  # The most that the analysis board takes.


class Played(NamedTuple):
    """A game to be kept. It has no scores if it was left unfinished.

    `forfeit` says why its scores are not those of its moves, and `ending` is the word for that, such as `resigned`.
    """

    seats: Sequence[str]
    start: Position
    moves: Sequence[Move]
    scores: Sequence[float] | None
    forfeit: str | None = None
    seconds: float = 0.0
    ending: str | None = None
    points: Sequence[float] | None = None  # Of each seat, if people have counted the game.


@dataclass(frozen=True)
class Replayed:
    """A game of a file, as far as its moves are legal. `final` is None if not even its start could be read.

    `result` is what the file says of a game that its moves do not end. With `swapped`, the file has the game's second
    seat open, and so names it first. `written` is the game as its format has it, or as it was `Played`.
    A format may have a `quick_trace`, which gives what `trace` does without making a position for each move.
    """

    line: int
    error: str | None
    seats: list[str] | None = None
    final: Position | None = None
    plies: int = 0
    result: str | None = None
    steps: Callable[[], Steps] = list
    tags: dict[str, str] | None = None
    written: Any = None
    swapped: bool = False
    doubt: str | None = None
    quick_trace: Callable[[], Trace] | None = None

    def place(self, file: object, number: int) -> str:
        """For a message about it. `number` counts the file's games from 1."""
        return tr("{file}, game {number}, from line {line}", file=file, number=number, line=self.line)

    def trace(self) -> Trace:
        """(plies + 1, 2): each position's key, and the number of the move that is made in it, or 0 in the last."""
        if self.quick_trace:
            return self.quick_trace()
        assert self.final is not None
        rows = [*((position, move._code) for position, move in self.steps()), (self.final, 0)]
        return np.array([(unsigned(one.game.rules.key(one._state)), unsigned(code)) for one, code in rows], np.uint64)

    @property
    def share(self) -> float | None:
        """The first seat's share of the point in a game of two, by the file's word or else by the moves."""
        if (said := share_in(self.result or "")) is not None:
            return 1 - said if self.swapped else said
        scores = self.written.scores if isinstance(self.written, Played) else None
        scores = scores or (self.final.scores if self.final and self.final.over else None)
        return scores[0] if scores else None

    @property
    def scores(self) -> tuple[float, ...] | None:
        """In the order of `seats`."""
        return self.final.scores[:: -1 if self.swapped else 1] if self.final else None


class Mistake(NamedTuple):
    """`value` is what the mover could expect after the move, and `best` what it could have had by the `line`."""

    ply: int
    number: str
    move: str
    mark: str
    value: float
    best: float
    line: list[str]
    given_away: float = 0.0


class GameFormat(ABC):
    """It reads games, and may record them. `gap` line ends part one recorded game from the next."""

    kind, gap = Kind.OTHER, 1
    suffix: str | None = None  # Of a format that `rewritten` writes.

    @abstractmethod
    def recognises(self, file: TextFile, game: Game | None) -> bool: ...

    @abstractmethod
    def read(self, file: TextFile, game: Game | None) -> Iterator[Replayed]:
        """Each game, under `game`'s rules if they are given. A bad game does not stop the others."""

    def records(self, path: Path, game: Game, *, from_opening: bool) -> bool:
        """Whether games that are added to this file are written in this format."""
        return False

    def text_of(self, played: Played) -> str:
        raise NotImplementedError

    def text_of_table(self, played: Played, began: float) -> str:
        """A game at a table, which may be unfinished."""
        raise NotImplementedError

    def rewritten(self, game: Replayed) -> str | None:
        """A game from a file of any format, or None if this one cannot hold it."""
        return None

    def as_read(self, game: Replayed) -> tuple[str, bool]:
        """A game that it has read, in a form that it reads again under the same rules, and whether that has notes."""
        return self.rewritten(game) or "", False


class Scoresheets(GameFormat):
    """A format with tags, comments and variations. The analysis board has those as a tree of moves in JSON."""

    suffix: str

    @abstractmethod
    def check(self, game: Game) -> None:
        """Refuse a game that the format cannot hold."""

    @abstractmethod
    def move_number(self, game: Replayed, ply: int) -> str: ...

    @abstractmethod
    def annotated(self, game: Replayed, mistakes: Sequence[Mistake], plies: int | None) -> str:
        """A game that it has read, with the mistakes in its first `plies` written in. With None, it is as it was."""

    @abstractmethod
    def read_tree(self, file: TextFile, number: int, game: Game | None, *, overrule: bool) -> dict[str, Any]:
        """The file's `games` as a list, and one of them whole. `game` has the rules of one whose tags name none."""

    @abstractmethod
    def typed_line(self, text: str, position: Position) -> dict[str, Any]:
        """What someone has typed: one move in any form, or several with their notes."""

    @abstractmethod
    def text_of_tree(self, start: Position, tree: Mapping[str, Any]) -> str: ...


def value_of(tags: Mapping[str, str], name: str) -> str:
    """A tag's value, whatever its case. Programs write an unknown one as nothing or as a question mark."""
    found = tags.get(name) or next((value for key, value in tags.items() if key.lower() == name.lower()), "")
    return "" if found.strip() == "?" else found.strip()


def share_in(result: str) -> float | None:
    """That of the side that a result names first, as in 1-0, 1-1, 33-31 or SGF's B+R. None if it is no result."""
    text = re.sub(r"1/2|1\u20442|\u00bd|0[.,]5", "1", latin(result).replace(" ", ""))
    if points := re.fullmatch(r"(\d{1,3})[-:](\d{1,3})", text):
        first, second = map(int, points.groups())
        return None if first == second == 0 else (first > second) + (first == second) / 2
    return {"b+": 1.0, "w+": 0.0}.get(text[:2], 0.5 if text in ("0", "=", "draw") else None)
