"""Each game of a contest, as users get it. Moves are kept as numbers, and become text only when they are asked for."""

import dataclasses
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from sparring.arena.runner import Outcome
from sparring.arena.schedule import Schedule
from sparring.core.position import Position
from sparring.jit.constant import is_ours

Texts = list[str] | None


class _WrittenOnce:
    """A dataclass's field that may be given as a function, which is called when the field is first read."""

    def __get__(self, record: object, owner: type) -> Texts:
        if record is None:
            raise AttributeError("moves")  # So the field has no default.
        if callable(write := vars(record)["moves"]):
            vars(record)["moves"] = write()
        moves: Texts = vars(record)["moves"]
        return moves

    def __set__(self, record: object, moves: Texts | Callable[[], Texts]) -> None:
        vars(record)["moves"] = moves


@dataclass(frozen=True)
class GameRecord:
    """One game. `seats` has the name of the agent in each seat, and `agents` its index among those that were given.

    `start` is None for the opening. `forfeit` says why a game has scores although its moves do not end it.
    `moves` has chance's too. It is None once the earlier games' moves have filled the memory for them.
    """

    seats: list[str]
    agents: list[int]
    start: str | None
    scores: list[float]
    forfeit: str | None
    moves: _WrittenOnce = _WrittenOnce()

    def __reduce__(self) -> tuple[Any, ...]:
        return GameRecord, dataclasses.astuple(self)


@dataclass(frozen=True)
class GameRecords:
    """What the records are made from."""

    schedule: Schedule
    names: Sequence[str]
    outcomes: Sequence[Outcome]

    def __iter__(self) -> Iterator[GameRecord]:
        opening = self.schedule.game.start()
        starts = [(one, None if one == opening else str(one)) for one in self.schedule.openings or [opening]]
        for game in self.outcomes:
            start, text = starts[game.round % len(starts)]
            moves = None if game.moves is None else partial(_written, start, game.moves)
            seats = [self.names[agent] for agent in game.seating]
            yield GameRecord(seats, list(game.seating), text, list(game.scores), game.forfeit, moves)

    def __reduce__(self) -> tuple[Any, ...]:
        """A user's rules may not be there when it is read back, so their games are written out."""
        if is_ours(self.schedule.game.rules):
            return GameRecords, (self.schedule, self.names, self.outcomes)
        return list, (list(self),)


def _written(start: Position, parts: Iterable[Iterable[int]]) -> list[str]:
    rules, state, texts = start.game.rules, start._state.copy(), []
    for code in itertools.chain(*parts):
        texts.append(rules.write_move(state, code))
        rules.play(state, code)
    return texts
