"""A learner's scores in words. None is shown without its count of games, and no exam without its interval."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sparring.cli import output
from sparring.util.language import tr

if TYPE_CHECKING:
    from sparring.formats.header import Exam


def exam(result: Exam, opponent: str, digits: int = 2) -> str:
    score, low, high = (f"{value:.{digits}f}" for value in (result.score, result.low, result.high))
    return tr(
        "{score} against {opponent} ({low} to {high}, over {games})",
        score=score,
        opponent=opponent,
        low=low,
        high=high,
        games=output.games(result.games),
    )


def average(score: float, games: int) -> str:
    """The running average of a run that has played so many games."""
    from sparring.learn.metrics import WINDOW

    return tr("{score} over the last {games}", score=output.number(score, 1), games=output.games(min(games, WINDOW)))


def too_few(exams: dict[str, Exam]) -> list[str]:
    """The opponents against which the exam was too short to mean much."""
    from sparring.learn.exams import FEW_GAMES

    return [opponent for opponent, result in exams.items() if result.games < FEW_GAMES]
