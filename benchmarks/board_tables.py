"""What `matchbox` and `q-table` reach, over three seeds.

Usage: python benchmarks/board_tables.py
"""

import subprocess
import tempfile
import time
from pathlib import Path

import psutil
from common import COMMAND, against, begin_table, row, shown, sparring

SEEDS = (1, 2, 3)
GAMES = 600


def peak_memory(*words: object) -> str:
    process, peak = psutil.Popen([*COMMAND, *map(str, words)], stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
    return f"{peak / 1e6:,.0f} MB" if process.returncode == 0 else "failed"


def tables(file: Path) -> None:
    begin_table("What", *(f"Seed {seed}" for seed in SEEDS))
    lines: dict[str, list[str]] = {}
    for seed in SEEDS:
        train = "--seed", seed, "--out", file, "--force"
        sparring("train", "sticks", "--games", 2000, *train)
        first_seat = against("sticks", file, "perfect", games=2 * GAMES)["seats"][0]
        speed = sparring("train", "sticks", "--time", "2s", *train)
        sparring("train", "tic-tac-toe", "--time", "10s", *train)
        losses = [against("tic-tac-toe", file, opponent)["losses"] for opponent in ("perfect", "random")]
        found = {
            "`matchbox`, 2,000 games of sticks: first seat against `perfect`": shown(first_seat),
            "`matchbox` on sticks: games a second": f"{speed['games'] / speed['seconds']:,.0f}",
            "`q-table`, 10 s of tic-tac-toe: losses to `perfect` and `random`": "{} and {}".format(*losses),
            "`q-table`, a million games of `four-in-a-row`: peak memory": peak_memory(
                "train", "four-in-a-row", "--learner", "q-table", "--games", 10**6, *train
            ),
        }
        for name, figure in found.items():
            lines.setdefault(name, []).append(figure)
    for name, figures in lines.items():
        row([name, *figures])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        tables(Path(folder, "agent.safetensors"))
