"""What `ntuple` reaches in games for three, against a tuned `mcts`.

Usage: python benchmarks/board_ntuple.py [minute] [four] [othello] [go] [--threads N] [--time T] [--keep FOLDER]
"""

import itertools
import statistics
from collections.abc import Sequence
from pathlib import Path

from common import Timed, Trial, against, begin_table, outcome, row, run_parts
from search_strength import BLOCK_POSITIONS, threats

import sparring

SEEDS = (1, 2, 3)
GAMES_A_SEED = 204
FOUR = sparring.game("four-in-a-row")
RIVAL = "mcts:sims=25000"


def blocks(file: Path | str) -> float:
    agent = sparring.agent(f"{file}:depth=1", FOUR)
    cases = itertools.islice(threats(FOUR), BLOCK_POSITIONS)
    return statistics.fmean(str(agent.choose(position)) in cells for position, cells in cases)


def minute(trial: Trial) -> None:
    begin_table("Training", "Against two `random`", "Blocks")
    for seed in SEEDS:
        file, training = trial.train(str(FOUR), "ntuple", "1m", seed)
        result = against(FOUR, f"{file}:depth=1", "random", "random", games=1200)
        row([training, outcome(result), f"{blocks(file):.1%}"])


def rounds(agents: Sequence[object], seed: int) -> list[float]:
    """The first agent's score in each round of three games. The seats rotate, and the order round the table stays."""
    made = [sparring.agent(one, FOUR) if isinstance(one, str) else one for one in agents]
    seeds = range(seed * GAMES_A_SEED, seed * GAMES_A_SEED + GAMES_A_SEED // 3)
    return [sparring.match(FOUR, made, games=3, seed=one).agents[0].score for one in seeds]


def mean(scores: Sequence[float]) -> str:
    middle, margin = statistics.fmean(scores), 1.96 * statistics.stdev(scores) / len(scores) ** 0.5
    return f"{middle:.3f} ({middle - margin:.3f} to {middle + margin:.3f})"


def four(trial: Trial) -> None:
    begin_table("Training", "No search", "Time a move", "With search", "`random` next", "`mcts` in its place", "Blocks")
    sparring.match(FOUR, ["mcts:sims=10"] * 3, games=1)  # Compiles.
    everything = []
    for seed in SEEDS:
        file, training = trial.train(str(FOUR), "ntuple", "10m", seed)
        timed = Timed(sparring.agent(RIVAL, FOUR))
        plain = rounds([f"{file}:depth=1", timed, RIVAL], seed)
        searcher = f"{file}:time={statistics.fmean(timed.seconds):.4f}s"
        tables = [searcher, RIVAL, RIVAL], [searcher, "random", RIVAL], [RIVAL, "random", RIVAL]
        everything.append(scores := [plain, *(rounds(table, seed) for table in tables)])
        row([training, mean(plain), timed, *map(mean, scores[1:]), f"{blocks(file):.1%}"])
    pooled = [mean([*itertools.chain(*column)]) for column in zip(*everything, strict=True)]
    row(["All seeds", pooled[0], "", *pooled[1:], ""])


def at_equal_time(trial: Trial, game: str, time: str, limit: str, tuned: str) -> None:
    file, training = trial.train(game, "ntuple", time)
    rival = f"mcts:{limit},{tuned}"
    begin_table("Game", "Training", "Two of", "Score")
    row([f"`{game}`", training, f"`{rival}`", outcome(against(game, f"{file}:{limit}", rival, rival))])


def othello(trial: Trial) -> None:
    at_equal_time(trial, "othello:players=3", "20m", "time=10ms", "exploration=0.4")


def go(trial: Trial) -> None:
    at_equal_time(trial, "go:size=7,players=3", "40m", "time=5ms", "playouts=guided,exploration=0.3")


if __name__ == "__main__":
    run_parts({"minute": minute, "four": four, "othello": othello, "go": go})
