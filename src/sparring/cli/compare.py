"""`sparring compare`."""

from __future__ import annotations

import statistics
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sparring.cli import options, output
from sparring.cli.progress import progress_bar
from sparring.util import shell, signals
from sparring.util.errors import FileError
from sparring.util.settings import read_pairs

if TYPE_CHECKING:
    from sparring.formats.header import Exam
    from sparring.runs.comparison import Comparison


def compare(
    game: options.GameName,
    learners: Annotated[
        list[str] | None, typer.Option("--learner", metavar="NAME", help="One to train. Repeats.")
    ] = None,
    vary: Annotated[
        list[str] | None, typer.Option(metavar="KEY=A,B", help="A setting and its values. Repeats.")
    ] = None,
    seeds: Annotated[int, options.number("Runs of each.")] = 3,
    time: Annotated[str | None, typer.Option(metavar="60s", help="For each run. 60s unless --games is given.")] = None,
    games: Annotated[int | None, options.number("Training games in each run.")] = None,
    exam_games: Annotated[int, options.number("After each run, against each opponent.")] = 200,
    threads: Annotated[int, options.number("For the learners that can use several.")] = 1,
    memory: options.Memory = None,
    against: options.Against = None,
    settings: options.Settings = None,
    out: Annotated[
        Path | None, options.path("Keep the agents here. By default in the data folder.", metavar="FOLDER")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on with the comparison in --out, or else the latest like this one.")
    ] = False,
    plot: options.PlotFile = None,
    csv: options.CsvFile = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Train several learners or settings on one budget, and play them off."""
    from sparring.catalog.games import find_game
    from sparring.formats import curves
    from sparring.runs.comparison import Comparison
    from sparring.runs.training import Request

    curves.check_files(plot, csv, None)
    chosen = find_game(game)
    budget = options.seconds(time), games, threads, options.size(memory)
    base = Request(chosen, None, *budget, against or (), read_pairs(settings or ()), seed, out, resume)
    values = {key: list(dict.fromkeys(map(str.strip, text.split(",")))) for key, text in read_pairs(vary or ()).items()}
    comparison = Comparison(base, learners or (), values, seeds, exam_games)
    try:
        with progress_bar() as show:
            comparison.run(lambda done, status: show(done, status, ""))
    except (KeyboardInterrupt, FileError):
        folder = shell.quote(str(comparison.folder.path))
        output.note(f"The finished runs are kept. To go on, repeat the command with --resume --out {folder}")
        raise
    finally:
        if comparison.candidates[0].games:
            with signals.held():
                try:
                    for path in filter(None, (csv, plot)):
                        curves.write_bands(path, f"Learning {chosen}", comparison.bands(), as_csv=path is csv)
                finally:
                    _report(comparison, str(chosen), comparison.seed)


def _report(comparison: Comparison, game: str, seed: int) -> None:
    candidates, elos, seeds = comparison.candidates, comparison.elos, len(comparison.candidates[0].games)
    entries, rows = [], []
    for index, candidate in enumerate(candidates):
        elo = elos[index] if elos else None
        scores = {name: comparison.summary(each) for name, each in candidate.exams.items()}
        entries.append(
            {
                "name": candidate.name,
                "games": candidate.games,
                "files": [*map(str, candidate.files)],
                "exams": {
                    name: {
                        "score": mean.score,
                        "interval": [mean.low, mean.high],
                        "games": mean.games,
                        "seeds": [exam.score for exam in candidate.exams[name]],
                    }
                    for name, mean in scores.items()
                },
                "elo": elo and elo.rating,
                "interval": elo and elo.interval,
            }
        )
        cells = map(_cell, scores.values())
        rated = ["{:+.0f} ({:+.0f} to {:+.0f})".format(elo.rating, *elo.interval)] if elo else []
        rows.append([candidate.name, f"{statistics.fmean(candidate.games):,.0f}", *cells, *rated])
    folder = str(comparison.folder.path)
    if not output.answer({"game": game, "seeds": seeds, "seed": seed, "folder": folder, "candidates": entries}):
        over = f"means over {seeds} seeds" if seeds > 1 else "one run each"
        output.say(f"{game}: {over}, without search, with 95% intervals. Seed {seed}.\n")
        output.columns(["Learner", "Games learned", *candidates[0].exams, *["Elo in the play-off"] * bool(elos)], rows)
        if elos:
            output.say("\nElo's intervals cover the play-off's luck only, not the differences between seeds.")
        output.say(f"\nThe agents are in {folder}")


def _cell(mean: Exam) -> str:
    span = f"{output.number(mean.low)} to {output.number(mean.high)}" if mean.low < mean.high else None
    return f"{output.number(mean.score)} ({span or output.counted(mean.games, 'game')})"
