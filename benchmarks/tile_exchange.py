"""Networks trained here and in TDL2048+, each played by both programs without search. TDL2048 names the peer."""

import re
import subprocess
from pathlib import Path

from common import Trial, begin_table, row, run_parts, score, sparring
from tile_speed import builds

TRAINING_THOUSANDS, TEST_THOUSANDS = 10, 10


def peer(*words: object) -> str:
    command = [builds("TDL2048")[0], "-%", "none", "-s", "1", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def both(origin: str, theirs: Path, ours: Path, tuples: list[str]) -> None:
    log = peer("-n", *tuples, "-i", theirs, "-e", TEST_THOUSANDS)
    there = int(re.findall(r"total: +avg=(\d+)", log)[-1])
    here = sparring("match", "2048", f"{ours}:depth=1", "--games", 1000 * TEST_THOUSANDS, "--seed", 1)
    row([origin, score(here), f"{there:,}"])


def exchange(trial: Trial) -> None:
    begin_table("Trained by", "Average in Sparring", "In TDL2048+")
    theirs, ours = trial.folder / "net.w", trial.folder / "net.safetensors"
    for name, rate in (("TD", 0.1), ("TC", 1.0)):
        peer("-n", "4x6patt", "-t", TRAINING_THOUSANDS, "-a", rate, "-o", theirs)
        both(f"TDL2048+, {name}", theirs, ours, sparring("convert", theirs, ours, "--force")["tuples"])
    sparring("train", "2048", "--games", 2000, "--seed", 1, "--out", ours, "--force")
    both("Sparring, with its defaults", theirs, ours, sparring("convert", ours, theirs, "--force")["tuples"])


if __name__ == "__main__":
    run_parts({"exchange": exchange})
