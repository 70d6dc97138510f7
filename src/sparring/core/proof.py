"""A move's result where it is certain, and not estimated."""

from typing import Literal, NamedTuple

Result = Literal["win", "draw", "loss"]


class Proof(NamedTuple):
    """What the mover gets under best play. `plies` counts to the end of the game, the move itself included."""

    result: Result
    plies: int | None = None


def as_fields(proof: Proof | None) -> dict[str, object]:
    """As JSON has it."""
    return {"proven": proof and proof.result, "plies": proof and proof.plies}


def share_of(proof: Proof) -> float:
    """The mover's share of the point, in a game of two."""
    return {"win": 1.0, "draw": 0.5, "loss": 0.0}[proof.result]


def haste(proof: Proof | None) -> float:
    """Sorts moves of equal value, the best first: the soonest win and the latest loss."""
    if proof is None or proof.result == "draw":
        return 0.0
    nearness = 1 / (proof.plies or 1 << 20)
    return -nearness if proof.result == "win" else nearness
