"""Learning curves as CSV and as pictures."""

import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sparring.formats import outputs
from sparring.formats.agent_file import SUFFIX
from sparring.formats.csv import write_rows
from sparring.formats.header import CurvePoint, Exam, Header
from sparring.formats.outputs import Kind
from sparring.util.errors import FileError
from sparring.util.language import tr

_PICTURES = (".png", ".svg", ".pdf")
_TILES_DRAWN = 5
_AVERAGE_LABEL = "Average of the last 1,000 games"

AVERAGE = "training average"  # The measure of a curve without exams.


class Band(NamedTuple):
    """A curve with its interval. A point is its place `across`, a score, and the low and the high end."""

    name: str
    measure: str
    across: str
    points: Sequence[tuple[float, float, float, float]]


def check_plot(path: Path, *in_use: Path | None) -> None:
    """Refuse a plot that could not or must not be written."""
    if (suffix := path.suffix.lower()) not in (*_PICTURES, ".csv"):
        raise FileError(
            tr(
                "Cannot draw {path} in that format. End its name with one of {suffixes}.",
                path=path,
                suffixes=", ".join(_PICTURES),
            )
        )
    outputs.check(path, Kind.RESULTS if suffix == ".csv" else Kind.PLOT, *in_use)


def check_files(plot: Path | None, csv: Path | None, agent: Path | None) -> None:
    """The same for a plot and a CSV file, which must not pass for an agent by its name."""
    if plot:
        check_plot(plot, agent)
    if csv and csv.suffix.lower() == SUFFIX:
        raise FileError(tr("{csv} is a name for an agent file. End the curve's name with .csv.", csv=csv))
    outputs.check(csv, Kind.RESULTS, plot, agent)


def write_files(plot: Path | None, csv: Path | None, header: Header) -> None:
    if plot:
        write_plot(plot, header)
    if csv:
        write_csv(csv, header.curve)


def write_csv(path: Path, curve: Sequence[CurvePoint]) -> None:
    """A row for each point, with columns for each milestone's share of games and each fixed opponent's exam."""
    marks, opponents = _milestones(curve), _opponents(curve)
    parts = [field.name for field in dataclasses.fields(Exam)]
    extra = [*(f"reached_{mark}" for mark in marks), *(f"{name}_{part}" for name in opponents for part in parts)]
    rows: list[Sequence[object]] = [["games", "moves", "seconds", "average_score", *extra]]
    for point in curve:
        shares = (point.reached.get(mark, 0.0) for mark in marks)
        exams = (getattr(point.exams.get(name), part, None) for name in opponents for part in parts)
        rows.append([point.games, point.moves, point.seconds, point.average_score, *shares, *exams])
    write_rows(path, rows)


def write_bands(path: Path, title: str, bands: Sequence[Band], *, as_csv: bool = False) -> None:
    """Curves with their intervals, in a panel for each measure."""
    across = bands[0].across if bands else "games"
    if as_csv or path.suffix.lower() == ".csv":
        rows = (
            [band.name, band.measure, *(round(value, 4) for value in point)] for band in bands for point in band.points
        )
        write_rows(path, [["learner", "measure", across, "score", "low", "high"], *rows])
        return
    from matplotlib.figure import Figure

    measures = list(dict.fromkeys(band.measure for band in bands)) or [""]
    figure = Figure(figsize=(8, 1 + 2.8 * len(measures)), layout="constrained")
    panels = figure.subplots(len(measures), sharex=True, squeeze=False)[:, 0]
    for band in bands:
        axes, (places, means, lows, highs) = panels[measures.index(band.measure)], zip(*band.points, strict=True)
        (line,) = axes.plot(places, means, label=band.name)
        if len(set(places)) == 1:  # A band would have no width.
            axes.plot([places[0]] * 3, [lows[0], means[0], highs[0]], "o-", markevery=[1], color=line.get_color())
        axes.fill_between(places, lows, highs, color=line.get_color(), alpha=0.12, linewidth=0)
    for axes, measure in zip(panels, measures, strict=True):
        axes.set(ylabel=_AVERAGE_LABEL if measure == AVERAGE else f"Score against {measure}")
        axes.grid(alpha=0.3)
    panels[0].set(title=title)
    panels[-1].set(xlabel=f"Training {across}")
    panels[-1].xaxis.set_major_formatter("{x:,.10g}")
    if bands:
        panels[0].legend(title="Shaded: 95% interval")
    with outputs.replacing(path, Kind.PLOT) as file:
        figure.savefig(file, format=path.suffix[1:].lower())


def write_plot(path: Path, header: Header) -> None:
    """The exams, or else the average score and the shares of the highest milestones. A `.csv` path gets the numbers."""
    curve = header.curve
    if path.suffix.lower() == ".csv":
        write_csv(path, curve)
        return
    if opponents := _opponents(curve):
        bands = [Band(header.learner, name, "games", _exam_points(curve, name)) for name in opponents]
        write_bands(path, f"{header.learner} on {header.game}", bands)
        return
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 6), layout="constrained")
    scores, shares = figure.subplots(2, sharex=True)
    games = [point.games for point in curve]
    dot = "o" if len(curve) == 1 else ""
    scores.plot(games, [point.average_score for point in curve], marker=dot)
    scores.set(title=f"{header.learner} on {header.game}", ylabel=_AVERAGE_LABEL)
    scores.set_ylim(bottom=0)
    scores.yaxis.set_major_formatter("{x:,.0f}")
    for mark in _milestones(curve)[-_TILES_DRAWN:]:
        shares.plot(games, [100 * point.reached.get(mark, 0.0) for point in curve], label=str(mark), marker=dot)
    shares.set(xlabel="Games played", ylabel="Games reaching the tile (%)", ylim=(0, 102))
    shares.xaxis.set_major_formatter("{x:,.0f}")
    if _milestones(curve):
        shares.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    for axes in (scores, shares):
        axes.grid(alpha=0.3)
    with outputs.replacing(path, Kind.PLOT) as file:
        figure.savefig(file, format=path.suffix[1:].lower())


def _exam_points(curve: Sequence[CurvePoint], opponent: str) -> list[tuple[float, float, float, float]]:
    return [(point.games, exam.score, exam.low, exam.high) for point in curve if (exam := point.exams.get(opponent))]


def _opponents(curve: Sequence[CurvePoint]) -> list[str]:
    return list(dict.fromkeys(name for point in curve for name in point.exams))


def _milestones(curve: Sequence[CurvePoint]) -> list[int]:
    return sorted({mark for point in curve for mark in point.reached})
