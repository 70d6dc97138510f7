"""Learning curves as CSV and as pictures."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from sparring.core.errors import FileError
from sparring.formats.agent_file import SUFFIX
from sparring.formats.atomic import check_writable, replacing
from sparring.formats.header import CurvePoint, Header

_PICTURES = (".png", ".svg", ".pdf")
_TILES_DRAWN = 5


def check_plot(path: Path) -> None:
    """Refuse a plot that could not be written."""
    if path.suffix.lower() not in (*_PICTURES, ".csv"):
        raise FileError(f"Cannot draw {path} in that format. End its name with one of {', '.join(_PICTURES)}.")
    check_writable(path)


def check_csv(path: Path) -> None:
    """Refuse a CSV file that could not be written, or whose name suggests that it would replace an agent."""
    if path.suffix.lower() == SUFFIX:
        raise FileError(f"{path} is a name for an agent file. End the curve's name with .csv.")
    check_writable(path)


def write_csv(path: Path, curve: Sequence[CurvePoint]) -> None:
    """A row for each point, with a column for the share of games that reached each milestone."""
    marks = _milestones(curve)
    text = io.StringIO()
    rows = csv.writer(text)
    rows.writerow(["games", "moves", "seconds", "average_score", *(f"reached_{mark}" for mark in marks)])
    for point in curve:
        shares = (point.reached.get(mark, 0.0) for mark in marks)
        rows.writerow([point.games, point.moves, point.seconds, point.average_score, *shares])
    with replacing(path) as file:
        file.write(text.getvalue().encode())


def write_plot(path: Path, header: Header) -> None:
    """The average score, and below it the shares of the highest milestones. A `.csv` path gets the numbers."""
    curve = header.curve
    if path.suffix.lower() == ".csv":
        write_csv(path, curve)
        return
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 6), layout="constrained")
    scores, shares = figure.subplots(2, sharex=True)
    games = [point.games for point in curve]
    dot = "o" if len(curve) == 1 else ""
    scores.plot(games, [point.average_score for point in curve], marker=dot)
    scores.set(title=f"{header.learner} on {header.game}", ylabel="Average of the last 1,000 games")
    scores.set_ylim(bottom=0)
    scores.yaxis.set_major_formatter("{x:,.0f}")
    for mark in _milestones(curve)[-_TILES_DRAWN:]:
        shares.plot(games, [100 * point.reached.get(mark, 0.0) for point in curve], label=str(mark), marker=dot)
    shares.set(xlabel="Games played", ylabel="Games reaching the tile (%)", ylim=(0, 102))
    shares.xaxis.set_major_formatter("{x:,.0f}")
    if curve:
        shares.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    for axes in (scores, shares):
        axes.grid(alpha=0.3)
    with replacing(path) as file:
        figure.savefig(file, format=path.suffix[1:].lower())


def _milestones(curve: Sequence[CurvePoint]) -> list[int]:
    return sorted({mark for point in curve for mark in point.reached})
