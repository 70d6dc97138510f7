"""What tells the variants apart."""

from typing import Literal

from sparring.games.draughts.squares import LARGE, SMALL, Squares
from sparring.jit.constant import Constant
from sparring.util.language import mark

Name = Literal["russian", "brazilian", "pool", "english", "poddavki", "international", "antidraughts"]

WHITE, BLACK = 0, 1
COLOURS = (mark("White"), mark("Black"))


class Variant(Constant):
    name: Name = "russian"
    huffing: bool = False

    @property
    def squares(self) -> Squares:
        return LARGE if self.name in ("international", "antidraughts") else SMALL

    @property
    def flying(self) -> bool:
        """Whether kings move any distance."""
        return self.name != "english"

    @property
    def backward(self) -> bool:
        """Whether men capture backwards."""
        return self.name != "english"

    @property
    def takes_most(self) -> bool:
        """Whether the capture of the most pieces is compulsory."""
        return self.name == "brazilian" or self.squares.large

    @property
    def crowns_at_once(self) -> bool:
        """Whether a man that reaches the last rank in a capture goes on as a king."""
        return self.name in ("russian", "poddavki")

    @property
    def giveaway(self) -> bool:
        """Whether the side with no move wins."""
        return self.name in ("poddavki", "antidraughts")

    @property
    def first(self) -> int:
        return BLACK if self.name in ("english", "pool") else WHITE

    @property
    def king_plies(self) -> int:
        """After so many plies by kings alone, the game is drawn."""
        return {"english": 80, "pool": 60}.get(self.name, 50 if self.squares.large else 30)

    @property
    def counts_endings(self) -> bool:
        """Whether the FMJD's limits on endings with kings apply, which differ between the boards."""
        return self.name not in ("english", "pool")

    @property
    def counts_thirteen(self) -> bool:
        """Whether a lone king draws against three by making 13 moves."""
        return self.name == "pool"

    @property
    def king_worth(self) -> float:
        """In men."""
        return 3.0 if self.flying else 1.5
