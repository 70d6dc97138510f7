"""What the training loop asks of a learner."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from sparring.core.agent import Agent, Entrant
from sparring.core.position import Game
from sparring.core.rules import Rules
from sparring.formats.agent_file import AgentFile
from sparring.util.errors import SettingError
from sparring.util.memory import check_budget
from sparring.util.settings import require
from sparring.workers.executor import check_threads

DEFAULT_MEMORY = 1 << 30
NO_QUOTA = 1 << 62


def shares_of(games: int, parts: int) -> list[int]:
    return [games if games > NO_QUOTA // 2 else (games + index) // parts for index in range(parts)]


@dataclass(frozen=True)
class Budget:
    """What one run may use. It stops at the first of `seconds` and `games`."""

    seconds: float | None
    games: int | None
    threads: int
    memory: int | None

    def __post_init__(self) -> None:
        if self.seconds is not None and not self.seconds > 0:
            raise SettingError("The time must be more than zero. Give one such as 60s.")
        require("games", self.games, 1, 10**15)
        check_threads(self.threads)
        check_budget(self.memory or 0)


class RunConfig(NamedTuple):
    """What a learner is made from. `settings` are the user's own; `earlier` is a file to go on from."""

    game: Game
    settings: Mapping[str, object]
    budget: Budget
    opponents: Sequence[Entrant]
    earlier: AgentFile | None
    seed: int = 0


class StepResult(NamedTuple):
    """What one slice of learning did: its decisions, each ended game's score and milestone, and any losses."""

    moves: int
    scores: list[float]
    milestones: list[int]
    losses: Mapping[str, float] = {}


def joined(results: Sequence[StepResult]) -> StepResult:
    scores = [score for result in results for score in result.scores]
    return StepResult(sum(one.moves for one in results), scores, [mark for one in results for mark in one.milestones])


class Worker(Protocol):
    """One thread's share of the learning."""

    def learn(self, progress: float) -> StepResult:
        """Learn for a few milliseconds, by an amount that does not depend on the clock.

        `progress` goes from 0 to 1 over the agent's training, for schedules.
        """
        ...


class Learner(Protocol):
    """A method of learning, with its arrays.

    If it has a method `end_round`, that is called a few times a second, while no worker runs.
    """

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting in force, such that giving them again makes the same learner."""
        ...

    @property
    def file_size(self) -> int:
        """The bytes in `arrays()`."""
        ...

    def workers(self, seed: int, quotas: Sequence[int]) -> Sequence[Worker]:
        """Compiled workers, each of which plays no more games than its quota."""
        ...

    def arrays(self) -> dict[str, NDArray[Any]]:
        """What to save. No worker runs while they are in use."""
        ...

    def agent(self) -> Agent:
        """An agent that plays by what has been learned, sharing the arrays."""
        ...

    def examinee(self) -> Agent:
        """The same without search."""
        ...


@runtime_checkable
class Mergeable(Protocol):
    """A learner whose copies on a cluster can each learn for a while, and then pool their changes."""

    def weights(self) -> list[NDArray[np.float32]]:
        """Its contiguous arrays of weights, or copies of them."""
        ...

    def adopt(self, weights: Sequence[NDArray[np.float32]]) -> None:
        """Play by the arrays that `weights` returned, which have been changed in place."""
        ...


class LearnerKind(NamedTuple):
    """What a learner says of itself: how to start it, how to play by its files, and what it suits."""

    name: str
    start: Callable[[RunConfig], Learner]
    load: Callable[[AgentFile, Game, Mapping[str, object]], Agent]
    threads: bool = False
    cluster: bool = False
    learns_points: bool = False  # Else it needs a game with winners.
    searches: bool = True  # Whether its agents have a use for limits.
    alone: bool = False  # Whether it learns only from its own games, and takes no opponents.
    sees: str = "features"  # The method of the rules by which it knows a position, or `key`.
    small_games: bool = False  # Whether the app offers it only for those.
    fits: Callable[[Rules, Rules], bool] = lambda trained_on, rules: trained_on.fits(rules)
    objection: Callable[[Game], str | None] = lambda game: None  # Why it cannot learn a game at all.
    check: Callable[[Game, str], None] = lambda game, default: None  # May refuse a game, and name its default learner.
    # The settings and arrays of a file without what only training needs, and with its weights rounded.
    compact: Callable[[AgentFile], tuple[dict[str, Any], Mapping[str, NDArray[Any]]]] | None = None
