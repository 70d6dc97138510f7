"""One Dask worker against two, each with one thread, on 127.0.0.1. The scheduler and the client share their cores."""

import contextlib
import sys
import time
from pathlib import Path

from common import Trial, begin_table, row, run_parts, sparring

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from rigs.workers import Dask

from sparring import game
from sparring.runs import training

MATCH = "match", "connect-four", "mcts:sims=2000", "mcts:sims=2000", "--seed", 1, "--games"
SELF_PLAY = {"draughts": "patterns", "connect-four": "zero"}
TILE_SECONDS, SELF_PLAY_SECONDS = 45, 30


def clusters(trial: Trial):
    with contextlib.closing(Dask(trial.folder / "dask", 1)) as dask:
        yield dask.address
        dask.add()
        yield dask.address


def matches(trial: Trial) -> None:
    results = []
    for address in clusters(trial):
        sparring(*MATCH, 20, "--cluster", address)
        results.append(sparring(*MATCH, 1000, "--cluster", address))
    results.append(sparring(*MATCH, 1000))
    one, two, here = (result["games"] / result["seconds"] for result in results)
    begin_table("Match", "One thread, games a second", "One worker", "Two workers", "Times", "The same results")
    same = results[0]["agents"] == results[1]["agents"] == results[2]["agents"]
    row(["`mcts:sims=2000` in Connect Four", f"{here:.1f}", f"{one:.1f}", f"{two:.1f}", f"{two / one:.2f}", same])


def trained(name: str, learner: str, seconds: float, address: str) -> training.Training:
    with training.set_up(training.Request(game(name), learner, seconds, seed=1, cluster=address)) as run:
        run.run()
    return run


def costs(run: training.Training) -> list[str]:
    rounds = run.rounds.costs
    return [f"{sum(one[at] for one in rounds) / len(rounds) / unit:.2f}" for at, unit in enumerate((1, 1, 1e6))]


COSTS = "A round's learning, s", "Its merging, s", "MB to each worker"


def self_play(trial: Trial) -> None:
    begin_table("Self-play", "Workers", "Games a second", "Times", "Last exam", *COSTS)
    runs = [[trained(*pair, SELF_PLAY_SECONDS, address) for pair in SELF_PLAY.items()] for address in clusters(trial)]
    for pair, both in zip(SELF_PLAY.items(), zip(*runs, strict=True), strict=True):
        rates = [run.progress.games / run.progress.seconds for run in both]
        for workers, run, rate in zip((1, 2), both, rates, strict=True):
            exam = ", ".join(f"{exam.score:.2f} against `{name}`" for name, exam in run.progress.exams.items())
            row(["{}, `{}`".format(*pair), workers, f"{rate:,.1f}", f"{rate / rates[0]:.2f}", exam, *costs(run)])


def tiles(trial: Trial) -> None:
    """Two workers get three quarters of one's time, and then the same time. All use the network that one chose."""
    begin_table("Workers", "Seconds", "Games", "Average at `depth=1`", *COSTS)
    settings = {}
    for workers, address in enumerate(clusters(trial), 1):
        for seconds in (TILE_SECONDS * 3 / 4, TILE_SECONDS)[workers == 1 :]:
            file = trial.folder / f"{workers}-{seconds}.safetensors"
            request = training.Request(
                game("2584"), None, seconds, settings=settings, seed=1, out=file, cluster=address
            )
            with training.set_up(request) as run:
                run.run()
            settings = run.learner.settings
            score = sparring("match", "2584", f"{file}:depth=1", "--games", 4000, "--seed", 1)["agents"][0]
            shown = "{:,.0f} ({:,.0f} to {:,.0f})".format(score["score"], *score["interval"])
            row([workers, f"{run.progress.seconds:.1f}", f"{run.progress.games:,}", shown, *costs(run)])


def calls(trial: Trial) -> None:
    """What one call to a worker costs the client and the scheduler, which bounds how many workers a match can feed."""
    import psutil

    from sparring.workers import cluster

    with (
        contextlib.closing(Dask(trial.folder / "dask", 1)) as dask,
        cluster.opened(dask.address, 0, lambda _: 0) as own,
    ):
        slot, scheduler, count = cluster.Slot(next(iter(own.workers())), 0), psutil.Process(dask.scheduler.pid), 500
        own.call(slot, abs)
        before = time.perf_counter(), time.process_time(), sum(scheduler.cpu_times()[:2])
        for _ in range(count):
            own.call(slot, abs)
        after = time.perf_counter(), time.process_time(), sum(scheduler.cpu_times()[:2])
    begin_table("One call, ms", "Of the client's processor", "Of the scheduler's")
    row([f"{1000 * (late - early) / count:.1f}" for early, late in zip(before, after, strict=True)])


if __name__ == "__main__":
    run_parts({"matches": matches, "self-play": self_play, "tiles": tiles, "calls": calls})
