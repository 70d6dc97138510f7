"""A tournament between people, and how it is kept."""

import dataclasses
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

from sparring.formats.game_files import RESULTS, share_in
from sparring.table.history import History, Outdated
from sparring.util.errors import SettingError
from sparring.util.language import tr
from sparring.util.text_input import latin, tidy

T = TypeVar("T")
System = Literal["swiss", "round-robin"]
KIND = "tournament"
MOST_PLAYERS, MOST_IN_A_ROUND_ROBIN, MOST_ROUNDS = 200, 40, 20
POINTS = {text: (share, 1 - share) for share, text in RESULTS.items()} | {
    "+-": (1.0, 0.0),
    "-+": (0.0, 1.0),
    "--": (0.0, 0.0),
}
_FORFEITS = {"+/-": "+-", "+:-": "+-", "-/+": "-+", "-:+": "-+", "-/-": "--", "-:-": "--", "0-0": "--"}


@dataclass
class Player:
    """One without a name has been erased."""

    name: str
    pupil: str | None = None
    withdrawn: bool = False

    def __str__(self) -> str:
        return self.name or tr("(erased)")


@dataclass
class Board:
    """`seats` are places in the list of players, or one for a bye. `table` is the game, if it is in the app."""

    seats: list[int]
    result: str | None = None
    table: str | None = None
    entered: float = 0.0

    @property
    def played(self) -> bool:
        return self.result in RESULTS.values()

    @property
    def points(self) -> tuple[float, float]:
        return POINTS[self.result or "--"]


@dataclass
class Tournament:
    """The `players` are in the order of seeding. `length` counts its rounds, and `rounds` has those paired so far."""

    name: str
    game: str
    system: System
    length: int
    players: list[Player]
    minutes: float | None = None
    rounds: list[list[Board]] = field(default_factory=list)
    began: float = field(default_factory=time.time)

    @property
    def open_boards(self) -> list[Board]:
        return [board for boards in self.rounds for board in boards if board.result is None]

    @property
    def over(self) -> bool:
        return len(self.rounds) == self.length and not self.open_boards

    def board(self, round_number: int | None, number: int) -> Board:
        """Both count from 1. By default it is the latest round."""
        at = len(self.rounds) if round_number is None else round_number
        if not 1 <= at <= len(self.rounds):
            raise SettingError(tr("This round has not been paired. Pair it first."))
        games = [board for board in self.rounds[at - 1] if len(board.seats) == 2]
        if not 1 <= number <= len(games):
            raise SettingError(
                tr(
                    "The round has no game on board {number}. Give one from 1 to {most}.",
                    number=number,
                    most=len(games),
                )
            )
        return games[number - 1]

    def enter(self, round_number: int | None, number: int, text: str | None) -> None:
        """A typed result overrules that of a game in the app. With None, the board has no result again."""
        board = self.board(round_number, number)
        if (result := None if text is None else _typed_result(text)) != board.result:
            board.result, board.table, board.entered = result, None, time.time()


def _typed_result(text: str) -> str:
    plain = latin(tidy(text)).replace(" ", "")
    if (result := _FORFEITS.get(plain, plain)) in POINTS:
        return result
    if plain == "0" or (share := share_in(plain)) is None:
        raise SettingError(
            tr("{text!r} is no result. Give 1-0, 1/2-1/2 or 0-1, or for a forfeit +/-, -/+ or -/-.", text=text)
        )
    return RESULTS[share]


def new_tournament(
    name: str, game: str, system: System, length: int | None, players: Sequence[Player], minutes: float | None
) -> Tournament:
    """A round robin with twice its rounds is a double one."""
    count, most = len(players), MOST_PLAYERS if system == "swiss" else MOST_IN_A_ROUND_ROBIN
    if not 2 <= count <= most:
        raise SettingError(
            tr(
                "This tournament takes 2 to {most} players, not {count}. Change the list, or the system.",
                most=most,
                count=count,
            )
        )
    cycle = count - 1 + count % 2
    if system == "round-robin" and length not in (None, cycle, 2 * cycle):
        raise SettingError(
            tr(
                "A round robin of these players has {one} rounds, or {two} if it is double. Give one of those.",
                one=cycle,
                two=2 * cycle,
            )
        )
    if system == "swiss" and length is not None and not 1 <= length <= min(cycle, MOST_ROUNDS):
        raise SettingError(
            tr("These players can have 1 to {most} Swiss rounds. Give one of those.", most=min(cycle, MOST_ROUNDS))
        )
    usual = cycle if system == "round-robin" else min((count - 1).bit_length() + 1, (count + 1) // 2)
    return Tournament(name, game, system, length or usual, list(players), minutes)


def _restored(history: History, content: dict[str, Any]) -> Tournament:
    """With the results of the games that have been finished in the app."""
    rounds = [[Board(**board) for board in boards] for boards in content["rounds"]]
    found = dataclasses.replace(
        Tournament(**content), players=[Player(**one) for one in content["players"]], rounds=rounds
    )
    for board in found.open_boards:
        record = history.find(board.table) if board.table else None
        if record and record.result.scores:
            board.result, board.entered = RESULTS[record.result.scores[0]], record.touched
        elif not record or record.result.final:
            board.table = None
    return found


def all_tournaments(history: History) -> dict[str, Tournament]:
    return {name: _restored(history, content) for name, content in history.documents(KIND).items()}


def change(history: History, name: str, action: Callable[[Tournament], T]) -> tuple[Tournament, T]:
    """If someone else changes the tournament meanwhile, the action is tried again on that."""
    while True:
        revision, content = history.document(KIND, name)
        if content is None:
            raise SettingError(tr("This tournament has been deleted. Choose another."))
        result = action(tournament := _restored(history, content))
        try:
            if (changed := dataclasses.asdict(tournament)) != content:
                history.keep(KIND, name, changed, over=revision)
        except Outdated:
            continue
        return tournament, result
