"""What an agent file says about its agent, apart from the arrays."""

import dataclasses
import typing
from dataclasses import dataclass, field
from typing import Any

FORMAT = 2  # The newest. It adds compressed arrays, so a file without them is written as format 1.
_LARGEST_NUMBER = 2**80


@dataclass(frozen=True)
class Exam:
    """A mean score against one fixed opponent, with its 95% interval."""

    games: int
    score: float
    low: float
    high: float


@dataclass(frozen=True)
class CurvePoint:
    """How well an agent was doing, after so much training in all."""

    games: int
    moves: int
    seconds: float
    average_score: float
    reached: dict[int, float]
    exams: dict[str, Exam] = field(default_factory=dict)
    losses: dict[str, float] = field(default_factory=dict)  # Their means since the last point.


@dataclass(frozen=True)
class Header:
    """An agent's origin. The counts cover all its training runs, and `commands` has a line for each.

    For a game that is not built in, `rules` has hashes of what its rules did.
    """

    game: str
    learner: str
    settings: dict[str, Any]
    seed: int
    against: list[str] = field(default_factory=list)
    games: int = 0
    moves: int = 0
    seconds: float = 0.0
    commands: list[str] = field(default_factory=list)
    curve: list[CurvePoint] = field(default_factory=list)
    rules: dict[str, list[int]] = field(default_factory=dict)


def from_json(kind: Any, value: Any) -> Any:
    """`value` as the annotated type `kind`. Raises ValueError if it has another shape."""
    origin, parts = typing.get_origin(kind), typing.get_args(kind)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind) and isinstance(value, dict):
        # A list or a dictionary that a file leaves out is empty.
        given = [part for part in dataclasses.fields(kind) if part.name in value or not callable(part.default_factory)]
        return kind(**{part.name: from_json(part.type, value.get(part.name)) for part in given})
    if origin is list and isinstance(value, list):
        return [from_json(parts[0], item) for item in value]
    if origin is dict and isinstance(value, dict):
        return {parts[0](key): from_json(parts[1], item) for key, item in value.items()}
    if kind is Any and isinstance(value, str | int | float):
        return value
    if type(value) is kind is str:
        return value
    if kind in (int, float) and type(value) in (kind, int) and abs(value) < _LARGEST_NUMBER:  # This refuses NaN too.
        return value
    raise ValueError(f"{value!r} is no {kind}")
