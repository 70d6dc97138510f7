"""Go's profile."""

from collections.abc import Sequence

from sparring.arena.outside.bridge import Bridge, action_text
from sparring.core.agent import Agent
from sparring.core.position import Position
from sparring.games.board import BoardProfile
from sparring.games.counting import Counter
from sparring.games.go.rules import Go
from sparring.games.profile import Blurb, Given
from sparring.util.language import mark

_EXPLORATION = 0.4  # With so many moves to choose from, a narrower search is stronger.
_LONGEST_IN_OPENSPIEL = 2000
_SAMPLE = "........./...wb..../..w.wb.../...wb.b../..wwb..../..wbb.w../.wb...w../..b..b.../.........:b"


class GoProfile(BoardProfile[Go]):
    rules_class, style = Go, "lines"
    in_openspiel = "go for two"
    blurb = Blurb(
        mark("Go"),
        mark("Surround more of the board."),
        (
            mark("Place a stone on a free point, or pass. A group with no free point next to it is captured."),
            mark("You may not play a suicide or repeat an earlier board."),
            mark(
                "When everyone passes, the dead stones are taken off, and each counts their stones and the points that "
                "they alone surround. White adds the komi."
            ),
        ),
    )
    labels = {"komi": mark("Komi")}

    @property
    def default_learners(self) -> Sequence[str]:
        return [name for name in super().default_learners if name != "patterns"]

    def best(self, given: Given) -> Agent:
        return super().best({"exploration": _EXPLORATION, **given})

    def openspiel(self) -> Bridge | None:
        if self.game.seats > 2:
            return None
        sizes = {"board_size": self.rules.size, "komi": self.rules.bonus, "max_game_length": _LONGEST_IN_OPENSPIEL}
        return Bridge("go", lambda state, action: action_text(state, action)[2:], **sizes)

    def counter(self, position: Position) -> Counter:
        return self.rules.counter(position._state)

    def sample(self) -> Position:
        """Listing its moves ply after ply would hold the gallery up."""
        return self.game.parse(_SAMPLE) if self.rules == Go() else super().sample()
