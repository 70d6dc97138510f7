"""How well the shipped board agents play.

Usage: SPARRING_TEST_DATA=FOLDER python benchmarks/board_best.py [pons] [four] [searches]

The folder's outside/connect-four holds Pascal Pons' six sets of positions, with the exact score after each column.
"""

import statistics

from board_ntuple import FOUR, RIVAL, blocks
from common import SEARCHES, Timed, Trial, against, begin_table, mean_ms, outcome, outside, row, run_parts, timed_as

import sparring

SETS = ("L3_R1", "L2_R1", "L1_R1", "L2_R2", "L1_R2", "L1_R3")


def mistakes(agent: sparring.Agent, name: str) -> float:
    """The share of moves whose exact score has a lower sign than the best move's."""
    game, wrong = sparring.game("connect-four"), []
    path = outside("connect-four", f"Test_{name}.columns.tsv")
    for line in path.read_text().splitlines()[1:]:
        moves, _, *scores = line.split("\t")
        signs = {str(1 + col): (int(one) > 0) - (int(one) < 0) for col, one in enumerate(scores) if one != "x"}
        agent.reset(1)
        wrong.append(signs[str(agent.choose(game.parse(moves)))] < max(signs.values()))
    return statistics.fmean(wrong)


def pons(_: Trial) -> None:
    begin_table("Agent", *SETS, "Average")
    for name in ("best:depth=1", "best:time=100ms"):
        shares = [mistakes(sparring.agent(name, "connect-four"), one) for one in SETS]
        row([f"`{name}`", *(f"{share:.1%}" for share in shares), f"{statistics.fmean(shares):.2%}"])


def four(_: Trial) -> None:
    """With search, it gets its rivals' mean time a move."""
    rival = Timed(sparring.agent(RIVAL, FOUR))
    sparring.match(FOUR, ["mcts:sims=10", "best:sims=10", "mcts:sims=10"], games=1)  # Compiles.
    plain = sparring.match(FOUR, ["best:depth=1", rival, RIVAL], games=300, seed=1).agents[0]
    ours, rival.seconds = Timed(sparring.agent(timed_as("best", round(statistics.fmean(rival.seconds), 4)), FOUR)), []
    searched = sparring.match(FOUR, [ours, rival, RIVAL], games=600, seed=1).agents[0]
    begin_table(f"Against two `{RIVAL}`", "Score", "Mean ms a move", "Theirs", "Blocks")
    row(["Without search", outcome(vars(plain)), "", "", f"{blocks('best'):.1%}"])
    row(["At equal time", outcome(vars(searched)), *mean_ms(ours, rival), ""])


def searches(_: Trial) -> None:
    begin_table("Game", "Opponent", "Score")
    for game, search in SEARCHES.items():
        result = against(game, timed_as("best", 0.01), timed_as(search, 0.01), games=200, options=("--random-moves", 4))
        row([f"`{game}`", f"`{search}`", outcome(result)])


if __name__ == "__main__":
    run_parts({"pons": pons, "four": four, "searches": searches})
