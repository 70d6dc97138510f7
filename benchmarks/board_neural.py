"""What the neural learners reach.

Usage: python benchmarks/board_neural.py [q] [zero] [--threads N] [--time T] [--keep FOLDER]
"""

from common import Trial, against, begin_table, outcome, row, run_parts

ZERO_SIMS = (100, 400)


def q(trial: Trial) -> None:
    begin_table("Learner", "Training", "Against two `random`")
    for learner in ("dqn", "mlp"):
        file, training = trial.train("four-in-a-row", learner, "20m")
        row([f"`{learner}`", training, outcome(against("four-in-a-row", file, "random", "random", games=1200))])


def zero(trial: Trial) -> None:
    file, training = trial.train("connect-four", "zero", "1h")
    begin_table("Training", "Simulations", "Against `mcts:playouts=guided`")
    for sims in ZERO_SIMS:
        agents = f"{file}:sims={sims}", f"mcts:sims={sims},playouts=guided"
        row([training, sims, outcome(against("connect-four", *agents, options=("--random-moves", 2)))])


if __name__ == "__main__":
    run_parts({"q": q, "zero": zero})
