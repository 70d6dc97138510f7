"""`sparring train`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sparring.cli import options, output, scores
from sparring.cli.info import CsvFile, PlotFile, check_curve_files, write_curve_files
from sparring.cli.progress import progress_bar
from sparring.core import signals
from sparring.core.settings import read_pairs
from sparring.core.units import write_seconds, write_size
from sparring.formats.atomic import user_path

if TYPE_CHECKING:
    from sparring.learn.loop import Training
    from sparring.learn.tally import Progress


def train(
    game: options.GameName,
    learner: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="matchbox, q-table, ntuple, mlp, dqn, zero or patterns. Each game has a default."
        ),
    ] = None,
    time: Annotated[str | None, typer.Option(metavar="60s", help="How long. 60s unless --games is given.")] = None,
    games: Annotated[int | None, typer.Option(metavar="N", help="Stop after this many games.")] = None,
    threads: Annotated[
        int | None, typer.Option(metavar="N", help="By default every core up to 8, or one with --games and --seed.")
    ] = None,
    cluster: options.ClusterAddress = None,
    memory: options.Memory = None,
    against: options.Against = None,
    settings: options.Settings = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", parser=user_path, help="By default a new file in the data folder.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on training the agent in --out.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the agent in --out.")] = False,
    plot: PlotFile = None,
    csv: CsvFile = None,
    block: options.Block = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Train an agent, saving as it goes. Ctrl-C stops early and keeps it."""
    from sparring.catalog.folders import new_agent_path
    from sparring.catalog.games import find_game
    from sparring.catalog.training import Request, run_and_keep, set_up
    from sparring.formats.blocks import Blocks

    request = Request(
        game=find_game(game),
        learner=learner,
        seconds=options.seconds(time),
        games=games,
        threads=threads,
        memory=options.size(memory),
        against=against or (),
        settings=read_pairs(settings or ()),
        seed=seed,
        out=out,
        resume=resume,
        force=force,
        cluster=cluster,
    )
    check_curve_files(plot, csv, request.out)
    blocks = None if block is None else Blocks(request.game, block, output.say)
    with set_up(request) as training:
        if blocks:
            training.on_lesson = lambda lesson, seconds: blocks.add(
                lesson.scores, lesson.milestones, lesson.moves, seconds
            )
        if out is None:
            training.keep_in(new_agent_path(request.game.name, training.header.learner))
        _introduce(training)
        with progress_bar() as show:
            run_and_keep(training, lambda run: show(run.done, _status(training, run), _detail(run)))
        with signals.held():
            write_curve_files(plot, csv, training.header)
            if blocks:
                blocks.flush()
            _conclude(training)


def _introduce(training: Training) -> None:
    budget, header = training.budget, training.header
    limits = [budget.seconds and write_seconds(budget.seconds), budget.games and output.counted(budget.games, "game")]
    output.say(
        f"Training {header.learner} on {training.game}"
        + (f" against {', '.join(header.against) or 'itself'}" if training.game.seats > 1 else "")
        + f" for {' or '.join(limit for limit in limits if limit)}"
        + f" on {output.counted(budget.threads, 'thread')}{' of a cluster' * bool(training.rounds)}"
        + f", with seed {training.seed}"
        + (f", after {header.games:,} earlier games." if header.games else ".")
    )
    output.say_wrapped("Settings: ", output.settings(training.learner.settings))


def _status(training: Training, run: Progress) -> str:
    pace = "sitting the last exam" if training.in_last_exam else f"{run.moves / run.seconds:,.0f} moves/s"
    return f"{output.counted(run.games, 'game')}  {pace}"


def _detail(run: Progress) -> str:
    if run.exams or run.average_score is None:
        return ", ".join(scores.exam(exam, name) for name, exam in run.exams.items())
    return f"average {scores.average(run.average_score, run.games)}  {output.tile_shares(run.reached)}".rstrip()


def _conclude(training: Training) -> None:
    from sparring.arena.schedule import has_winners

    run, header = training.progress, training.header
    speed = run.moves / run.seconds if run.seconds else 0.0
    result = {
        "game": str(training.game),
        "learner": header.learner,
        "settings": header.settings,
        "seed": training.seed,
        "threads": training.budget.threads,
        "games": run.games,
        "moves": run.moves,
        "seconds": run.seconds,
        "moves_per_second": speed,
        "average_score": run.average_score,
        "reached": run.reached,
        "exams": run.exam_results(),
        "file": str(training.file),
        "interrupted": training.interrupted,
    }
    if not output.answer(result):
        played = output.counted(run.games, "game")
        output.say(f"Played {played} in {write_seconds(run.seconds)}, at {speed:,.0f} moves a second.")
        for name, exam in run.exams.items():
            output.say(f"Without search it scores {scores.exam(exam, name, 3)}.")
        if run.average_score is not None and not has_winners(training.game._rules):
            output.say(f"Average: {scores.average(run.average_score, run.games)}")
        if run.reached:
            output.say(f"Reached {output.tile_shares(run.reached, 6)}")
        output.say(f"Saved {training.file} ({write_size(os.path.getsize(str(training.file)))})")
    if training.interrupted:
        raise typer.Exit(output.INTERRUPTED)
