"""What `sparring.train` returns."""

import dataclasses
import os
from pathlib import Path
from typing import Any

from sparring.core.agent import Agent, MoveValue, optionally
from sparring.core.position import Move, Position
from sparring.core.proof import Proof
from sparring.formats import agent_file, curves
from sparring.learn.loop import Training
from sparring.util.paths import user_path


class TrainedAgent:
    """An agent fresh from training, with the figures of its run."""

    def __init__(self, training: Training, *, adopted: bool = False) -> None:
        self._learner, self._header = training.learner, training.header
        self._player = training.learner.agent()
        run = training.progress
        self.game: str = str(training.game)
        self.learner: str = self._header.learner
        self.settings: dict[str, Any] = training.learner.settings
        self.seed: int = training.seed
        self.games: int = run.games
        self.moves: int = run.moves
        self.seconds: float = run.seconds
        self.moves_per_second: float = run.moves / run.seconds if run.seconds else 0.0
        self.average_score: float | None = run.average_score
        self.reached: dict[int, float] = run.reached
        self.exams: dict[str, dict[str, Any]] = run.exam_results()
        self.curve: list[dict[str, Any]] = [dataclasses.asdict(point) for point in self._header.curve]
        self.interrupted: bool = training.interrupted
        self.adopted: bool = adopted
        self.file: str | None = str(training.file) if training.file else None

    def choose(self, position: Position) -> Move | str:
        """The move that it thinks best, searching as `best` does."""
        return self._player.choose(position)

    def analyse(self, position: Position) -> list[MoveValue]:
        """Each legal move's value, the best first."""
        return list(optionally(self._player, "analyse", position))

    def proof(self, position: Position, move: Move) -> Proof | None:
        """A move's result, if the last analysis has settled it."""
        found: Proof | None = optionally(self._player, "proof", position, move)
        return found

    def expected_margin(self, position: Position, move: Move) -> float | None:
        """The final lead that the last analysis expects, in a game that has margins."""
        lead: float | None = optionally(self._player, "expected_margin", position, move)
        return lead

    def reset(self, seed: int) -> None:
        """Get ready for a new game."""
        optionally(self._player, "reset", seed)

    def observe(self, position: Position, move: Move) -> None:
        """Take note of a move, made by anyone."""
        optionally(self._player, "observe", position, move)

    def spawn(self) -> Agent:
        """A player for another seat or thread, which shares what was learned."""
        return self._learner.agent()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write an agent file, replacing an earlier one at `path` only once the new one is whole."""
        self._write(user_path(path))
        self.file = os.fspath(path)

    def _write(self, path: Path) -> None:
        agent_file.save(path, self._header, self._learner.arrays())

    def plot(self, path: str | os.PathLike[str]) -> None:
        """Write the learning curve as a `.png`, `.svg` or `.pdf` picture, or as `.csv`."""
        curves.check_plot(file := user_path(path))
        curves.write_plot(file, self._header)

    def __repr__(self) -> str:
        return f"<TrainedAgent {self.learner} on {self.game}, {self.games:,} games>"
