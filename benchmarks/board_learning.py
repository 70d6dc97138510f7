"""What the board-game learners reach, over three seeds.

Usage: python benchmarks/board_learning.py [tables] [ntuple]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import psutil
from common import COMMAND, begin_table, row, sparring
from search_strength import BLOCK_POSITIONS, threats

import sparring as library

SEEDS = (1, 2, 3)
GAMES = 600


def against(game: str, agent: object, *opponents: str, games: int = GAMES) -> dict[str, Any]:
    return dict(sparring("match", game, agent, *opponents, "--games", games, "--seed", 1)["agents"][0])


def shown(result: dict[str, Any]) -> str:
    return "{:.3f} ({:.3f} to {:.3f})".format(result["score"], *result["interval"])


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


def ntuple(file: Path) -> None:
    game = library.game("four-in-a-row")
    cases = [case for case, _ in zip(threats(game), range(BLOCK_POSITIONS), strict=False)]
    begin_table("Seed", "Games learned", "Against two `random`", "Blocks")
    for seed in SEEDS:
        run = sparring("train", game, "--time", "1m", "--seed", seed, "--out", file, "--force")
        agent = library.agent(f"{file}:depth=1", game)
        blocked = sum(str(agent.choose(position)) in cells for position, cells in cases) / len(cases)
        result = against(str(game), f"{file}:depth=1", "random", "random", games=2 * GAMES)
        row(
            [
                seed,
                f"{run['games']:,}",
                f"{result['wins'] / result['games']:.1%} won, {shown(result)}",
                f"{blocked:.1%}",
            ]
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for part in sys.argv[1:] or ("tables", "ntuple"):
            {"tables": tables, "ntuple": ntuple}[part](Path(folder, "agent.safetensors"))
