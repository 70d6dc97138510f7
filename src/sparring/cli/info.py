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
from sparring.util.units import write_number, write_size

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
    spent = tr(
        "{games} games, {moves} moves, {time}",
        games=write_number(header.games),
        moves=write_number(header.moves),
        time=output.duration(header.seconds),
    )
    rows = [
        (tr("Game"), header.game),
        (tr("Learner"), header.learner),
        (tr("Settings"), output.settings(header.settings)),
        (tr("Training"), spent),
        *_scores(header, path),
        *([(tr("Reached"), output.tile_shares(last.reached, 6))] if last and last.reached else []),
        *((tr("Made by"), command) for command in header.commands),
    ]
    about = tr(
        "{file} ({size}, format {version}, checksum verified)", file=path, size=write_size(size), version=version
    )
    output.columns((tr("File"), about), rows, numbers_from=2)


def _scores(header: Header, path: Path) -> list[tuple[str, str]]:
    from sparring.learn.metrics import WINDOW

    if not header.curve:
        return []
    last = header.curve[-1]
    if not last.exams:
        if len(header.commands) == 1:
            return [(tr("Average"), scores.average(last.average_score, last.games))]
        score, most = output.number(last.average_score, 1), write_number(WINDOW)
        return [(tr("Average"), tr("{score} over up to {number} games of its last run", score=score, number=most))]
    rows = [(tr("Exam"), scores.exam(exam, opponent)) for opponent, exam in last.exams.items()]
    if last.games < header.games:
        rows.append(("", tr("That was after {number} of its games.", number=write_number(last.games))))
    for opponent in scores.too_few(last.exams):
        doubt = tr("Too few games against {opponent} to judge by. Measure it with `sparring match`.", opponent=opponent)
        rows.append(("", doubt))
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
