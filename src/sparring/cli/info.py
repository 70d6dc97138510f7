"""`sparring info`."""

from __future__ import annotations

import dataclasses
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sparring.cli import options, output, scores
from sparring.util.errors import FileError
from sparring.util.language import tr
from sparring.util.units import write_seconds, write_size

if TYPE_CHECKING:
    from sparring.formats.header import Header


def info(
    file: Annotated[str, typer.Argument(metavar="FILE", help="An agent file, or a game for its shipped agent.")],
    plot: options.PlotFile = None,
    csv: options.CsvFile = None,
    as_json: options.Json = False,
) -> None:
    """Check an agent file, and show how it was trained."""
    from sparring.catalog.folders import find_file, saved_like
    from sparring.formats import agent_file, curves

    path = find_file(file) or _shipped(file) or Path(file)
    if not (path.suffix or os.path.lexists(path)) and (similar := saved_like(file)):
        raise FileError(
            tr("The agent file {file} does not exist. Did you mean {similar}?", file=file, similar=similar[0])
        )
    stored = agent_file.load(path)
    header, version = stored.header, stored.format
    curves.check_files(plot, csv, path)
    curves.write_files(plot, csv, header)
    last, size = header.curve[-1] if header.curve else None, path.stat().st_size
    facts = {"file": str(path), "bytes": size, "format": version, "average_score": last and last.average_score}
    if output.answer(facts | dataclasses.asdict(header)):
        return
    rows = [
        ("Game", header.game),
        ("Learner", header.learner),
        ("Settings", output.settings(header.settings)),
        ("Training", f"{header.games:,} games, {header.moves:,} moves, {write_seconds(header.seconds)}"),
        *_scores(header, path),
        *([("Reached", output.tile_shares(last.reached, 6))] if last and last.reached else []),
        *(("Made by", command) for command in header.commands),
    ]
    output.columns(("File", f"{path} ({write_size(size)}, format {version}, checksum verified)"), rows, numbers_from=2)


def _scores(header: Header, path: Path) -> list[tuple[str, str]]:
    from sparring.learn.metrics import WINDOW

    if not header.curve:
        return []
    last = header.curve[-1]
    if not last.exams:
        if len(header.commands) == 1:
            return [("Average", scores.average(last.average_score, last.games))]
        return [("Average", f"{output.number(last.average_score, 1)} over up to {WINDOW:,} games of its last run")]
    rows = [("Exam", scores.exam(exam, opponent)) for opponent, exam in last.exams.items()]
    if last.games < header.games:
        rows.append(("", f"That was after {last.games:,} of its games."))
    for opponent in scores.too_few(last.exams):
        rows.append(("", f"Too few games against {opponent} to judge by. Measure it with `sparring match`."))
    return rows


def _shipped(name: str) -> Path | None:
    from sparring.catalog.agents import agent_names
    from sparring.catalog.games import find_game
    from sparring.games.registry import GAMES, profile_of

    if name.lower() in agent_names():
        raise FileError(
            tr("{name} is built in, and is not a file. To see a shipped agent, name its game: info 2584", name=name)
        )
    return profile_of(find_game(name)).shipped_file if name.partition(":")[0] in GAMES else None
