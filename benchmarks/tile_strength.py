"""How well 2584 is learned in a given time, and how the shipped agents play."""

import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from common import COMMAND, Trial, begin_table, needed, reaching, row, run_parts, score, settings, sparring

TWO_CORES = ("--threads", 2, "--seed", 1)


def beside_the_release(game: str, trial: Trial) -> None:
    """Today's defaults and those of RELEASE learn at the same time, each on one core."""
    commands = {"Today's": COMMAND, "The release's": shlex.split(needed("RELEASE"))}
    files = [trial.folder / f"{game.replace(':spawn=', '-')}-{side}.safetensors" for side in ("new", "old")]
    words = "train", game, "--time", trial.time or "10m", "--threads", "1", "--seed", "1", "--json", "--force"
    print(*words, file=sys.stderr, flush=True)
    runs = [[*command, *words, "--out", file] for command, file in zip(commands.values(), files, strict=True)]
    with ThreadPoolExecutor(2) as threads:
        slides = [json.loads(text)["moves"] for text in threads.map(subprocess.check_output, runs)]
    matches = [sparring("match", game, f"{file}:depth=1", "--games", 2000, *TWO_CORES) for file in files]
    begin_table(f"Defaults for `{game}`", "Slides", "Average at 1-ply", "Ratio")
    for name, count, match in zip(commands, slides, matches, strict=True):
        ratio = match["agents"][0]["score"] / matches[-1]["agents"][0]["score"]
        row([name, f"{count:,}", score(match), f"{ratio:.2f}"])


def evil(trial: Trial) -> None:
    """Players that trained for 90 s against each placer, against every placer. The evil is their twin at depth 1."""
    begin_table("Trained against", "Chance", "`first`", "Blind evil", "Sighted evil", "Blind evil, player at depth 2")
    for name, game in (("chance", "2584"), ("the blind evil", "2584:evil=blind")):
        path = trial.folder / "player.safetensors"
        sparring("train", game, "--time", "90s", *TWO_CORES, "--out", path, "--force")
        player = f"{path}:depth=1"
        tests = [["2584"], ["2584:evil=blind", "first"], ["2584:evil=blind", player], ["2584:evil=sighted", player]]
        matches = [sparring("match", test[0], player, *test[1:], "--games", 1000, *TWO_CORES) for test in tests]
        matches.append(sparring("match", "2584:evil=blind", f"{path}:depth=2", player, "--games", 300, *TWO_CORES))
        row([name, *map(score, matches)])


def ablations(trial: Trial) -> None:
    """The defaults with one technique switched off or added, for 12,500 games of 2584 on one thread."""
    begin_table("Settings", "Slides", "Average at 1-ply")
    changes: list[dict[str, object]] = [{}, {"preset": "plain"}, {"downgrade": 0}, {"optimism": 0}, {"rule": "tc"}]
    changes += [{"rule": "td"}, {"lambda": 0}, {"restarts": 0}, {"carousel": 256}, {"stages": 987}]
    changes += [{"schedule": "constant"}]
    for change in changes:
        agent = trial.folder / "ablation.safetensors"
        run = sparring("train", "2584", "--games", 12_500, *settings(**change), "--seed", 1, "--out", agent, "--force")
        match = sparring("match", "2584", f"{agent}:depth=1", "--games", 2000, "--seed", 1)
        row([f"`{settings(**change)[1]}`" if change else "the defaults", f"{run['moves']:,}", score(match)])


def shipped(_: Trial) -> None:
    """`best` at small depths, and the heuristic search that needs no training."""
    plan = {"best:depth=1": 1000, "best:depth=2": 100, "expectimax": 100}
    begin_table("Game", *(f"`{name}`" for name in plan))
    for game in ("2048", "2584", "2584:spawn=classic"):
        matches = [sparring("match", game, name, "--games", games, *TWO_CORES) for name, games in plan.items()]
        row([f"`{game}`", *map(score, matches)])


def deep(_: Trial) -> None:
    """The shipped 2048 agent at depth 3, and with its own limit of time."""
    begin_table("Agent", "Games", "Average", "Reached", "Milliseconds a slide")
    for name, games in (("best:depth=3", 40), ("best", 6)):
        match = sparring("match", "2048", name, "--games", games, *TWO_CORES)
        each = 2 * match["seconds"] / (match["plies"] / 2)  # Two games run at once, and a drop follows each slide.
        row([f"`{name}`", games, score(match), reaching(match, 16384, 32768), f"{1000 * each:.1f}"])


if __name__ == "__main__":
    games = {"hard": "2584", "classic": "2584:spawn=classic"}
    parts = {name: partial(beside_the_release, game) for name, game in games.items()}
    run_parts(parts | {part.__name__: part for part in (evil, ablations, shipped, deep)})
