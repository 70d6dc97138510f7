"""A game of draughts as a PDN file has it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from sparring.core.position import Move, Position
from sparring.games.draughts.pdn import tags as tagging


@dataclass(slots=True)
class PdnMove:
    """A move as it was written, with a `mark` such as `!` or `?!`.

    Its `notes` follow it: a comment is text, a `$` glyph is a number, and a variation is a list of moves and comments.
    """

    text: str
    mark: str = ""
    notes: list[Note] = field(default_factory=list)


Note = str | int | list["PdnMove | Note"]


@dataclass(slots=True)
class PdnGame:
    """`moves` is the main line as written, and `notes` stand before it.

    Its first `plies` moves are legal, and lead from `start` to `final`. If that is not all, `error` says why. Where
    not even the start can be read, both positions are None. `line` is where the game begins in its file, and
    `first_number` is the number of its first move. If the file leaves the rules in doubt, `doubt` says what was
    assumed, and the game is written without them.
    """

    tags: dict[str, str] = field(default_factory=dict)
    moves: list[PdnMove] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    start: Position | None = None
    final: Position | None = None
    plies: int = 0
    error: str | None = None
    line: int = 0
    first_number: int = 1
    doubt: str | None = None

    @classmethod
    def of(cls, start: Position, moves: Sequence[Move | str], tags: Mapping[str, str] | None = None) -> PdnGame:
        """The game with these moves. If they end it, it gets its result."""
        final, played = start, []
        for move in moves:
            played.append(PdnMove(str((final := tagging.played_on(final)).move(move))))
            final = final.play(move)
        scores = [final.scores[seat] for seat in tagging.seat_order(tags or {}, start.game)]
        result = tagging.result_of(start.game, scores) if final.over else "*"
        return cls({"Result": result, **(tags or {})}, played, [], start, final, len(played))

    def _number(self, ply: int) -> str:
        """Such as `12.` for the side that opens the game, and `12...` for the other."""
        moves, second = divmod(ply + (tagging.second_starts(self.tags, self.start) if self.start else 0), 2)
        return f"{self.first_number + moves}{'...' if second else '.'}"

    def steps(self) -> list[tuple[Position, Move]]:
        """Each legal move of the main line, with the position that it is made in."""
        found, position = [], self.start
        for written in self.moves[: self.plies]:
            assert position is not None
            position = tagging.played_on(position)
            found.append((position, position.move(written.text)))
            position = position.play(found[-1][1])
        return found
