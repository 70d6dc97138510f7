"""What the people at a table ask of each other: a draw, or to take a move back."""

from collections.abc import Collection
from typing import Literal, NamedTuple

Proposal = Literal["draw", "undo"]


class Offer(NamedTuple):
    """A proposal by `seat`, to which the seats in `agreed` have said yes."""

    kind: Proposal
    seat: int
    agreed: frozenset[int]


class Declined(NamedTuple):
    """An offer by `seat` that the seat `by` turned down, in words or by moving."""

    kind: Proposal
    seat: int
    by: int


class Offers:
    """The one that is `open`, and the last that was `declined`, until a person moves."""

    def __init__(self) -> None:
        self.open: Offer | None = None
        self.declined: Declined | None = None

    def proposer(self, kind: Proposal) -> int | None:
        return self.open.seat if self.open and self.open.kind == kind else None

    def agree(self, kind: Proposal, seat: int, seats: Collection[int]) -> frozenset[int]:
        """These seats make an offer in the name of `seat`, or accept one. Returns all who have agreed."""
        offer = self.open if self.open and self.open.kind == kind else Offer(kind, seat, frozenset())
        self.open, self.declined = offer._replace(agreed=offer.agreed | set(seats)), None
        return self.open.agreed

    def drop(self, seats: Collection[int]) -> None:
        """Whoever made it withdraws it, and anyone else declines it."""
        if self.open and self.open.seat not in seats:
            self.declined = Declined(self.open.kind, self.open.seat, min(seats))
        self.open = None

    def note_move(self, seat: int) -> None:
        """A person's move ends any offer but a draw that they have agreed to."""
        self.declined = None
        if self.open and (self.open.kind == "undo" or seat not in self.open.agreed):
            self.drop([seat])

    def clear(self) -> None:
        self.open = self.declined = None
