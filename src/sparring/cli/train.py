"""`sparring train`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sparring.cli import options, output, scores
from sparring.cli.progress import progress_bar
from sparring.learn.registry import LEARNERS
from sparring.util import signals
from sparring.util.language import mark, tr, trn
from sparring.util.settings import read_pairs
from sparring.util.units import write_number, write_size
from sparring.util.user_code import is_python_file

if TYPE_CHECKING:
    from sparring.learn.loop import Training
    from sparring.learn.metrics import Progress
    from sparring.runs.adoption import Adoption


def train(
    game: options.GameName,
    learner: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help=f"{', '.join(LEARNERS)}, one of the game's own, or your FILE.py. Each game has a default.",
        ),
    ] = None,
    time: Annotated[str | None, typer.Option(metavar="60s", help="How long. 60s unless --games is given.")] = None,
    games: Annotated[int | None, options.number("Stop after this many games.")] = None,
    threads: Annotated[
        int | None, options.number("By default every core up to 8, or one with --games and --seed.")
    ] = None,
    cluster: options.ClusterAddress = None,
    memory: options.Memory = None,
    against: options.Against = None,
    settings: options.Settings = None,
    out: Annotated[Path | None, options.path("By default a new file in the data folder.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on training the agent in --out.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace the agent in --out.")] = False,
    adopt: Annotated[bool, typer.Option("--adopt", help="Make it this computer's best, if it beats best.")] = False,
    exams: Annotated[
        list[str] | None, typer.Option("--exam", metavar="AGENT", help="An opponent in the exams. Repeats.")
    ] = None,
    exam_games: Annotated[int | None, options.number("Games in each exam, or 0 for none. By default, by time.")] = None,
    tensorboard: Annotated[Path | None, options.path("Write TensorBoard logs here.", metavar="FOLDER")] = None,
    plot: options.PlotFile = None,
    csv: options.CsvFile = None,
    block: options.Block = None,
    seed: options.Seed = None,
    as_json: options.Json = False,
) -> None:
    """Train an agent, saving as it goes. Ctrl-C stops early and keeps it."""
    from sparring.catalog.folders import new_agent_path
    from sparring.catalog.games import find_game
    from sparring.formats import curves
    from sparring.runs.training import Request, run_and_keep, set_up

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
        exams=exams or (),
        exam_games=exam_games,
        tensorboard=tensorboard,
        adopt=adopt,
    )
    curves.check_files(plot, csv, request.out)
    blocks = options.block_statistics(request.game, block)
    with set_up(request) as training:
        if blocks:
            training.on_step.append(lambda step, seconds: blocks.add(step.scores, step.milestones, step.moves, seconds))
        if out is None:
            training.keep_in(new_agent_path(request.game.name, training.header.learner))
        _introduce(training)
        with progress_bar() as show:
            run_and_keep(training, lambda run: show(run.done, _status(training, run), _detail(run)))
        with signals.held():
            curves.write_files(plot, csv, training.header)
            if blocks:
                blocks.flush()
        adoption = _challenge(training) if adopt else None
        with signals.held():
            _conclude(training, adoption, learner)


def _challenge(training: Training) -> Adoption:
    from sparring.runs.adoption import adopt_if_stronger

    with progress_bar() as show:
        return adopt_if_stronger(
            training, lambda games: show(1, output.games(games) + tr(" against {opponents}", opponents="best"), "")
        )


def _introduce(training: Training) -> None:
    budget, header = training.budget, training.header
    limits = [budget.seconds and output.duration(budget.seconds), budget.games and output.games(budget.games)]
    threads = trn("on {count} thread", "on {count} threads", budget.threads)
    against = tr(" against {opponents}", opponents=", ".join(header.against) or tr("itself"))
    earlier = tr(", after {number} earlier games", number=write_number(header.games))
    output.say(
        tr(
            "Training {learner} on {game}{against} for {limits} {threads}, with seed {seed}{earlier}.",
            learner=header.learner,
            game=training.game,
            against=against if training.game.seats > 1 else "",
            limits=tr(" or ").join(limit for limit in limits if limit),
            threads=tr("{threads} of a cluster", threads=threads) if training.rounds else threads,
            seed=training.seed,
            earlier=earlier if header.games else "",
        )
    )
    output.say_wrapped(tr("Settings: "), output.settings(training.learner.settings))


def _status(training: Training, run: Progress) -> str:
    if training.in_last_exam:
        pace = tr("sitting the last exam")
    else:
        pace = tr("{speed} moves/s", speed=write_number(run.moves / run.seconds, ".0f"))
    return f"{output.games(run.games)}  {pace}"


def _detail(run: Progress) -> str:
    if run.exams or run.average_score is None:
        return ", ".join(scores.exam(exam, name) for name, exam in run.exams.items())
    average = tr("average {score}", score=scores.average(run.average_score, run.games))
    return f"{average}  {output.tile_shares(run.reached)}".rstrip()


def _conclude(training: Training, adoption: Adoption | None, learner: str | None) -> None:
    from sparring.catalog.adopted import adopted_path
    from sparring.core.rules import has_winners

    run, header = training.progress, training.header
    own = is_python_file(header.learner)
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
        "adopted": bool(adoption and adoption.adopted),
    }
    if not output.answer(result):
        played, took, pace = output.games(run.games), output.duration(run.seconds), write_number(speed, ".0f")
        output.say(tr("Played {games} in {time}, at {speed} moves a second.", games=played, time=took, speed=pace))
        for name, exam in run.exams.items():
            line = mark("It scores {exam}.") if own else mark("Without search it scores {exam}.")
            output.say(tr(line, exam=scores.exam(exam, name, 3)))
        if run.average_score is not None and not has_winners(training.game.rules):
            output.say(tr("Average: {score}", score=scores.average(run.average_score, run.games)))
        if run.reached:
            output.say(tr("Reached {tiles}", tiles=output.tile_shares(run.reached, 6)))
        size = write_size(os.path.getsize(str(training.file)))
        output.say(tr("Saved {file} ({size})", file=training.file, size=size))
        if own:
            output.say(tr("Play it as {agent}", agent=f"{learner}:weights={training.file}"))
        if adoption:
            output.say(adoption.report)
        if adoption and adoption.adopted:
            output.say(tr("To undo that, delete {file}", file=adopted_path(training.game)))
    if training.interrupted:
        raise typer.Exit(output.INTERRUPTED)
