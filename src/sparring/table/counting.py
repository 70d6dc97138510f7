"""The end of a game that people score by agreement: passing, and marking the dead stones."""

from collections.abc import Collection, Iterable
from itertools import takewhile

from sparring.core.position import Move, Position
from sparring.games.counting import Counter
from sparring.games.registry import profile_of
from sparring.util.errors import SettingError
from sparring.util.language import tr

PASS = "pass"
_WORTH_A_PASS = 0.1  # Of the point. So nobody has to pass more than ten times in a row.


class Counting:
    """A count that is open to change. It begins with the counter's proposal, and `agreed` has those who accept it."""

    def __init__(self, counter: Counter) -> None:
        self._counter = counter
        self.count, self.agreed = counter.count(counter.dead()), set[int]()

    def mark(self, cell: int, *, dead: bool) -> None:
        """Mark the whole chain. After a change, everyone has to agree again."""
        if not (chain := self._counter.chain(cell)):
            raise SettingError(tr("There is no stone there. Pick a stone to mark it as dead or alive."))
        marked = self.count.dead | chain if dead else self.count.dead - chain
        if marked != self.count.dead:
            self.count, self.agreed = self._counter.count(marked), set()


def counter_of(position: Position) -> Counter | None:
    return profile_of(position.game).counter(position)


def passes_in_a_row(moves: Iterable[Move]) -> int:
    """How many of these moves, the latest first, are passes."""
    return len(list(takewhile(lambda move: move == PASS, moves)))


def passes_back(position: Position, latest: Collection[Iterable[Move]]) -> bool:
    """Whether the agent to move should pass, given each person's moves with the latest first.

    An agent plays by rules that count dead stones as alive, and a weak one does not know when to stop. So once the
    people have passed, it is asked for a move only if playing on promises more than the count does, by a margin that
    grows with each pass.
    """
    passes = min(map(passes_in_a_row, latest), default=0)
    if not passes or (counter := counter_of(position)) is None:
        return False
    seat = position.turn
    now = counter.count(counter.dead()).scores[seat]
    return counter.expected_scores()[seat] <= now + passes * _WORTH_A_PASS
