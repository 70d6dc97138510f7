"""2048 at 1-ply after half an hour on two cores, beside TDL2048+ in the same time. TDL2048 names its program."""

import re
import statistics
from pathlib import Path

from common import Trial, begin_table, row, run_parts, score, sparring
from tile_speed import builds, peer_log

from sparring.util.units import read_seconds

GAMES = 4000
TILES = 8192, 16384, 32768
OPTIMISM = 160_000
PHASES = ((0.8, "-a 0.1 fixed"), (0.2, "-a 1.0 coherence"))  # Its authors' recipe: optimistic TD, then TC.
LONGEST_CALL = 120  # Seconds


def train_peer(file: Path, seconds: float) -> str:
    """It takes a number of games and no time, so it is run again and again. Loading and saving do not count."""
    spent = due = slides = 0.0
    network, seconds_a_game, seed = f"4x6patt={OPTIMISM}/norm", 0.002, 0
    for share, rule in PHASES:
        due += share * seconds
        while spent < due:
            seed, length = seed + 1, min(due - spent, LONGEST_CALL, 10 + spent)
            games = max(int(length / seconds_a_game / 2), 100)
            files = ["-io" if spent else "-o", file]
            log = peer_log(builds("TDL2048")[0], f"-n {network} {rule} -l 0.5 -p 2 -t 2x{games}", seed, files)
            blocks = [tuple(map(float, one)) for one in re.findall(r"^\d+/\d+ (\d+)ms ([\d.]+)ops", log, re.MULTILINE)]
            took = statistics.fmean(milliseconds for milliseconds, _ in blocks) / 1000
            slides += sum(milliseconds * speed / 1000 for milliseconds, speed in blocks)
            network, spent, seconds_a_game = "4x6patt", spent + took, took / games / 2
    return f"{spent:.0f} s, {slides:,.0f} slides"


def record(trial: Trial) -> None:
    time, theirs = trial.time or "30m", trial.folder / "theirs.w"
    ours, _ = trial.train("2048", "ntuple", "30m")
    facts = sparring("info", ours)
    trained = f"{facts['seconds']:.0f} s, {facts['moves']:,} slides", train_peer(theirs, read_seconds(time))
    sparring("convert", theirs, imported := theirs.with_suffix(".safetensors"), "--force")
    begin_table("Program", "Training", "Average", *map(str, TILES))
    for name, file, training in zip(("Sparring", "TDL2048+"), (ours, imported), trained, strict=True):
        match = sparring("match", "2048", f"{file}:depth=1", "--games", GAMES, "--threads", 2, "--seed", 1)
        row([name, training, score(match), *(f"{match['reached'].get(str(tile), 0):.1%}" for tile in TILES)])


if __name__ == "__main__":
    run_parts({"record": record})
